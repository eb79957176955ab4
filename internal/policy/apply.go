package policy

import (
	"slices"

	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// Apply judges a request to apply, by whichever route, when it is made and again when its run starts. A verdict with
// neither reasons nor targets means that there is nothing left to apply.
func Apply(req Request) Verdict {
	v := req.ordered()
	if len(v.Targets) == 0 {
		v.Reasons, v.Skipped = v.Skipped, nil
		return v
	}
	v.narrow(&req, protocol.Apply, req.Change.Config.AccessControl.ApplyRequireAllDirspaceAccess)
	v.Reasons = slices.Concat(v.Reasons, Locks(req.Ledger, req.Pull.Number), busy(&req, v.Targets), plans(&req, v.Targets))
	v.Reasons = append(v.Reasons, places(&req, protocol.Apply, v.Targets)...)
	if req.Route != run.ByForce {
		v.requirements(&req)
	}
	v.Reasons = req.Evidence.unknownNames(unique(v.Reasons))
	return v
}

// Preview says what stands between the plans that are ready and their apply, whoever asks. It leaves out other
// checks, whose results no webhook keeps fresh.
func Preview(req Request) Verdict {
	req.Asked, req.Evidence.Checks, req.Evidence.ChecksFailure = req.Board.In(progress.Ready), nil, nil
	v := req.ordered()
	if len(v.Targets) > 0 {
		v.Reasons = append(Locks(req.Ledger, req.Pull.Number), places(&req, protocol.Apply, v.Targets)...)
		v.requirements(&req)
		v.Reasons = req.Evidence.unknownNames(unique(v.Reasons))
	}
	return v
}

// Forecast says what would stand in the way of a bare `stategraph apply` by someone who may apply. To a preview, it
// adds the dirspaces that are due and have no plan to apply.
func Forecast(req Request, preview Verdict) Verdict {
	req.Asked, req.Read = req.Board.Where(func(s *progress.Standing) bool { return s.Kind != change.Empty }), func(*run.Run) bool { return true }
	v := req.ordered()
	if len(v.Targets) == 0 {
		return Verdict{Reasons: v.Skipped}
	}
	locks := Owned(req.Ledger, req.Pull.Number, req.Board)
	if locks == nil {
		locks = Locks(req.Ledger, req.Pull.Number)
	}
	// An apply that this very decision has queued is not among the request's Applies.
	var idle []*progress.Standing
	for _, s := range v.Targets {
		if s.Phase == progress.Applying {
			v.Reasons = append(v.Reasons, NoPlan{s})
		} else {
			idle = append(idle, s)
		}
	}
	v.Reasons, v.Notes = unique(slices.Concat(locks, v.Reasons, busy(&req, idle), plans(&req, idle), preview.Reasons)), preview.Notes
	return v
}

func plans(req *Request, targets []*progress.Standing) []Reason {
	var (
		reasons []Reason
		unread  Unread
	)
	for _, s := range targets {
		switch {
		case s.Apply.Run != nil && s.Apply.Result == nil && busy(req, []*progress.Standing{s}) != nil:
			// That gives the reason. It has none if the apply ended after the board's history was read.
		case req.Route == run.ByAutoapprove && s.Phase != progress.Applying:
			// It needs no plan.
		case s.Phase != progress.Ready:
			reasons = append(reasons, NoPlan{s})
		case !req.Read(s.Plan.Run):
			unread.Dirspaces = append(unread.Dirspaces, s.Key)
		}
	}
	if len(unread.Dirspaces) > 0 {
		reasons = append(reasons, unread)
	}
	if req.Route == run.ByAutoapprove {
		reasons = append(reasons, unchecked(req.Change, targets)...)
	}
	return reasons
}
