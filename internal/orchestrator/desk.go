package orchestrator

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/jobs"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
)

// Desk takes interventions from the console and the API. Each is stored first, and so is answered even if its caller
// leaves. What it returns may be pending still, or refused: an error means that nothing was stored, or that its outcome
// could not be read.
type Desk struct {
	Pool *pgxpool.Pool
	Jobs *jobs.Queue
	// Patience is how long a caller is kept waiting for the outcome.
	Patience time.Duration
}

// ErrDriftRun is a cancel that package drift must decide on.
var ErrDriftRun = refusal.Conflict.Errorf("this run belongs to a drift schedule, and is cancelled there")

// Target returns a run if the caller may do an act to it. Whether that can be done now is for the decision to say.
func (d Desk) Target(ctx context.Context, by pull.Caller, act pull.Act, id uuid.UUID) (run.Target, error) {
	if err := by.Grant.RequireEverywhere(auth.Plan); err != nil {
		return run.Target{}, err
	}
	t, err := run.FindTarget(ctx, d.Pool, by.Grant.Tenant.ID, id)
	switch {
	case err != nil:
		return t, err
	case t.DriftID != 0 && act == pull.Cancel:
		return t, ErrDriftRun
	case t.DriftID != 0:
		return t, refusal.Conflict.Errorf("this run belongs to a drift schedule: run the schedule again instead")
	case t.PullID == 0:
		return t, refusal.Conflict.Errorf("this build reads the default branch's drift schedules, and can be neither cancelled nor repeated by hand")
	case act == pull.Replan && t.Kind == protocol.Build:
		return t, refusal.Conflict.Errorf("a build has no dirspaces to plan: comment `stategraph plan` to run it again")
	case act == pull.Cancel && t.Kind == protocol.Apply:
		return t, by.Grant.RequireEverywhere(auth.Apply)
	}
	return t, nil
}

// ActOn cancels a run, or plans its dirspaces again.
func (d Desk) ActOn(ctx context.Context, by pull.Caller, act pull.Act, id uuid.UUID) (pull.Intervention, error) {
	t, err := d.Target(ctx, by, act, id)
	if err != nil {
		return pull.Intervention{}, err
	}
	record, err := pull.Get(ctx, d.Pool, t.PullID)
	if err != nil {
		return pull.Intervention{}, err
	}
	return d.submit(ctx, record.Ref, pull.Intervention{Act: act, By: by.Member, Run: id})
}

// Unlock releases the locks of one of the tenant's pull requests, if they still have a version from [locks.Version].
func (d Desk) Unlock(ctx context.Context, by pull.Caller, of pull.Ref, version string) (pull.Intervention, error) {
	if err := by.Grant.RequireEverywhere(auth.Apply); err != nil {
		return pull.Intervention{}, err
	}
	return d.submit(ctx, of, pull.Intervention{Act: pull.Unlock, By: by.Member, Locks: version})
}

// LookAgain has one of the tenant's pull requests reconciled, as a webhook would.
func (d Desk) LookAgain(ctx context.Context, by pull.Caller, at pull.Ref) error {
	if err := by.Grant.RequireEverywhere(auth.Plan); err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error { return pull.Wake(ctx, tx, d.Jobs, at.ID, pull.Wakeup{Cause: pull.Affected}) })
}

// pollEvery is how often a caller who waits looks for the outcome, which any server may have decided.
const pollEvery = 50 * time.Millisecond

func (d Desk) submit(ctx context.Context, to pull.Ref, i pull.Intervention) (pull.Intervention, error) {
	i.Answer = "It is stored, and is carried out as soon as the pull request is free: a decision that waits for the forge has it now."
	if i.NeedsForge() {
		i.Answer = "It is stored, and is decided as soon as the forge has answered and any build has ended."
	}
	err := pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) (err error) {
		if i.ID, err = pull.AddIntervention(ctx, tx, to, i); err != nil {
			return err
		}
		return pull.Wake(ctx, tx, d.Jobs, to.ID, pull.Wakeup{Cause: pull.Commanded})
	})
	if err != nil {
		return i, err
	}

	for deadline := time.Now().Add(d.Patience); ; {
		// Every job may be waiting for a forge that hangs.
		if err := hurry(ctx, d.Pool, d.Jobs, to.ID); err != nil {
			return i, err
		}
		if i, err = pull.FindIntervention(ctx, d.Pool, to.Repo.Tenant, i.ID); err != nil || i.Status != pull.Pending || !time.Now().Before(deadline) {
			return i, err
		}
		select {
		case <-ctx.Done():
			return i, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}
