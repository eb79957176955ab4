//go:build system

package console

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/browser"
	"stategraph/e2e/stage"
	"stategraph/internal/api"
	"stategraph/internal/auth"
	"stategraph/internal/client"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/shellword"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) {
	code := stage.Main(m)
	browser.Stop()
	os.Exit(code)
}

// site is a running server.
type site struct {
	t *testing.T
	// key is the operator's.
	url, key string
}

// serve starts a server with a database of its own, and no forge unless env names one.
func serve(t *testing.T, address string, env ...string) site {
	t.Helper()
	dir := t.TempDir()
	stage.Serve(t, filepath.Join(dir, "log"), stage.Environ(env...), address, "--data-dir", dir, "--database-url", pgtest.URL(t))
	return site{t, "http://" + address, string(must.Get(os.ReadFile(filepath.Join(dir, "admin.key"))))}
}

// at is the address of a page in the operator's tenant.
func (s site) at(path string) string { return s.url + "/t/default" + path }

func post[T, B any](s site, path string, body B) T {
	return must.Get(client.Post[T](s.t.Context(), must.Get(client.New(s.url, s.key, "")), client.Call{Path: []string{path}}, body))
}

// link returns a new one-time link.
func (s site) link() string {
	call := client.Call{Method: http.MethodPost, Path: []string{"sign-in-links"}}
	return must.Get(client.Do[api.SignInLink](s.t.Context(), must.Get(client.New(s.url, s.key, "")), call)).URL
}

// visit signs a new tab in.
func (s site) visit() *browser.Tab {
	s.t.Helper()
	tab := browser.Open(s.t)
	tab.Go(s.link())
	return tab
}

// admit makes someone a member, or changes the role of one.
func (s site) admit(name string, role auth.Capability) {
	post[auth.Member](s, "members", auth.Membership{Name: name, Role: role})
}

// as returns the site with the key of a new member.
func (s site) as(name string, role auth.Capability) site {
	s.admit(name, role)
	s.key = post[auth.NewKey](s, "keys", auth.KeyRequest{Name: name, User: name, Capability: role}).Secret
	return s
}

func (s site) until(what string, done func() bool) {
	s.t.Helper()
	if err := stage.Until(func(context.Context) (bool, error) { return done(), nil }); err != nil {
		s.t.Fatalf("waiting until %s: %v", what, err)
	}
}

func startForge(t *testing.T, opts sandbox.Options) *sandbox.Forge {
	opts.Dir = t.TempDir()
	forge := must.Get(sandbox.Start(opts))
	t.Cleanup(func() { forge.Close() })
	return forge
}

// world is a site that serves one repository. A plan of its root "slow" stops at the gates "first" and "second".
type world struct {
	site
	repo  *sandbox.Repo
	gates string
}

const config = `engine: {name: tofu}
dirs:
  network: {tags: [shared]}
workflows:
  - tag_query: dir:slow
    plan: [{type: init}, {type: run, cmd: [sh, ../gates.sh]}, {type: plan}]
`

const gatesScript = `for gate in first second; do
  echo "waiting at the $gate gate"
  while [ -e %s/$gate ]; do sleep 0.05; done
done
`

func newWorld(t *testing.T, env ...string) *world {
	t.Parallel()
	forge := startForge(t, sandbox.Options{})
	w := &world{gates: t.TempDir()}
	w.site = serve(t, must.Get(stage.Address()), append(stage.ForgeEnv(forge), env...)...)
	forge.SetWebhookURL(w.url + "/webhooks/github")
	w.repo = must.Get(forge.CreateRepo("acme/infra", sandbox.Files{
		".stategraph/config.yml": config, "gates.sh": fmt.Sprintf(gatesScript, shellword.Quote(w.gates)),
	}))
	for _, gate := range []string{"first", "second"} {
		must.Do(os.WriteFile(filepath.Join(w.gates, gate), nil, 0o600))
		t.Cleanup(func() { w.openGate(gate) })
	}
	return w
}

func (w *world) openGate(name string) { must.Do(os.RemoveAll(filepath.Join(w.gates, name))) }

// resource is a file that adds one to a root.
func resource(root, name, input string) sandbox.Files {
	return sandbox.Files{root + "/" + name + ".tf": fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %q\n}\n", name, input)}
}

// propose opens a pull request.
func (w *world) propose(title string, files sandbox.Files) *sandbox.Pull {
	return must.Get(w.repo.OpenPull(sandbox.PullOptions{Title: title, Change: sandbox.Change{Write: files}}))
}

// plan opens a pull request, and waits for its plan.
func (w *world) plan(title string, files sandbox.Files) *sandbox.Pull {
	w.t.Helper()
	pull := w.propose(title, files)
	w.said(pull, "Plan: ")
	return pull
}

// apply asks for an apply, and waits for an answer.
func (w *world) apply(pull *sandbox.Pull, answer string) {
	w.t.Helper()
	must.Get(pull.Comment(sandbox.Developer, "stategraph apply"))
	w.said(pull, answer)
}

// said waits until a comment has a text.
func (w *world) said(pull *sandbox.Pull, text string) {
	w.t.Helper()
	w.until(fmt.Sprintf("a comment on #%d says %q", pull.Number(), text), func() bool {
		return slices.ContainsFunc(pull.Comments(), func(c sandbox.Comment) bool { return strings.Contains(c.Body, text) })
	})
}

// runLink waits for a commit status that links to a run.
func (w *world) runLink(pull *sandbox.Pull) (link string) {
	w.t.Helper()
	w.until("a status links to a run", func() bool {
		for _, status := range w.repo.Statuses(pull.Head()) {
			if strings.HasPrefix(status.URL, w.url+"/runs/") {
				link = status.URL
			}
		}
		return link != ""
	})
	return link
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
