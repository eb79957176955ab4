// Package installations_test plays an operator who connects forges to the built binary, and checks them with doctor.
package installations_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

const masterKey = "STATEGRAPH_MASTER_KEY=0000000000000000000000000000000000000000000000000000000000000001"

type world struct {
	*testing.T
	database string
	// env is what the operator has exported.
	env []string
}

func newWorld(t *testing.T, env ...string) *world {
	t.Parallel()
	w := &world{T: t, database: pgtest.URL(t)}
	w.env = append([]string{"STATEGRAPH_DATABASE_URL=" + w.database, "STATEGRAPH_DATA_DIR=" + t.TempDir()}, env...)
	return w
}

func onBothForges(t *testing.T, test func(*testing.T, sandbox.Kind)) {
	t.Parallel()
	for _, kind := range []sandbox.Kind{sandbox.GitHub, sandbox.GitLab} {
		t.Run(string(kind), func(t *testing.T) { test(t, kind) })
	}
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) forge(opts sandbox.Options) *sandbox.Forge {
	opts.Dir = w.TempDir()
	forge, err := sandbox.Start(opts)
	w.check(err)
	w.Cleanup(func() { forge.Close() })
	forge.AddUser("acme")
	return forge
}

func (w *world) repo(forge *sandbox.Forge, path string) *sandbox.Repo {
	r, err := forge.CreateRepo(path, sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n"})
	w.check(err)
	return r
}

func (w *world) open(r *sandbox.Repo, input string) *sandbox.Pull {
	pull, err := r.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{
		"app/main.tf": fmt.Sprintf("resource \"terraform_data\" \"it\" { input = %q }\n", input),
	}}})
	w.check(err)
	return pull
}

func (w *world) say(pull *sandbox.Pull, command string) {
	_, err := pull.Comment(sandbox.Developer, command)
	w.check(err)
}

func (w *world) until(what string, done func() bool) {
	w.Helper()
	if err := stage.Until(func(context.Context) (bool, error) { return done(), nil }); err != nil {
		w.Fatalf("waiting for %s: %v", what, err)
	}
}

func (w *world) said(pull *sandbox.Pull, pattern string) {
	w.Helper()
	w.until("a comment with "+pattern, func() bool {
		return slices.ContainsFunc(pull.Comments(), func(c sandbox.Comment) bool { return regexp.MustCompile("(?s)" + pattern).MatchString(c.Body) })
	})
}

// answered checks the server's answer to the newest webhook.
func (w *world) answered(forge *sandbox.Forge, pattern string) {
	w.Helper()
	hooks := forge.Hooks()
	attempts := hooks[len(hooks)-1].Attempts
	if len(attempts) == 0 {
		w.Fatal("the webhook was not sent")
	}
	last := attempts[len(attempts)-1]
	stage.Matches(w, fmt.Sprint(last.Status, " ", last.Response), pattern)
}

func (w *world) file(content string) string {
	name := filepath.Join(w.TempDir(), "file")
	w.check(os.WriteFile(name, []byte(content), 0o600))
	return name
}

// run checks a command's exit status, and returns what it printed.
func (w *world) run(status int, args ...string) string {
	w.Helper()
	return stage.Run(w, stage.Environ(w.env...), status, args...)
}

func (w *world) admin(status int, args ...string) string {
	w.Helper()
	return w.run(status, append([]string{"admin", "installations"}, args...)...)
}

// add stores an installation with the forge's own token, as a Windows editor saves it.
func (w *world) add(status int, forge *sandbox.Forge, name, owner, secret string, flags ...string) string {
	w.Helper()
	return w.admin(status, append([]string{"add", name, "--forge", string(forge.Kind()), "--api-url", forge.APIURL(), "--owner", owner,
		"--token-file", w.file("\ufeff" + forge.Token() + "\r\n"), "--webhook-secret-file", w.file(secret)}, flags...)...)
}

type server struct {
	*stage.Process
	w            *world
	url, logFile string
}

// serve starts a server with an empty disk.
func (w *world) serve(flags ...string) *server {
	w.Helper()
	address, err := stage.Address()
	w.check(err)
	s := &server{w: w, url: "http://" + address, logFile: w.file("")}
	s.Process = stage.Serve(w, s.logFile, stage.Environ(w.env...), address, append([]string{"--data-dir", w.TempDir(), "--log-level", "debug"}, flags...)...)
	return s
}

func (s *server) log() string {
	data, err := os.ReadFile(s.logFile)
	s.w.check(err)
	return string(data)
}

// route is where a stored installation's webhooks go.
func route(kind sandbox.Kind, name string) string {
	if kind == sandbox.GitHub {
		return "/webhooks/github/" + name
	}
	return "/webhooks/gitlab"
}
