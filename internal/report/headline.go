package report

import (
	"cmp"
	"fmt"
	"strings"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// Headline sums up a run in a few words.
func Headline(r *run.Run) string {
	var failed, refused int
	for i := range r.Tasks {
		if !r.Tasks[i].Ended(protocol.Succeeded) {
			failed++
		}
		if r.Tasks[i].Owners() != nil || r.Tasks[i].Rejected() {
			refused++
		}
	}
	verb := capital(string(r.Kind))
	if r.Kind == protocol.Plan && r.Tasks[0].Destroys {
		verb = "Destroy plan"
	}
	switch {
	case r.State == run.Lost:
		return "Apply outcome unknown"
	case failed > 0 && r.Cancelled:
		return verb + " cancelled"
	case refused == len(r.Tasks) && r.Error == "":
		return verb + " refused"
	case failed == len(r.Tasks), r.Kind == protocol.Plan && r.Error != "":
		return verb + " failed"
	case failed > 0:
		return fmt.Sprintf("%s failed in %d of %d dirspaces", verb, failed, len(r.Tasks))
	case r.Kind == protocol.Apply && r.Error != "":
		return "Applied, but a hook failed"
	case r.Kind == protocol.Apply:
		return "Apply succeeded"
	}
	tasks := make([]*run.Task, len(r.Tasks))
	for i := range r.Tasks {
		tasks[i] = &r.Tasks[i]
	}
	return verb + ": " + Totals(tasks)
}

// Totals sums up what some plans would do, as in "2 to add, 1 to destroy".
func Totals(plans []*run.Task) string {
	var (
		sum              protocol.Changes
		changes, removed int
	)
	for _, t := range plans {
		if !t.Ended(protocol.Succeeded) {
			continue
		}
		c := t.Result.Changes
		sum.Add, sum.Change, sum.Import, sum.Move, sum.Forget = sum.Add+c.Add, sum.Change+c.Change, sum.Import+c.Import, sum.Move+c.Move, sum.Forget+c.Forget
		sum.Replace, sum.Destroy = append(sum.Replace, c.Replace...), append(sum.Destroy, c.Destroy...)
		if sum.Uncounted = sum.Uncounted || c.Uncounted; t.Result.HasChanges {
			changes++
		}
		if t.Spec.Op == protocol.OpCount {
			removed++
		}
	}
	parts := tally(
		tallied{sum.Add, "to add"}, tallied{sum.Change, "to change"}, tallied{len(sum.Replace), "to replace"}, tallied{len(sum.Destroy), "to destroy"},
		tallied{sum.Import, "to import"}, tallied{sum.Move, "to move"}, tallied{sum.Forget, "to forget"})
	if sum.Uncounted {
		parts = append(parts, "changes by a custom engine")
	}
	if len(parts) == 0 && changes > 0 {
		parts = append(parts, "only outputs change")
	}
	if removed > 0 {
		parts = append(parts, count(removed, "root")+" removed")
	}
	return cmp.Or(strings.Join(parts, ", "), "no changes")
}

type tallied struct {
	n    int
	what string
}

func tally(counts ...tallied) []string {
	var parts []string
	for _, c := range counts {
		if c.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", c.n, c.what))
		}
	}
	return parts
}
