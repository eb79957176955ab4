package decision

import (
	"fmt"
	"slices"

	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// fewDirspaces is how many dirspaces get statuses of their own. More would bury the other checks, and spend the
// forge's allowance of writes.
const fewDirspaces = 10

// look is what a status says. The zero look is no status.
type look struct {
	state vcs.StatusState
	text  string
	// run is the run to link to. Without one, the link is to the pull request's page.
	run *run.Run
}

// setStatuses works out every status from how things stand, and writes those that differ from what is shown.
func (p *pass) setStatuses() {
	p.endBuildStatus()
	wanted := p.wantedStatuses()
	for _, s := range wanted {
		if !slices.Contains(p.Shown.Statuses, s) {
			p.actions.Writes.Statuses = append(p.actions.Writes.Statuses, s)
		}
	}
	// While git is away nothing new is known, and the statuses of runs that are going on are right as they are.
	if p.Change.Blocked(change.Unreadable) && slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.State.Active() }) {
		return
	}
	for _, s := range p.Shown.Statuses {
		if s.State.Final() || p.isBuildStatus(s) || slices.ContainsFunc(wanted, func(w vcs.Status) bool { return w.Commit == s.Commit && w.Name == s.Name }) {
			continue
		}
		s.State, s.Description = vcs.StatusCanceled, "No longer followed here; see the comments"
		if s.Commit != p.Record.Head {
			s.Description = "Replaced by a newer commit"
		} else if p.Record.State == vcs.Closed {
			s.Description = "The pull request was closed"
		}
		p.actions.Writes.Statuses = append(p.actions.Writes.Statuses, s)
	}
}

func (p *pass) wantedStatuses() []vcs.Status {
	if p.Record.State == vcs.Closed || p.Change.Ignored != "" {
		return nil
	}
	var statuses []vcs.Status
	add := func(commit, name string, l look) {
		if l.state == "" {
			return
		}
		s := vcs.Status{Commit: commit, Name: name, State: l.state, Description: l.text, URL: p.Report.PullURL(p.Record.ID)}
		if l.run != nil {
			s.URL = p.Report.LogURL(l.run.ID)
		}
		statuses = append(statuses, s)
	}

	runnable := p.board.Where(func(s *progress.Standing) bool { return s.Kind != change.Empty })
	// Single dirspaces go first, so that whoever sees a summary finish finds them finished too.
	if len(runnable) <= fewDirspaces {
		for _, s := range runnable {
			suffix := fmt.Sprintf(": %s %s", s.Dir, s.Workspace)
			add(p.Record.Head, policy.StatusName(protocol.Plan)+suffix, planLook(s))
			add(p.Record.Head, policy.StatusName(protocol.Apply)+suffix, p.applyLook(s))
		}
	}
	plan, apply := p.summaries(runnable)
	if apply.run != nil && apply.run.Kind != protocol.Apply {
		apply.run = nil // only the pull request's page says why nothing is applied
	}
	add(p.Record.Head, policy.StatusName(protocol.Apply), apply)
	add(p.Record.Head, policy.StatusName(protocol.Plan), plan)
	if commit := p.Record.Memory.QueueCommit; commit != "" && p.Record.State == vcs.Open {
		if len(runnable) == 0 && p.Change.Obstacle == nil {
			plan, apply = nothingTo(protocol.Plan), nothingTo(protocol.Apply)
		}
		add(commit, policy.StatusName(protocol.Apply), forQueue(apply, "Not applied"))
		add(commit, policy.StatusName(protocol.Plan), forQueue(plan, "Not planned"))
	}
	return statuses
}

// forQueue turns a status that waits for a person into a failure: a merge queue would wait with it, and hold up all behind.
func forQueue(l look, otherwise string) look {
	if l.state == "" || l.state == vcs.StatusPending {
		return look{vcs.StatusFailure, otherwise, l.run}
	}
	return l
}

func nothingTo(kind protocol.Kind) look {
	return look{state: vcs.StatusSuccess, text: "Nothing to " + string(kind)}
}

func underWay(text string, r *run.Run) look {
	if r.State == run.Queued && r.Delay != "" {
		text = "Waiting: " + r.Delay
	}
	return look{vcs.StatusRunning, text, r}
}

func planLook(s *progress.Standing) look {
	switch plan := s.Plan; {
	case plan.Run == nil:
		return look{}
	case plan.Run.State.Active():
		return underWay("Planning", plan.Run)
	case plan.Run.State == run.Aborted:
		return look{vcs.StatusCanceled, "Cancelled", plan.Run}
	case s.Refused():
		return look{vcs.StatusFailure, "Refused: another pull request has locked some of its resources", plan.Run}
	case !plan.Counts():
		return look{vcs.StatusFailure, "The plan failed", plan.Run}
	default:
		return look{vcs.StatusSuccess, "Plan: " + report.Totals([]*run.Task{plan.Task}), plan.Run}
	}
}

func (p *pass) applyLook(s *progress.Standing) look {
	switch apply := s.Apply; {
	case apply.Run == nil || apply.Run.Head != p.Record.Head:
		return look{}
	case s.Phase == progress.Applying:
		return underWay("Applying", apply.Run)
	case s.Phase == progress.ApplyLost:
		return look{vcs.StatusFailure, "The outcome is unknown", apply.Run}
	case apply.Ended(protocol.Succeeded):
		return look{vcs.StatusSuccess, "Applied", apply.Run}
	case s.Settled:
		return look{vcs.StatusSuccess, "Nothing is left to apply", s.Plan.Run}
	default:
		return look{vcs.StatusFailure, "The apply failed", apply.Run}
	}
}

func (p *pass) summaries(runnable []*progress.Standing) (plan, apply look) {
	switch o := p.Change.Obstacle; {
	case o != nil && p.Record.State == vcs.Merged:
		return look{}, look{} // what is wrong with the destination today is no mark against this pull request
	case o != nil:
		plan = look{state: vcs.StatusFailure, text: report.ObstacleTitle(o)}
		if apply = p.applySummary(runnable); len(runnable) == 0 || apply.state != vcs.StatusSuccess && apply.state != vcs.StatusRunning {
			apply = plan
		}
		return plan, apply
	case len(runnable) == 0:
		return p.noop(protocol.Plan), p.noop(protocol.Apply)
	case p.Pull.UnmergedFork() && !p.AllowForks:
		plan = look{state: vcs.StatusFailure, text: "Pull requests from forks are not planned"}
		return plan, plan
	}
	return p.planSummary(runnable), p.applySummary(runnable)
}

// noop is the status of a pull request that triggers nothing. A status that it has already cannot be taken away, so
// that one is brought up to date.
func (p *pass) noop(kind protocol.Kind) look {
	if p.Change.Config.ApplyRequirements.CreateCompletedApplyCheckOnNoop || p.shows(kind) {
		return nothingTo(kind)
	}
	return look{}
}

func (p *pass) shows(kind protocol.Kind) bool {
	return slices.ContainsFunc(p.Shown.Statuses, func(s vcs.Status) bool {
		return s.Commit == p.Record.Head && s.Name == policy.StatusName(kind)
	})
}

// worst returns the look that most needs attention, or the zero look if all are fine or absent.
func worst(looks []look) look {
	for _, state := range []vcs.StatusState{vcs.StatusRunning, vcs.StatusFailure, vcs.StatusCanceled} {
		if i := slices.IndexFunc(looks, func(l look) bool { return l.state == state }); i >= 0 {
			return looks[i]
		}
	}
	return look{}
}

func (p *pass) refusal(kind protocol.Kind) look {
	if r := p.Record.Refusal; r != nil && r.Kind == kind {
		return look{state: vcs.StatusFailure, text: "Refused: " + r.Summary}
	}
	return look{}
}

func (p *pass) lastRun() *run.Run {
	for _, r := range slices.Backward(p.History) {
		if r.Revision == p.Record.Revision {
			return r
		}
	}
	return nil
}

func (p *pass) planSummary(runnable []*progress.Standing) look {
	looks := []look{p.refusal(protocol.Plan)}
	var (
		plans  []*run.Task
		latest *run.Run
		wanted int
	)
	for _, s := range runnable {
		if !s.Conditional {
			wanted++
		}
		if looks = append(looks, planLook(s)); s.Plan.Run != nil {
			plans, latest = append(plans, s.Plan.Task), s.Plan.Run
		}
	}
	switch l := worst(looks); {
	case l.state != "":
		return l
	case len(plans) == 0 && p.shows(protocol.Plan):
		return look{state: vcs.StatusCanceled, text: "Not planned; comment \"stategraph plan\""}
	case len(plans) == 0:
		return look{}
	case len(plans) < wanted:
		return look{vcs.StatusSuccess, fmt.Sprintf("Planned %d of %d: %s", len(plans), wanted, report.Totals(plans)), latest}
	}
	return look{vcs.StatusSuccess, "Plan: " + report.Totals(plans), latest}
}

func (p *pass) applySummary(runnable []*progress.Standing) look {
	var (
		looks = []look{p.refusal(protocol.Apply)}
		open  int
	)
	for _, s := range runnable {
		// Until its state has been counted, nobody has been told what removing a root leaves behind.
		if !s.Open() && (s.Kind != change.Removed || s.Phase != progress.Planning) {
			continue
		}
		open++
		switch s.Phase {
		case progress.Applying, progress.ApplyLost, progress.ApplyFailed:
			looks = append(looks, p.applyLook(s))
		case progress.PlanFailed, progress.PlanCancelled:
			looks = append(looks, planLook(s))
		default:
		}
	}
	if open == 0 && slices.ContainsFunc(runnable, func(s *progress.Standing) bool { return s.Applied }) {
		return look{vcs.StatusSuccess, "Applied", p.lastRun()}
	} else if open == 0 {
		return nothingTo(protocol.Apply)
	}
	if l := worst(looks); l.state != "" {
		return l
	}

	waiting := look{state: vcs.StatusPending, text: fmt.Sprintf("%d of %d dirspaces still to apply", open, len(runnable))}
	if len(runnable) == 1 {
		waiting.text = "Not applied yet"
	}
	if slices.ContainsFunc(runnable, func(s *progress.Standing) bool {
		return s.Open() && s.Phase == progress.PlanStale && s.Plan.PlanLoss != ""
	}) {
		waiting.text = "The saved plan is gone; comment \"stategraph plan\""
	}
	if p.preview.Refused() {
		waiting.text = "Cannot be applied yet: " + p.Report.Summary(p.preview.Reasons)
	}
	if !p.Change.Config.ApplyRequirements.CreatePendingApplyCheck {
		if !p.shows(protocol.Apply) {
			return look{}
		}
		waiting.state = vcs.StatusFailure
	}
	return waiting
}
