package metrics_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"stategraph/internal/installation"
	"stategraph/internal/jobs"
	"stategraph/internal/metrics"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/webhook"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

var quiet = slog.New(slog.DiscardHandler)

func exposition(m *metrics.Metrics) string {
	answer := httptest.NewRecorder()
	m.Handler(quiet).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	return answer.Body.String()
}

// scrape returns Stategraph's own series, without their prefix.
func scrape(m *metrics.Metrics) map[string]float64 {
	series := map[string]float64{}
	for line := range strings.SplitSeq(exposition(m), "\n") {
		if line, ok := strings.CutPrefix(line, "stategraph_"); ok {
			i := strings.LastIndexByte(line, ' ')
			series[line[:i]] = must.Get(strconv.ParseFloat(line[i+1:], 64))
		}
	}
	return series
}

// raised returns the series with one of some prefixes that are not zero.
func raised(m *metrics.Metrics, prefixes ...string) map[string]float64 {
	series := scrape(m)
	maps.DeleteFunc(series, func(name string, value float64) bool {
		return value == 0 || !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
	})
	return series
}

func serve(h http.Handler, method, path string) {
	h.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(method, path, nil))
}

func TestNoRequestAddsASeries(t *testing.T) {
	m := metrics.New("v1")
	before := slices.Sorted(maps.Keys(scrape(m)))
	for i, status := range []int{http.StatusSwitchingProtocols, 200, 204, 302, 401, 403, 418, 500, 599, 999} {
		h := m.Requests(m.Webhooks(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })))
		for _, method := range []string{http.MethodGet, http.MethodPost, fmt.Sprint("BREW", i)} {
			for _, path := range []string{
				"/%d", "/webhooks/%d", "/webhooks/github%d", "/webhooks/github/%d", "/webhooks/gitlab?installation=%d", "/api/v1/states/%d",
				"/worker/v1/runs/%d/log", "/worker/v%d/claim", "/t/tenant-%d/runs", "/healthz%d", "/.well-known/%d", "/%%ff%%22%%0a%d",
			} {
				serve(h, method, fmt.Sprintf(path, i))
			}
		}
	}
	verify.Equal(t, slices.Sorted(maps.Keys(scrape(m))), before)
}

func TestRequestsByRoute(t *testing.T) {
	m := metrics.New("v1")
	silent := m.Requests(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, path := range []string{"/", "/readyz", "/healthz", "/worker/v1/claim", "/worker/v1/runs/1/log", "/.well-known/jwks.json"} {
		serve(silent, http.MethodGet, path)
	}
	serve(m.Requests(http.NotFoundHandler()), http.MethodPost, "/webhooks/other")
	func() {
		defer func() { verify.Equal(t, recover(), any("broken")) }()
		serve(m.Requests(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("broken") })), http.MethodGet, "/api/v1/runs")
	}()
	verify.Equal(t, raised(m, "http_requests_total"), map[string]float64{
		`http_requests_total{code="2xx",route="console"}`:  1,
		`http_requests_total{code="2xx",route="health"}`:   2,
		`http_requests_total{code="2xx",route="claim"}`:    1,
		`http_requests_total{code="2xx",route="worker"}`:   1,
		`http_requests_total{code="2xx",route="identity"}`: 1,
		`http_requests_total{code="4xx",route="webhook"}`:  1,
		`http_requests_total{code="5xx",route="api"}`:      1,
	})
}

// store answers every delivery alike, and counts those that it was not given.
type store struct {
	answer  error
	skipped int
}

func (s *store) StoreDelivery(context.Context, webhook.Delivery) error { return s.answer }
func (s *store) Skipped(string, string, error)                         { s.skipped++ }

func TestWebhooksByOutcome(t *testing.T) {
	const push = `{"object_kind": "push", "ref": "refs/heads/main", "after": "1111111111111111111111111111111111111111", "user_username": "ann",
		"project": {"id": 1, "path_with_namespace": "acme/infra", "git_http_url": "https://gitlab.example.com/acme/infra.git", "default_branch": "main"}}`
	for _, c := range []struct {
		outcome, token, body string
		answer               error
		skipped              int
	}{
		{"stored", "secret", push, nil, 0},
		{"ignored", "secret", push, webhook.ErrIgnored, 0},
		{"ignored", "secret", `{"object_kind": "wiki_page"}`, nil, 1},
		{"refused", "secret", push, webhook.ErrRefused, 0},
		{"unverified", "guess", push, nil, 0},
		{"malformed", "secret", "{", nil, 1},
		{"failed", "secret", push, errors.New("no database"), 0},
	} {
		m, s := metrics.New("v1"), &store{answer: c.answer}
		hooks := must.Get(webhook.NewGitLab(func(context.Context) ([]webhook.GitLabHook, error) {
			return []webhook.GitLabHook{{Secret: "secret", Store: metrics.Store(s)}}, nil
		}, quiet))
		req := httptest.NewRequest(http.MethodPost, "/webhooks/gitlab", strings.NewReader(c.body))
		req.Header.Set("X-Gitlab-Token", c.token)
		m.Webhooks(hooks).ServeHTTP(httptest.NewRecorder(), req)
		verify.Equal(t, raised(m, "webhooks_total", "webhook_duration_seconds_count"), map[string]float64{
			`webhooks_total{forge="gitlab",outcome="` + c.outcome + `"}`: 1, `webhook_duration_seconds_count{forge="gitlab"}`: 1,
		})
		verify.Equal(t, s.skipped, c.skipped)
	}
}

func TestForgeCallsAndJobsByOutcome(t *testing.T) {
	for _, c := range []struct {
		err       error
		call, job string
	}{
		{nil, "ok", "ok"},
		{fmt.Errorf("get: %w", vcs.ErrNotFound), "declined", "failed"},
		{fmt.Errorf("get: %w", &vcs.RateLimitError{}), "rate_limited", "postponed"},
		{fmt.Errorf("get: %w", vcs.ErrUnauthorized), "unauthorized", "postponed"},
		{context.DeadlineExceeded, "failed", "failed"},
		{jobs.Later(time.Second), "failed", "postponed"},
	} {
		m := metrics.New("v1")
		m.ForgeCall(installation.GitHub, time.Second, c.err)
		m.ForgeCall(installation.GitHub, time.Second, context.Canceled)
		if err := m.Job(jobs.Send, func(context.Context, int64, bool) error { return c.err })(t.Context(), 1, false); !errors.Is(err, c.err) {
			t.Errorf("the job returned %v, want %v", err, c.err)
		}
		verify.Equal(t, raised(m, "forge_calls_total", "jobs_total"), map[string]float64{
			`forge_calls_total{forge="github",outcome="` + c.call + `"}`: 1, `jobs_total{outcome="` + c.job + `",queue="send"}`: 1,
		})
	}
}

func TestRuns(t *testing.T) {
	m := metrics.New("v1")
	for _, e := range []run.Event{
		{What: run.WasClaimed, Kind: protocol.Plan, Attempt: 1, Age: 2 * time.Second},
		{What: run.WasRequeued, Kind: protocol.Plan, Attempt: 1, Expired: true, Worked: time.Minute},
		{What: run.WasClaimed, Kind: protocol.Plan, Attempt: 2, Age: time.Minute},
		{What: run.HasEnded, Kind: protocol.Plan, Attempt: 2, Status: "failed", Worked: 3 * time.Second},
		{What: run.WasLost, Kind: protocol.Apply, Attempt: 1, Status: "lost", Expired: true, Worked: time.Minute},
	} {
		m.RunEvent(e)
	}
	verify.Equal(t, raised(m, "runs_", "leases_", "run_wait_seconds_sum", "run_duration_seconds_sum"), map[string]float64{
		`run_wait_seconds_sum{kind="plan"}`:             2,
		`run_duration_seconds_sum{kind="plan"}`:         3,
		`leases_expired_total{kind="plan"}`:             1,
		`leases_expired_total{kind="apply"}`:            1,
		`runs_ended_total{kind="plan",status="failed"}`: 1,
		`runs_ended_total{kind="apply",status="lost"}`:  1,
	})
}
