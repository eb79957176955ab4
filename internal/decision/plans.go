package decision

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/tasks"
	"stategraph/internal/vcs"
)

// autoplan plans what is due without being asked, or says why it cannot. With again, what has a plan gets a new
// one. ran is whether a run has just ended.
func (p *pass) autoplan(again, ran bool) {
	// A merged pull request plans only to go on with something that a person began.
	begun := again || ran || p.board.Where(p.autoapplies) != nil || p.board.Where(p.outlived) != nil ||
		p.Change.Build() != nil && p.Record.MergeLocks != pull.Taken
	if p.Record.State == vcs.Closed || p.Change.Ignored != "" || p.Record.State == vcs.Merged && !begun {
		return
	}
	if !p.mayAutoplan() {
		return
	}

	due := p.due(again)
	if len(due) == 0 {
		if p.needsWord() {
			p.say(fmt.Sprintf("unplanned:%d", p.Record.Revision), p.Report.Unplanned)
		}
		return
	}
	route := run.ByAutoplan
	if again || slices.ContainsFunc(due, p.outlived) {
		route = run.ByRelease
	}
	req := p.pushRequest(route)
	req.Asked = due
	v := policy.Plan(req)
	key := fmt.Sprintf("autoplan:%d:%d", p.Record.Round, p.board.Layer)
	switch _, told := p.Shown.Comments[key]; {
	case v.Refused() && !told:
		p.note(p.Record.Actor, string(route), audit.Refused).Details.Reasons = report.Reasons(v.Reasons)
		p.say(key, func(o report.Outlook) report.Comment { return p.Report.Refusal("plan", v.Reasons, o) })
		p.showRefusal(protocol.Plan, p.Report.Summary(v.Reasons))
	case !v.Refused():
		p.note(p.Record.Actor, string(route), audit.Allowed)
		p.allow(p.queuePlan(pull.Comment{Author: p.Record.Actor}, route, v.Targets, false), nil)
		if len(v.Skipped) > 0 {
			p.say(key, func(o report.Outlook) report.Comment { return p.Report.GoesAhead("plan", v, o) })
		}
	}
}

// pushRequest has the rights of whoever put the head forward.
func (p *pass) pushRequest(route run.Route) policy.Request {
	req := p.request(p.Record.Actor, route, 0)
	if !policy.NeedsPusher(p.Change) {
		req.Person = policy.Person{Name: p.Record.Actor}
	}
	req.Person.Pushed = true
	return req
}

// mayAutoplan reports whether anything may run unasked. If not, the pull request is told once.
func (p *pass) mayAutoplan() bool {
	tell := func(key string, c report.Comment) bool {
		if !p.explained {
			p.say(key, fixed(c))
		}
		return false
	}
	switch {
	case p.Change.Blocked(change.Unbuilt):
		p.tellUnbuilt()
		return false
	case p.Change.Obstacle != nil:
		return tell(p.obstacleKey(), p.Report.Obstacle(p.Change.Obstacle))
	case len(p.board.Standings) == 0:
		return false
	case !p.Pull.UnmergedFork():
		return true
	case !p.AllowForks:
		return tell("fork", p.Report.ForksOff())
	case slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.Round == p.Record.Round && r.CommentID != 0 }):
		return true // a writer has let this head run, so its later layers may
	}
	return tell(p.headKey(), p.Report.ForkWaits(p.Record.Head))
}

func (p *pass) obstacleKey() string {
	o := p.Change.Obstacle
	key := fmt.Sprintf("obstacle:%d:%s", p.Record.Round, o.Kind)
	if o.Kind == change.Unreadable {
		return key // git words one fault in many ways
	}
	return fmt.Sprintf("%s:%.8x", key, sha256.Sum256([]byte(strings.Join(o.Details, "\n"))))
}

// due lists what to plan: the removed roots that want it, and those of the first layer that wants or needs anything.
func (p *pass) due(again bool) []*progress.Standing {
	var due []*progress.Standing
	layer := p.board.Layer
	for _, s := range p.board.Standings {
		if s.Kind == change.Empty || s.Kind == change.Root && s.Layer > layer || !p.wantsPlan(s, again) {
			continue
		}
		if due = append(due, s); s.Kind == change.Root {
			layer = s.Layer
		}
	}
	return due
}

func (p *pass) wantsPlan(s *progress.Standing, again bool) bool {
	automatic := s.Autoplan && (s.AutoplanDraft || !p.Record.Draft)
	switch {
	case s.Applied, s.Phase == progress.Planning, s.Phase == progress.Applying, s.Phase == progress.ApplyLost, s.Conditional:
		return false
	case p.outlived(s) && (automatic || s.Plan.Run != nil):
		return true
	case s.Plan.Run != nil && s.Plan.PlanLoss != "" && !again && slices.Contains(p.Record.Memory.Tried, try(run.ByAutoapply, s.Plan)):
		return false // a new plan would give the merge a second try, long after it
	case p.autoapplies(s) && s.Kind == change.Root && (s.Plan.Run == nil || !s.Plan.Run.AfterMerge && s.Phase != progress.Ready && !s.Plan.Destroys):
		return true
	case p.Record.State == vcs.Merged && (s.Settled || s.Kind == change.Removed || s.Layer == 0 && !again):
		return false
	case s.Plan.Run == nil:
		return automatic && s.Phase != progress.ApplyFailed
	case s.Plan.Destroys:
		return false // only a person asks for a destroy, or takes one back
	case again:
		return s.Open()
	case s.Plan.Run.Round != p.Record.Round:
		return automatic
	}
	return automatic && s.Phase == progress.PlanStale && s.Stale.Cause == progress.DependencyApplied &&
		s.Stale.By.Pull == p.Record.Number && s.Stale.By.Succeeded
}

// needsWord reports whether the pull request changes something that no run will ever mention.
func (p *pass) needsWord() bool {
	planned := slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.Revision == p.Record.Revision })
	return !planned && p.Record.State == vcs.Open && !p.Record.Draft &&
		p.board.Where(func(s *progress.Standing) bool { return s.Kind != change.Root }) != nil
}

func (p *pass) queuePlan(asked pull.Comment, route run.Route, targets []*progress.Standing, destroy bool) []*run.Run {
	queued := p.queue(protocol.Plan, route, asked, targets, func(r *run.Run, s *progress.Standing) run.Task {
		return tasks.Plan(r.ID, s.Dirspace, destroy)
	})
	for _, old := range p.History {
		if old.Kind == protocol.Plan && old.Abortable() && !p.isLatestPlan(old) {
			p.withdraw(old, "a newer plan replaced it")
		}
	}
	return queued
}

func (p *pass) isLatestPlan(r *run.Run) bool {
	return slices.ContainsFunc(p.board.Standings, func(s *progress.Standing) bool { return s.Plan.Run == r })
}
