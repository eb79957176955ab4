package workerapi_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/keptstate"
	"stategraph/internal/keyring"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/lockmgr"
)

func wantIs(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func wantSays(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one that says %q", err, text)
	}
}

func (w *world) kept(dir string, kind keptstate.Kind) string {
	key := dirspace.Key{Dir: dir, Workspace: "default"}
	return string(must.Get(keptstate.Latest(w.ctx, w.Pool, w.Keys, keptstate.Slot{Repository: w.pull.Repo.ID, Key: key, Kind: kind})))
}

func TestConcurrentClaimsGiveEachRunToOneWorker(t *testing.T) {
	w := newWorld(t)
	want := map[string]int{}
	for range 5 {
		want[w.queuePlan("app").ID.String()] = 1
	}
	verify.Equal(t, must.Get(w.Claim(w.ctx, must.Get(tenant.Create(w.ctx, w.Pool, "labs")).Name, "", "another tenant's")), nil)
	close(w.closing) // so that those who get nothing do not wait

	var (
		wg     sync.WaitGroup
		claims [16]protocol.Assignment
	)
	for i := range claims {
		wg.Go(func() {
			var err error
			if claims[i], _, err = w.client.Claim(w.ctx, protocol.ClaimRequest{}); err != nil {
				wantStatus(t, err, http.StatusServiceUnavailable)
			}
		})
	}
	wg.Wait()
	got := map[string]int{}
	for _, a := range claims {
		got[a.RunID]++
	}
	delete(got, "")
	verify.Equal(t, got, want)
}

func TestQueueingRingsTheBell(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(w.ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()
	listening := w.bell.Next()
	wg.Go(func() { w.bell.Listen(ctx, w.Pool, slog.New(slog.DiscardHandler)) })
	<-listening

	rung := w.bell.Next()
	plan := w.queuePlan("app")
	<-rung
	verify.Equal(t, w.claim().id, plan.ID)
}

func TestAHeartbeatRenewsTheLeaseAndCarriesACancel(t *testing.T) {
	w := newWorld(t)
	worker := w.applying("app")
	w.endLeases()
	verify.Equal(t, must.Get(worker.Heartbeat(w.ctx)).Cancel, false)
	verify.Equal(t, must.Get(w.Expire(w.ctx)), 0)

	wantIs(t, w.edit(run.Edits{Abort: []*run.Run{w.read(worker.id)}}), run.ErrMoved)
	must.Do(w.edit(run.Edits{Cancel: []uuid.UUID{worker.id}}))
	verify.Equal(t, must.Get(worker.Heartbeat(w.ctx)).Cancel, true)
}

func TestAnExpiredPlanIsTriedThreeTimes(t *testing.T) {
	w := newWorld(t)
	plan := w.queuePlan("app", "db")
	// Giving a run back is no loss.
	must.Do(w.claim().Finish(w.ctx, protocol.Finish{Requeue: true}))
	for attempt := 2; attempt <= 4; attempt++ {
		verify.Equal(t, w.wakeups(), 0)
		worker := w.claim()
		verify.Equal(t, worker.Attempt, attempt)
		verify.Equal(t, w.read(plan.ID).Tasks[0].Result, nil)
		must.Do(worker.PutResult(w.ctx, 0, succeeded))
		w.vanish()
	}
	w.nothingQueued()
	got := w.read(plan.ID)
	verify.Equal(t, got.State, run.Finished)
	verify.Equal(t, got.Tasks[1].Result.Outcome, protocol.Skipped)
	wantSays(t, errors.New(got.Error), "vanished 3 times")
	verify.Equal(t, w.wakeups(), 1)
}

func TestAnApplyThatNeverStartedIsRequeued(t *testing.T) {
	w := newWorld(t)
	must.Do(w.queueApply(w.planned("app")))
	first := w.claim()
	w.vanish()
	second := w.claim()
	wantStatus(t, first.Start(w.ctx), http.StatusGone)
	verify.Equal(t, string(must.Get(second.Plan(w.ctx, 0))), "secret plan of app")
	must.Do(second.Start(w.ctx))
}

func TestOnlyDifferentPullRequestsSlicesAreAppliedTogether(t *testing.T) {
	w := newWorld(t)
	apply := func(number int, dir string, slice *lockmgr.Slice) error {
		w.pull = must.Get(pull.Ensure(w.ctx, w.Pool, w.pull.Repo, number))
		task := run.Task{Spec: protocol.Task{Op: protocol.OpApply, Dir: dir, Workspace: "default"}, Slice: slice}
		return w.edit(run.Edits{Queue: []*run.Run{{ID: uuid.New(), Kind: protocol.Apply, Tasks: []run.Task{task}}}})
	}
	part := &lockmgr.Slice{Scope: []string{"terraform_data.a"}}
	must.Do(apply(1, "app", part))
	must.Do(apply(2, "app", &lockmgr.Slice{}))
	must.Do(apply(3, "other", nil))
	for _, err := range []error{apply(1, "app", part), apply(3, "app", nil), apply(4, "other", part)} {
		wantSays(t, err, "tasks_one_apply_at_a_time")
	}
	verify.Equal(t, must.Get(run.AppliesSince(w.ctx, w.Pool, w.pull.Repo.ID, 0))[0].Slice, part)
}

func TestALostApplyKeepsItsDirspaceUntilItReports(t *testing.T) {
	w := newWorld(t)
	worker := w.applying("app")
	before := w.wakeups()
	w.vanish()
	verify.Equal(t, w.read(worker.id).State, run.Lost)
	verify.Equal(t, w.wakeups(), before+1)
	verify.Equal(t, must.Get(w.Expire(w.ctx)), 0)
	w.nothingQueued()
	next := w.planned("app")
	wantSays(t, w.queueApply(next), "tasks_one_apply_at_a_time")

	must.Get(worker.Heartbeat(w.ctx))
	must.Do(worker.PutState(w.ctx, 0, []byte(`"late"`)))
	must.Do(worker.PutResult(w.ctx, 0, succeeded))
	must.Do(worker.Finish(w.ctx, protocol.Finish{Requeue: true}))
	w.nothingQueued()
	verify.Equal(t, w.read(worker.id).State, run.Finished)
	verify.Equal(t, w.kept("app", keptstate.Current), `"late"`)

	applies := must.Get(run.AppliesSince(w.ctx, w.Pool, w.pull.Repo.ID, 0))
	verify.Equal(t, must.Get(run.LastApplies(w.ctx, w.Pool, w.pull.Repo.ID, []dirspace.Key{next.Tasks[0].Key()})), applies)
	verify.Equal(t, applies[0].Succeeded, true)
	verify.Equal(t, applies[0].After(w.read(next.ID).StartTick), true) // so the plan made meanwhile is stale
	must.Do(w.queueApply(next))
}

func TestResolve(t *testing.T) {
	w := newWorld(t)
	worker := w.applying("app", "db")
	must.Do(worker.PutResult(w.ctx, 0, succeeded))
	resolve := func(id uuid.UUID) error { return run.Resolve(w.ctx, w.Pool, w.Jobs, id) }
	wantSays(t, resolve(uuid.New()), "there is no run")
	wantSays(t, resolve(worker.id), "is running")

	w.vanish()
	must.Do(resolve(worker.id))
	wantSays(t, resolve(worker.id), "is finished")
	tasks := w.read(worker.id).Tasks
	verify.Equal(t, []protocol.Outcome{tasks[0].Result.Outcome, tasks[1].Result.Outcome}, []protocol.Outcome{protocol.Succeeded, protocol.Failed})
	verify.Equal(t, tasks[1].EndTick > tasks[0].EndTick, true)
	w.shutOut(worker.RunID, worker.Token)
	must.Do(w.queueApply(w.planned("app", "db")))
}

func TestPlansAreEncryptedAndConsumedByTheStart(t *testing.T) {
	w := newWorld(t)
	plan := w.planned("app", "db")
	var (
		sealed []byte
		row    string
	)
	must.Do(w.Pool.QueryRow(w.ctx, `SELECT plan, result::text FROM tasks WHERE position = 0`).Scan(&sealed, &row))
	verify.Equal(t, len(sealed) > 0 && !bytes.Contains(sealed, []byte("secret")) && !strings.Contains(row, `"plan"`), true)

	must.Do(w.queueApply(plan))
	worker := w.claim()
	verify.Equal(t, string(must.Get(worker.Plan(w.ctx, 1))), "secret plan of db")
	must.Get(w.Pool.Exec(w.ctx, `UPDATE tasks SET plan = $1 WHERE run_id = $2`, sealed, plan.ID))
	wantIs(t, verify.ErrOf(w.Plan(w.ctx, must.Get(w.Authenticate(w.ctx, worker.id, worker.Token)), 1)), keyring.ErrUnseal) // it is app's

	must.Do(worker.Start(w.ctx))
	must.Do(worker.Start(w.ctx))
	wantStatus(t, verify.ErrOf(worker.Plan(w.ctx, 0)), http.StatusNotFound)
	verify.Equal(t, w.read(plan.ID).Tasks[1].HasPlan, false)

	must.Do(worker.Finish(w.ctx, protocol.Finish{}))
	must.Do(w.queueApply(plan))
	wantIs(t, w.edit(run.Edits{Start: w.read(w.claim().id)}), run.ErrMoved)
}

func TestTheFirstResultStands(t *testing.T) {
	w := newWorld(t)
	plan := w.queuePlan("app")
	worker := w.claim()
	must.Do(worker.PutResult(w.ctx, 0, protocol.Result{
		Outcome: protocol.Failed, Error: "a\x00b", Output: "c\x00d", Plan: []byte("half"), Changes: protocol.Changes{Destroy: []string{"e\x00f"}},
	}))
	must.Do(worker.PutResult(w.ctx, 0, succeeded))
	got := w.read(plan.ID).Tasks[0]
	verify.Equal(t, *got.Result, protocol.Result{Outcome: protocol.Failed, Error: "ab", Output: "cd", Changes: protocol.Changes{Destroy: []string{"ef"}}})
	verify.Equal(t, got.HasPlan, false)
}

func TestKeptStateIsEncryptedAndGivenToTheNextRun(t *testing.T) {
	w := newWorld(t)
	applier := w.applying("app")
	must.Do(applier.PutState(w.ctx, 0, []byte(`"secret 1"`)))
	must.Do(applier.PutState(w.ctx, 0, []byte(`"secret 2"`)))
	must.Do(applier.PutRescue(w.ctx, 0, []byte(`"secr`)))
	var plain int
	must.Do(w.Pool.QueryRow(w.ctx, `SELECT count(*) FROM kept_states WHERE position('secr' IN sealed) > 0`).Scan(&plain))
	verify.Equal(t, plain, 0)

	w.queuePlan("db", "app")
	planner := w.claim()
	verify.Equal(t, []bool{planner.Tasks[0].KeptState, planner.Tasks[1].KeptState}, []bool{false, true})
	verify.Equal(t, string(must.Get(planner.State(w.ctx, 1))), `"secret 2"`)
}

func TestAStateAfterTheResultReplacesNothing(t *testing.T) {
	for _, outcome := range []protocol.Outcome{protocol.Succeeded, protocol.Skipped} {
		t.Run(string(outcome), func(t *testing.T) {
			w := newWorld(t)
			slow := w.applying("app")
			must.Do(slow.PutResult(w.ctx, 0, protocol.Result{Outcome: outcome}))
			must.Do(w.applying("app").PutState(w.ctx, 0, []byte(`"newer"`)))
			must.Do(slow.PutState(w.ctx, 0, []byte(`"older"`)))
			verify.Equal(t, string(must.Get(slow.State(w.ctx, 0))), `"newer"`)
			verify.Equal(t, w.kept("app", keptstate.Rescued), `"older"`)
		})
	}
}

func TestLogChunksAreStoredOnceAndReadInOrder(t *testing.T) {
	w := newWorld(t)
	w.queuePlan("app")
	must.Do(w.claim().Log(w.ctx, protocol.LogChunk{Text: "an earlier attempt"}))
	w.vanish()
	worker := w.claim()
	const text = "more chunks than fit on one page"
	for seq := len(text) - 1; seq >= 0; seq-- {
		must.Do(worker.Log(w.ctx, protocol.LogChunk{Seq: seq, Step: protocol.LogStep{Label: "app"}, Text: text[seq : seq+1]}))
	}
	must.Do(worker.Log(w.ctx, protocol.LogChunk{Text: "m"}))
	must.Get(w.Pool.Exec(w.ctx, `UPDATE runs SET log_bytes = $1`, 2*protocol.MaxLog))
	must.Do(worker.Log(w.ctx, protocol.LogChunk{Seq: len(text), Text: "past the limit"}))

	var log strings.Builder
	must.Do(run.CopyLog(w.ctx, w.Pool, &log, worker.id, worker.Attempt))
	verify.Equal(t, log.String(), "[app] "+text)
}
