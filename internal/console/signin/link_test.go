package signin_test

import (
	"net/http"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/signin"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// byHand is what a browser sends for its address bar.
var byHand = http.Header{"Sec-Fetch-Site": {"none"}, "Sec-Fetch-Dest": {"document"}}

func TestALinkOpenedByHandSignsInOnce(t *testing.T) {
	w := newWorld(t)
	link, v, late := w.link(w.Operator), w.Stranger(), w.Stranger()
	v.Header = byHand
	verify.Equal(t, location(v.Get(link+"&next=/runs/1")), "/runs/1")
	verify.Equal(t, who(v), "admin")

	late.Get(link).Expect(http.StatusUnauthorized, "This link has been used", "stategraph console").Lacks("Go on as")
	verify.Equal(t, who(late), "")
	v.Get(link).Expect(http.StatusUnauthorized, "This link has been used", "Go on as admin")
	verify.Equal(t, w.log.String(), "")
}

func TestALinkFromElsewhereAsksFirst(t *testing.T) {
	w := newWorld(t)
	for _, header := range []http.Header{
		{"Sec-Fetch-Site": {"cross-site"}, "Sec-Fetch-Dest": {"document"}},
		{"Sec-Fetch-Site": {"same-site"}, "Sec-Fetch-Dest": {"document"}},
		{"Sec-Fetch-Site": {"same-origin"}, "Sec-Fetch-Dest": {"document"}},
		{"Sec-Fetch-Site": {"none"}, "Sec-Fetch-Dest": {"document"}, "Sec-Purpose": {"prefetch"}},
		{"Sec-Fetch-Site": {"none"}, "Sec-Fetch-Dest": {"empty"}}, // a browser's extension
		{"Accept": {"text/html,*/*"}},                             // a browser over plain HTTP
		{"Accept": {"*/*"}},                                       // a chat app's preview
	} {
		link, v := w.link(w.Operator)+"&next=/runs/1", w.Stranger()
		v.Header = header
		v.Get(link).Expect(http.StatusOK, "Sign in as admin?", "admin.key", "default")
		verify.Equal(t, who(v), "")

		v.Header = http.Header{"Sec-Fetch-Site": {"cross-site"}}
		v.Post("/sign-in/link", queryOf(link)).Expect(http.StatusForbidden, "another site")
		verify.Equal(t, who(v), "")

		v.Header = http.Header{"Sec-Fetch-Site": {"same-origin"}}
		verify.Equal(t, location(v.Post("/sign-in/link", queryOf(link))), "/runs/1")
		verify.Equal(t, who(v), "admin")
	}
}

func TestALinkAsksBeforeItReplacesAnotherSession(t *testing.T) {
	w := newWorld(t)
	v := w.Member("labs", auth.Read)
	v.Header = byHand
	// An admin can make a key in a member's name.
	request := auth.KeyRequest{Name: consoletest.Markup, User: "labs-read", Capability: auth.Read}
	key := must.Get(w.Auth.CreateKey(t.Context(), w.Tenant("labs"), request, w.Operator))
	v.Get(w.link(must.Get(w.Auth.Authenticate(t.Context(), key.Secret)))).Expect(http.StatusOK, "Sign in as labs-read?", consoletest.Markup)
}

func TestThePageWithoutProvidersSaysHowToGetALink(t *testing.T) {
	w := newWorld(t, func(p *signin.Pages) { p.Providers = nil })
	w.Stranger().Get("/sign-in").Expect(http.StatusOK, "stategraph console", "can set up sign-in").Lacks("Sign in with", "reload", "nothing was done")
	w.Stranger().Get("/sign-in?next=/runs/1&unsent=true").Expect(http.StatusOK, "nothing was done", "reload this one to go on")
	w.Stranger().Get("/sign-in/oidc").Expect(http.StatusNotFound)
}
