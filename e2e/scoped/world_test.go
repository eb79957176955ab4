// Package scoped tests resource-level locking from the command line: the built binary as server and as client, and
// real engines.
package scoped

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// world is a server, and a shell that has its address and an admin's key, and runs OpenTofu.
type world struct {
	t *testing.T
	*server
	// dir is the working directory, and env what is added to the environment.
	dir string
	env []string
	// home holds the CLI's own directories, and the gates.
	home string
}

// server can be stopped, and started again at the same address.
type server struct {
	address, url, log string
	flags             []string
	process           *stage.Process
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	address, dataDir := must.Get(stage.Address()), t.TempDir()
	w := &world{t: t, dir: must.Get(filepath.EvalSymlinks(t.TempDir())), home: t.TempDir()}
	w.server = &server{
		address: address, url: "http://" + address, log: filepath.Join(dataDir, "log"),
		flags: []string{"--data-dir", dataDir, "--database-url", pgtest.URL(t)},
	}
	w.startServer()

	cli := filepath.Join(w.home, "cli.tfrc")
	must.Do(os.WriteFile(cli, []byte(`provider_installation {
  filesystem_mirror { path = "`+stage.ProviderMirror(t)+`" }
}`), 0o600))
	w.env = []string{
		"STATEGRAPH_API_BASE=" + w.url, "TF_CMD=tofu", "TF_CLI_CONFIG_FILE=" + cli, "TF_INPUT=0", "CHECKPOINT_DISABLE=1", "TF_HTTP_USERNAME=any",
		"XDG_STATE_HOME=" + filepath.Join(w.home, "state"), "XDG_CACHE_HOME=" + filepath.Join(w.home, "cache"), "GATES=" + w.home,
	}
	return w.as(string(must.Get(os.ReadFile(filepath.Join(dataDir, "admin.key")))))
}

func (w *world) startServer() {
	w.process = stage.Serve(w.t, w.log, stage.Environ(), w.address, w.flags...)
}

func (w *world) stopServer() { must.Do(w.process.Stop()) }

// with returns the shell with more variables.
func (w *world) with(env ...string) *world {
	other := *w
	other.env = slices.Concat(w.env, env)
	return &other
}

// as returns the shell with another key.
func (w *world) as(key string) *world {
	return w.with("STATEGRAPH_API_KEY="+key, "TF_HTTP_PASSWORD="+strings.TrimSpace(key))
}

// in returns the shell in a directory, named from its own.
func (w *world) in(dir string) *world {
	other := *w
	other.dir = w.path(dir)
	must.Do(os.MkdirAll(other.dir, 0o755))
	return &other
}

// root returns the shell in a new directory, which holds a main.tf and is tied to an empty state of the same name.
func (w *world) root(name, config string) *world {
	w.t.Helper()
	root := w.in(name)
	root.write("main.tf", config)
	root.sg("states", "create", "--name", name)
	return root
}

// clone returns the shell in a copy of its directory, beside that.
func (w *world) clone(name string) *world {
	other := w.in("../" + name)
	must.Do(os.CopyFS(other.dir, os.DirFS(w.dir)))
	return other
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) write(name, text string) {
	must.Do(os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	must.Do(os.WriteFile(w.path(name), []byte(text), 0o644))
}

func (w *world) read(name string) string { return string(must.Get(os.ReadFile(w.path(name)))) }

// edit replaces a text that a file must hold.
func (w *world) edit(name, old, replacement string) {
	w.t.Helper()
	text := w.read(name)
	if !strings.Contains(text, old) {
		w.t.Fatalf("%s does not hold %q:\n%s", name, old, text)
	}
	w.write(name, strings.Replace(text, old, replacement, 1))
}

// running is a program that has been started. Its two outputs go to files.
type running struct {
	t   *testing.T
	cmd *exec.Cmd
}

// start runs a program without waiting for it. "stategraph" is the built binary.
func (w *world) start(program string, args ...string) *running {
	w.t.Helper()
	if program == "stategraph" {
		program = stage.Binary(w.t)
	}
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*stage.Patience)
	cmd := exec.CommandContext(ctx, program, args...)
	stdout, stderr := must.Get(os.CreateTemp(w.home, "out-")), must.Get(os.CreateTemp(w.home, "err-"))
	defer stdout.Close()
	defer stderr.Close()
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = w.dir, stage.Environ(w.env...), stdout, stderr
	must.Do(cmd.Start())
	w.t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // It has most likely been waited for.
	})
	return &running{w.t, cmd}
}

func (r *running) signal(sig syscall.Signal) { must.Do(r.cmd.Process.Signal(sig)) }

// output is what the program has printed so far.
func (r *running) output() (stdout, stderr string) {
	return string(must.Get(os.ReadFile(r.cmd.Stdout.(*os.File).Name()))), string(must.Get(os.ReadFile(r.cmd.Stderr.(*os.File).Name())))
}

// exits waits for the program, which must end with a status: -1 if it is killed.
func (r *running) exits(status int) (stdout, stderr string) {
	r.t.Helper()
	err := r.cmd.Wait()
	stdout, stderr = r.output()
	if err != nil && !errors.As(err, new(*exec.ExitError)) || r.cmd.ProcessState.ExitCode() != status {
		r.t.Fatalf("%s: %v, want the status %d\n%s%s", strings.Join(r.cmd.Args, " "), err, status, stdout, stderr)
	}
	return stdout, stderr
}

// exits runs a program that must end with a status, and returns its two outputs.
func (w *world) exits(status int, program string, args ...string) (stdout, stderr string) {
	w.t.Helper()
	return w.start(program, args...).exits(status)
}

// run returns the output of a program that must succeed.
func (w *world) run(program string, args ...string) string {
	w.t.Helper()
	stdout, _ := w.exits(0, program, args...)
	return stdout
}

// sg is run for the built binary.
func (w *world) sg(args ...string) string {
	w.t.Helper()
	return w.run("stategraph", args...)
}

// refuses runs the built binary, which must fail and say something. It returns all that was said.
func (w *world) refuses(pattern string, args ...string) string {
	w.t.Helper()
	_, stderr := w.exits(1, "stategraph", args...)
	stage.Matches(w.t, stderr, pattern)
	return stderr
}

// apply plans and applies, without asking.
func (w *world) apply(args ...string) string {
	w.t.Helper()
	return w.sg(append([]string{"apply", "--auto-approve"}, args...)...)
}

// clean ends the test if a plan of the whole state has changes.
func (w *world) clean(args ...string) {
	w.t.Helper()
	w.sg(append([]string{"plan", "--full", "--detailed-exitcode"}, args...)...)
}

// list returns some fields of each object that a command prints as JSON.
func (w *world) list(fields string, args ...string) (lines []string) {
	w.t.Helper()
	var objects []map[string]json.RawMessage
	must.Do(json.Unmarshal([]byte(w.sg(append(args, "--format", "json")...)), &objects))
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

// addresses lists the instances of every state, in order.
func (w *world) addresses() []string {
	w.t.Helper()
	return w.list("address", "query", `SELECT address FROM instances ORDER BY address`)
}

// until waits for a condition.
func (w *world) until(what string, holds func() bool) {
	w.t.Helper()
	if err := stage.Until(func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		w.t.Fatalf("waiting until %s: %v", what, err)
	}
}

// gate is a provisioner that holds up its resource until the gate is opened, or the test has ended.
func gate(name string) string {
	return fmt.Sprintf(`provisioner "local-exec" {
    command = "touch $GATES/%[1]s.reached; while [ -e $GATES/%[1]s.reached ] && [ ! -e $GATES/%[1]s.open ]; do sleep 0.05; done"
  }`, name)
}

// reach waits until an engine is at a gate.
func (w *world) reach(name string) {
	w.t.Helper()
	w.until("an engine is at the gate "+name, func() bool {
		_, err := os.Stat(filepath.Join(w.home, name+".reached"))
		return err == nil
	})
}

func (w *world) open(name string) {
	must.Do(os.WriteFile(filepath.Join(w.home, name+".open"), nil, 0o600))
}
