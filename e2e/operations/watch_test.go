//go:build system

package operations

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// line holds the keys of a log's line that tie it to others.
type line struct {
	Msg, Delivery, Repo, Run, Status, Worker string
	Deliveries                               []string
	Pull                                     int
	Comment                                  int64
}

// grep returns the lines that hold a text, by message. Every line of the log must be JSON.
func grep(t *testing.T, log, text string) map[string]line {
	t.Helper()
	found := map[string]line{}
	for raw := range strings.Lines(log) {
		var l line
		if err := json.Unmarshal([]byte(raw), &l); err != nil {
			t.Fatalf("%v: %s", err, raw)
		} else if !strings.Contains(raw, text) {
			continue
		}
		if _, twice := found[l.Msg]; twice {
			t.Errorf("%q is logged twice for %s", l.Msg, text)
		}
		found[l.Msg] = l
	}
	return found
}

func TestLogsLeadFromAWebhookToItsComment(t *testing.T) {
	w := newWorld(t)
	server := w.serve("--log-level", "debug")
	worker := w.worker(server.url)
	pull := w.open(`input = 1`)
	planned := w.said(pull, "Plan")
	must.Get(pull.Comment(sandbox.Developer, "stategraph apply"))
	applied := w.said(pull, "Apply succeeded")
	forged := must.Get(http.NewRequestWithContext(t.Context(), http.MethodPost, server.url+"/webhooks/github", nil))
	forged.Header.Set("X-GitHub-Delivery", "unsigned-1")
	verify.Equal(t, send(forged).Status, http.StatusUnauthorized)
	w.check(worker.Stop())
	w.check(server.Stop())
	log := server.log() + worker.log()

	for _, c := range []struct {
		event, body string
		comment     int64
		more        []string
	}{{"pull_request", `"opened"`, planned.ID, nil}, {"issue_comment", `"stategraph apply"`, applied.ID, []string{"apply started"}}} {
		hooks := w.forge.Hooks()
		id := hooks[slices.IndexFunc(hooks, func(h sandbox.Hook) bool { return h.Event == c.event && strings.Contains(string(h.Body), c.body) })].ID
		ofDelivery := grep(t, log, id)
		run := ofDelivery["run queued"].Run
		verify.Equal(t, ofDelivery, map[string]line{
			"webhook stored": {Msg: "webhook stored", Delivery: id, Repo: "acme/infra", Pull: 1},
			"run queued":     {Msg: "run queued", Deliveries: []string{id}, Repo: "acme/infra", Pull: 1, Run: run},
		})

		ofRun := grep(t, log, run)
		want := append([]string{"run queued", "run assigned", "run claimed", "run finished", "run ended", "comment posted"}, c.more...)
		verify.Equal(t, slices.Sorted(maps.Keys(ofRun)), slices.Sorted(slices.Values(want)))
		for _, l := range ofRun {
			verify.Equal(t, line{Run: l.Run, Repo: l.Repo, Pull: l.Pull}, line{Run: run, Repo: "acme/infra", Pull: 1})
		}
		verify.Equal(t, ofRun["run assigned"].Worker, "w1")
		verify.Equal(t, ofRun["run ended"].Status, "succeeded")
		verify.Equal(t, ofRun["comment posted"].Comment, c.comment)
	}
	verify.Equal(t, grep(t, log, "unsigned-1"), map[string]line{"webhook turned away": {Msg: "webhook turned away", Delivery: "unsigned-1"}})
	for _, secret := range []string{workerToken, masterKey, w.forge.Token(), w.forge.WebhookSecret(), w.database} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %s", secret)
		}
	}
}

func (w *world) scrape(server *process) (text string, series []string) {
	text = w.ask(http.MethodGet, server.metricsURL).Body
	for l := range strings.Lines(text) {
		if strings.HasPrefix(l, "stategraph_") {
			series = append(series, l[:strings.LastIndexByte(l, ' ')])
		}
	}
	return text, series
}

func TestMetricsFollowTheWorkAndStayBounded(t *testing.T) {
	w := newWorld(t)
	server := w.serve()
	shows := func(lines ...string) {
		t.Helper()
		w.Until("the metrics show "+strings.Join(lines, ", "), func() bool {
			text, _ := w.scrape(server)
			return !slices.ContainsFunc(lines, func(l string) bool { return !strings.Contains(text, "\nstategraph_"+l+"\n") })
		})
	}
	pull := w.open(`input = 1`)
	shows(`runs_queued{kind="plan"} 1`, `database_up 1`, `webhooks_total{forge="github",outcome="stored"} 2`)
	w.worker(server.url)
	w.said(pull, "Plan")
	shows(`runs_queued{kind="plan"} 0`, `runs_ended_total{kind="plan",status="succeeded"} 1`, `outbox_writes{lane="comment"} 0`,
		`run_wait_seconds_count{kind="plan"} 1`, `run_duration_seconds_count{kind="plan"} 1`)
	text, before := w.scrape(server)
	stage.Matches(t, text, `\nstategraph_forge_calls_total\{forge="github",outcome="ok"\} [1-9]`, `\nstategraph_jobs_total\{outcome="ok",queue="send"\} [1-9]`,
		`\nstategraph_database_connections_max\{pool="api"\} [1-9]`, `\ngo_goroutines `, `\nprocess_cpu_seconds_total `)

	const repos = 10
	for i := range repos {
		repo := must.Get(w.forge.CreateRepo(fmt.Sprint("acme/repo-", i), sandbox.Files{"README.md": ""}))
		must.Get(repo.Commit(sandbox.DefaultBranch, sandbox.Change{Write: sandbox.Files{"README.md": "changed"}}))
		for _, path := range []string{"/", "/api/v1/states/", "/webhooks/github/", "/worker/v1/runs/", "/t/"} {
			for _, method := range []string{http.MethodPost, fmt.Sprint("BREW", i)} {
				w.ask(method, fmt.Sprint(server.url, path, "odd-", i))
			}
		}
	}
	verify.Equal(t, w.count(`SELECT count(*) FROM repositories`), repos+1)
	w.forge.ReplaceToken()
	must.Get(pull.Comment(sandbox.Developer, "stategraph plan"))
	shows(`installations_refused 1`, `pulls_waiting 1`, fmt.Sprint(`webhooks_total{forge="github",outcome="unverified"} `, repos))
	text, after := w.scrape(server)
	stage.Matches(t, text, `\nstategraph_forge_calls_total\{forge="github",outcome="unauthorized"\} [1-9]`)
	verify.Equal(t, after, before)

	if public := w.ask(http.MethodGet, server.url+"/metrics"); strings.Contains(public.Body, "stategraph_build_info") {
		t.Error("the public listener serves the metrics")
	}
}
