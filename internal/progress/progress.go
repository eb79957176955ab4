// Package progress says where each dirspace of a pull request stands. It holds the only definitions of "stale" and
// "settled", which statuses, locks, layers and applies all go by. It does no I/O.
package progress

import (
	"math"
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// Board is where a pull request stands.
type Board struct {
	// Standings is in the order of the change's dirspaces.
	Standings []*Standing
	// Layer is the first layer that has something unsettled, or AllLayers.
	Layer int

	byKey map[dirspace.Key]*Standing
	locks lockmgr.Progress
	live  []dirspace.Key
}

// AllLayers is a Board's layer once every layer is settled.
const AllLayers = math.MaxInt

// Standing is where one dirspace stands.
type Standing struct {
	*change.Dirspace
	Phase Phase
	// Plan is the latest plan of this revision, and Apply the latest apply that is under way or touched anything.
	Plan, Apply Step
	// Stale is set when Plan succeeded but no longer holds.
	Stale *Staleness
	// Applied is true when the last apply succeeded, at this head.
	Applied bool
	// Settled is true when it was applied at this head, or has a plan with no changes that is not stale.
	Settled bool
	// Required is false for a dirspace that need not be settled, such as a removed root that nobody asked to destroy,
	// or one that depends on outputs which have not changed.
	Required bool
	// Overtaken is true for a merged pull request's resources that another's apply of the tip may have settled. Only a
	// new plan can tell.
	Overtaken bool
}

// Open reports whether the dirspace still keeps the pull request from being done.
func (s *Standing) Open() bool { return s.Required && !s.Settled }

// Supersedes reports whether the dirspace has a newer plan than a run's, whose comment then leaves that one out.
// A nil Standing has none.
func (s *Standing) Supersedes(plan *run.Run) bool { return s != nil && s.Plan.Run != plan }

// Destroys reports whether the dirspace's latest plan is one to destroy it.
func (s *Standing) Destroys() bool { return s.Plan.Run != nil && s.Plan.Destroys }

// Needs is the slice that the dirspace's claim by resource stands for.
func (s *Standing) Needs() lockmgr.Slice {
	switch {
	case s.Phase == Applying && s.Apply.Applies == nil:
		return lockmgr.Slice{Whole: true}
	case s.Plan.Run == nil || s.Plan.Result == nil || s.Phase == NoChanges || s.Phase == Counted || s.Phase == PlanCancelled:
		return lockmgr.Slice{}
	case s.Plan.Result.Scope != nil:
		return s.Plan.Result.Scope.Slice
	}
	return lockmgr.Slice{Whole: s.Phase == Ready || s.Phase == Applying}
}

// Refused reports whether the latest plan failed because other pull requests own a part of its slice.
func (s *Standing) Refused() bool { return s.Phase == PlanFailed && len(s.Plan.Owners()) > 0 }

// Step is a task within its run. The zero Step is none.
type Step struct {
	*run.Task
	Run      *run.Run
	Position int
}

// Counts reports whether the step is a plan all of whose steps, and hooks, succeeded or failed into a gate.
func (s Step) Counts() bool {
	return s.Run != nil && s.Run.State == run.Finished && s.Run.Error == "" && s.Ended(protocol.Succeeded)
}

// Gates lists the gates of a plan that counts.
func (s Step) Gates() []protocol.Gate {
	if !s.Counts() {
		return nil
	}
	return slices.Concat(s.Run.Findings.Gates, s.Result.Gates)
}

// Phase is the latest thing that has happened to a dirspace.
type Phase int

// The phases.
const (
	Unplanned Phase = iota
	Planning
	PlanFailed
	PlanCancelled
	PlanStale
	NoChanges
	// Counted is a removed root whose state still holds resources.
	Counted
	// Ready has a plan that can be applied.
	Ready
	Applying
	// ApplyLost has an apply whose outcome is unknown.
	ApplyLost
	ApplyFailed
	Applied
)

// Staleness is why a plan no longer holds.
type Staleness struct {
	Cause Cause
	// File is set for FileChanged.
	File string
	// By is set for AppliedSince and DependencyApplied.
	By run.Apply
}

// Cause is a way for a plan to go stale within one revision.
type Cause int

// The causes.
const (
	// TreeUnknown is a plan whose tree cannot be compared with today's.
	TreeUnknown Cause = iota
	FileChanged
	AppliedSince
	DependencyApplied
	// Consumed is a plan that an apply started on but never reached.
	Consumed
	// Expired is a plan that lay unused for longer than the server keeps plans.
	Expired
	// Discarded is a plan from before the database was restored.
	Discarded
)

// Find returns a dirspace's standing, or nil if it is not the pull request's.
func (b *Board) Find(key dirspace.Key) *Standing { return b.byKey[key] }

// Where lists the standings that pass a test.
func (b *Board) Where(test func(*Standing) bool) []*Standing {
	var found []*Standing
	for _, s := range b.Standings {
		if test(s) {
			found = append(found, s)
		}
	}
	return found
}

// In lists the standings that are in a phase.
func (b *Board) In(phase Phase) []*Standing {
	return b.Where(func(s *Standing) bool { return s.Phase == phase })
}

// Reached reports whether every layer before a dirspace's is settled. A removed root is in no layer.
func (b *Board) Reached(s *Standing) bool { return s.Kind == change.Removed || s.Layer <= b.Layer }

// ForLocks is what the lock rules need to know.
func (b *Board) ForLocks() lockmgr.Progress { return b.locks }

// Live lists the dirspaces that the pull request has applied and not undone.
func (b *Board) Live() []dirspace.Key { return b.live }

// Keys lists the dirspaces of some standings.
func Keys(standings []*Standing) []dirspace.Key {
	keys := make([]dirspace.Key, len(standings))
	for i, s := range standings {
		keys[i] = s.Key
	}
	return keys
}

// LastApplies maps each dirspace to its latest apply that is under way or may have touched it.
func LastApplies(history []*run.Run) map[dirspace.Key]Step {
	return latest(history, func(r *run.Run, t *run.Task) bool {
		return r.Kind == protocol.Apply && (r.State.Active() || r.StartTick > 0 && !t.Ended(protocol.Skipped))
	})
}

// LastPlans maps each dirspace to its latest plan of a revision, however that ended.
func LastPlans(history []*run.Run, revision int) map[dirspace.Key]Step {
	return latest(history, func(r *run.Run, _ *run.Task) bool { return r.Kind == protocol.Plan && r.Revision == revision })
}

func latest(history []*run.Run, counts func(*run.Run, *run.Task) bool) map[dirspace.Key]Step {
	steps := map[dirspace.Key]Step{}
	for _, r := range history {
		for i := range r.Tasks {
			if t := &r.Tasks[i]; counts(r, t) {
				steps[t.Key()] = Step{Task: t, Run: r, Position: i}
			}
		}
	}
	return steps
}
