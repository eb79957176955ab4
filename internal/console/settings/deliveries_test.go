package settings_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"stategraph/internal/console/consoletest"
	"stategraph/internal/inbox"
	"stategraph/internal/page"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/webhook"
)

const noMatch = "No delivery matches"

func TestEachDeliveryHasItsOutcome(t *testing.T) {
	onBothForges(t, func(t *testing.T, w *connected) {
		w.deliveries("").Expect(http.StatusOK, "No webhook has arrived")
		pull := open(w.repo)
		w.deliveries("outcome=waiting").Expect(http.StatusOK, "acme/infra#1", "Opened or changed by developer waiting").Lacks("Push")
		must.Get(w.Pool.Exec(t.Context(), `DELETE FROM wakeups`))
		w.deliveries("outcome=waiting").Expect(http.StatusOK, noMatch)
		w.deliveries("outcome=handled").Expect(http.StatusOK, "Opened or changed by developer handled", "Push by developer handled")

		must.Get(w.forge.Redeliver(w.forge.Hooks()[1].ID))
		w.deliveries("outcome=repeat").Expect(http.StatusOK, "Opened or changed by developer repeat")
		must.Do(pull.EditComment(must.Get(pull.Comment("", "Looks good")), "Edited"))
		w.deliveries("outcome=ignored&repository=INFRA").Expect(http.StatusOK, "the comment is not a command", "only new comments").Lacks("Looks good")

		open(must.Get(w.forge.CreateRepo("acme/other", sandbox.Files{"README.md": ""})))
		w.deliveries("outcome=unlisted").Expect(http.StatusOK, "research:acme/other is not in this server's")
		open(must.Get(w.forge.CreateRepo("rival/infra", sandbox.Files{"README.md": ""})))
		w.deliveries("outcome=refused&installation=research").Expect(http.StatusOK, "rival/infra#1", "outside the installation")

		w.deliveries("installation=another").Expect(http.StatusOK, noMatch)
		w.deliveries("outcome="+url.QueryEscape(consoletest.Markup)).Expect(http.StatusBadRequest, "is not an outcome")
		w.neighbour.Get("/t/shop/settings/deliveries").Expect(http.StatusOK, "No forge is connected").Lacks("acme", "research")
	})
}

func TestAHeldDeliveryMakesWayForItsOutcome(t *testing.T) {
	w := connect(t, sandbox.GitLab)
	outage := w.forge.Inject(sandbox.OpGetRepo, sandbox.Fail(http.StatusBadGateway))
	open(w.repo)
	w.deliveries("outcome=held").Expect(http.StatusOK, "acme/infra#1", "GitLab answered 502")
	outage.Clear()
	must.Do(w.inbox.Release(t.Context()))
	w.deliveries("").Expect(http.StatusOK, "by developer waiting").Lacks("502")
}

func TestWrongSecretsAreCountedInOneRow(t *testing.T) {
	onBothForges(t, func(t *testing.T, w *connected) {
		send := func(path string) {
			resp, err := http.Post(w.server+"/webhooks/"+path, "application/json", strings.NewReader("{}"))
			must.Do(err)
			must.Do(resp.Body.Close())
			verify.Equal(t, resp.StatusCode, http.StatusUnauthorized)
		}
		route := map[sandbox.Kind]string{sandbox.GitHub: "github/", sandbox.GitLab: "gitlab?installation="}[w.forge.Kind()]
		for i := range 20 {
			send(route + "research")
			send(route + "unknown-" + strconv.Itoa(i))
		}
		w.deliveries("").Expect(http.StatusOK, "20 requests to research", "No webhook has arrived").Lacks("named no installation")
		w.admin.Get(base+"/installations").Expect(http.StatusOK, "wrong webhook secret")
		w.As(w.Operator).Get("/t/default/settings/deliveries").Expect(http.StatusOK, "20 requests that named no installation").Lacks("research")
		w.neighbour.Get("/t/shop/settings/deliveries").Lacks("Turned away")

		open(w.repo)
		w.deliveries("").Expect(http.StatusOK, "An authentic one has come since")
		w.admin.Get(base + "/installations").Lacks("wrong webhook secret")
	})
}

func TestOnlyTheLatestReceiptsAreKept(t *testing.T) {
	w := connect(t, sandbox.GitLab)
	door := w.inbox.From(w.inbox.Installations.All()[0]).(webhook.Observer)
	for i := range inbox.Kept + 10 {
		door.Skipped(strconv.Itoa(i), consoletest.Markup+"\x00", webhook.ErrIgnored)
	}
	w.deliveries("").Expect(http.StatusOK, consoletest.Markup, "Next page")
	first := must.Get(inbox.Receipts(t.Context(), w.Pool, w.Tenant("labs").ID, inbox.Filter{}, page.Request{Size: inbox.Kept - 1}))
	rest := must.Get(inbox.Receipts(t.Context(), w.Pool, w.Tenant("labs").ID, inbox.Filter{}, page.Request{Size: 100, After: first.Next}))
	verify.Equal(t, len(rest.Items), 1)
	verify.Equal(t, rest.Items[0].DeliveryID, "10")
}
