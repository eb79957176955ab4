// Package graph tests the graph store from outside: the built binary as server and as client, and both real engines.
package graph

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

var engines = []string{"tofu", "terraform"}

// world is a server, and a shell that has its address and a key.
type world struct {
	*stage.Shell
	url, dataDir, log, database string
}

func newWorld(t *testing.T, flags ...string) *world {
	t.Helper()
	t.Parallel()
	address := must.Get(stage.Address())
	w := &world{url: "http://" + address, dataDir: t.TempDir(), log: filepath.Join(t.TempDir(), "log"), database: pgtest.URL(t)}
	stage.Serve(t, w.log, stage.Environ(), address, append(flags, "--data-dir", w.dataDir, "--database-url", w.database)...)
	return w.using(stage.NewShell(t, w.url, string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "admin.key"))))).With("TF_CLI_ARGS=-no-color"))
}

func eachEngine(t *testing.T, test func(w *world, engine string)) {
	t.Parallel()
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) { test(newWorld(t), engine) })
	}
}

func (w *world) using(shell *stage.Shell) *world {
	other := *w
	other.Shell = shell
	return &other
}

func (w *world) with(env ...string) *world { return w.using(w.With(env...)) }
func (w *world) as(key string) *world      { return w.using(w.As(key)) }
func (w *world) in(dir string) *world      { return w.using(w.In(dir)) }

func (w *world) read(name string) []byte { return []byte(w.Read(name)) }

// command is for a test that needs a program's input or its process.
func (w *world) command(program string, args ...string) *exec.Cmd {
	if program == "stategraph" {
		program = stage.Binary(w.T)
	}
	cmd := exec.CommandContext(w.T.Context(), program, args...)
	cmd.Dir, cmd.Env = w.Dir, stage.Environ(w.Env...)
	return cmd
}

// fails runs a program that must fail, and say something.
func (w *world) fails(pattern, program string, args ...string) {
	w.T.Helper()
	_, stderr := w.Exits(1, program, args...)
	stage.Matches(w.T, stderr, pattern)
}
