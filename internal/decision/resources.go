package decision

import (
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/run"
	"stategraph/internal/scope"
	"stategraph/lockmgr"
)

// updateNeeds tells the lock rules which resources the latest plans need. While the dirspaces are unknown, the last
// known stand, unless a push has outdated their plans.
func (p *pass) updateNeeds() {
	if p.Change.Config == nil && len(progress.LastPlans(p.History, p.Record.Revision)) > 0 {
		return
	}
	var needs []lockmgr.Need
	for _, s := range p.board.Standings {
		slice := s.Needs()
		if p.unplanned[s.Key] {
			slice = lockmgr.Slice{Whole: true}
		}
		if s.Claim.ByResource && !slice.Empty() {
			needs = append(needs, lockmgr.Need{Key: s.Key, Slice: slice})
		}
	}
	p.Ledger.SetNeeds(p.Record.Number, needs)
}

// needWhole claims the whole states of the dirspaces that a route would apply without a plan, and of no others.
func (p *pass) needWhole(route run.Route, asked []*progress.Standing) {
	p.unplanned = map[dirspace.Key]bool{}
	for _, s := range asked {
		wanted := s.Open() || s.Phase == progress.Ready || s.Phase == progress.Planning
		p.unplanned[s.Key] = route == run.ByAutoapprove && wanted && s.Kind == change.Root && p.board.Reached(s)
	}
	p.updateNeeds()
}

// outlived reports whether only a new plan can say how a dirspace's resources stand, because of what another pull
// request has done since the last began.
func (p *pass) outlived(s *progress.Standing) bool {
	if s.Overtaken {
		return true
	}
	// The owners let go while the plan ran, so no news of it will come. One more try keeps this from going in circles.
	if !s.Refused() || s.Plan.Destroys || s.Plan.Run.Route == run.ByRelease || !slices.Contains(p.actions.Runs.Report, s.Plan.Run) {
		return false
	}
	holders := lockmgr.Holders(p.Ledger.Blockers(p.Record.Number))
	return !slices.ContainsFunc(s.Plan.Owners(), func(o scope.Ownership) bool { return slices.Contains(holders, o.Pull) })
}
