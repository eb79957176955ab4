package drift

import (
	"cmp"
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/schedule"
	"stategraph/internal/tasks"
	"stategraph/lockmgr"
)

// maxRefusals is how often a cycle queues a dirspace's apply. A refusal withdraws a whole run, so the dirspaces that
// were not at fault get another turn.
//
// With that, every cycle ends: a dirspace is applied at most once, and is planned again only after an apply.
const maxRefusals = 3

// verdict is what a cycle may do next.
type verdict struct {
	// plan and apply are of one layer, and wait for nothing.
	plan  []*change.Dirspace
	apply []*progress.Standing
	// hindered says why others cannot go ahead.
	hindered map[dirspace.Key]Hindrance
}

// reconcile queues the cycle's next run, and returns false if there is none.
func (p *pass) reconcile() bool {
	if p.spec != nil && !p.spec.Reconcile {
		return false
	}
	v := p.judge(p.cycle(), p.Applies)
	switch {
	case len(v.plan) > 0:
		p.queuePlan(v.plan)
	case len(v.apply) > 0:
		for _, batch := range tasks.Batches(p.Branch.Config.BatchRuns, v.apply) {
			r := p.newRun(protocol.Apply, batch.Place)
			for _, s := range batch.Targets {
				r.Tasks = append(r.Tasks, tasks.Apply(s.Plan))
			}
			p.queue(r)
			p.audit(r, audit.Allowed)
		}
	default:
		for key, why := range v.hindered {
			if f := p.Findings[key]; f.State == Drifted && !f.Skipped.exists() {
				f.Unreconciled = why
				p.Findings[key] = f
			}
		}
		return false
	}
	return true
}

// admit judges a queued apply again as it is about to start, just as if it were being queued now.
func (p *pass) admit(r *run.Run) {
	v := p.judge(slices.DeleteFunc(p.cycle(), func(other *run.Run) bool { return other == r }), without(p.Applies, r))
	allowed := map[run.Position]bool{}
	for _, s := range v.apply {
		allowed[run.Position{Run: s.Plan.Run.ID, Task: s.Plan.Position}] = true
	}
	var reasons []string
	for i := range r.Tasks {
		if t := &r.Tasks[i]; !allowed[*t.Applies] {
			why, known := v.hindered[t.Key()]
			if !known {
				why = cmp.Or(p.halted(), because("it is no longer next in the schedule"))
			}
			reasons = append(reasons, t.Key().String()+": "+why.String())
		}
	}
	if reasons != nil {
		p.abort(r, reasons...)
		return
	}
	r.State, p.actions.Runs.Start = run.Running, r
	p.audit(r, audit.Started)
}

// halted says why nothing at all may be applied, if that is so.
func (p *pass) halted() Hindrance {
	switch {
	case p.unreadable():
		return because("the forge could not be checked")
	case p.spec == nil || p.Schedule.StartedAt.IsZero():
		return because("the schedule was stopped or changed")
	case p.Schedule.CancelledBy != "":
		return cancelledBy(p.Schedule.CancelledBy)
	case !schedule.InWindow(*p.spec, p.Schedule.StartedAt):
		return because("it was run by hand outside the schedule's window")
	case !schedule.InWindow(*p.spec, p.Now):
		return because("the schedule's window closed")
	}
	return Hindrance{}
}

func (p *pass) assess(dirspaces []*change.Dirspace, history []*run.Run, applies []run.Apply) *progress.Board {
	c := p.Branch.Change
	c.Dirspaces = dirspaces
	return progress.Assess(progress.Facts{
		Pull:   pull.Record{Revision: p.Schedule.Cycle, Head: c.DestTip, DestBranch: p.Branch.Name},
		Change: &c, History: history, Applies: applies,
	})
}

// judge says what a cycle with no run under way may do.
func (p *pass) judge(history []*run.Run, applies []run.Apply) verdict {
	v := verdict{hindered: map[dirspace.Key]Hindrance{}}
	if p.spec == nil {
		return v
	}
	board, past := p.assess(p.covered(), history, applies), recall(history)

	// open holds what others must wait for. A pull request's hold counts even outside the schedule's query.
	var (
		open       []dirspace.Key
		candidates []*progress.Standing
	)
	for _, d := range p.Branch.Dirspaces {
		s := board.Find(d.Key)
		done := s == nil || past.done(s)
		// With nothing of its own to apply, it still keeps others waiting while any of it is locked.
		needs := lockmgr.Slice{Whole: true}
		if !done {
			needs = s.Needs()
		}
		why := p.held(d.Claim, needs, applies)
		if !why.exists() {
			if done {
				continue
			}
			why = p.obstacle(s, past)
		}
		open = append(open, d.Key)
		if why = cmp.Or(why, p.halted()); why.exists() {
			v.hindered[d.Key] = why
		} else {
			candidates = append(candidates, s)
		}
	}

	layer, waits := progress.AllLayers, p.waiting(board, open)
	for _, s := range candidates {
		switch first, ok := waits(s.Key); {
		case ok:
			v.hindered[s.Key] = comesAfter(first)
		case s.Layer > layer:
		case s.Phase == progress.Ready:
			layer, v.apply = s.Layer, append(v.apply, s)
		default:
			layer, v.plan = s.Layer, append(v.plan, s.Dirspace)
		}
	}
	return v
}

// waiting returns a search for an open dirspace that must come before a given one.
func (p *pass) waiting(board *progress.Board, open []dirspace.Key) func(dirspace.Key) (dirspace.Key, bool) {
	order := p.Branch.Order
	// What is clean now, but follows something open, may yet need an apply.
	unsettled := slices.Clone(open)
	for _, s := range board.In(progress.NoChanges) {
		if slices.ContainsFunc(open, func(earlier dirspace.Key) bool { return order.Follows(s.Key, earlier) }) {
			unsettled = append(unsettled, s.Key)
		}
	}
	return func(key dirspace.Key) (dirspace.Key, bool) {
		for _, earlier := range unsettled {
			if earlier != key && (order.Follows(key, earlier) || order.AppliesAfter(key, earlier)) {
				return earlier, true
			}
		}
		return dirspace.Key{}, false
	}
}

// obstacle says what keeps a dirspace from being applied, or from being planned again where its plan is outdated.
func (p *pass) obstacle(s *progress.Standing, past past) Hindrance {
	if apply, tried := past.applies[s.Key]; tried {
		return applyFault(apply.Run, apply.Task)
	}
	switch refusal := cmp.Or(s.Grant.NoPlan, s.Grant.NoApply); {
	case s.Plan.Run == nil || s.Phase == progress.PlanCancelled:
		return because("it was not planned")
	case refusal != "":
		return Hindrance{Why: refusal}
	case s.Plan.Run.Place != s.Place():
		return because("its pool or environment changed after it was planned")
	}
	// What a push has changed waits for the next cycle, so that a reconcile never races to deploy it.
	switch triggers, compared := p.Branch.Since[s.Plan.Run.Snapshot.Commit]; {
	case !compared:
		return staleness(&progress.Staleness{Cause: progress.TreeUnknown})
	case triggers[s.Key] != "":
		return staleness(&progress.Staleness{Cause: progress.FileChanged, File: triggers[s.Key]})
	case s.Phase != progress.Ready && past.appliedUnder(s, p.Branch.Order):
		return Hindrance{}
	case s.Stale != nil && past.failed(s.Stale.By.Key):
		return comesAfter(s.Stale.By.Key)
	case s.Stale != nil:
		return staleness(s.Stale)
	case s.Phase != progress.Ready:
		return because("its plan failed")
	case len(s.Plan.Gates()) > 0:
		return because("its plan raised a gate, which only a pull request can have approved")
	case past.refusals[s.Key] >= maxRefusals:
		return because("its apply was refused %d times", maxRefusals)
	}
	return Hindrance{}
}

func comesAfter(earlier dirspace.Key) Hindrance {
	return because("it comes after %s, which is not reconciled", earlier)
}

func staleness(s *progress.Staleness) Hindrance {
	switch s.Cause {
	case progress.FileChanged:
		return because("%s changed on the default branch after it was planned", s.File)
	case progress.AppliedSince:
		return Hindrance{Why: "it was applied after it was planned", Pull: s.By.Pull}
	case progress.DependencyApplied:
		return Hindrance{Why: s.By.Key.String() + " was applied after it was planned", Pull: s.By.Pull}
	default:
		return because("its plan no longer holds")
	}
}

// applyFault is the zero value for an apply that succeeded, hooks and all.
func applyFault(r *run.Run, t *run.Task) Hindrance {
	switch {
	case t.Result == nil:
		return Hindrance{Why: lostApply(r.ID)}
	case !t.Ended(protocol.Succeeded) || r.Error != "" || r.State != run.Finished:
		return because("its apply failed")
	}
	return Hindrance{}
}

// past is what a cycle has tried.
type past struct {
	runs []*run.Run
	// applies holds even those that failed before they touched anything, since none is tried twice.
	applies  map[dirspace.Key]progress.Step
	refusals map[dirspace.Key]int
}

func recall(history []*run.Run) past {
	p := past{runs: history, applies: map[dirspace.Key]progress.Step{}, refusals: map[dirspace.Key]int{}}
	for _, r := range history {
		for i := range r.Tasks {
			switch t := &r.Tasks[i]; {
			case r.Kind != protocol.Apply:
			case r.State == run.Aborted:
				p.refusals[t.Key()]++
			default:
				p.applies[t.Key()] = progress.Step{Task: t, Run: r, Position: i}
			}
		}
	}
	return p
}

// done reports whether a dirspace needs nothing more, and keeps nothing waiting.
func (p past) done(s *progress.Standing) bool {
	if _, tried := p.applies[s.Key]; tried {
		return !p.failed(s.Key)
	}
	return s.Phase == progress.NoChanges
}

func (p past) failed(key dirspace.Key) bool {
	apply, tried := p.applies[key]
	return tried && applyFault(apply.Run, apply.Task).exists()
}

// appliedUnder reports whether the cycle has applied something that a dirspace follows since it last planned it.
func (p past) appliedUnder(s *progress.Standing, order change.Order) bool {
	for _, r := range p.runs[slices.Index(p.runs, s.Plan.Run)+1:] {
		for i := range r.Tasks {
			if t := &r.Tasks[i]; r.Kind == protocol.Apply && t.Ended(protocol.Succeeded) && order.Follows(s.Key, t.Key()) {
				return true
			}
		}
	}
	return false
}
