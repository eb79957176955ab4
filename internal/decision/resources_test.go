package decision_test

import (
	"strings"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/verify"
	"stategraph/lockmgr"
)

const byResource = `
engine: {name: stategraph}
access_control: {policies: [{tag_query: '', apply_autoapprove: ['*']}]}
dirs: {later: {when_modified: {depends_on: 'dir:app'}}}
`

func writing(blocks ...string) *lockmgr.Slice { return &lockmgr.Slice{Scope: blocks} }

// plans ends the queued plan of app with a result that needs some blocks.
func (w *world) plans(result protocol.Result, blocks ...string) {
	result.Scope = &scope.Summary{Slice: *writing(blocks...)}
	w.work(protocol.Plan, map[string]protocol.Result{"app": result})
}

// refused ends the queued plan of app, whose block x the pull request 2 has applied.
func (w *world) refused() {
	summary := &scope.Summary{Slice: *writing("x"), Owned: []scope.Ownership{{Pull: 2, Addresses: []string{"x"}}}}
	w.work(protocol.Plan, map[string]protocol.Result{"app": {Outcome: protocol.Failed, Scope: summary}})
}

// otherLocks has the pull request 2 lock a block of app.
func (w *world) otherLocks(block string) {
	w.ledger.Update(lockmgr.Pull{Number: 2, State: lockmgr.Open, Branch: "main", Claims: []lockmgr.Claim{{Key: key("app"), OnApply: true, ByResource: true}}})
	w.ledger.SetNeeds(2, []lockmgr.Need{{Key: key("app"), Slice: *writing(block)}})
	w.ledger.Apply(2)
}

func (w *world) held() (locks []string) {
	for _, lock := range w.ledger.Held(1) {
		what := "all"
		if !lock.Whole() {
			what = strings.Join(lock.Slice.Scope, ",")
		}
		locks = append(locks, lock.Key.Dir+":"+what)
	}
	return locks
}

func TestResourceLocks(t *testing.T) {
	applying := func(slice *lockmgr.Slice) func(*world) {
		return func(w *world) {
			w.plans(changes, "x")
			w.others = []run.Apply{{Key: key("app"), Pull: 2, State: run.Running, Started: true, Slice: slice}}
			w.comment("apply")
		}
	}
	for name, c := range map[string]struct {
		play  func(*world)
		holds []string
		// says is part of the last comment, and plans is how many are queued in the end.
		says  string
		plans int
	}{
		"beside an apply of other blocks": {play: applying(writing("y")), holds: []string{"app:x"}},
		"beside an apply of its own":      {play: applying(writing("x")), says: "an apply by #2 is under way"},
		"beside an apply of everything":   {play: applying(nil), says: "an apply by #2 is under way"},
		"an earlier apply that conflicts stales the plan, though a later does not": {play: func(w *world) {
			w.plans(changes, "x")
			w.others = []run.Apply{
				{Key: key("app"), Pull: 2, Started: true, EndTick: w.tick(), Slice: writing("x")},
				{Key: key("app"), Pull: 3, Started: true, EndTick: w.tick(), Slice: writing("y")},
			}
			w.comment("apply")
		}, says: "#2 has applied there since"},
		"a second apply widens the lock": {play: func(w *world) {
			w.plans(changes, "x")
			w.comment("apply")
			w.work(protocol.Apply, nil)
			w.push("app")
			w.reconcile()
			w.plans(changes, "y")
			w.comment("apply")
		}, holds: []string{"app:x,y"}},
		"a conflict over an output": {play: func(w *world) {
			w.otherLocks("output.all")
			w.plans(changes, "output.all", "x")
		}, says: "`output.all` in `app` is locked by #2, which has applied and is not merged yet. Plans here lack its changes, and may undo them. " +
			"Wait for its merge, or override the lock with `stategraph unlock 2`. The two share no resource, but that block gathers both changes."},
		"a refused plan is made again when it is freed": {play: func(w *world) {
			w.otherLocks("x")
			w.refused()
			w.ledger.Unlock(2)
			w.reconcile()
		}, says: "#2 no longer blocks", plans: 1},
		"planning again frees nobody": {play: func(w *world) {
			w.otherLocks("x")
			w.refused()
			w.comment("plan")
		}, says: "`x` in `app` is locked by #2", plans: 1},
		"a plan whose owner let go while it ran is made again": {play: func(w *world) { w.refused() }, says: "Being planned now", plans: 1},
		"but only once": {play: func(w *world) {
			w.refused()
			w.refused()
		}, says: "Plan refused"},
		"an apply without a plan locks all": {play: func(w *world) {
			w.plans(changes, "x")
			w.comment("apply-autoapprove")
			w.work(protocol.Apply, nil)
		}, holds: []string{"app:all"}, says: "Apply succeeded", plans: 1},
		"and waits for every lock": {play: func(w *world) {
			w.otherLocks("y")
			w.plans(changes, "x")
			w.comment("apply-autoapprove")
		}, says: "`y` in `app` is locked by #2"},
		"a merge locks the slices that are known, and all of the rest": {play: func(w *world) {
			w.plans(changes, "x")
			w.merge("maintainer")
			w.reconcile()
		}, holds: []string{"app:x", "later:all"}, says: "holds the locks on `x` in `app` and all of `later`"},
		"another's apply of the tip calls for a new plan, and settles nothing": {play: func(w *world) {
			w.plans(changes, "x")
			w.merge("author")
			w.reconcile()
			w.others = []run.Apply{{Key: key("app"), Pull: 2, Started: true, EndTick: w.tick(), Slice: writing("x")}}
			w.tipApplied = w.others
			w.reconcile()
			w.reconcile()
		}, holds: []string{"app:x", "later:all"}, plans: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, byResource, "app", "later")
			w.push("app")
			w.reconcile()
			c.play(w)
			verify.Equal(t, w.held(), c.holds)
			verify.Equal(t, len(w.queued(protocol.Plan)), c.plans)
			if !strings.Contains(w.said[len(w.said)-1], c.says) {
				t.Errorf("the last comment lacks %q:\n%s", c.says, w.transcript())
			}
		})
	}
}

func TestARejectedApplyLeavesOnlyTheLocksOfEarlierOnes(t *testing.T) {
	w := newWorld(t, byResource, "app", "later")
	w.push("app")
	w.reconcile()
	rejected := func(block string) {
		w.plans(changes, block)
		w.comment("apply")
		w.work(protocol.Apply, map[string]protocol.Result{"app": {Outcome: protocol.Skipped, Error: "nothing was applied"}})
	}
	rejected("x")
	verify.Equal(t, len(w.held()), 0)

	w.comment("plan")
	w.plans(changes, "x")
	w.comment("apply")
	w.work(protocol.Apply, nil)
	w.push("app")
	w.reconcile()
	rejected("x")
	verify.Equal(t, w.held(), []string{"app:x"})
}
