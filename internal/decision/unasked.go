package decision

import (
	"cmp"
	"fmt"
	"slices"

	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/policy"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// unasked is a route to an apply that no comment asks for, and the person whose rights it has.
type unasked struct {
	route run.Route
	user  string
}

// rememberMerge records what a merge agreed to: the plans that were there to be read, and the layers still to come.
// The plans are noted at the first sight of it, even if the layers are not known until a build has ended.
func (p *pass) rememberMerge() {
	merge := pull.Merge{By: p.Pull.MergedBy, Reviewed: p.reviewed()}
	if first := p.Record.Memory.Merge; first != nil {
		merge = *first
	} else {
		p.Record.Memory.Paused = 0
	}
	merge.Later = progress.Keys(p.board.Where(func(s *progress.Standing) bool { return !p.board.Reached(s) }))
	p.Record.Memory.Merge = &merge
}

// reviewed maps each dirspace to the fingerprint of its last plan that a comment has shown.
func (p *pass) reviewed() map[string]string {
	reviewed := map[string]string{}
	for _, r := range p.History {
		if r.Kind != protocol.Plan || r.Revision != p.Record.Revision || r.AfterMerge || p.Shown.Comments[resultKey(r)].ID == 0 {
			continue
		}
		for i := range r.Tasks {
			if plan := (progress.Step{Run: r, Task: &r.Tasks[i], Position: i}); plan.Counts() && !slices.Contains(p.Record.Memory.Hidden, planName(plan)) {
				reviewed[plan.Key().String()] = plan.Result.Fingerprint
			}
		}
	}
	return reviewed
}

// rememberHidden notes the plans that this decision's comments leave out, because newer ones have replaced them.
func (p *pass) rememberHidden() {
	for _, r := range p.actions.Runs.Report {
		for i := range r.Tasks {
			plan := progress.Step{Run: r, Task: &r.Tasks[i], Position: i}
			if r.Kind == protocol.Plan && plan.Counts() && p.board.Find(plan.Key()).Supersedes(r) {
				p.Record.Memory.Hidden = append(p.Record.Memory.Hidden, planName(plan))
			}
		}
	}
}

// autoapplies reports whether a merge is to apply a dirspace.
func (p *pass) autoapplies(s *progress.Standing) bool {
	return s.AppliesOnMerge && p.Record.Memory.Merge != nil && s.Open()
}

// unaskedRoute says whether a plan that is ready should be tried without a comment, and how.
func (p *pass) unaskedRoute(s *progress.Standing) (unasked, bool) {
	var way unasked
	switch plan := s.Plan.Run; {
	case !p.board.Reached(s) || plan.Route == run.ByRelease:
	case p.autoapplies(s):
		// Whoever asks for a plan after the merge wants to read it first.
		if !plan.AfterMerge || plan.CommentID == 0 && plan.Route != run.ByReplan {
			way = unasked{run.ByAutoapply, p.Record.Memory.Merge.By}
		}
	case s.AppliesOnPlan && plan.Route != run.ByReplan && !s.Plan.Destroys && !p.Pull.UnmergedFork():
		way = unasked{run.ByStack, cmp.Or(plan.RequestedBy, p.Record.Actor)}
	}
	return way, way.route != "" && !slices.Contains(p.Record.Memory.Tried, try(way.route, s.Plan))
}

func planName(plan progress.Step) string { return fmt.Sprintf("%s %d", plan.Run.ID, plan.Position) }

func try(route run.Route, plan progress.Step) string { return string(route) + " " + planName(plan) }

// applyUnasked gives each plan one try at autoapply or auto_apply. After a refusal it waits for a person: an apply
// should not start hours later because a review came in.
func (p *pass) applyUnasked() {
	if p.Record.State == vcs.Closed || p.Change.Config == nil || p.Change.Obstacle != nil {
		return
	}
	var ways []unasked
	for _, s := range p.board.In(progress.Ready) {
		switch way, ok := p.unaskedRoute(s); {
		case ok && p.paused():
			p.Record.Memory.Tried = append(p.Record.Memory.Tried, try(way.route, s.Plan)) // or the end of the pause would apply it
		case ok && !slices.Contains(ways, way):
			ways = append(ways, way)
		}
	}
	for _, way := range ways {
		p.tryUnasked(way, slices.DeleteFunc(p.board.In(progress.Ready), func(s *progress.Standing) bool {
			own, ok := p.unaskedRoute(s)
			return !ok || own != way
		}))
	}
}

func (p *pass) tryUnasked(way unasked, ready []*progress.Standing) {
	req := p.request(way.user, way.route, 0)
	req.Asked = ready
	var held []policy.Reason
	if way.route == run.ByAutoapply {
		req.Asked, held = policy.Autoapply(p.Record.Memory.Merge, ready)
	}
	v := policy.Apply(req)

	// What only waits for its turn keeps its try.
	for _, r := range slices.Concat(v.Reasons, v.Skipped) {
		if waiting, ok := r.(policy.Waiting); ok {
			ready = slices.DeleteFunc(slices.Clone(ready), func(s *progress.Standing) bool { return slices.Contains(waiting.Dirspaces, s.Key) })
		}
	}
	for _, s := range ready {
		p.Record.Memory.Tried = append(p.Record.Memory.Tried, try(way.route, s.Plan))
	}

	if len(v.Targets) > 0 && !v.Refused() {
		p.note(way.user, string(way.route), audit.Allowed)
		p.allow(p.queueApply(pull.Comment{Author: way.user}, way.route, v.Targets), v.Notes)
	}
	reasons := slices.DeleteFunc(slices.Concat(held, v.Reasons, v.Skipped), policy.Is[policy.Waiting])
	if len(reasons) == 0 {
		return
	}
	p.note(way.user, string(way.route), audit.Refused)
	p.deny(report.Reasons(reasons)...)
	p.say("unasked:"+p.NewID().String(), func(o report.Outlook) report.Comment { return p.Report.NotApplied(way.route, reasons, o) })
	if policy.Has[policy.Locked](reasons) {
		p.Ledger.Wait(p.Record.Number)
	}
}

// Unasked lists the people whose rights an apply or a merge without a comment could need in the next decision. It
// errs on the side of too many: someone who was not looked up is refused.
func Unasked(f Facts) []string {
	if f.Change.Config == nil {
		return nil
	}
	var users []string
	plans := progress.LastPlans(f.History, f.Record.Revision)
	for _, d := range f.Change.Dirspaces {
		plan := plans[d.Key]
		if !plan.Counts() || !plan.HasPlan {
			continue
		}
		if d.AppliesOnMerge && f.Record.State == vcs.Merged && !slices.Contains(f.Record.Memory.Tried, try(run.ByAutoapply, plan)) {
			users = append(users, f.Pull.MergedBy)
		}
		if d.AppliesOnPlan && plan.Run.Route != run.ByReplan && !slices.Contains(f.Record.Memory.Tried, try(run.ByStack, plan)) {
			users = append(users, cmp.Or(plan.Run.RequestedBy, f.Record.Actor))
		}
	}
	if f.Record.State == vcs.Open && automerges(f.Change) && len(f.History) > 0 {
		users = append(users, f.Record.Actor, f.Record.Memory.Ask.User)
	}
	slices.Sort(users)
	return slices.DeleteFunc(slices.Compact(users), func(user string) bool { return user == "" })
}

func automerges(c *change.Change) bool {
	return c.Config != nil && c.Rules != nil && c.Config.Automerge.Enabled && c.Rules.Automerge.Enabled
}
