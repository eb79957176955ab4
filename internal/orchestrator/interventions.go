package orchestrator

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/decision"
	"stategraph/internal/jobs"
	"stategraph/internal/locks"
	"stategraph/internal/pull"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// anyForge writes comments without asking for a forge's traits, which are not to be had once its credentials are refused.
var anyForge = decision.Decider{Report: report.Writer{Limit: 16 << 10}}

func isUrgent(i pull.Intervention) bool { return !i.NeedsForge() }

// hurry carries out a pull request's cancels and unlocks, unless someone else has its row. They will do it then.
func hurry(ctx context.Context, pool *pgxpool.Pool, queue *jobs.Queue, pullID int64) error {
	for {
		if asked, err := pull.Interventions(ctx, pool, pullID); err != nil || !slices.ContainsFunc(asked, isUrgent) {
			return err
		}
		err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
			record, err := pull.TryLock(ctx, tx, pullID)
			if err != nil {
				return err
			}
			asked, err := pull.Interventions(ctx, tx, pullID)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(asked, isUrgent); i >= 0 {
				return intervene(ctx, tx, queue, record, asked[i])
			}
			return queue.Add(ctx, tx, jobs.Reconcile, pullID) // in place of any job that found the pull request busy
		})
		if errors.Is(err, pull.ErrBusy) {
			return nil
		} else if err != nil && !errors.Is(err, run.ErrMoved) {
			return err
		}
	}
}

// intervene decides on a cancel or an unlock, for a pull request that tx has locked. It does not call the forge.
func intervene(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, record pull.Record, i pull.Intervention) (err error) {
	u, owner := decision.Urgent{Intervention: i, Record: record}, run.OfPull(record.Ref)
	table := lockmgr.New(tx, record.Repo.Tenant, record.Repo.ID)
	if u.Ledger, err = table.Load(ctx, record.Number); err != nil {
		return err
	}
	if u.Version, err = locks.Version(ctx, tx, record.Ref); err != nil {
		return err
	}
	if u.History, err = run.History(ctx, tx, owner, record.Revision); err != nil {
		return err
	}
	if u.Build, err = run.HoldBuild(ctx, tx, record.ID); err != nil {
		return err
	}
	if u.Commands, err = pull.Commands(ctx, tx, record.ID); err != nil {
		return err
	}

	actions := anyForge.Intervene(u)
	if err := table.Save(ctx, u.Ledger); err != nil {
		return err
	}
	if actions.Builds.Failure != "" {
		if err := actions.Builds.Commit(ctx, tx, owner); err != nil {
			return err
		}
	}
	if err := pull.Answer(ctx, tx, i.ID, *actions.Outcome); err != nil {
		return err
	}
	return enact(ctx, tx, queue, record.Ref, actions)
}
