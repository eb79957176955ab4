package signin_test

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/signin"
	"stategraph/internal/idp"
	"stategraph/internal/idp/idptest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is a console with all three providers, which one stand-in plays.
type world struct {
	*consoletest.Site
	t        *testing.T
	provider *idptest.Provider
	log      bytes.Buffer
}

func newWorld(t *testing.T, changes ...func(*signin.Pages)) *world {
	t.Parallel()
	w := &world{Site: consoletest.New(t), t: t, provider: idptest.New(t)}
	w.Log = slog.New(slog.NewTextHandler(&w.log, nil))
	client, at := idp.Client{ID: idptest.ClientID, Secret: idptest.ClientSecret}, w.provider.URL
	pages := signin.Pages{Auth: w.Auth, Log: w.Log, Providers: []idp.Provider{
		idp.OIDC(idp.OIDCOptions{Issuer: at, Client: client, Label: consoletest.Markup}), idp.GitHub(client, at, at+"/api/v3"), idp.GitLab(client, at, at+"/api/v4"),
	}}
	for _, change := range changes {
		change(&pages)
	}
	w.Serve(pages)
	return w
}

// add makes a member of the tenant labs.
func (w *world) add(name string) {
	must.Get(w.Auth.PutMember(w.t.Context(), w.Tenant("labs").ID, auth.Membership{Name: name, Role: auth.Read}, w.Operator))
}

// consent takes a browser from a button to the provider, and returns the path that it is sent back to.
func (w *world) consent(v *consoletest.Visitor, button string, u idptest.User) string {
	w.t.Helper()
	w.provider.Admit(u)
	return strings.TrimPrefix(must.Get(idptest.Consent(w.t.Context(), v.Get(button).Expect(http.StatusSeeOther).Header.Get("Location"))).String(), w.URL)
}

// signIn makes the whole trip in a new browser.
func (w *world) signIn(provider string, u idptest.User) (*consoletest.Visitor, consoletest.Page) {
	w.t.Helper()
	v := w.Stranger()
	return v, v.Get(w.consent(v, "/sign-in/"+provider, u))
}

// link returns the path of a new one-time link.
func (w *world) link(p auth.Principal) string {
	return signin.LinkURL("", must.Get(w.Auth.NewLink(w.t.Context(), p)))
}

// who returns the name that a browser is signed in under, or "".
func who(v *consoletest.Visitor) string {
	_, rest, _ := strings.Cut(v.Get("/sign-in").Body, "Signed in as <b>")
	name, _, _ := strings.Cut(rest, "</b>")
	return name
}

func location(p consoletest.Page) string { return p.Expect(http.StatusSeeOther).Header.Get("Location") }

func queryOf(address string) url.Values { return must.Get(url.Parse(address)).Query() }
