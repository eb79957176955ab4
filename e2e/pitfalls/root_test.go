//go:build system

package pitfalls

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// root is a shell in a root module whose state is on the shared server.
type root struct {
	*stage.Shell
	// engine is tofu or terraform.
	engine           string
	state, workspace string
}

// serial tells apart the states, and the directories of a test.
var serial atomic.Int32

func unique(prefix string) string { return fmt.Sprint(prefix, "-", serial.Add(1)) }

// newRoot returns a root module with an empty state, and makes the test parallel.
func newRoot(t *testing.T, engine, config string, mirrors ...string) *root {
	t.Helper()
	t.Parallel()
	url, key := stage.SharedServer(t)
	shell := stage.NewShell(t, url, key, mirrors...).With("TF_CMD=" + engine).In("app")
	r := &root{Shell: shell, engine: engine, state: unique("app"), workspace: "default"}
	r.Write("main.tf", config)
	r.SG("states", "create", "--name", r.state)
	return r
}

// applied is newRoot for OpenTofu, after a first apply.
func applied(t *testing.T, config string, mirrors ...string) *root {
	t.Helper()
	r := newRoot(t, "tofu", config, mirrors...)
	r.Apply()
	return r
}

func onBothEngines(t *testing.T, test func(t *testing.T, engine string)) {
	t.Parallel()
	for _, engine := range []string{"tofu", "terraform"} {
		t.Run(engine, func(t *testing.T) { test(t, engine) })
	}
}

// with returns the root with more variables in its environment.
func (r *root) with(env ...string) *root {
	other := *r
	other.Shell = r.With(env...)
	return &other
}

// branch returns another person's copy of the root, which has the same state.
func (r *root) branch() *root {
	other := *r
	other.Shell = r.Clone(unique("branch"))
	return &other
}

// edit replaces a text in main.tf.
func (r *root) edit(old, replacement string) {
	r.T.Helper()
	r.Edit("main.tf", old, replacement)
}

func (r *root) remove(name string) { must.Do(os.Remove(r.Path(name))) }

// outside names a file that is in no configuration's reach, and so stands for a thing in a cloud.
func (r *root) outside(name string) string { return filepath.Join(r.Home, name) }

// writeOutside makes such a file, and returns its path.
func (r *root) writeOutside(name, text string) string {
	must.Do(os.WriteFile(r.outside(name), []byte(text), 0o600))
	return r.outside(name)
}

func (r *root) readOutside(name string) string { return string(must.Get(os.ReadFile(r.outside(name)))) }

// transaction returns the id of the state's latest transaction that has a status.
func (r *root) transaction(status string) string {
	r.T.Helper()
	ids := r.List("id", "tx", "list", "--state", r.state, "--status", status)
	if len(ids) == 0 {
		r.T.Fatalf("no transaction is %s", status)
	}
	return ids[0]
}

// export returns the whole state, as the server has it.
func (r *root) export() string {
	r.T.Helper()
	return r.SG("states", "export", "--state", r.state, "--workspace", r.workspace)
}

func (r *root) stored() state {
	r.T.Helper()
	return parseState(r.export())
}

// block is a terraform_data with some lines in it.
func block(name string, lines ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  %s\n}\n", name, strings.Join(lines, "\n  "))
}

// bystander has no part in any change, so a plan that holds it was not pruned.
var bystander = block("bystander")

// adopt imports a state, and has the configuration recorded as applied.
func (r *root) adopt(state string) {
	r.T.Helper()
	file := r.writeOutside("import.tfstate", state)
	r.SG("import", "tf", "--name", r.state, "--workspace", r.workspace, "--assume-applied", file)
}
