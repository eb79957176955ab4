//go:build system

package console

import (
	"net/http"
	"strings"
	"testing"

	"stategraph/e2e/browser"
	"stategraph/e2e/stage"
	"stategraph/internal/auth"
	"stategraph/internal/idp/idptest"
	"stategraph/internal/testkit/must"
)

func TestALinkSignsInOnce(t *testing.T) {
	t.Parallel()
	s := serve(t, must.Get(stage.Address()))
	link := s.link()

	tab := browser.Open(t)
	tab.Go(link)
	tab.Follow("States")
	tab.See("No states yet")
	equal(t, "what scripts can read of the cookies", browser.Eval[string](tab, "() => document.cookie"), "")

	second := browser.Open(t)
	second.Refused(http.StatusUnauthorized, func() { second.Go(link) })
	second.Go(s.at("/states"))
	second.See("Sign in to Stategraph")

	tab.Click("admin")
	tab.Follow("Sign out")
	tab.See("You are signed out.")
	tab.Go(s.at("/states"))
	tab.See("Sign in to Stategraph")
}

func TestAStatusLinkLeadsThroughSingleSignOn(t *testing.T) {
	provider := idptest.New(t)
	w := newWorld(t, append(provider.Env(), "STATEGRAPH_OIDC_NAME=Okta")...)
	w.admit("carol@example.com", auth.Read)
	link := w.runLink(w.plan("Add a subnet", resource("network", "subnet", "10.0.1.0/24")))

	tab := browser.Open(t)
	provider.Admit(idptest.User{ID: 1, Name: "outsider@example.com"})
	tab.Go(link)
	tab.Refused(http.StatusForbidden, func() { tab.Follow("Sign in with Okta") })
	tab.See("You are not a member yet", "outsider@example.com")

	provider.Admit(idptest.User{ID: 2, Name: "carol@example.com"})
	tab.Go(link)
	tab.SeeNo("Add a subnet")
	tab.Follow("Sign in with Okta")
	tab.See("carol@example.com", "Add a subnet", `+ resource "terraform_data" "subnet"`)
	equal(t, "the address", tab.URL().String(), w.at(strings.TrimPrefix(link, w.url)))
}
