package decision

import (
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/tasks"
)

// queueApply takes the locks and queues the apply, for a verdict that allows it.
func (p *pass) queueApply(asked pull.Comment, route run.Route, targets []*progress.Standing) []*run.Run {
	p.needWhole(route, targets)
	p.lockForApply()
	return p.queue(protocol.Apply, route, asked, targets, func(r *run.Run, s *progress.Standing) run.Task {
		if route == run.ByAutoapprove {
			return tasks.Unplanned(r.ID, s.Dirspace)
		}
		return tasks.Apply(s.Plan)
	})
}

func (p *pass) lockForApply() {
	if !p.Ledger.Apply(p.Record.Number) {
		// The verdict was made from this very ledger. Failing the job commits nothing, which is the safe way out.
		panic("decision: an apply was allowed past a lock")
	}
}

// admit judges a queued apply again as it is about to start, just as if it were being asked for now.
func (p *pass) admit(r *run.Run) {
	if r.State != run.Claimed {
		return // withdrawn a moment ago
	}
	p.noteRun(r, audit.Started)
	refuse := func(write func(report.Outlook) report.Comment, why ...string) {
		p.deny(why...)
		p.abort(r, "it was refused when it was about to start")
		p.assess()
		p.say(resultKey(r), write)
	}
	switch {
	case p.Change.Obstacle != nil:
		refuse(fixed(p.Report.Obstacle(p.Change.Obstacle)), report.ObstacleTitle(p.Change.Obstacle))
		p.explained = true
		return
	case p.Change.Ignored != "":
		refuse(fixed(p.Report.Ignored(p.Change.Ignored, p.Record.DestBranch)), "the config leaves the pull request alone")
		return
	case p.Pull.UnmergedFork() && !p.AllowForks:
		refuse(fixed(p.Report.ForksOff()), "forks are not allowed")
		return
	}

	req := p.request(r.RequestedBy, r.Route, r.CommentID)
	req.Applies = slices.DeleteFunc(slices.Clone(p.Applies), func(a run.Apply) bool { return a.Run == r.ID })
	req.Board = p.assessWith(slices.DeleteFunc(slices.Clone(p.History), func(other *run.Run) bool { return other == r }), req.Applies)
	req.Asked = standingsOf(req.Board, r)
	v := policy.Apply(req)
	reasons := slices.Concat(v.Reasons, v.Skipped)
	if reasons == nil && !p.appliesExactly(r, v.Targets) {
		reasons = []policy.Reason{policy.Replaced{}}
	}
	if reasons != nil {
		refuse(func(o report.Outlook) report.Comment { return p.Report.Refusal("apply", reasons, o) }, report.Reasons(reasons)...)
		p.noteRefusal(protocol.Apply, req.Person, reasons)
		return
	}

	p.lockForApply() // again, in case of an unlock while it was queued
	r.State, p.actions.Runs.Start = run.Running, r
	p.Record.Settled = slices.DeleteFunc(slices.Clone(p.Record.Settled), func(key dirspace.Key) bool {
		return slices.ContainsFunc(v.Targets, func(s *progress.Standing) bool { return s.Key == key })
	})
	p.assess()
}

// appliesExactly reports whether a queued apply still does just what would be queued now.
func (p *pass) appliesExactly(r *run.Run, targets []*progress.Standing) bool {
	triggers, compared := p.Change.Since[r.Snapshot.Commit]
	return slices.EqualFunc(r.Tasks, targets, func(t run.Task, s *progress.Standing) bool {
		if r.Place != s.Grant.Place {
			return false
		}
		if t.Applies == nil {
			return t.Key() == s.Key && compared && triggers[s.Key] == ""
		}
		return *t.Applies == run.Position{Run: s.Plan.Run.ID, Task: s.Plan.Position}
	})
}
