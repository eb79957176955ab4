// Package drift plans default branches on a schedule, reports what differs, and applies it where a schedule says so.
//
// One run of a schedule is a cycle: a plan, and then the applies and new plans that reconcile it, one run at a time.
// As with a pull request, each step gathers facts, has a [Decider] say what to do, and commits that in one transaction.
package drift

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/protocol"
	"stategraph/internal/repo"
	"stategraph/internal/run"
)

// Schedule is a drift schedule as it was last decided on.
type Schedule struct {
	ID   int64
	Repo repo.Repository
	Name string
	// Definition spells out its config, and is empty once it is removed or disabled.
	Definition string
	Terms      Terms
	// GroupBy is empty if it opens no issues.
	GroupBy config.GroupBy

	// Cycle counts its cycles, and is the revision of their runs. Running is true until the latest has ended.
	Cycle   int
	Running bool
	// StartedAt is when that cycle began. It is zero if there has been none under this definition.
	StartedAt time.Time
	// StartedBy is who ran that cycle by hand, and CancelledBy who cut it short, if anyone did.
	StartedBy, CancelledBy string
	// TimedAt is when the last cycle began that was due. The next is counted from it, so one run by hand delays none.
	TimedAt time.Time
	// Request waits for a decision to begin its cycle.
	Request request
	// NextAt is zero while it is stopped.
	NextAt time.Time
	// Changed is true while it owes the branch a look: the config has changed, or could not be read within a cycle.
	Changed bool
}

func (s Schedule) owner() run.Owner { return run.Owner{Repo: s.Repo, DriftID: s.ID} }

// inForce is the definition that the schedule runs by, if it runs.
func (s Schedule) inForce() string {
	if s.NextAt.IsZero() {
		return ""
	}
	return s.Definition
}

// Terms is what a schedule's config asks for.
type Terms struct {
	Every    string `json:"every" jsonschema_description:"hourly, daily, weekly or monthly."`
	TagQuery string `json:"tag_query"`
	// Window is as in "23:00 CET to 04:00 CET".
	Window     string `json:"window,omitempty"`
	Reconciles bool   `json:"reconciles"`
}

func termsOf(s config.DriftSchedule) Terms {
	t := Terms{Every: string(s.Schedule), TagQuery: s.TagQuery.String(), Reconciles: s.Reconcile}
	if w := s.Window; w != nil {
		t.Window = fmt.Sprintf("%02d:%02d %s to %02d:%02d %s", w.Start.Hour, w.Start.Minute, w.Start.Zone, w.End.Hour, w.End.Minute, w.End.Zone)
	}
	return t
}

func define(s config.DriftSchedule, issues config.GroupBy) string {
	t := termsOf(s)
	text := fmt.Sprintf("%s, tag query %q", t.Every, t.TagQuery)
	if t.Window != "" {
		text += ", from " + t.Window
	}
	if t.Reconciles {
		text += ", reconciles"
	}
	switch issues {
	case "":
	case config.GroupByDirspace:
		text += ", opens an issue per dirspace"
	default:
		text += ", opens an issue"
	}
	return text
}

// grouping is that of the first drift_create_issue hook, or empty without one.
func grouping(cfg *config.Config) config.GroupBy {
	h := cfg.Hooks
	for _, step := range slices.Concat(h.All.Pre, h.Plan.Pre, h.Apply.Pre, h.All.Post, h.Plan.Post, h.Apply.Post) {
		if step.Type == config.StepDriftCreateIssue {
			return step.GroupBy
		}
	}
	return ""
}

// State is what a schedule last learnt of a dirspace.
type State string

// The states after the empty one, of a dirspace that it has never planned.
const (
	Clean      State = "no drift"
	Drifted    State = "drifted"
	PlanFailed State = "plan failed"
	Reconciled State = "reconciled"
)

// Finding is what a schedule knows of one dirspace.
type Finding struct {
	Key   dirspace.Key `json:"key"`
	State State        `json:"state,omitempty"`
	// Since is when it came to be in that state.
	Since time.Time `json:"since,omitzero"`
	// Skipped is set if the latest cycle left the dirspace out. The rest is then from an earlier one.
	Skipped Hindrance `json:"skipped,omitzero"`
	// Unreconciled is why a schedule that reconciles left the drift.
	Unreconciled Hindrance `json:"unreconciled,omitzero"`

	// Run is the last that worked on it.
	Run         uuid.UUID        `json:"run,omitzero"`
	Changes     protocol.Changes `json:"changes,omitzero"`
	Fingerprint string           `json:"fingerprint,omitempty"`
	Output      string           `json:"output,omitempty"`
	Error       string           `json:"error,omitempty"`
}

// open reports whether the finding calls for an issue.
func (f Finding) open() bool { return f.State == Drifted || f.State == PlanFailed }

// rank orders findings, from the one that most needs a look. It is stored.
type rank int

const (
	rankFailed rank = iota
	rankDrifted
	rankSkipped
	rankReconciled
	rankUnplanned
	rankClean
)

func (f Finding) rank() rank {
	switch {
	case f.State == PlanFailed:
		return rankFailed
	case f.State == Drifted:
		return rankDrifted
	case f.Skipped.exists():
		return rankSkipped
	case f.State == Reconciled:
		return rankReconciled
	case f.State == Clean:
		return rankClean
	}
	return rankUnplanned
}

// Outcome sums the finding up.
func (f Finding) Outcome() (result string, why Hindrance) {
	switch {
	case f.Skipped.exists() && f.open():
		return string(f.State) + " earlier, now skipped", f.Skipped
	case f.Skipped.exists():
		return "skipped", f.Skipped
	case f.Unreconciled.exists():
		return string(f.State) + ", not reconciled", f.Unreconciled
	}
	return string(f.State), Hindrance{}
}

// Hindrance is what keeps a dirspace from being planned or applied. The zero value is none.
type Hindrance struct {
	Why string `json:"why"`
	// Pull is the pull request that is in the way, if any.
	Pull int `json:"pull,omitempty"`
}

func because(format string, args ...any) Hindrance {
	return Hindrance{Why: fmt.Sprintf(format, args...)}
}

func (h Hindrance) exists() bool { return h.Why != "" }

func (h Hindrance) String() string {
	if h.Pull != 0 {
		return fmt.Sprintf("%s (#%d)", h.Why, h.Pull)
	}
	return h.Why
}
