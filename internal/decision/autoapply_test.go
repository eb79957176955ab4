package decision_test

import (
	"strings"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

func TestAPlanThatItsCommentLeftOutIsNotReviewed(t *testing.T) {
	w := newWorld(t, "when_modified: {autoapply: true}", "app")
	w.push("app")
	w.reconcile()
	first := w.queued(protocol.Plan)[0]
	w.start(first)
	w.report(first, &first.Tasks[0], changes)
	// One decision learns of the result and of the command, so the comment says only that the plan was replaced.
	w.comment("plan")
	if !strings.Contains(w.transcript(), "Replaced by a newer plan") {
		t.Fatalf("the first plan was shown:\n%s", w.transcript())
	}

	w.merge("author")
	w.reconcile()
	for len(w.queued(protocol.Plan)) > 0 {
		w.work(protocol.Plan, nil)
	}
	if len(w.queued(protocol.Apply)) > 0 {
		t.Errorf("the merge applies a plan that nobody saw:\n%s", w.transcript())
	}
}

func TestALostPlanMustBeMadeAgain(t *testing.T) {
	for loss, why := range map[run.PlanLoss]string{run.Expired: "older than the server keeps plans", run.Discarded: "restored from a backup"} {
		w := newWorld(t, "", "app")
		w.push("app")
		w.reconcile()
		plan := w.queued(protocol.Plan)[0]
		w.work(protocol.Plan, nil)
		plan.Tasks[0].HasPlan, plan.Tasks[0].PlanLoss = false, loss
		w.reconcile()
		w.comment("apply")
		if said := w.transcript(); !strings.Contains(said, why) || !strings.Contains(said, "read the new plan") {
			t.Errorf("a plan that is %s is not explained:\n%s", loss, said)
		}
		if n := len(w.queued(protocol.Apply)) + len(w.queued(protocol.Plan)); n > 0 {
			t.Errorf("a plan that is %s led to %d runs", loss, n)
		}
	}
}

func TestALostPlanGivesAMergeOneTry(t *testing.T) {
	for _, tried := range []bool{false, true} {
		w := newWorld(t, "when_modified: {autoapply: true}", "app")
		w.push("app")
		w.reconcile()
		plan := w.queued(protocol.Plan)[0]
		w.work(protocol.Plan, nil)
		if w.merge("author"); tried {
			w.reconcile()
			w.comment("cancel")
		}
		plan.Tasks[0].HasPlan, plan.Tasks[0].PlanLoss = false, run.Expired
		w.reconcile()
		if replanned := len(w.queued(protocol.Plan)) > 0; replanned == tried {
			t.Errorf("the merge had its try: %t; it was planned again: %t\n%s", tried, replanned, w.transcript())
		}
	}
}
