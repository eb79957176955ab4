package auditpages

import (
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/audit"
	"stategraph/internal/drift"
)

// An entry shows this many dirspaces before it is unfolded. Reasons are what people come for, so all of those show.
const shownDirspaces = 3

type entry struct {
	audit.Record
	HasRun bool
	// Folded holds the dirspaces after those Shown.
	Shown, Folded []string
}

func newEntry(r audit.Record) entry {
	all := r.Details.Dirspaces
	n := min(len(all), shownDirspaces)
	return entry{Record: r, HasRun: r.Details.Run != uuid.Nil, Shown: all[:n], Folded: all[n:]}
}

func actions() []string {
	all := []string{
		"plan", "apply", "apply-force", "apply-autoapprove", "gate", "unlock", "cancel", "index", "repo-config", "help",
		"replan", "autoplan", "release", "autoapply", "auto_apply", "automerge", "drift", drift.RunAction,
	}
	for _, act := range audit.Acts {
		all = append(all, string(act))
	}
	slices.Sort(all)
	return all
}
