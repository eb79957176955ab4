// Package scoped tests resource-level locking from the command line: the built binary as server and as client, and
// real engines.
package scoped

import (
	"os"
	"path/filepath"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// world is a server, and a shell that has its address and an admin's key.
type world struct {
	*stage.Shell
	*server
}

// server can be stopped, and started again at the same address.
type server struct {
	t                 *testing.T
	address, url, log string
	flags             []string
	process           *stage.Process
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	address, dataDir := must.Get(stage.Address()), t.TempDir()
	s := &server{
		t: t, address: address, url: "http://" + address, log: filepath.Join(dataDir, "log"),
		flags: []string{"--data-dir", dataDir, "--database-url", pgtest.URL(t)},
	}
	s.startServer()
	return &world{stage.NewShell(t, s.url, string(must.Get(os.ReadFile(filepath.Join(dataDir, "admin.key"))))), s}
}

func (s *server) startServer() {
	s.process = stage.Serve(s.t, s.log, stage.Environ(), s.address, s.flags...)
}

func (s *server) stopServer() { must.Do(s.process.Stop()) }

// These are the shell's own, with the server kept.
func (w *world) with(env ...string) *world { return &world{w.With(env...), w.server} }
func (w *world) as(key string) *world      { return &world{w.As(key), w.server} }
func (w *world) in(dir string) *world      { return &world{w.In(dir), w.server} }
func (w *world) clone(name string) *world  { return &world{w.Clone(name), w.server} }

// root returns the shell in a new directory, which holds a main.tf and is tied to an empty state of the same name.
func (w *world) root(name, config string) *world {
	w.T.Helper()
	root := w.in(name)
	root.Write("main.tf", config)
	root.SG("states", "create", "--name", name)
	return root
}

// clean ends the test if a plan of the whole state has changes.
func (w *world) clean(args ...string) {
	w.T.Helper()
	w.SG(append([]string{"plan", "--full", "--detailed-exitcode"}, args...)...)
}

// addresses lists the instances of every state, in order.
func (w *world) addresses() []string {
	w.T.Helper()
	return w.List("address", "query", `SELECT address FROM instances ORDER BY address`)
}
