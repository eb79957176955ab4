package connect

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"testing"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/installation"
	"stategraph/internal/placement"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is a console whose operator has listed one sandbox. Every form must name it, or it would go to the real forge.
type world struct {
	*consoletest.Site
	t     *testing.T
	pages Pages
	forge *sandbox.Forge
	admin *consoletest.Visitor
}

func newWorld(t *testing.T, kind sandbox.Kind) *world {
	t.Parallel()
	w := &world{Site: consoletest.New(t), t: t, forge: startForge(t, kind)}
	bindings := placement.Bindings{Pools: map[string]placement.Pool{"lab": {Tenant: "labs", Default: true}}}
	w.pages = Pages{Pool: w.Pool, Keys: w.Keys, Auth: w.Auth, Pools: bindings.PoolsOf, Desk: installation.Desk{
		Service:   installation.Service{Pool: w.Pool, Keys: w.Keys, Operator: w.Tenant(tenant.OperatorName).ID},
		Addresses: installation.Addresses{w.forge.URL()}, PublicURL: w.URL,
	}}
	w.Serve(w.pages)
	w.admin = w.Member("labs", auth.Admin)
	return w
}

func startForge(t *testing.T, kind sandbox.Kind) *sandbox.Forge {
	forge := must.Get(sandbox.Start(sandbox.Options{Kind: kind, Dir: t.TempDir()}))
	t.Cleanup(func() { must.Do(forge.Close()) })
	return forge
}

func (w *world) repos(paths ...string) {
	for _, path := range paths {
		must.Get(w.forge.CreateRepo(path, sandbox.Files{"README.md": ""}))
	}
}

func (w *world) stored() []installation.Installation {
	return must.Get(w.pages.Desk.Service.List(w.t.Context()))
}

func (w *world) later(by time.Duration) {
	w.pages.Now = func() time.Time { return time.Now().Add(by) }
	w.Serve(w.pages)
}

// group is the form that connects one.
func (w *world) group(path string) url.Values {
	return url.Values{"address": {w.forge.URL()}, "group": {path}, "token": {w.forge.Token()}}
}

func find(p consoletest.Page, pattern string) string {
	return html.UnescapeString(regexp.MustCompile(pattern).FindStringSubmatch(p.Body)[1])
}

// onGitHub posts a form there, and returns the path in the console that it leads back to, if any.
func onGitHub(address string, form url.Values) string {
	browser := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := browser.PostForm(address, form)
	must.Do(err)
	defer resp.Body.Close()
	return must.Get(url.Parse(resp.Header.Get("Location"))).RequestURI()
}

// makeApp goes as far as GitHub's way back.
func (w *world) makeApp(v *consoletest.Visitor, in, organization string) (back string) {
	handover := v.Post("/t/"+in+"/connect/github", url.Values{"address": {w.forge.URL()}, "organization": {organization}}).Expect(http.StatusOK)
	onGitHub(find(handover, `dialog" method="post" action="([^"]+)"`), url.Values{"manifest": {find(handover, `name="manifest" value="([^"]+)"`)}})
	return onGitHub(w.forge.URL()+"/settings/apps", nil)
}
