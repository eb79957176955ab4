package policy

import (
	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
)

// Plan judges a request to plan some of a board's dirspaces. A plan takes no lock and waits for none.
func Plan(req Request) Verdict {
	return req.plan(func(v *Verdict) {
		v.narrow(&req, protocol.Plan, req.Change.Config.AccessControl.PlanRequireAllDirspaceAccess)
	})
}

// Replan judges a request to plan again what a run of the current revision was allowed to work on. Access was judged
// for that run, so it takes no Person.
func Replan(req Request) Verdict { return req.plan(func(*Verdict) {}) }

func (req *Request) plan(access func(*Verdict)) Verdict {
	v := Verdict{Targets: req.Asked}
	if !req.Destroy { // A destroy reads no earlier layer's results, and the last layer's is applied first.
		v.Targets, v.Skipped = inTurn(req.Board, req.Asked)
	}
	if len(v.Targets) == 0 {
		return Verdict{Reasons: v.Skipped}
	}
	access(&v)
	v.Reasons = req.Evidence.unknownNames(append(v.Reasons, places(req, protocol.Plan, v.Targets)...))
	return v
}

// inTurn leaves out the dirspaces of layers that have not been reached.
func inTurn(board *progress.Board, asked []*progress.Standing) (now []*progress.Standing, later []Reason) {
	var waiting Waiting
	for _, s := range asked {
		if board.Reached(s) {
			now = append(now, s)
		} else {
			waiting.Dirspaces = append(waiting.Dirspaces, s.Key)
		}
	}
	if len(waiting.Dirspaces) == 0 {
		return now, nil
	}
	waiting.For = progress.Keys(board.Where(func(s *progress.Standing) bool {
		return s.Open() && s.Kind == change.Root && s.Layer == board.Layer
	}))
	return now, []Reason{waiting}
}
