package logpage_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/keyring/keytest"
	"stategraph/internal/logpage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const logged = "<html><script>alert(1)</script> 100%s\n"

// newPage returns a page, and a running plan that has logged something.
func newPage(t *testing.T) (*logpage.Page, uuid.UUID) {
	ctx, pool := t.Context(), pgtest.New(t)
	operator := must.Get(tenant.Operator(ctx, pool))
	keys := keytest.Open(t, pool)
	record := must.Get(pull.Ensure(ctx, pool, must.Get(repo.Adopt(ctx, pool, operator, "github", vcs.Repo{ID: 1, Path: "acme/infra"})), 7))

	plan := &run.Run{ID: uuid.New(), Kind: protocol.Plan, Head: "1a2b3c4d5e6f", Tasks: []run.Task{{}}}
	must.Do(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		return run.Edits{Queue: []*run.Run{plan}}.Commit(ctx, tx, run.OfPull(record.Ref))
	}))
	queue := &run.Queue{Pool: pool, Lease: time.Hour}
	attempt := must.Get(queue.Authenticate(ctx, plan.ID, must.Get(queue.Claim(ctx, tenant.OperatorName, "", "worker")).Token))
	must.Do(queue.AppendLog(ctx, attempt, protocol.LogChunk{Text: logged}))
	return &logpage.Page{DB: pool, Keys: keys, Log: slog.New(slog.DiscardHandler)}, plan.ID
}

func get(page *logpage.Page, url string) *httptest.ResponseRecorder {
	router, response := chi.NewRouter(), httptest.NewRecorder()
	router.Handle(logpage.Route, page)
	router.ServeHTTP(response, httptest.NewRequest(http.MethodGet, url, nil))
	return response
}

func TestTextStaysText(t *testing.T) {
	page, id := newPage(t)
	response := get(page, page.URL(id))
	if got, want := response.Body.String(), "acme/infra#7: plan of 1a2b3c4, running\n\n"+logged; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]string{
		"Content-Type": "text/plain; charset=utf-8", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store", "Refresh": "3",
	} {
		if got := response.Header().Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestBadLinksShowNothing(t *testing.T) {
	page, id := newPage(t)
	refused := func(url string, want int) {
		t.Helper()
		if response := get(page, url); response.Code != want || strings.Contains(response.Body.String(), "acme") {
			t.Errorf("%s answers %d %q, want %d", url, response.Code, response.Body, want)
		}
	}
	path, _, _ := strings.Cut(page.URL(id), "?")
	_, othersSignature, _ := strings.Cut(page.URL(uuid.New()), "?")
	for _, url := range []string{path, path + "?sig=", page.URL(id) + "x", path + "?" + othersSignature, "/runs/1/log?" + othersSignature} {
		refused(url, http.StatusForbidden)
	}
	refused(page.URL(uuid.New()), http.StatusGone)
	must.Get(page.DB.Exec(t.Context(), `UPDATE runs SET created_at = now() - interval '91 days'`))
	refused(page.URL(id), http.StatusGone)
}
