package drift

import (
	"cmp"

	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// maxOutput is the most that a finding keeps of what an engine printed. No issue has room for more.
const maxOutput = 64 << 10

// reportRuns turns the results that are new into findings.
func (p *pass) reportRuns() {
	for _, r := range p.History {
		// Without the branch, there is no telling drift from a change that was merged meanwhile.
		if !r.Unreported() || r.Kind == protocol.Plan && p.unreadable() {
			continue
		}
		p.markReported(r)
		if r.Kind == protocol.Apply {
			p.actions.Applied = true
			p.auditEnd(r)
		}
		switch {
		case r.Revision != p.Schedule.Cycle || r.State == run.Aborted:
			// A lost apply may report after later cycles, which know better.
		case r.Kind == protocol.Plan:
			p.notePlan(r)
		default:
			p.noteApply(r)
		}
	}
}

// dateFindings notes when each finding came to be in its state.
func (p *pass) dateFindings(before map[dirspace.Key]Finding) {
	for key, f := range p.Findings {
		if f.Since = before[key].Since; f.State != before[key].State {
			f.Since = p.Now.UTC()
		}
		p.Findings[key] = f
	}
}

func (p *pass) auditEnd(r *run.Run) {
	outcome := audit.Succeeded
	for i := range r.Tasks {
		if r.Error != "" || !r.Tasks[i].Ended(protocol.Succeeded) {
			outcome = audit.Failed
		}
	}
	if r.State == run.Lost {
		outcome = audit.Lost
	}
	p.audit(r, outcome)
}

func (p *pass) notePlan(r *run.Run) {
	board := p.assess(p.Branch.Dirspaces, p.cycle(), p.Applies)
	for i := range r.Tasks {
		t := &r.Tasks[i]
		f := Finding{Key: t.Key(), Run: r.ID}
		switch skipped := p.overtaken(board.Find(t.Key())); {
		case skipped.exists():
			f = p.Findings[t.Key()]
			f.Key, f.Skipped = t.Key(), skipped
		case !progress.Step{Task: t, Run: r}.Counts():
			f.State = PlanFailed
			f.Error, f.Output = failure(r, t)
		case t.FoundNothing():
			f.State = Clean
		default:
			f.State, f.Changes, f.Fingerprint = Drifted, t.Result.Changes, t.Result.Fingerprint
			if len(t.Result.Output) <= maxOutput {
				f.Output = t.Result.Output
			}
		}
		p.Findings[f.Key] = f
	}
}

// overtaken says why a plan tells nothing about drift, if someone else's change came while it ran. s is nil if the
// branch no longer has the dirspace, or its config cannot be used.
func (p *pass) overtaken(s *progress.Standing) Hindrance {
	if s == nil {
		return because("the default branch changed after it was planned")
	}
	// A plan of the whole state began before any lock that is there now, and has left nothing out.
	h := p.held(s.Claim, lockmgr.Slice{Whole: s.Needs().Whole}, p.Applies)
	if !h.exists() && s.Stale != nil && s.Stale.Cause != progress.DependencyApplied {
		return staleness(s.Stale)
	}
	return h
}

func (p *pass) noteApply(r *run.Run) {
	for i := range r.Tasks {
		t := &r.Tasks[i]
		f := p.Findings[t.Key()]
		f.Key, f.Run, f.Unreconciled = t.Key(), r.ID, applyFault(r, t)
		switch {
		case t.Ended(protocol.Succeeded):
			f.State, f.Unreconciled = Reconciled, Hindrance{}
		case t.Result != nil:
			f.Error, f.Output = failure(r, t)
		}
		p.Findings[f.Key] = f
	}
}

// failure says what went wrong with a task that has ended, or else with its run.
func failure(r *run.Run, t *run.Task) (message, output string) {
	if t.Ended(protocol.Failed) || t.Ended(protocol.Interrupted) || t.Rejected() {
		message, output = t.Result.Error, t.Result.Output[max(0, len(t.Result.Output)-maxOutput):]
	}
	return cmp.Or(message, r.Error, "It did not run to its end."), output
}
