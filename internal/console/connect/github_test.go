package connect

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

func TestAnAppIsMadeAndInstalled(t *testing.T) {
	w := newWorld(t, sandbox.GitHub)
	back := w.makeApp(w.admin, "labs", "Acme")
	w.admin.Get(back).Follow().Expect(http.StatusOK, "install it for Acme").Lacks("PRIVATE KEY", w.forge.WebhookSecret())
	app := w.stored()[0]
	verify.Equal(t, []string{app.TenantName, app.Owner, app.Credentials.WebhookSecret}, []string{"labs", "acme", w.forge.WebhookSecret()})
	for _, finding := range must.Get(must.Get(app.Connect()).InspectCredentials(t.Context())) {
		verify.Equal(t, finding.Verdict, vcs.Sound)
	}

	w.admin.Get("/t/labs/connect/github/apps/"+app.Name+"?installation_id=1").Expect(http.StatusOK, "Install the App")
	w.admin.Get(onGitHub(app.InstallURL, nil)).Follow().Expect(http.StatusOK, "Acme is connected, as "+app.Name)
	w.Member("shop", auth.Admin).Get("/t/shop/connect/github/apps/" + app.Name).Expect(http.StatusNotFound)
	w.admin.Get(back).Expect(http.StatusBadRequest, "GitHub answered 404")
}

func TestTheManifest(t *testing.T) {
	w := newWorld(t, sandbox.GitHub)
	operator := w.As(w.Operator)
	// Drafting calls no forge.
	for address, form := range map[string]string{
		"":                                "https://github.com",
		"acme.ghe.com":                    "https://acme.ghe.com",
		"https://Git.example.com/api/v3/": "https://git.example.com",
	} {
		page := operator.Post("/t/default/connect/github", url.Values{"address": {address}, "name": {"apps"}}).Expect(http.StatusOK, "your personal account")
		action, _, _ := strings.Cut(find(page, `dialog" method="post" action="([^"]+)"`), "?state=")
		verify.Equal(t, action, form+"/settings/apps/new")
		verify.Equal(t, strings.HasSuffix(page.Header.Get("Content-Security-Policy"), "form-action 'self' "+form), true)
		verify.Equal(t, find(operator.Get(find(page, `href="([^"]+)">Go back`)), `name="name" value="([^"]+)"`), "apps")

		var manifest map[string]any
		must.Do(json.Unmarshal([]byte(find(page, `name="manifest" value="([^"]+)"`)), &manifest))
		verify.Equal(t, manifest, map[string]any{
			"name": "Stategraph apps", "url": w.URL, "public": false, "hook_attributes": map[string]any{"url": w.URL + "/webhooks/github/apps"},
			"redirect_url": w.URL + "/t/default/connect/github/created", "setup_url": w.URL + "/t/default/connect/github/apps/apps",
			"default_events": []any{"merge_group", "pull_request", "pull_request_review", "issue_comment", "push"},
			"default_permissions": map[string]any{
				"checks": "read", "contents": "write", "issues": "write", "members": "read", "merge_queues": "read", "metadata": "read",
				"pull_requests": "write", "statuses": "write",
			},
		})
	}
	page := w.admin.Post("/t/labs/connect/github", url.Values{"organization": {consoletest.Markup}}).Expect(http.StatusBadRequest, "is not an organization's login")
	verify.Equal(t, find(page, `name="organization" value="([^"]+)"`), consoletest.Markup)
}

func TestTheStateHoldsForOneSessionOneTenantAndOneHour(t *testing.T) {
	w := newWorld(t, sandbox.GitHub)
	operator := w.As(w.Operator)
	back := w.makeApp(operator, "labs", "acme")
	const refused = "was not started here"
	w.As(w.Operator).Get(back).Expect(http.StatusForbidden, refused)
	operator.Get(strings.Replace(back, "/t/labs/", "/t/default/", 1)).Expect(http.StatusForbidden, refused)
	operator.Get(strings.Replace(back, "state=", "state=AAAA", 1)).Expect(http.StatusForbidden, refused)
	w.later(flowLife + time.Minute)
	operator.Get(back).Expect(http.StatusForbidden, refused)
	verify.Equal(t, len(w.forge.Calls()), 0)
	w.later(flowLife - time.Minute)
	operator.Get(back).Expect(http.StatusSeeOther)
}

func TestAnotherTenantsAccountIsRefused(t *testing.T) {
	w := newWorld(t, sandbox.GitHub)
	w.admin.Get(w.makeApp(w.admin, "labs", "acme")).Expect(http.StatusSeeOther)
	shop := w.Member("shop", auth.Admin)
	shop.Get(w.makeApp(shop, "shop", "ACME")).Expect(http.StatusConflict, "in use elsewhere", "delete it there").Lacks("labs")
	verify.Equal(t, len(w.stored()), 1)
}
