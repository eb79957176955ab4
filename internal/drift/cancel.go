package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
)

const cancelAction = "cancel"

// Target is a schedule's run, as one who would cancel it needs to know it.
type Target struct {
	ID                   uuid.UUID
	Kind                 protocol.Kind
	Repository, Schedule string
	Dirspaces            []string

	state    run.State
	schedule int64
	cycle    int
}

// Check says why a grant cannot cancel the run, if it cannot.
func (t Target) Check(grant auth.Grant) error {
	needs := auth.Plan
	if t.Kind == protocol.Apply {
		needs = auth.Apply
	}
	if err := grant.RequireEverywhere(needs); err != nil {
		return err
	}
	if !cancellable(t.state) {
		return errEnded
	}
	return nil
}

// cancellable counts a lost apply, whose worker may yet be heard from.
func cancellable(s run.State) bool { return s.Active() || s == run.Lost }

var errEnded = refusal.Conflict.Errorf("the run has already ended, so there is nothing to cancel")

// Target finds a run of one of a tenant's schedules.
func (c Controls) Target(ctx context.Context, tenant, id uuid.UUID) (t Target, err error) {
	err = c.Pool.QueryRow(ctx, `
		SELECT u.id, u.kind, u.state, r.path, s.name, s.id, u.revision,
			ARRAY(SELECT dir || ':' || workspace FROM tasks WHERE run_id = u.id ORDER BY position)
		FROM runs u JOIN drift_schedules s ON s.id = u.drift_id JOIN repositories r ON r.id = s.repository_id
		WHERE u.tenant_id = $1 AND u.id = $2`, tenant, id).Scan(&t.ID, &t.Kind, &t.state, &t.Repository, &t.Schedule, &t.schedule, &t.cycle, &t.Dirspaces)
	if errors.Is(err, pgx.ErrNoRows) {
		return t, refusal.NotFound.Errorf("no drift schedule of this tenant has the run %s", id)
	} else if err != nil {
		return t, fmt.Errorf("find a drift run: %w", err)
	}
	return t, nil
}

// Cancel stops a run, and its cycle with it, which would otherwise queue the same apply again. It is safe to repeat
// while the run has not ended.
func (c Controls) Cancel(ctx context.Context, by pull.Caller, id uuid.UUID) error {
	t, err := c.Target(ctx, by.Grant.Tenant.ID, id)
	if err != nil {
		return err
	}
	if err := t.Check(by.Grant); err != nil {
		return err
	}
	for err = run.ErrMoved; errors.Is(err, run.ErrMoved); {
		err = c.hold(ctx, by, t.schedule, func(tx pgx.Tx, s Schedule) (err error) {
			f := Facts{Schedule: s}
			if f.History, err = run.History(ctx, tx, s.owner(), t.cycle); err != nil {
				return err
			}
			if err := load(ctx, tx, &f); err != nil {
				return err
			}
			a, err := cancel(f, id, by.Actor())
			if err != nil {
				return err
			}
			return commit(ctx, tx, f, a)
		})
	}
	return err
}

// cancel is the decision to stop a run. It needs no facts of the forge's: the next decision ends the cycle.
func cancel(f Facts, id uuid.UUID, by string) (Actions, error) {
	p := Decider{}.newPass(f)
	i := slices.IndexFunc(p.History, func(r *run.Run) bool { return r.ID == id && cancellable(r.State) })
	if i < 0 {
		return Actions{}, errEnded
	}
	r := p.History[i]
	if r.Cancelled {
		return p.result(), nil
	}
	p.auditAs(by, cancelAction, r, audit.Allowed, nil)
	if !r.Abortable() {
		p.actions.Runs.Cancel = []uuid.UUID{id}
	}
	// A lost apply may have outlived its cycle.
	if s := &p.Schedule; s.Running && r.Revision == s.Cycle {
		s.CancelledBy, s.Changed = by, true
		p.withdraw(cancelledBy(by).Why)
		p.skipWithdrawnPlans(cancelledBy(by))
	}
	return p.result(), nil
}

// skipWithdrawnPlans keeps what earlier cycles found from passing for this one's.
func (p *pass) skipWithdrawnPlans(why Hindrance) {
	for _, r := range p.actions.Runs.Abort {
		for i := 0; r.Kind == protocol.Plan && i < len(r.Tasks); i++ {
			f := p.Findings[r.Tasks[i].Key()]
			f.Key, f.Skipped = r.Tasks[i].Key(), why
			p.Findings[f.Key] = f
		}
	}
}

func cancelledBy(who string) Hindrance { return because("%s cancelled the run", who) }
