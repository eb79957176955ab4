package driftpages

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/console"
	"stategraph/internal/drift"
	"stategraph/internal/page"
)

// schedule is a schedule with a page of its findings.
type schedule struct {
	drift.Overview
	Rows []finding
	Next string
}

func newSchedule(o drift.Overview, findings page.Page[drift.Listed]) schedule {
	s := schedule{Overview: o, Next: findings.Next}
	for _, f := range findings.Items {
		s.Rows = append(s.Rows, newFinding(f))
	}
	return s
}

// Badge says what the schedule is doing, or else what it last found.
func (s schedule) Badge() console.Badge {
	switch t := s.Findings; {
	case s.Activity == drift.Running:
		return console.Badge{Text: "running", Tone: "busy"}
	case s.Activity == drift.Requested:
		return console.Badge{Text: "starting", Tone: "busy"}
	case s.Activity == drift.Stopped:
		return console.Badge{Text: "stopped", Tone: "bad"}
	case t.Failed > 0:
		return badges[drift.PlanFailed]
	case t.Drifted > 0:
		return badges[drift.Drifted]
	case s.StartedAt == nil:
		return console.Badge{Text: "not run yet"}
	case t.Total() == 0:
		return console.Badge{Text: "no dirspaces"}
	case t.Skipped+t.Unplanned > 0:
		return console.Badge{Text: "not all checked"}
	case t.Reconciled > 0:
		return badges[drift.Reconciled]
	}
	return badges[drift.Clean]
}

var badges = map[drift.State]console.Badge{
	drift.PlanFailed: {Text: string(drift.PlanFailed), Tone: "bad"},
	drift.Drifted:    {Text: string(drift.Drifted), Tone: "warning"},
	drift.Reconciled: {Text: string(drift.Reconciled), Tone: "good"},
	drift.Clean:      {Text: string(drift.Clean), Tone: "good"},
}

// Idle reports whether the schedule could be run now.
func (s schedule) Idle() bool { return s.Activity == drift.Waiting }

// Overdue reports whether its next time has come, as it does during a long cycle.
func (s schedule) Overdue() bool { return s.NextAt != nil && s.NextAt.Before(time.Now()) }

type count struct {
	N    int
	What string
}

// Counts leaves out what is zero.
func (s schedule) Counts() (counts []count) {
	t := s.Findings
	for _, c := range []count{
		{t.Failed, "failed"}, {t.Drifted, "drifted"}, {t.Skipped, "skipped"}, {t.Reconciled, "reconciled"},
		{t.Unplanned, "not planned yet"}, {t.Clean, "without drift"},
	} {
		if c.N > 0 {
			counts = append(counts, c)
		}
	}
	return counts
}

// maxError is in bytes. The run's page has the rest.
const maxError = 300

type finding struct {
	drift.Listed
	Badge console.Badge
	// Note says why it was left, or what went wrong. Pull is the pull request that is in the way, if any.
	Note string
	Pull int
	// HasCounts is true if Changes is of the state that Badge names, and HasRun if any run has worked on it.
	HasCounts, HasRun bool
}

func newFinding(l drift.Listed) finding {
	_, why := l.Outcome()
	f := finding{Listed: l, Badge: cmp.Or(badges[l.State], console.Badge{Text: "not planned yet"}), Pull: why.Pull, HasRun: l.Run != uuid.Nil}
	switch open := l.State == drift.Drifted || l.State == drift.PlanFailed; {
	case l.Skipped.Why != "" && open:
		f.Note = "Skipped this time: " + why.Why
	case l.Skipped.Why != "":
		// What was clean at some earlier time must not look as if it were known to be.
		return finding{Listed: drift.Listed{Finding: drift.Finding{Key: l.Key}}, Badge: console.Badge{Text: "skipped"}, Note: "Skipped: " + why.Why, Pull: why.Pull}
	case why.Why != "":
		f.Note = "Not reconciled: " + why.Why
	case len(l.Error) > maxError:
		f.Note = strings.ToValidUTF8(l.Error[:maxError], "") + "…"
	default:
		f.Note = l.Error
	}
	f.HasCounts = (l.State == drift.Drifted || l.State == drift.Reconciled) && !l.Changes.Uncounted
	return f
}
