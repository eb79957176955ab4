// Package graph tests the graph store from outside: the built binary as server and as client, and both real engines.
package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

var engines = []string{"tofu", "terraform"}

// world is a server, and a shell that has its address and a key.
type world struct {
	t                           *testing.T
	url, dataDir, log, database string
	// dir is the working directory, and env what is added to the environment.
	dir string
	env []string
}

func newWorld(t *testing.T, flags ...string) *world {
	t.Helper()
	t.Parallel()
	address := must.Get(stage.Address())
	w := &world{t: t, url: "http://" + address, dataDir: t.TempDir(), log: filepath.Join(t.TempDir(), "log"), database: pgtest.URL(t), dir: t.TempDir()}
	stage.Serve(t, w.log, stage.Environ(), address, append(flags, "--data-dir", w.dataDir, "--database-url", w.database)...)
	cli := filepath.Join(t.TempDir(), "cli.tfrc")
	must.Do(os.WriteFile(cli, []byte(`provider_installation {
  filesystem_mirror { path = "`+stage.ProviderMirror(t)+`" }
}`), 0o600))
	w.env = []string{"STATEGRAPH_API_BASE=" + w.url, "TF_CLI_CONFIG_FILE=" + cli, "TF_CLI_ARGS=-no-color", "TF_INPUT=0", "CHECKPOINT_DISABLE=1", "TF_HTTP_USERNAME=any"}
	w.env = append(w.env, "XDG_STATE_HOME="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir()) // An import plans.
	return w.as(string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "admin.key")))))
}

func eachEngine(t *testing.T, test func(w *world, engine string)) {
	t.Parallel()
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) { test(newWorld(t), engine) })
	}
}

func (w *world) with(env ...string) *world {
	other := *w
	other.env = slices.Concat(w.env, env)
	return &other
}

func (w *world) as(key string) *world {
	return w.with("STATEGRAPH_API_KEY="+key, "TF_HTTP_PASSWORD="+strings.TrimSpace(key))
}

// in returns the shell in a directory below its own.
func (w *world) in(dir string) *world {
	other := *w
	other.dir = filepath.Join(w.dir, dir)
	must.Do(os.MkdirAll(other.dir, 0o755))
	return &other
}

func (w *world) write(name, text string) {
	must.Do(os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
}

func (w *world) read(name string) []byte { return must.Get(os.ReadFile(filepath.Join(w.dir, name))) }

func (w *world) command(program string, args ...string) *exec.Cmd {
	if program == "stategraph" {
		program = stage.Binary(w.t)
	}
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Env = w.dir, stage.Environ(w.env...)
	return cmd
}

// exits runs a program that must end with a status, and returns its two outputs.
func (w *world) exits(status int, program string, args ...string) (stdout, stderr string) {
	w.t.Helper()
	var out, errs bytes.Buffer
	cmd := w.command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) || cmd.ProcessState.ExitCode() != status {
		w.t.Fatalf("%s %s: %v, want the status %d\n%s%s", program, strings.Join(args, " "), err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func (w *world) run(program string, args ...string) string {
	w.t.Helper()
	stdout, _ := w.exits(0, program, args...)
	return stdout
}

// fails runs a program that must fail, and say something.
func (w *world) fails(pattern, program string, args ...string) {
	w.t.Helper()
	_, stderr := w.exits(1, program, args...)
	stage.Matches(w.t, stderr, pattern)
}

// list returns some fields of each object that a command prints as JSON.
func (w *world) list(fields string, args ...string) (lines []string) {
	w.t.Helper()
	var objects []map[string]json.RawMessage
	must.Do(json.Unmarshal([]byte(w.run("stategraph", append(args, "--format", "json")...)), &objects))
	for _, o := range objects {
		var values []string
		for field := range strings.FieldsSeq(fields) {
			var text string
			if json.Unmarshal(o[field], &text) != nil {
				text = string(o[field])
			}
			values = append(values, text)
		}
		lines = append(lines, strings.Join(values, " "))
	}
	return lines
}
