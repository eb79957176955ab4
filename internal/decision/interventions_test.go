package decision_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/decision"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

// namesake has the name of the pull request's author, and none of their rights.
var namesake = pull.Member{Name: "author", Door: pull.Console}

func (w *world) intervention(act pull.Act, target uuid.UUID) pull.Intervention {
	return pull.Intervention{ID: w.decider().NewID(), Act: act, By: namesake, Run: target}
}

// intervene decides on a cancel or an unlock, as the orchestrator would with the forge down.
func (w *world) intervene(u decision.Urgent) decision.Actions {
	u.Record, u.History, u.Ledger = w.record, slices.Clone(w.history), &w.ledger
	a := w.decider().Intervene(u)
	a.Record = w.record
	w.keep(a)
	return a
}

func (w *world) cancel(r *run.Run) decision.Actions {
	return w.intervene(decision.Urgent{Intervention: w.intervention(pull.Cancel, r.ID)})
}

func (w *world) unlock() decision.Actions {
	return w.intervene(decision.Urgent{Intervention: w.intervention(pull.Unlock, uuid.Nil)})
}

func (w *world) replan(r *run.Run) decision.Actions {
	f := w.facts()
	f.Replan = new(w.intervention(pull.Replan, r.ID))
	a := w.decider().Decide(f)
	w.keep(a)
	return a
}

// expectOutcome requires an outcome, and an audit entry that agrees with it.
func expectOutcome(t *testing.T, a decision.Actions, status pull.Status, says string) {
	t.Helper()
	if a.Outcome == nil || a.Outcome.Status != status || !strings.Contains(a.Outcome.Answer, says) {
		t.Fatalf("the outcome is %+v, want %s with %q", a.Outcome, status, says)
	}
	i := slices.IndexFunc(a.Audit, func(e audit.Entry) bool { return e.Actor == "console:author" })
	if i < 0 || (a.Audit[i].Outcome == audit.Allowed) != (status == pull.Done) {
		t.Errorf("the audit record gets %+v", a.Audit)
	}
	announced := strings.Contains(comments(a), "The console user `author`")
	if announced != (status == pull.Done) {
		t.Errorf("the pull request is told:\n%s", comments(a))
	}
}

func comments(a decision.Actions) (all string) {
	for _, c := range a.Writes.Comments {
		all += c.Versions[0]
	}
	return all
}

// planned is a pull request that has changed and planned all of its roots.
func planned(t *testing.T, yaml string, results map[string]protocol.Result, roots ...string) *world {
	w := newWorld(t, yaml, roots...)
	w.push(roots...)
	w.reconcile()
	w.work(protocol.Plan, results)
	return w
}

func TestCancelStopsOneRunAndNoOther(t *testing.T) {
	w := newWorld(t, "batch_runs: {enabled: true, max_workspaces_per_batch: 1}", "a", "b")
	w.push("a", "b")
	w.reconcile()
	first, second := w.history[0], w.history[1]

	a := w.cancel(first)
	expectOutcome(t, a, pull.Done, "The plan is cancelled")
	verify.Equal(t, a.Wake, []int{1})
	w.reconcile()
	verify.Equal(t, []run.State{first.State, second.State}, []run.State{run.Aborted, run.Queued})
	verify.Equal(t, len(w.history), 2)
	expectOutcome(t, w.cancel(first), pull.Refused, "already ended")
}

func TestCancelOfAnApply(t *testing.T) {
	t.Run("that is queued frees its locks", func(t *testing.T) {
		w := planned(t, "", nil, "a")
		w.comment("apply")
		expectOutcome(t, w.cancel(w.history[1]), pull.Done, "It had changed nothing")
		w.reconcile()
		verify.Equal(t, len(w.ledger.Held(1)), 0)
	})
	t.Run("that has started only interrupts it", func(t *testing.T) {
		w := planned(t, "", nil, "a")
		w.comment("apply")
		apply := w.history[1]
		w.start(apply)
		a := w.cancel(apply)
		expectOutcome(t, a, pull.Done, "saves the state")
		verify.Equal(t, a.Runs, run.Edits{Cancel: []uuid.UUID{apply.ID}})
		w.reconcile()
		verify.Equal(t, len(w.ledger.Held(1)), 1)
	})
}

func TestCancelOfABuildDropsTheCommandsThatWouldStartItAgain(t *testing.T) {
	w := planned(t, "", nil, "a")
	build := uuid.New()
	a := w.intervene(decision.Urgent{
		Intervention: w.intervention(pull.Cancel, build), Build: build,
		Commands: []pull.Comment{{ID: 70, Line: "stategraph plan"}, {ID: 71, Line: "stategraph unlock"}},
	})
	expectOutcome(t, a, pull.Done, "The build is cancelled")
	verify.Equal(t, a.Builds, run.BuildEdits{Failure: "It was cancelled."})
	verify.Equal(t, a.Dropped, []int64{70})
}

func TestUnlock(t *testing.T) {
	w := planned(t, "", nil, "a")
	expectOutcome(t, w.unlock(), pull.Refused, "holds no locks")
	w.comment("apply")
	expectOutcome(t, w.unlock(), pull.Refused, "under way")
	w.work(protocol.Apply, nil)
	w.ledger.Update(lockmgr.Pull{Number: 2, State: lockmgr.Open, Claims: []lockmgr.Claim{{Key: key("a"), OnApply: true}}})
	w.ledger.Wait(2)

	expectOutcome(t, w.intervene(decision.Urgent{Intervention: w.intervention(pull.Unlock, uuid.Nil), Version: "newer"}), pull.Refused, "since you looked")
	verify.Equal(t, len(w.ledger.Held(1)), 1)

	a := w.unlock()
	expectOutcome(t, a, pull.Done, "released")
	verify.Equal(t, a.Wake, []int{1, 2})
	verify.Equal(t, a.Audit[0].Details.Dirspaces, []string{"a:default of #1"})
	w.reconcile()
	verify.Equal(t, len(w.ledger.Held(1)), 0)
}

func TestReplanPlansOnlyTheRunsDirspaces(t *testing.T) {
	w := planned(t, "", nil, "a", "b")
	w.comment("plan dir:b")
	w.work(protocol.Plan, map[string]protocol.Result{"b": failure})

	a := w.replan(w.history[1])
	expectOutcome(t, a, pull.Done, "queued")
	again := w.run(a.Outcome.Queued)
	verify.Equal(t, []string{string(again.Route), again.RequestedBy, again.Tasks[0].Spec.Dir}, []string{"replan", "console:author", "b"})
	verify.Equal(t, len(again.Tasks), 1)

	w.work(protocol.Plan, nil)
	w.comment("apply")
	verify.Equal(t, len(w.queued(protocol.Apply)), 1)
}

func TestReplanIsRefused(t *testing.T) {
	for says, meanwhile := range map[string]func(*world){
		"the head or the destination has changed": func(w *world) { w.push("a") },
		"destination has changed since":           func(w *world) { w.pr.DestBranch = "prod" },
		"is closed":                               func(w *world) { w.pr.State = vcs.Closed },
		"forks are not planned":                   func(w *world) { w.pr.Fork = true },
		"an apply is under way":                   func(w *world) { w.comment("apply") },
		"a destroy into a plan":                   func(w *world) { w.comment("plan --destroy dir:a") },
		"no longer changes":                       func(w *world) { w.files = nil },
	} {
		t.Run(says, func(t *testing.T) {
			w := planned(t, "", nil, "a")
			meanwhile(w)
			expectOutcome(t, w.replan(w.history[0]), pull.Refused, says)
			if slices.ContainsFunc(w.history, func(r *run.Run) bool { return r.Route == run.ByReplan }) {
				t.Error("it was planned all the same")
			}
		})
	}
}

func TestReplanStartsNoBuilderThatNobodyMayRun(t *testing.T) {
	w := planned(t, "", nil, "a")
	w.allowForks, w.pr.Fork = true, true
	f := w.facts()
	f.Change = &change.Change{Rules: w.config, Obstacle: &change.Obstacle{Kind: change.Unbuilt, Build: &change.Build{}}}
	f.Replan = new(w.intervention(pull.Replan, w.history[0].ID))
	a := w.decider().Decide(f)
	expectOutcome(t, a, pull.Refused, "has not run")
	verify.Equal(t, a.Builds, run.BuildEdits{})
}

const layered = `
dirs:
  app: {when_modified: {depends_on: "dir:net"}}
stacks: {names: {all: {tag_query: "", rules: {auto_apply: true}}}}
`

func TestReplanLeadsToNoUnaskedApply(t *testing.T) {
	for name, result := range map[string]protocol.Result{"of itself": changes, "of the next layer": noChanges} {
		t.Run(name, func(t *testing.T) {
			w := planned(t, layered, map[string]protocol.Result{"net": failure}, "net", "app")
			w.replan(w.history[0])
			w.work(protocol.Plan, map[string]protocol.Result{"net": result})
			w.work(protocol.Plan, nil)
			if users := decision.Unasked(w.facts()); slices.Contains(users, "console:author") {
				t.Errorf("the forge would be asked about %q", users)
			}
			// Nor does the end of the pause apply what was planned during it.
			w.record.Memory.Paused = 0
			w.reconcile()
			verify.Equal(t, len(w.queued(protocol.Apply)), 0)

			w.comment("plan")
			w.work(protocol.Plan, nil)
			verify.Equal(t, len(w.queued(protocol.Apply)), 1)
		})
	}
}

func TestReplanLeadsToNoUnaskedMerge(t *testing.T) {
	w := planned(t, "automerge: {enabled: true}", map[string]protocol.Result{"a": failure}, "a")
	w.replan(w.history[0])
	w.work(protocol.Plan, map[string]protocol.Result{"a": noChanges})
	verify.Equal(t, w.mergesAsked, 0)
	w.comment("apply")
	verify.Equal(t, w.mergesAsked, 1)
}

func TestAutoapplyTakesAReplanOnlyFromBeforeTheMerge(t *testing.T) {
	const yaml = "when_modified: {autoapply: true}"
	before := planned(t, yaml, nil, "a")
	before.replan(before.history[0])
	before.work(protocol.Plan, nil)
	before.merge("author")
	before.reconcile()
	verify.Equal(t, len(before.queued(protocol.Apply)), 1)

	after := planned(t, yaml, nil, "a")
	after.merge("author")
	after.reconcile()
	after.work(protocol.Apply, map[string]protocol.Result{"a": failure})
	expectOutcome(t, after.replan(after.history[1]), pull.Done, "queued")
	after.work(protocol.Plan, nil)
	verify.Equal(t, len(after.queued(protocol.Apply)), 0)
}
