package workerapi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/graph"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func wantForbidden(t *testing.T, err error, text string) {
	t.Helper()
	if refusal.KindOf(err) != refusal.Forbidden || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want a refusal with %q", err, text)
	}
}

// useStategraph gives every task so far that engine.
func (w *world) useStategraph() {
	must.Get(w.Pool.Exec(w.ctx, `UPDATE tasks SET spec = spec || '{"engine": {"name": "stategraph"}}'`))
}

func addingVPC(o scope.Outline) (txn.Proposal, txn.Admission) {
	p := txn.Proposal{ID: uuid.New(), Digest: "d", Parts: []txn.Part{{State: o.State, Revision: o.Revision, Slice: lockmgr.Slice{Scope: []string{"thing.vpc", "output.of"}}}}}
	return p, txn.Admission{Plan: p.ID, Digest: p.Digest, Attempt: uuid.New()}
}

func TestATaskReachesOnlyItsOwnState(t *testing.T) {
	w := newWorld(t)
	w.store("secret", stateOf("a", 1, thing("vpc")))
	stored := must.Get(w.api.Graph.Find(w.ctx, w.pull.Repo.Tenant, "secret"))
	w.queuePlan("net", "app")
	worker := w.claim()
	net, app := worker.Graph(0), worker.Graph(1)
	wantForbidden(t, verify.ErrOf(net.Outline(w.ctx, "")), "does not use the engine stategraph")
	wantStatus(t, verify.ErrOf(worker.Graph(2).Outline(w.ctx, "")), 404)

	w.useStategraph()
	own := must.Get(net.Outline(w.ctx, "secret"))
	verify.Equal(t, own.Name, "acme/infra/net")
	must.Get(net.Snapshot(w.ctx, txn.Selection{Plan: uuid.New(), State: own.State, Whole: true}))
	for _, other := range []uuid.UUID{stored.ID, must.Get(app.Outline(w.ctx, "")).State} {
		wantForbidden(t, verify.ErrOf(net.Snapshot(w.ctx, txn.Selection{Plan: uuid.New(), State: other, Whole: true})), "is not the one that is bound")
		p, _ := addingVPC(scope.Outline{State: other})
		wantForbidden(t, net.Propose(w.ctx, p), "is not the one that is bound")
	}
	p, admission := addingVPC(own)
	must.Do(net.Propose(w.ctx, p))
	wantForbidden(t, net.Admit(w.ctx, admission), "only a started apply")
	wantForbidden(t, net.Deliver(w.ctx, txn.Delivery{Plan: p.ID}), "only a started apply")
}

func TestALostApplyKeepsItsLocksAndMayStillDeliver(t *testing.T) {
	w := newWorld(t)
	plan := w.queuePlan("net", "app")
	w.useStategraph()
	planner := w.claim()
	own := must.Get(planner.Graph(0).Outline(w.ctx, ""))
	p, admission := addingVPC(own)
	must.Do(planner.Graph(0).Propose(w.ctx, p))
	for task := range 2 {
		must.Do(planner.PutResult(w.ctx, task, protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Plan: []byte("plan")}))
	}
	must.Do(planner.Finish(w.ctx, protocol.Finish{}))

	must.Do(w.queueApply(plan))
	w.useStategraph()
	applier := w.claim()
	net := applier.Graph(0)
	wantForbidden(t, net.Admit(w.ctx, admission), "only a started apply")
	must.Do(applier.Start(w.ctx))
	wantForbidden(t, applier.Graph(1).Admit(w.ctx, admission), "is not the one that is bound")
	must.Do(net.Admit(w.ctx, admission))

	w.vanish()
	state := stateOf(txn.Lineage(p.ID, own.State), 1, thing("vpc"))
	must.Do(net.Deliver(w.ctx, txn.Delivery{Plan: p.ID, States: []json.RawMessage{state}}))
	verify.Equal(t, w.graph(), []string{"acme/infra/net thing.vpc"})

	must.Do(applier.PutResult(w.ctx, 0, protocol.Result{Outcome: protocol.Failed}))
	wantForbidden(t, net.Admit(w.ctx, admission), "until it has reported")
	must.Do(run.Resolve(w.ctx, w.Pool, w.Jobs, applier.id))
	wantStatus(t, net.Deliver(w.ctx, txn.Delivery{Plan: p.ID}), 410)
	left := must.Get(graph.ApplyingIn(w.ctx, w.Pool, applier.id))
	verify.Equal(t, []any{left[0].ID, left[0].Pull}, []any{p.ID, 1})
}
