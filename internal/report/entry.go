package report

import (
	"fmt"
	"strings"

	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// maxFailure is how much of a failed step's output a comment shows.
const maxFailure = 8000

// entry is one dirspace of a result.
type entry struct {
	*run.Task
	// changes are the plan's, or those of the plan that was applied.
	changes *protocol.Changes
	status  string
	// superseded is true for a plan that a newer one has replaced. Showing it could pass it off as the one to apply.
	superseded bool
	// refused is true for a plan that needs what other pull requests own. The outlook says whose it is.
	refused bool
}

func newEntry(r *run.Run, t *run.Task, o Outlook) entry {
	e := entry{Task: t}
	switch {
	case t.Result == nil:
		e.status = "❓ Unknown"
	case t.Owners() != nil && r.Kind == protocol.Plan:
		e.status, e.refused = "🔒 Refused", true
	case t.Ended(protocol.Failed):
		e.status = "❌ Failed"
	case t.Ended(protocol.Interrupted):
		e.status = "🛑 Interrupted"
	case t.Rejected():
		e.status = "🔒 Refused"
	case t.Ended(protocol.Skipped):
		e.status = "Not started"
	case r.Kind == protocol.Apply:
		e.status, e.changes = "✅ Applied", o.appliedChanges(t)
	case t.Spec.Op == protocol.OpCount:
		e.status = "⚠️ Root removed"
	default:
		e.planStatus(r, o.Board.Find(t.Key()))
	}
	return e
}

func (e *entry) planStatus(r *run.Run, s *progress.Standing) {
	if s.Supersedes(r) {
		e.status, e.superseded = "Replaced by a newer plan", true
		return
	}
	c := &e.Result.Changes
	if e.status = "No changes"; e.Result.HasChanges {
		e.status, e.changes = "Planned", c
	}
	if others := tally(tallied{c.Import, "to import"}, tallied{c.Move, "to move"}, tallied{c.Forget, "to forget"}); others != nil {
		e.status += ", " + strings.Join(others, ", ")
	}
	if len(r.Findings.Gates)+len(e.Result.Gates) > 0 {
		e.status += ", gated"
	}
	if s != nil && s.Stale != nil {
		e.status += " (already stale)"
	}
}

func (e entry) weight() int {
	switch {
	case !e.Ended(protocol.Succeeded):
		return 3
	case e.changes == nil:
		return 0
	case len(e.changes.Destroy)+len(e.changes.Replace) > 0:
		return 2
	}
	return 1
}

func (e entry) row() string {
	counts := " | | |"
	if c := e.changes; c != nil && !c.Uncounted {
		counts = fmt.Sprintf(" %d | %d | %d | %d", c.Add, c.Change, len(c.Replace), len(c.Destroy))
	}
	return fmt.Sprintf("| %s | %s |%s |", cell(name(e.Key())), e.status, counts)
}

func (e entry) detail() (detail, bool) {
	d := detail{summary: summaryOf(e.Key())}
	switch {
	case e.Rejected():
		d.summary += " was refused"
		d.urgent, d.body = true, sentence(e.Result.Error)
	case e.Result == nil || e.superseded || e.refused || e.Ended(protocol.Skipped):
	case !e.Ended(protocol.Succeeded):
		d.summary += " " + string(e.Result.Outcome)
		d.urgent, d.body = true, sentence(e.Result.Error)
		if strings.TrimSpace(e.Result.Output) != "" {
			d.body = strings.TrimSpace(d.body + "\n\n" + fence("text", ending(e.Result.Output, maxFailure)))
		}
	case strings.TrimSpace(e.Result.Output) == "":
	case e.Spec.Op.Applies():
		d.body = fence("text", e.Result.Output)
	case e.Result.HasChanges:
		d.summary += ": " + Totals([]*run.Task{e.Task})
		d.body = fence("diff", asDiff(e.Result.Output))
	}
	return d, d.body != ""
}
