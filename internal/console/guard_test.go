package console_test

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

var notePage = console.NewView[string](fstest.MapFS{"note.html": {Data: []byte(`
	{{define "title"}}Note{{end}}
	{{define "main"}}{{template "problem"}}<p>{{.}}</p><input value="{{typed "text"}}">{{if can "apply"}}Edit{{end}}{{template "pager" "n3xt"}}{{end}}`)}}, "note.html")

// notes is a section that keeps one text.
type notes struct{ text string }

func (n *notes) Routes() []console.Route {
	return []console.Route{{
		Method: http.MethodGet, Path: "/note", Needs: auth.Read, Menu: console.Locks,
		Handle: func(_ context.Context, c *console.Call) error { return notePage.Show(c, n.text) },
	}, {
		Method: http.MethodPost, Path: "/note", Needs: auth.Apply,
		Handle: func(_ context.Context, c *console.Call) error {
			switch text := c.Value("text"); {
			case text == "fault":
				return notePage.ShowDespite(c, n.text, errors.New("password=hush"))
			case strings.Contains(text, "!"):
				return notePage.ShowDespite(c, n.text, refusal.Invalid.Errorf("no shouting: use `.`"))
			}
			n.text = c.Value("text")
			return c.Done(c.Link("note"), "Saved "+n.text)
		},
	}, {
		Method: http.MethodGet, Path: "/go", Scope: console.Public,
		Handle: func(_ context.Context, c *console.Call) error { return c.Redirect(c.Local(c.Value("to"))) },
	}}
}

func newSite(t *testing.T) (*consoletest.Site, *notes) {
	t.Parallel()
	n := &notes{text: "first"}
	return consoletest.New(t).Serve(n), n
}

func text(s string) url.Values { return url.Values{"text": {s}} }

func TestAStrangerIsSentToSignInAndBack(t *testing.T) {
	site, n := newSite(t)
	site.Tenant("acme")
	for _, path := range []string{"/t/acme/note?a=1", "/t/nobody/note?a=1"} {
		got := site.Stranger().Get(path).Expect(http.StatusSeeOther).Lacks("first")
		verify.Equal(t, got.Header.Get("Location"), "/sign-in?next="+url.QueryEscape(path))
	}
	for from, want := range map[string]string{
		site.URL + "/t/acme/note?a=1":    "/sign-in?next=%2Ft%2Facme%2Fnote%3Fa%3D1&unsent=true",
		site.URL + ".example.org/t/acme": "/sign-in?unsent=true",
		"https://example.org/t/acme":     "/sign-in?unsent=true",
		"":                               "/sign-in?unsent=true",
	} {
		v := site.Stranger()
		v.Header.Set("Referer", from)
		verify.Equal(t, v.Post("/t/acme/note", text("mine")).Header.Get("Location"), want)
		verify.Equal(t, v.Post("/sign-out", nil).Header.Get("Location"), "/sign-in")
	}
	verify.Equal(t, n.text, "first")
}

func TestAnothersTenantLooksLikeNone(t *testing.T) {
	site, n := newSite(t)
	acme, rival := site.Tenant("acme"), site.Member("rival", auth.Admin)
	none := rival.Get("/t/nobody/note").Expect(http.StatusNotFound).Body
	for _, ref := range []string{"acme", acme.ID.String(), "default", ""} {
		verify.Equal(t, rival.Get("/t/"+ref+"/note").Body, none)
		rival.Post("/t/"+ref+"/note", text("mine")).Expect(http.StatusNotFound)
	}
	verify.Equal(t, n.text, "first")
	verify.Equal(t, rival.Get("/").Header.Get("Location"), "/t/rival")
	site.As(site.Operator).Get("/t/acme/note").Expect(http.StatusOK, "first", "Edit")
}

func TestARouteNeedsItsCapability(t *testing.T) {
	site, n := newSite(t)
	reader := site.Member("acme", auth.Read)
	reader.Get("/t/acme/note").Expect(http.StatusOK, "first").Lacks("Edit")
	reader.Post("/t/acme/note", text("mine")).Expect(http.StatusForbidden, "needs the role apply")
	verify.Equal(t, n.text, "first")

	narrow := must.Get(site.Auth.CreateKey(t.Context(), site.Tenant("acme"),
		auth.KeyRequest{Name: "k", ServiceAccount: "ci", Capability: auth.Apply, States: []string{"dev-*"}}, site.Operator))
	site.As(must.Get(site.Auth.Authenticate(t.Context(), narrow.Secret))).Get("/t/acme/note").Expect(http.StatusOK).Lacks("Edit")
}

type careless struct{}

func (careless) Routes() []console.Route {
	return []console.Route{{Method: http.MethodPost, Path: "/x"}}
}

func TestARouteMustNameACapability(t *testing.T) {
	if _, err := console.New(console.Options{PublicURL: "https://example.com"}, careless{}); err == nil {
		t.Error("the route was taken")
	}
}

func TestAFormFromElsewhereDoesNothing(t *testing.T) {
	site, n := newSite(t)
	member := site.Member("acme", auth.Apply)
	anothers := regexp.MustCompile(`name="csrf" value="([^"]+)"`).FindStringSubmatch(site.Member("acme", auth.Apply).Get("/t/acme/note").Body)[1]
	for _, body := range []string{"text=x", "text=x&csrf=", "text=x&csrf=" + anothers} {
		member.Send(http.MethodPost, "/t/acme/note", body).Expect(http.StatusForbidden, "reload its page")
	}
	for _, from := range []http.Header{{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://other.example.com"}}} {
		member.Header = from
		member.Post("/t/acme/note", text("x")).Expect(http.StatusForbidden)
	}
	verify.Equal(t, n.text, "first")

	member.Header = http.Header{"Origin": {site.URL}}
	member.Post("/t/acme/note", text("x")).Expect(http.StatusSeeOther)
}

func TestCookiesAndHeadersAreStrict(t *testing.T) {
	site, _ := newSite(t)
	got := site.Member("acme", auth.Apply).Post("/t/acme/note", text("x"))
	cookie := must.Get(http.ParseSetCookie(got.Header.Get("Set-Cookie")))
	if !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") {
		t.Errorf("the cookie is %s", cookie)
	}
	for _, p := range []consoletest.Page{got.Follow(), site.Stranger().Get("/nowhere")} {
		if policy := p.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("the policy is %q", policy)
		}
		verify.Equal(t, p.Header.Get("Cache-Control"), "no-store")
		verify.Equal(t, p.Header.Get("Strict-Transport-Security"), "max-age=31536000")
	}

	site.URL = "http://127.0.0.1:8080"
	verify.Equal(t, site.Serve().Stranger().Get("/nowhere").Header.Get("Strict-Transport-Security"), "")
}

func TestSigningOutEndsTheSessionOnTheServer(t *testing.T) {
	site, _ := newSite(t)
	member := site.Member("acme", auth.Read)
	member.Post("/sign-out", nil).Expect(http.StatusSeeOther)
	member.Get("/t/acme/note").Expect(http.StatusSeeOther)
	var sessions int
	must.Do(site.Pool.QueryRow(t.Context(), `SELECT count(*) FROM sessions`).Scan(&sessions))
	verify.Equal(t, sessions, 0)
}

func TestANoticeShowsOnceAndAsText(t *testing.T) {
	site, _ := newSite(t)
	member := site.Member("acme", auth.Apply)
	done := member.Post("/t/acme/note", text(consoletest.Markup))
	member.Header.Set("Sec-Fetch-Dest", "empty")
	done.Follow().Lacks("Saved")
	member.Header.Set("Sec-Fetch-Dest", "document")
	done.Follow().Expect(http.StatusOK, "Saved "+consoletest.Markup)
	done.Follow().Lacks("Saved")
}

func TestBadInputIsToldWhatIsWrong(t *testing.T) {
	site, n := newSite(t)
	member := site.Member("acme", auth.Apply)
	if got := member.Post("/t/acme/note", text("stop!")).Expect(http.StatusBadRequest, "No shouting: use ."); !strings.Contains(got.Body, `value="stop!"`) {
		t.Error("what was typed is lost")
	}
	member.Post("/t/acme/note", text("fault")).Expect(http.StatusInternalServerError, "its log says why").Lacks("hush")
	member.Post("/t/acme/note", text("a\x00")).Expect(http.StatusBadRequest, "UTF-8")
	member.Post("/t/acme/note", text(strings.Repeat("a", 3<<20))).Expect(http.StatusRequestEntityTooLarge, "2 MiB")
	member.Get("/t/acme/note?text=%ff").Expect(http.StatusBadRequest, "UTF-8")
	member.Get("/t/acme/note?%zz").Expect(http.StatusBadRequest, "percent-encode")
	verify.Equal(t, n.text, "first")
}

func TestARedirectStaysInTheConsole(t *testing.T) {
	site, _ := newSite(t)
	for to, want := range map[string]string{
		"/t/acme/runs?user=a%26b": "/t/acme/runs?user=a%26b", "": "/", "https://example.org": "/", "//example.org": "/", `/\example.org`: "/%5Cexample.org",
		"/\t/example.org": "/", `/#/../\example.org`: "/", "/%2F example.org": "/%20example.org", "/.//example.org": "/example.org", "javascript:void(0)": "/",
	} {
		verify.Equal(t, site.Stranger().Get("/go?to="+url.QueryEscape(to)).Header.Get("Location"), want)
	}
}

func TestLinksKeepAProxysPrefixAndTheFilters(t *testing.T) {
	t.Parallel()
	site := consoletest.New(t)
	site.URL += "/infra"
	body := site.Serve(new(notes)).Member("acme", auth.Read).Get("/t/acme/note?after=old&text=a%26b").Body
	for _, link := range regexp.MustCompile(`(?:href|src|action)="([^#"][^"]*)"`).FindAllStringSubmatch(body, -1) {
		if !strings.HasPrefix(link[1], "/infra/") {
			t.Errorf("%s lacks the prefix", link[0])
		}
	}
	for _, want := range []string{`"/infra/t/acme/note?after=n3xt&amp;text=a%26b"`, `"/infra/t/acme/note?text=a%26b"`, `"/infra/t/acme/locks" aria-current`} {
		if !strings.Contains(body, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestAssetsAreCachedOnlyUnderTheirOwnVersion(t *testing.T) {
	site, _ := newSite(t)
	stranger := site.Stranger()
	style := regexp.MustCompile(`/static/\w+/console.css`).FindString(stranger.Get("/nowhere").Body)
	verify.Equal(t, stranger.Get(style).Header.Get("Cache-Control"), "public, max-age=31536000, immutable")
	verify.Equal(t, stranger.Get("/static/older/console.css").Expect(http.StatusOK).Header.Get("Cache-Control"), "no-store")
	stranger.Get("/static/older/none.js").Expect(http.StatusNotFound)
}
