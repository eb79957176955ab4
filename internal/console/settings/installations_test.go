package settings_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/installation"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const research = base + "/installations/research"

func (w *connected) token() string {
	return must.Get(w.service.List(w.t.Context()))[0].Credentials.Token
}

// audited lists who did what to the installation.
func (w *connected) audited() []string {
	rows, _ := w.Pool.Query(w.t.Context(), `SELECT actor || ' ' || action FROM audit_entries WHERE details->>'subject' = 'research' ORDER BY 1`)
	return must.Get(pgx.CollectRows(rows, pgx.RowTo[string]))
}

func TestARefusedTokenIsReplaced(t *testing.T) {
	onBothForges(t, func(t *testing.T, w *connected) {
		old := w.forge.Token()
		w.forge.ReplaceToken()
		open(w.repo)
		secrets := []string{old, w.forge.Token(), w.forge.WebhookSecret()}
		w.admin.Get(base).Follow().Expect(http.StatusOK, "research", "credentials refused").Lacks(secrets...)
		w.admin.Get(research).Expect(http.StatusOK, "Its work waits", "answered 401", w.URL+"/webhooks/").Lacks(secrets...)

		w.admin.Post(research, url.Values{"secret": {old}}).Expect(http.StatusBadRequest, "Nothing was stored").Lacks(secrets...)
		w.admin.Post(research, url.Values{"secret": {w.forge.Token()}}).Follow().Expect(http.StatusOK, "are replaced").Lacks("Its work waits")
		verify.Equal(t, w.token(), w.forge.Token())
		verify.Equal(t, w.audited(), []string{"(server) installation-add", "labs-admin installation-change"})

		must.Do(w.inbox.Installations.Refresh(t.Context()))
		must.Do(w.inbox.Release(t.Context()))
		w.admin.Get(research).Expect(http.StatusOK, "connected", "1 repository", "acme/infra").Lacks(secrets...)
	})
}

func TestOnlyItsOwnAdminChangesAnInstallation(t *testing.T) {
	w := connect(t, sandbox.GitLab)
	old := w.forge.Token()
	w.forge.ReplaceToken()
	form, member := url.Values{"secret": {w.forge.Token()}}, w.Member("labs", auth.Apply)
	member.Get(research).Expect(http.StatusOK, "acme").Lacks("Remove", "Replace", "Register")
	w.neighbour.Get("/t/shop/settings/installations").Expect(http.StatusOK, "No forge is connected")
	for _, path := range []string{"", "/remove"} {
		member.Post(research+path, form).Expect(http.StatusForbidden)
		w.neighbour.Post("/t/shop/settings/installations/research"+path, form).Expect(http.StatusNotFound).Lacks("acme")
	}
	w.admin.Get(research+"/remove").Expect(http.StatusOK, "Remove the installation research?")
	verify.Equal(t, w.token(), old)

	w.admin.Post(research+"/remove", nil).Follow().Expect(http.StatusOK, "research is removed", "No forge is connected")
	verify.Equal(t, w.audited(), []string{"(server) installation-add", "labs-admin installation-remove"})
}

func TestTheServersOwnInstallationIsOnlyShown(t *testing.T) {
	w := newWorld(t)
	registry := &installation.Registry{Service: w.service, Log: w.Log, Hide: func(...string) {}}
	must.Do(registry.Open(t.Context(), []installation.Installation{{
		Name: "gitlab", Forge: installation.GitLab, APIURL: "https://gitlab.invalid", Credentials: installation.Credentials{Token: "its-token"},
	}}))
	const path = "/t/default/settings/installations/gitlab"
	operator := w.As(w.Operator)
	operator.Get(path).Expect(http.StatusOK, "In the server's settings").Lacks("its-token", "Remove", "Replace")
	operator.Post(path+"/remove", nil).Expect(http.StatusConflict, "change it there")
	operator.Post(path, url.Values{"secret": {"another"}}).Expect(http.StatusConflict, "change it there")
}
