package decision_test

import (
	"strings"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
)

// A pull request's history is read before the forge is asked anything, and the repository's applies after.
func TestAnApplyThatEndsDuringADecisionStillRefusesTheNext(t *testing.T) {
	for _, state := range []run.State{run.Running, run.Lost} {
		w := newWorld(t, "", "app")
		w.push("app")
		w.reconcile()
		w.work(protocol.Plan, nil)
		w.comment("apply")
		first := w.queued(protocol.Apply)[0]
		w.start(first)
		first.State = state

		f := w.facts()
		f.Applies[0].State, f.Applies[0].EndTick = run.Finished, w.tick()
		f.Command = &pull.Comment{ID: w.tick(), Author: w.pr.Author, Line: "stategraph apply"}
		w.keep(w.decider().Decide(f))
		if len(w.queued(protocol.Apply)) > 0 || !strings.Contains(w.transcript(), "Apply refused") {
			t.Errorf("the plan of an apply that was %s is applied again:\n%s", state, w.transcript())
		}
	}
}
