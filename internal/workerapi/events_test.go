package workerapi_test

import (
	"fmt"
	"net/http"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestTheQueueTellsOfEachMilestoneOnce(t *testing.T) {
	w, events := newWorld(t), make(chan string, 20)
	w.Observe = func(e run.Event) {
		events <- fmt.Sprintf("%s: %s %d of %s#%d on %s, %s, expired %t", e.What, e.Kind, e.Attempt, e.Repo, e.Pull, e.Worker, e.Status, e.Expired)
	}
	plan := w.queuePlan("app")
	w.claim()
	w.vanish()
	must.Do(w.claim().Finish(w.ctx, protocol.Finish{Requeue: true}))
	planner := w.claim()
	must.Do(planner.PutResult(w.ctx, 0, protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Plan: []byte("plan")}))
	must.Do(planner.Finish(w.ctx, protocol.Finish{}))
	wantStatus(t, planner.Finish(w.ctx, protocol.Finish{}), http.StatusGone)

	must.Do(w.queueApply(plan))
	applier := w.claim()
	must.Do(applier.Start(w.ctx))
	w.vanish()
	must.Do(applier.Finish(w.ctx, protocol.Finish{}))

	close(events)
	var got []string
	for e := range events {
		got = append(got, e)
	}
	verify.Equal(t, got, []string{
		"run assigned: plan 1 of acme/infra#1 on worker, running, expired false",
		"run queued again: plan 1 of acme/infra#1 on worker, queued, expired true",
		"run assigned: plan 2 of acme/infra#1 on worker, running, expired false",
		"run queued again: plan 2 of acme/infra#1 on worker, queued, expired false",
		"run assigned: plan 3 of acme/infra#1 on worker, running, expired false",
		"run ended: plan 3 of acme/infra#1 on worker, succeeded, expired false",
		"run assigned: apply 1 of acme/infra#1 on worker, running, expired false",
		"apply lost: apply 1 of acme/infra#1 on worker, lost, expired true",
		"run ended: apply 1 of acme/infra#1 on worker, failed, expired false",
	})
}
