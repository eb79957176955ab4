package connect

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/repo"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

const connectGroup = "/t/labs/connect/gitlab"

// hooked lists where the one installation's webhook is registered.
func (w *world) hooked() (paths []string) {
	in := w.stored()[0]
	for _, h := range w.forge.RegisteredHooks() {
		verify.Equal(w.t, []string{h.URL, h.Token}, []string{w.URL + "/webhooks/gitlab?installation=" + in.Name, in.Credentials.WebhookSecret})
		verify.Equal(w.t, h.MergeRequests && h.Notes && h.Pushes, true)
		paths = append(paths, h.On)
	}
	return slices.Sorted(slices.Values(paths))
}

func TestWebhooksGoWhereGitLabAllows(t *testing.T) {
	t.Parallel()
	projects := []string{"acme/infra", "acme/team/app"}
	for name, c := range map[string]struct {
		setup  sandbox.Setup
		says   string
		hooked []string
	}{
		"paid":           {sandbox.Setup{Premium: true}, "The group has its webhook", []string{"acme"}},
		"free":           {sandbox.Setup{}, "The webhook is on 2 projects", projects},
		"paid, no owner": {sandbox.Setup{Premium: true, GroupRole: vcs.RoleMaintain}, "The webhook is on 2 projects", projects},
		"nowhere":        {sandbox.Setup{HooksHidden: true}, "No webhook could be added to 2 projects", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.GitLab)
			w.repos(append([]string{"acme-labs/other"}, projects...)...)
			w.forge.SetSetup(c.setup)
			page := w.admin.Post(connectGroup, w.group(w.forge.URL()+"/acme/"))
			page.Expect(http.StatusOK, "acme is connected", c.says, w.stored()[0].Credentials.WebhookSecret).Lacks(w.forge.Token())
			verify.Equal(t, w.hooked(), c.hooked)
		})
	}
}

func TestRegisteringAgainTakesInNewProjects(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	w.repos("acme/infra")
	w.forge.Inject(sandbox.OpInspect, sandbox.Fail(http.StatusBadGateway).Containing("/projects?").Times(1))
	w.admin.Post(connectGroup, w.group("acme")).Expect(http.StatusServiceUnavailable, "No webhook was registered", w.stored()[0].Credentials.WebhookSecret)
	in := w.stored()[0]
	again := "/connect/gitlab/groups/" + in.Name + "/webhooks"
	w.admin.Post("/t/labs"+again, nil).Expect(http.StatusOK, "on 1 project")
	w.repos("acme/new")
	w.Member("shop", auth.Admin).Post("/t/shop"+again, nil).Expect(http.StatusNotFound)
	w.admin.Post("/t/labs"+again, nil).Expect(http.StatusOK, "on 2 projects").Lacks(in.Credentials.Secrets()...)
	verify.Equal(t, w.hooked(), []string{"acme/infra", "acme/new"})
}

func TestATokenMustControlTheGroup(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	w.repos("acme/infra")
	for _, c := range []struct {
		setup              sandbox.Setup
		group, token, says string
	}{
		{sandbox.Setup{}, "acme", "revoked-token", "refuses the credentials"},
		{sandbox.Setup{}, "nobody", w.forge.Token(), "find the group nobody"},
		{sandbox.Setup{Withheld: []string{"api"}}, "acme", w.forge.Token(), "the scope api is missing"},
		{sandbox.Setup{Outsider: true}, "acme", w.forge.Token(), "needs the role Maintainer"},
		{sandbox.Setup{GroupRole: vcs.RoleWrite}, "acme", w.forge.Token(), "needs the role Maintainer"},
	} {
		w.forge.SetSetup(c.setup)
		form := w.group(c.group)
		form.Set("token", c.token)
		page := w.admin.Post(connectGroup, form).Expect(http.StatusBadRequest, c.says).Lacks(c.token)
		verify.Equal(t, find(page, `name="group" value="([^"]+)"`), c.group)
	}
	verify.Equal(t, len(w.stored())+len(w.forge.RegisteredHooks()), 0)
}

func TestOnlyAnOperatorConnectsAnUnlistedForge(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	listed := w.forge
	w.forge = startForge(t, sandbox.GitLab)
	w.repos("acme/infra")
	host := must.Get(url.Parse(w.forge.URL())).Host
	for address, status := range map[string]int{
		w.forge.URL(): http.StatusForbidden, listed.URL() + "/elsewhere": http.StatusForbidden,
		listed.URL() + "@" + host: http.StatusBadRequest, w.forge.URL() + "#" + listed.URL(): http.StatusBadRequest,
	} {
		form := w.group("acme")
		form.Set("address", address)
		w.admin.Post(connectGroup, form).Expect(status)
		w.admin.Post("/t/labs/connect/github", form).Expect(status)
	}
	verify.Equal(t, len(w.forge.Calls())+len(listed.Calls()), 0)
	w.As(w.Operator).Post(connectGroup, w.group("acme")).Expect(http.StatusOK, "acme is connected")
}

func TestOnlyAnOperatorChoosesAName(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	w.repos("acme/infra", "shop/infra")
	named := func(group, name string) url.Values {
		form := w.group(group)
		form.Set("name", name)
		return form
	}
	operator := w.As(w.Operator)
	operator.Post("/t/default/connect/gitlab", named("shop", "platform")).Expect(http.StatusOK)
	operator.Post(connectGroup, named("acme", "platform")).Expect(http.StatusConflict, "is taken")
	operator.Post(connectGroup, named("acme", "gitlab")).Expect(http.StatusBadRequest, "is kept for")
	for _, name := range []string{"platform", "free"} {
		w.admin.Post(connectGroup, named("acme", name)).Expect(http.StatusForbidden, "Only an operator can choose")
	}
	w.admin.Post(connectGroup, w.group("acme")).Expect(http.StatusOK)
	verify.Equal(t, regexp.MustCompile(`^labs-[a-z2-7]{8}$`).MatchString(w.stored()[0].Name), true)
	w.admin.Post(connectGroup, w.group("acme")).Expect(http.StatusConflict, "connected already")
}

func TestWhatAnotherTenantHasCannotBeClaimed(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	w.repos("acme/team/deep/app", "acme/teams/app", "served/infra")
	w.admin.Post(connectGroup, w.group("acme/team")).Expect(http.StatusOK)
	// As through an installation of the server's settings, which has no owner.
	must.Get(repo.Adopt(t.Context(), w.Pool, w.Tenant(tenant.OperatorName).ID, w.stored()[0].Site(), vcs.Repo{ID: 1, Path: "Served/infra", Via: "gitlab"}))
	shop := w.Member("shop", auth.Admin)
	for _, group := range []string{"acme", "acme/team", "acme/team/deep", "served"} {
		shop.Post("/t/shop/connect/gitlab", w.group(group)).Expect(http.StatusConflict, "in use elsewhere").Lacks("labs")
	}
	shop.Post("/t/shop/connect/gitlab", w.group("acme/teams")).Expect(http.StatusOK)
}
