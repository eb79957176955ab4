package workerapi_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/workerapi"
)

// shutOut checks that a token gets 410 on every route of a run, routes added later included.
func (w *world) shutOut(runID, token string) {
	w.t.Helper()
	var routes int
	fill := strings.NewReplacer("{run}", runID, "{task}", "0")
	must.Do(chi.Walk((&workerapi.API{}).Handler().(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if route != "/claim" {
			routes++
			if got := w.call(method, fill.Replace(route), token, `{"outcome": "failed", "token": "a-token-that-nobody-has-used"}`); got != http.StatusGone {
				w.t.Errorf("%s %s answers %d, want 410", method, route, got)
			}
		}
		return nil
	}))
	verify.Equal(w.t, routes >= 10, true)
}

func TestATokenEndsWithItsAttempt(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	old := w.claim()
	w.vanish()
	w.shutOut(old.RunID, old.Token)

	current := w.claim()
	w.shutOut(old.RunID, old.Token)
	verify.Equal(t, w.read(old.id).Tasks[0].Result, nil)
	must.Do(current.Finish(w.ctx, protocol.Finish{}))
	w.shutOut(current.RunID, current.Token)

	plan := w.queuePlan("app")
	aborted := w.claim()
	must.Do(w.edit(run.Edits{Abort: []*run.Run{plan}}))
	w.shutOut(aborted.RunID, aborted.Token)
}

func TestAWriteChecksTheAttemptAgain(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	old := w.claim()
	slow := must.Get(w.Authenticate(w.ctx, old.id, old.Token))
	w.vanish()
	w.claim()
	for _, err := range []error{w.Report(w.ctx, slow, 0, succeeded), w.Finish(w.ctx, slow, protocol.Finish{}), verify.ErrOf(w.Heartbeat(w.ctx, slow))} {
		wantIs(t, err, run.ErrOver)
	}
}

func TestARunsTokenReachesOnlyItsRun(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	w.queuePlan("db")
	app, db := w.claim(), w.claim()
	w.shutOut(db.RunID, app.Token)
	verify.Equal(t, w.call(http.MethodPost, "/claim", app.Token, "{}"), http.StatusUnauthorized)

	var pack []byte
	fetch := func(commit string) error {
		return app.Source(w.ctx, protocol.SourceRequest{Want: commit}, func(r io.Reader) (err error) {
			pack, err = io.ReadAll(r)
			return err
		})
	}
	must.Do(fetch("commit-of-app"))
	verify.Equal(t, string(pack), "acme/infra at commit-of-app")
	wantStatus(t, fetch("commit-of-db"), http.StatusNotFound)
	wantStatus(t, verify.ErrOf(app.State(w.ctx, 1)), http.StatusNotFound)
	wantStatus(t, app.PutResult(w.ctx, 1, succeeded), http.StatusNotFound)
}

func TestThePoolTokenCanOnlyClaim(t *testing.T) {
	w := newWorld(t)
	queued := w.queuePlan("app")
	w.shutOut(queued.ID.String(), "")
	for _, token := range []string{"", "wrong"} {
		verify.Equal(t, w.call(http.MethodPost, "/claim", token, "{}"), http.StatusUnauthorized)
	}
	w.shutOut(w.claim().RunID, poolToken)
}

func TestOnlyAStartedApplyWritesState(t *testing.T) {
	w := newWorld(t)
	refused := func(by worker) {
		t.Helper()
		wantStatus(t, by.PutState(w.ctx, 0, []byte("{}")), http.StatusForbidden)
		wantStatus(t, by.PutRescue(w.ctx, 0, []byte("{}")), http.StatusForbidden)
		wantStatus(t, verify.ErrOf(by.State(w.ctx, 0)), http.StatusNotFound)
	}
	w.queuePlan("app")
	planner := w.claim()
	must.Do(planner.Start(w.ctx))
	refused(planner)

	must.Do(w.queueApply(w.planned("app")))
	applier := w.claim()
	refused(applier)
	wantStatus(t, applier.PutResult(w.ctx, 0, succeeded), http.StatusForbidden)
}

func TestBadCallsAreNotWorthAnotherTry(t *testing.T) {
	w := newWorld(t)
	worker := w.applying("app")
	for _, tt := range []struct {
		method, path, body string
		want               int
	}{
		{http.MethodPost, "/finish", "{", http.StatusBadRequest},
		{http.MethodPost, "/finish", strings.Repeat(" ", 16<<20+1), http.StatusRequestEntityTooLarge},
		{http.MethodPost, "/log", `[{"seq": -1}]`, http.StatusBadRequest},
		{http.MethodPost, "/log", `[{"seq": 4294967296}]`, http.StatusBadRequest},
		{http.MethodPost, "/log", `[{"step": {"number": 100000}}]`, http.StatusBadRequest},
		{http.MethodPost, "/log", `[{"step": {"task": -1}}]`, http.StatusBadRequest},
		{http.MethodPost, "/log", `[{"step": {"outcome": "fine"}}]`, http.StatusBadRequest},
		{http.MethodPut, "/tasks/0/result", `{"outcome": "fine"}`, http.StatusBadRequest},
		{http.MethodPut, "/tasks/0/state", `{"version": 4, "reso`, http.StatusBadRequest},
		{http.MethodGet, "/tasks/-1/plan", "", http.StatusNotFound},
	} {
		if got := w.call(tt.method, "/runs/"+worker.RunID+tt.path, worker.Token, tt.body); got != tt.want {
			t.Errorf("%s %s with %.30q answers %d, want %d", tt.method, tt.path, tt.body, got, tt.want)
		}
	}
}
