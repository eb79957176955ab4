package progress

import (
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// Facts is what a board is made from.
type Facts struct {
	Pull    pull.Record
	Change  *change.Change
	History []*run.Run
	// Applies holds the repository's applies that ended since the oldest plan in History began, or have not ended.
	Applies []run.Apply
	// TipApplied holds the applies, by other merged pull requests, of a tip that has this one's merge in it.
	TipApplied []run.Apply
	// Claims and Held are the pull request's, from the lock ledger.
	Claims []lockmgr.Claim
	Held   []lockmgr.Lock
}

// Assess says where a pull request stands.
func Assess(f Facts) *Board {
	a := assessor{
		Facts: f, plans: LastPlans(f.History, f.Pull.Revision), applies: LastApplies(f.History),
		settled: map[dirspace.Key]bool{}, held: map[dirspace.Key]bool{}, byAnyone: map[dirspace.Key][]run.Apply{},
	}
	for _, key := range f.Pull.Settled {
		a.settled[key] = true
	}
	for _, apply := range f.Applies {
		if apply.Started {
			a.byAnyone[apply.Key] = append(a.byAnyone[apply.Key], apply)
		}
	}
	for _, lock := range f.Held {
		a.held[lock.Key] = true
	}

	b := &Board{Layer: AllLayers, byKey: map[dirspace.Key]*Standing{}}
	b.locks.Unsettled = map[dirspace.Key]bool{}
	for _, d := range f.Change.Dirspaces {
		if d.Layer <= b.Layer && !d.Claim.ByResource && a.settledByTip(d.Key) {
			a.settled[d.Key] = true
		}
		s := a.standing(d)
		b.Standings, b.byKey[d.Key] = append(b.Standings, s), s
		if s.Open() {
			b.locks.Unsettled[d.Key] = true
			if d.Kind == change.Root {
				b.Layer = min(b.Layer, d.Layer)
			}
		}
	}
	if f.Change.Config == nil {
		// The dirspaces are unknown. Those last known keep their locks, short of proof that they are settled.
		for _, claim := range f.Claims {
			b.locks.Unsettled[claim.Key] = !a.settled[claim.Key] && !a.appliedAtHead(a.applies[claim.Key])
		}
	}

	for key, apply := range a.applies {
		b.locks.Applying = b.locks.Applying || apply.Run.State.Active() || apply.Result == nil
		b.locks.Applied = b.locks.Applied || apply.Run.StartTick > 0
		if apply.Run.StartTick > 0 && !undone(apply, a.plans[key]) {
			b.live = append(b.live, key)
		}
	}
	slices.SortFunc(b.live, dirspace.Key.Compare)
	b.locks.Live = len(b.live) > 0
	return b
}

type assessor struct {
	Facts
	plans, applies map[dirspace.Key]Step
	settled, held  map[dirspace.Key]bool
	byAnyone       map[dirspace.Key][]run.Apply
}

// settledByTip reports whether another pull request's apply counts for this one. It must have come after everything
// that the dirspace follows.
func (a assessor) settledByTip(key dirspace.Key) bool {
	i := slices.IndexFunc(a.TipApplied, func(tip run.Apply) bool { return tip.Key == key })
	if i < 0 {
		return false
	}
	tick := a.TipApplied[i].EndTick
	for earlier, own := range a.applies {
		if (own.EndTick == 0 || own.EndTick > tick) && a.Change.Order.Follows(key, earlier) {
			return false
		}
	}
	return !slices.ContainsFunc(a.TipApplied, func(tip run.Apply) bool { return tip.EndTick > tick && a.Change.Order.Follows(key, tip.Key) })
}

func (a assessor) standing(d *change.Dirspace) *Standing {
	s := &Standing{Dirspace: d, Plan: a.plans[d.Key], Apply: a.applies[d.Key]}
	planned := s.Plan.Run != nil && s.Plan.Counts()
	if planned {
		s.Stale = a.staleness(s, a.Change.Since)
	}
	s.Phase, s.Applied = a.phase(s), a.appliedAtHead(s.Apply)

	// That there is nothing to destroy says nothing of what a root's configuration would create.
	quiet := planned && s.Plan.FoundNothing() && (d.Kind == change.Removed || !s.Plan.Destroys) &&
		(s.Stale == nil || a.Change.AtMerge != nil && a.staleness(s, a.Change.AtMerge) == nil)
	s.Settled = s.Phase != Applying && s.Phase != ApplyLost && (s.Applied || quiet || a.settled[d.Key])

	switch d.Kind {
	case change.Root:
		s.Required = !d.Conditional
	case change.Removed:
		// Moving a root removes one too, and that must not call for a destroy. An unlock is how to say so after an apply.
		s.Required = s.Apply.Run != nil && a.held[d.Key] || s.Plan.Run != nil && s.Plan.Destroys
	case change.Empty:
	}
	s.Overtaken = d.Claim.ByResource && s.Open() && a.overtaken(s)
	return s
}

// overtaken reports whether the tip has been applied since a plan that is of no use now, or with none.
func (a assessor) overtaken(s *Standing) bool {
	if s.Destroys() || s.Phase != Unplanned && s.Phase != PlanStale && s.Phase != PlanFailed {
		return false
	}
	return slices.ContainsFunc(a.TipApplied, func(tip run.Apply) bool {
		return tip.Key == s.Key && (s.Plan.Run == nil || s.Plan.Run.StartTick > 0 && tip.After(s.Plan.Run.StartTick))
	})
}

func (a assessor) appliedAtHead(apply Step) bool {
	return apply.Run != nil && !apply.Run.State.Active() && apply.Ended(protocol.Succeeded) &&
		apply.Run.Head == a.Pull.Head && apply.Run.DestBranch == a.Pull.DestBranch
}

func (a assessor) phase(s *Standing) Phase {
	plan, apply := s.Plan, s.Apply
	if apply.Run != nil {
		switch {
		case apply.Run.State.Active():
			return Applying
		case apply.Result == nil:
			return ApplyLost
		case !a.isLastWord(apply, plan):
			// A newer plan, or a newer head, has taken over.
		case apply.Ended(protocol.Succeeded):
			return Applied
		default:
			return ApplyFailed
		}
	}
	switch {
	case plan.Run == nil:
		return Unplanned
	case plan.Run.State.Active():
		return Planning
	case plan.Run.State == run.Aborted:
		return PlanCancelled
	case !plan.Counts():
		return PlanFailed
	case s.Stale != nil:
		return PlanStale
	case plan.FoundNothing():
		return NoChanges
	case plan.Spec.Op == protocol.OpCount:
		return Counted
	default:
		return Ready
	}
}

// isLastWord reports whether an apply that has ended is newer than a dirspace's latest plan.
func (a assessor) isLastWord(apply, plan Step) bool {
	switch {
	case apply.Applies != nil:
		return plan.Run != nil && apply.Applies.Run == plan.Run.ID
	case plan.Run == nil:
		return apply.Run.Revision == a.Pull.Revision
	}
	return !plan.Run.State.Active() && plan.Run.StartTick != 0 && plan.Run.StartTick < apply.EndTick
}

func (a assessor) staleness(s *Standing, since map[string]change.Triggers) *Staleness {
	if s.Plan.Result.HasChanges && s.Plan.PlanLoss == run.Discarded {
		return &Staleness{Cause: Discarded}
	}
	start := s.Plan.Run.StartTick
	for _, apply := range slices.Backward(a.byAnyone[s.Key]) {
		// A drift check looks at the whole state, whatever it goes on to change.
		if apply.After(start) && (s.Plan.Run.Route == run.ByDrift || !apply.Spares(a.Pull.Number, s.Plan.Part())) {
			return &Staleness{Cause: AppliedSince, By: apply}
		}
	}
	for _, apply := range a.Applies {
		if apply.After(start) && a.Change.Order.Follows(s.Key, apply.Key) {
			return &Staleness{Cause: DependencyApplied, By: apply}
		}
	}
	triggers, compared := since[s.Plan.Run.Snapshot.Commit]
	switch {
	case !compared:
		return &Staleness{Cause: TreeUnknown}
	case triggers[s.Key] != "":
		return &Staleness{Cause: FileChanged, File: triggers[s.Key]}
	case s.Plan.Result.HasChanges && s.Plan.PlanLoss == run.Expired:
		return &Staleness{Cause: Expired}
	case s.Plan.Result.HasChanges && !s.Plan.HasPlan:
		return &Staleness{Cause: Consumed}
	}
	return nil
}

// undone reports whether a dirspace is back as the destination has it, after the pull request's last apply there.
func undone(apply, plan Step) bool {
	if apply.Undoes && apply.Ended(protocol.Succeeded) {
		return true
	}
	return plan.Counts() && plan.Undoes && plan.FoundNothing() && apply.EndTick > 0 && plan.Run.StartTick > apply.EndTick
}
