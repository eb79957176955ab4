package runpages

import (
	"cmp"
	"slices"
	"strings"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// The statuses that the pages treat specially.
const (
	queued    = "queued"
	running   = "running"
	succeeded = "succeeded"
	failed    = "failed"
	lost      = "lost"
)

// mostUnfolded is how many dirspaces start unfolded, with the starts of their plans.
const mostUnfolded = 8

// dirspace is a task as a page shows it.
type dirspace struct {
	run.Work
	Status string
	Open   bool
	Steps  []step
	// Plan is the start of the plan, if the dirspace starts unfolded.
	Plan       []block
	PlanGoesOn bool
}

func statusOf(w run.Work, ofRun string) string {
	switch {
	case w.Outcome == protocol.Skipped && w.Error != "":
		return "refused"
	case w.Outcome != "":
		return string(w.Outcome)
	case ofRun == running && !w.Started:
		return queued
	}
	return ofRun
}

// urgency is highest for what someone who has just arrived must see first.
func (s dirspace) urgency() int {
	switch {
	case slices.Contains([]string{failed, lost, "refused", string(protocol.Interrupted)}, s.Status):
		return 4
	case s.Status == running:
		return 3
	case s.Totals.Destroy+s.Totals.Replace > 0:
		return 2
	case s.Totals.HasChanges || len(s.Gates) > 0:
		return 1
	}
	return 0
}

func byUrgency(a, b dirspace) int { return cmp.Compare(b.urgency(), a.urgency()) }

// unfold opens the most urgent of those that have something to show, or the only one.
func unfold(all []dirspace) {
	urgent := slices.SortedStableFunc(slices.Values(all), byUrgency)
	urgent = urgent[:min(len(urgent), mostUnfolded)]
	for i, s := range all {
		all[i].Open = len(all) == 1 || s.urgency() > 0 && slices.ContainsFunc(urgent, func(u dirspace) bool { return u.Position == s.Position })
	}
}

// HasPlan reports whether the task has made a plan worth reading.
func (s dirspace) HasPlan() bool { return s.Planned && s.PlanRun == nil && s.Totals.HasChanges }

// OtherDestroys counts the addresses that are destroyed, but not named.
func (s dirspace) OtherDestroys() int { return s.Totals.Destroy - len(s.Changes.Destroy) }

// OtherReplaces is the same for those that are replaced.
func (s dirspace) OtherReplaces() int { return s.Totals.Replace - len(s.Changes.Replace) }

// Took is from the start of its first step to the end of its last.
func (s dirspace) Took() string {
	if len(s.Steps) == 0 {
		return ""
	}
	last := s.Steps[len(s.Steps)-1]
	if last.Took() == "" {
		return ""
	}
	return between(s.Steps[0].StartedAt, last.EndedAt)
}

// Program names the engine that ran.
func (s dirspace) Program() string { return strings.TrimSpace(s.Engine.Name + " " + s.Engine.Version) }

// count is how many dirspaces have a status.
type count struct {
	Status string
	N      int
}

func tally(all []dirspace) (counts []count) {
	for _, s := range slices.SortedStableFunc(slices.Values(all), byUrgency) {
		if i := slices.IndexFunc(counts, func(c count) bool { return c.Status == s.Status }); i >= 0 {
			counts[i].N++
		} else {
			counts = append(counts, count{s.Status, 1})
		}
	}
	return counts
}

// step is a step as a page shows it.
type step struct {
	run.Step
	Status string
}

func newStep(s run.Step, ofRun string) step {
	switch {
	case s.Outcome != "":
		return step{s, string(s.Outcome)}
	case ofRun == running || ofRun == lost:
		return step{s, ofRun}
	}
	// Its worker was stopped before it could say more.
	return step{s, string(protocol.Interrupted)}
}

// Open reports whether the step starts unfolded.
func (s step) Open() bool { return s.Status != succeeded }

// Took is empty if nobody knows when the step ended.
func (s step) Took() string {
	if s.EndedAt == nil && s.Status != running {
		return ""
	}
	return between(s.StartedAt, s.EndedAt)
}
