package connect

import (
	"net/http"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/repo"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/workers"
)

func TestTheChecklistFollowsAlong(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	w.repos("acme/infra")
	reader := w.Member("labs", auth.Read)
	w.admin.Get("/t/labs").Expect(http.StatusOK, "Connect GitHub", "None is alive").Lacks(": done")
	reader.Get("/t/labs/").Expect(http.StatusOK, "ask labs-admin").Lacks("/connect/")
	reader.Get("/t/labs/connect").Expect(http.StatusForbidden)
	w.Member("labs", auth.Apply).Post(connectGroup, w.group("acme")).Expect(http.StatusForbidden)

	w.admin.Post(connectGroup, w.group("acme")).Expect(http.StatusOK)
	workers.NewRegistry(w.Pool, w.Log).Polled(t.Context(), workers.Identity{Tenant: "labs", Pool: "lab", Name: "one"})
	reader.Get("/t/labs").Expect(http.StatusOK, "Connect a forge: done", "Have a worker: done").Lacks("allowlist", "pull request: done")
	w.Member("shop", auth.Read).Get("/t/shop").Expect(http.StatusOK, "must first give shop a pool", "ask the server's operator").Lacks(": done", "acme")

	w.pages.Desk.Allowlist = must.Get(repo.ParseAllowlist([]string{"gitlab:acme/**"}, ""))
	w.Serve(w.pages)
	reader.Get("/t/labs").Expect(http.StatusOK, "must add "+w.stored()[0].Name+":**")
}

func TestATenantWithOnlyStatesStartsThere(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	must.Get(w.Pool.Exec(t.Context(), `INSERT INTO states (tenant_id, group_id, name, workspace) VALUES ($1, $1, 'network', 'default')`, w.Tenant("labs").ID))
	verify.Equal(t, w.admin.Get("/t/labs").Header.Get("Location"), "/t/labs/states")
	w.admin.Header.Set("Sec-Fetch-Dest", "empty")
	w.admin.Get("/t/labs").Expect(http.StatusOK, "Get started")
}

func TestAPrivateAddressIsWarnedOf(t *testing.T) {
	w := newWorld(t, sandbox.GitLab)
	for address, private := range map[string]bool{
		"http://127.0.0.1:8080": true, "http://[::1]": true, "http://localhost": true, "https://10.1.2.3": true, "http://100.64.0.9": true,
		"https://Bot.Internal.": true, "http://stategraph:8080": true, "https://stategraph.example.com/bot.local": false, "https://203.0.113.7": false,
	} {
		w.pages.Desk.PublicURL = address
		w.Serve(w.pages)
		if page := w.admin.Get("/t/labs/connect").Expect(http.StatusOK); private {
			page.Expect(http.StatusOK, "github.com cannot reach this server at "+address)
		} else {
			page.Lacks("cannot reach")
		}
	}
}
