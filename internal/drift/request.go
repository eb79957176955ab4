package drift

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
)

const (
	// RunAction is the audit record's word for running a schedule by hand.
	RunAction = "drift-run"
	// requestLife is how long a request waits for the forge or a build. A later start would surprise whoever asked.
	requestLife = time.Hour
)

// request is a person's wish for a cycle. The zero By is none.
type request struct {
	By  string
	Age time.Duration
}

// Order asks for a cycle now.
type Order struct {
	Schedule int64
	// MayApply says that the caller knows that the schedule reconciles.
	MayApply bool
	// Seen, unless it is nil, is the schedule's Cycle as the caller last saw it. Any later cycle meets the order, so
	// sending it twice runs one.
	Seen *int
}

// Needs is what it takes to run a schedule by hand. The window is no part of it, as that may open at any moment.
func (t Terms) Needs() auth.Capability {
	if t.Reconciles {
		return auth.Apply
	}
	return auth.Plan
}

// RunNow has a schedule begin a cycle, which leaves its times as they are. Outside its window that cycle only plans.
// It returns false if the order was already met, by a request that is waiting or a cycle that the caller has not seen.
func (c Controls) RunNow(ctx context.Context, by pull.Caller, o Order) (accepted bool, err error) {
	err = c.hold(ctx, by, o.Schedule, func(tx pgx.Tx, s Schedule) error {
		if accepted, err = s.accepts(by.Grant, o); !accepted {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE drift_schedules SET requested_by = $2, requested_at = now() WHERE id = $1`, s.ID, by.Actor()); err != nil {
			return err
		}
		return audit.Append(ctx, tx, s.Repo, []audit.Entry{s.requestEntry(by.Actor(), audit.Allowed, "Its definition: "+s.Definition)})
	})
	return accepted && err == nil, err
}

func (s Schedule) accepts(grant auth.Grant, o Order) (bool, error) {
	switch denied := grant.RequireEverywhere(s.Terms.Needs()); {
	case s.Definition == "":
		return false, errNoSchedule
	case denied != nil:
		return false, denied
	case s.NextAt.IsZero():
		return false, refusal.Conflict.Errorf("the schedule is stopped, as the default branch's config cannot be used: mend that first")
	case s.Terms.Reconciles && !o.MayApply:
		return false, refusal.Conflict.Errorf("the schedule reconciles, so this run may apply changes unreviewed: confirm that it may apply")
	case s.Request.By != "" || o.Seen != nil && *o.Seen < s.Cycle:
		return false, nil
	case s.Running:
		return false, refusal.Conflict.Errorf("the schedule is already running: wait for that to end, or cancel its run")
	}
	return true, nil
}

func (s Schedule) requestEntry(by string, outcome audit.Outcome, reason string) audit.Entry {
	return audit.Entry{Actor: by, Action: RunAction, Outcome: outcome, Details: audit.Details{Subject: s.Name, Reasons: []string{reason}}}
}

// reviewRequest drops a request that is too old, or was allowed under a config that no longer holds.
func (p *pass) reviewRequest(stopped string) {
	s := &p.Schedule
	if stopped == "" && s.Request.Age > requestLife {
		stopped = "the default branch could not be read or built within an hour"
	}
	if s.Request.By != "" && stopped != "" {
		p.actions.Audit = append(p.actions.Audit, s.requestEntry(s.Request.By, audit.Refused, "Dropped: "+stopped))
		s.Request = request{}
	}
}
