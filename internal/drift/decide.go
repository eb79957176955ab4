package drift

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/change"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/schedule"
	"stategraph/internal/tasks"
	"stategraph/lockmgr"
)

// Facts is all that a decision about a schedule goes by.
type Facts struct {
	Now      time.Time
	Schedule Schedule
	Branch   *change.Branch
	History  []*run.Run
	// Starting is the apply in History that asks to start, if any.
	Starting *run.Run
	Findings map[dirspace.Key]Finding
	// Issues holds the open issues, by subject.
	Issues map[string]Issue

	// Ledger and Applies are read under the repository's row lock.
	Ledger  *lockmgr.Ledger
	Applies []run.Apply
}

// Actions is what a decision does.
type Actions struct {
	Schedule Schedule
	Runs     run.Edits
	// Findings is all of the schedule's.
	Findings map[dirspace.Key]Finding
	// Issues holds those to open, rewrite or close.
	Issues []Issue
	Audit  []audit.Entry
	// Applied is true when an apply has ended, which may have made pull requests' plans stale.
	Applied bool
	// Ended is the cycle that has ended, or zero.
	Ended int
}

// Decider decides what a schedule does next. It does no I/O.
type Decider struct {
	NewID  func() uuid.UUID
	Report report.Writer
}

// pass is one decision in the making.
type pass struct {
	Decider
	Facts
	actions Actions
	// spec is nil unless the config was read, and lets the schedule run.
	spec *config.DriftSchedule
	// refusedPlan is true once a dirspace has failed with no run to report it.
	refusedPlan bool
}

// Decide says what to do. It updates the runs in f.History.
func (d Decider) Decide(f Facts) Actions {
	p := d.newPass(f)
	stopped := p.readConfig()
	p.reviewRequest(stopped)
	p.reportRuns()
	if stopped != "" {
		p.withdraw(stopped)
	}
	if r := p.Starting; r != nil && r.State == run.Claimed {
		p.admit(r)
	}
	if p.Schedule.Running && !p.unreadable() && !p.busy() && !p.reconcile() {
		p.Schedule.Running, p.actions.Ended = false, p.Schedule.Cycle
	}
	if p.Schedule.Definition == "" {
		clear(p.Findings)
	}
	p.publish()
	if p.spec != nil {
		switch s := &p.Schedule; {
		case s.Running:
		case schedule.Due(*p.spec, s.TimedAt, p.Now):
			s.TimedAt = p.Now
			p.begin("")
		case s.Request.By != "":
			p.begin(s.Request.By)
		}
		p.Schedule.NextAt = schedule.Next(*p.spec, p.Schedule.TimedAt, p.Now)
	}
	p.dateFindings(f.Findings)
	return p.result()
}

func (d Decider) newPass(f Facts) *pass {
	p := &pass{Decider: d, Facts: f}
	p.Findings = map[dirspace.Key]Finding{}
	maps.Copy(p.Findings, f.Findings)
	return p
}

func (p *pass) result() Actions {
	p.actions.Schedule, p.actions.Findings = p.Schedule, p.Findings
	return p.actions
}

// readConfig brings the schedule up to date with the branch, and says why its cycle must stop, if it must.
func (p *pass) readConfig() (stopped string) {
	s := &p.Schedule
	if p.unreadable() {
		// The cycle waits for the forge. Plans can go on, and an apply is judged at its start.
		s.Changed = s.Changed || s.Running
		return ""
	}
	s.Changed = false
	if p.Branch.Obstacle != nil {
		// The definition stays, so that mending the config starts a cycle only in place of one that was cut short.
		if s.NextAt = (time.Time{}); s.Running {
			if s.StartedAt = (time.Time{}); s.StartedBy == "" && s.CancelledBy == "" {
				s.TimedAt = time.Time{}
			}
		}
		return "the default branch's config cannot be used"
	}
	spec, ok := schedulesOf(p.Branch)[s.Name]
	if !ok {
		s.Definition, s.GroupBy, s.StartedAt, s.TimedAt, s.NextAt = "", "", time.Time{}, time.Time{}, time.Time{}
		return "the schedule was removed or disabled"
	}
	p.spec, s.Terms, s.GroupBy = &spec, termsOf(spec), grouping(p.Branch.Config)
	if definition := define(spec, s.GroupBy); definition != s.Definition {
		s.Definition, s.StartedAt, s.TimedAt = definition, time.Time{}, time.Time{}
		return "the schedule was changed"
	}
	return ""
}

func (p *pass) unreadable() bool { return p.Branch.Blocked(change.Unreadable) }

// schedulesOf lists the schedules that may run.
func schedulesOf(b *change.Branch) map[string]config.DriftSchedule {
	if b.Obstacle != nil || b.Ignored != "" {
		return nil
	}
	return b.Config.Drift.Schedules
}

// cycle lists the runs of the latest cycle.
func (p *pass) cycle() []*run.Run {
	return slices.DeleteFunc(slices.Clone(p.History), func(r *run.Run) bool { return r.Revision != p.Schedule.Cycle })
}

// busy does not count a lost apply, which may never end. That holds only its own dirspaces.
func (p *pass) busy() bool {
	return slices.ContainsFunc(p.History, func(r *run.Run) bool { return r.State.Active() })
}

// covered lists the dirspaces that the schedule's query matches.
func (p *pass) covered() []*change.Dirspace {
	return slices.DeleteFunc(slices.Clone(p.Branch.Dirspaces), func(d *change.Dirspace) bool { return !p.spec.TagQuery.Match(d.Subject()) })
}

// begin starts a cycle, which plans all layers at once. by is empty if it was due. Either way it meets a request.
func (p *pass) begin(by string) {
	s := &p.Schedule
	s.Cycle++
	s.StartedAt, s.StartedBy, s.CancelledBy, s.Request = p.Now, by, "", request{}

	var free []*change.Dirspace
	findings := map[dirspace.Key]Finding{}
	for _, d := range p.covered() {
		f := p.Findings[d.Key]
		switch f.Key, f.Skipped = d.Key, p.held(d.Claim, lockmgr.Slice{}, p.Applies); {
		case d.Grant.NoPlan != "":
			f, p.refusedPlan = Finding{Key: d.Key, State: PlanFailed, Error: d.Grant.NoPlan}, true
		case !f.Skipped.exists():
			free = append(free, d)
		}
		findings[d.Key] = f
	}
	p.Findings = findings
	if p.Schedule.Running = len(free) > 0; p.Schedule.Running {
		p.queuePlan(free)
	} else {
		p.publish()
	}
}

// held says who else has a dirspace. What differs there is their change, not drift. A plan by resource leaves out the
// resources that are locked, so those hinder only a slice that is to be written: they may depend on it.
func (p *pass) held(c lockmgr.Claim, slice lockmgr.Slice, applies []run.Apply) Hindrance {
	for _, lock := range p.Ledger.Against(c, p.Branch.Name) {
		switch {
		case lock.Whole() || !c.ByResource:
			return Hindrance{Why: "a pull request has locked it", Pull: lock.Holder}
		case slice.Whole || len(slice.Scope) > 0:
			return Hindrance{Why: "a pull request has locked resources there", Pull: lock.Holder}
		}
	}
	for _, a := range applies {
		switch {
		case a.Key != c.Key || a.EndTick != 0:
		case a.State == run.Lost:
			return Hindrance{Why: lostApply(a.Run), Pull: a.Pull}
		case a.Pull != 0:
			return Hindrance{Why: "a pull request is applying it", Pull: a.Pull}
		default:
			return because("another schedule is reconciling it")
		}
	}
	return Hindrance{}
}

func lostApply(id uuid.UUID) string {
	return "the worker of an apply vanished; once its engine has stopped, run stategraph admin resolve " + id.String()
}

func (p *pass) newRun(kind protocol.Kind, place placement.Place) *run.Run {
	return &run.Run{
		ID: p.NewID(), Kind: kind, State: run.Queued, Route: run.ByDrift, RequestedBy: p.actor(), Place: place,
		Revision: p.Schedule.Cycle, Head: p.Branch.DestTip, DestBranch: p.Branch.Name, Snapshot: p.Branch.Snapshot,
		// An apply of the tip settles the merged pull requests that are in it.
		AfterMerge: true, Parallel: p.Branch.Config.ParallelRuns,
	}
}

func (p *pass) queuePlan(targets []*change.Dirspace) {
	for _, batch := range tasks.Batches(p.Branch.Config.BatchRuns, targets) {
		r := p.newRun(protocol.Plan, batch.Place)
		for _, d := range batch.Targets {
			r.Tasks = append(r.Tasks, tasks.Plan(r.ID, d, false))
		}
		p.queue(r)
	}
}

func (p *pass) queue(r *run.Run) {
	r.Hooks = tasks.Hooks(p.Branch.Config, r)
	p.History, p.actions.Runs.Queue = append(slices.Clip(p.History), r), append(p.actions.Runs.Queue, r)
}

// withdraw aborts the cycle's work. An apply that has started goes on.
func (p *pass) withdraw(why string) {
	for _, r := range p.History {
		if r.Abortable() {
			p.abort(r, why)
		}
	}
}

func (p *pass) abort(r *run.Run, reasons ...string) {
	r.State, r.Error = run.Aborted, "Withdrawn: "+reasons[0]
	p.actions.Runs.Abort = append(p.actions.Runs.Abort, r)
	p.markReported(r)
	if r.Kind == protocol.Apply {
		p.Applies = without(p.Applies, r)
		p.audit(r, audit.Refused, reasons...)
	}
}

func without(applies []run.Apply, r *run.Run) []run.Apply {
	return slices.DeleteFunc(slices.Clone(applies), func(a run.Apply) bool { return a.Run == r.ID })
}

// markReported also outdates the run, which drops it from the history of later cycles.
func (p *pass) markReported(r *run.Run) {
	r.Reported = r.State
	p.actions.Runs.Report, p.actions.Runs.Outdate = append(p.actions.Runs.Report, r), append(p.actions.Runs.Outdate, r.ID)
}

func (p *pass) actor() string { return "schedule " + p.Schedule.Name }

func (p *pass) audit(r *run.Run, outcome audit.Outcome, reasons ...string) {
	p.auditAs(p.actor(), string(run.ByDrift), r, outcome, reasons)
}

func (p *pass) auditAs(actor, action string, r *run.Run, outcome audit.Outcome, reasons []string) {
	details := audit.Details{Run: r.ID, Reasons: reasons}
	for i := range r.Tasks {
		details.Dirspaces = append(details.Dirspaces, r.Tasks[i].Key().String())
	}
	p.actions.Audit = append(p.actions.Audit, audit.Entry{
		Commit: r.Tasks[0].Source.Commit, Actor: actor, Action: action, Outcome: outcome, Details: details,
	})
}
