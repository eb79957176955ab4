package signin_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/signin"
	"stategraph/internal/idp/idptest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

var carol = idptest.User{ID: 7, Name: "Carol@example.com"}

func TestAMemberSignsInAndLandsWhereTheyWereGoing(t *testing.T) {
	w := newWorld(t)
	const next = "/t/labs/runs?status=failed&tags=a+b"
	for provider, c := range map[string]struct{ login, member string }{
		"oidc": {"Carol@example.com", "carol@example.com"}, "github": {"Carol", "github:carol"}, "gitlab": {"carol", "gitlab:carol"},
	} {
		w.add(c.member)
		v, choose := w.Stranger(), "/sign-in?next="+url.QueryEscape(next)
		page := v.Get(choose).Expect(http.StatusOK, "Sign in with "+consoletest.Markup, "Sign in with GitHub", "Sign in with GitLab").Lacks("New here")
		button := html.UnescapeString(regexp.MustCompile(`/sign-in/` + provider + `[^"]*`).FindString(page.Body))
		verify.Equal(t, location(v.Get(w.consent(v, button, idptest.User{ID: 7, Name: c.login}))), next)
		verify.Equal(t, who(v), c.member)
		// Another tab, which still shows the sign-in page, is reloaded.
		verify.Equal(t, location(v.Get(choose)), next)
	}
}

func TestTheTripEndsInTheConsole(t *testing.T) {
	w := newWorld(t)
	w.add(carol.Name)
	for _, next := range []string{"https://elsewhere.example/", "//elsewhere.example", "javascript:alert(1)", "/runs?q=" + strings.Repeat("x", 4000)} {
		v := w.Stranger()
		verify.Equal(t, location(v.Get(w.consent(v, "/sign-in/oidc?next="+url.QueryEscape(next), carol))), "/")
		verify.Equal(t, who(v), "carol@example.com")
	}
}

func TestAStrangerIsToldWhichNameToHaveAdded(t *testing.T) {
	w := newWorld(t)
	w.add("gitlab:carol")
	w.add("carol")
	v := w.Stranger()
	page := v.Get(w.consent(v, "/sign-in/github?next=/runs/1", idptest.User{ID: 7, Name: "Carol"}))
	page.Expect(http.StatusForbidden, "You are not a member yet", "github:carol").Lacks("labs")
	verify.Equal(t, strings.Contains(page.Body, "/sign-in/github?next=%2Fruns%2F1"), true)
	verify.Equal(t, who(v), "")
	verify.Equal(t, len(must.Get(w.Auth.Tenants(t.Context(), w.Operator))), 2)
}

func TestNoProviderGivesTheOperatorsUser(t *testing.T) {
	w := newWorld(t)
	for _, provider := range []string{"oidc", "github", "gitlab"} {
		v, page := w.signIn(provider, idptest.User{ID: 1, Name: "admin"})
		page.Expect(http.StatusForbidden)
		verify.Equal(t, who(v), "")
	}
}

func TestALoginThatPassedToAnotherAccountIsRefused(t *testing.T) {
	w := newWorld(t)
	w.add("github:carol")
	_, page := w.signIn("github", idptest.User{ID: 7, Name: "carol"})
	page.Expect(http.StatusSeeOther)
	v, page := w.signIn("github", idptest.User{ID: 8, Name: "carol"})
	page.Expect(http.StatusForbidden, "signs in with another account", "stategraph admin reset-sign-in github:carol")
	verify.Equal(t, who(v), "")
}

func TestOnlyTheBrowserThatLeftCanComeBackAndOnlyOnce(t *testing.T) {
	w := newWorld(t)
	w.add(carol.Name)
	const over = "This sign-in is over"
	v, idle, busy := w.Stranger(), w.Stranger(), w.Stranger()
	back := w.consent(v, "/sign-in/oidc", carol)

	idle.Get(back).Expect(http.StatusUnauthorized, over)
	idle.Get("/sign-in/oidc/callback").Expect(http.StatusUnauthorized, over)
	busy.Get("/sign-in/oidc")
	busy.Get(back).Expect(http.StatusUnauthorized, over)
	v.Get(strings.Replace(back, "oidc", "gitlab", 1)).Expect(http.StatusUnauthorized, over)
	verify.Equal(t, []string{who(v), who(idle), who(busy)}, []string{"", "", ""})

	v.Get(back).Expect(http.StatusSeeOther)
	v.Post("/sign-out", nil)
	v.Get(back).Expect(http.StatusUnauthorized, over)
	verify.Equal(t, who(v), "")
}

func TestAFailureIsShownWithoutItsDetailsAndCanBeTriedAgain(t *testing.T) {
	w := newWorld(t)
	w.add(carol.Name)
	w.provider.Down.Store(true)
	w.Stranger().Get("/sign-in/oidc").Expect(http.StatusServiceUnavailable, "did not work", "Sign in with GitHub").Lacks("maintenance")
	w.provider.Down.Store(false)

	_, page := w.signIn("gitlab", idptest.User{Error: "access_denied"})
	page.Expect(http.StatusForbidden, "The sign-in with GitLab was cancelled")
	_, page = w.signIn("oidc", idptest.User{Error: "invalid_scope"})
	page.Expect(http.StatusServiceUnavailable, "did not work").Lacks("invalid_scope")
	_, page = w.signIn("oidc", idptest.User{ID: 7, Name: consoletest.Markup + "@example.com", Token: idptest.Claims{"email_verified": false}})
	page.Expect(http.StatusForbidden, "has not verified the address")

	v := w.Stranger()
	back := w.consent(v, "/sign-in/oidc", carol)
	v.Get(back).Expect(http.StatusSeeOther)

	for text, want := range map[string]bool{
		"maintenance": true, "invalid_scope": true, `"signed in" provider=oidc user=carol@example.com`: true,
		idptest.ClientSecret: false, queryOf(back).Get("code"): false, queryOf(back).Get("state"): false,
	} {
		if strings.Contains(w.log.String(), text) != want {
			t.Errorf("the log holds %q: %t\n%s", text, !want, &w.log)
		}
	}
}

func TestMadeUpCodesAreSlowedAndOtherWaysInStayOpen(t *testing.T) {
	w := newWorld(t)
	w.add(carol.Name)
	v := w.Stranger()
	var page consoletest.Page
	for i := 0; i < 2000 && page.Status != http.StatusTooManyRequests; i++ {
		page = v.Get("/sign-in/github/callback?code=made-up&state=" + queryOf(location(v.Get("/sign-in/github"))).Get("state"))
	}
	page.Expect(http.StatusTooManyRequests, "Too many sign-ins with GitHub", "reload this page")
	verify.Equal(t, page.Header.Values("Set-Cookie"), nil)

	member, _ := w.signIn("oidc", carol)
	verify.Equal(t, who(member), "carol@example.com")
}

func TestSigningUpGivesAStrangerOneTenantAndAMemberNone(t *testing.T) {
	w := newWorld(t, func(p *signin.Pages) { p.SignUp = true })
	v := w.Stranger()
	v.Get("/sign-in").Expect(http.StatusOK, "New here?")
	home := location(v.Get(w.consent(v, "/sign-in/github?next=/t/default/runs", idptest.User{ID: 7, Name: "labs"})))
	if !regexp.MustCompile(`^/t/signup-[a-z2-7]{12}$`).MatchString(home) {
		t.Errorf("landed on %s", home)
	}
	v.Get("/sign-in").Expect(http.StatusOK, "You are the admin of a new tenant", "github:labs")

	again, _ := w.signIn("github", idptest.User{ID: 7, Name: "labs"})
	verify.Equal(t, location(again.Get("/")), home)
	_, renamed := w.signIn("github", idptest.User{ID: 7, Name: "labs2"})
	renamed.Expect(http.StatusForbidden, "not a member yet")

	must.Get(w.Auth.PutMember(t.Context(), w.Tenant("default").ID, auth.Membership{Name: carol.Name, Role: auth.Read}, w.Operator))
	member, _ := w.signIn("oidc", carol)
	verify.Equal(t, location(member.Get("/")), "/t/default")
	verify.Equal(t, len(must.Get(w.Auth.Tenants(t.Context(), w.Operator))), 2)
}
