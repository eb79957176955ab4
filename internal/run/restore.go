package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
)

// RefuseApplies fails every apply that has not started, and returns how many there were.
func RefuseApplies(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, why string) (int, error) {
	rows, _ := tx.Query(ctx, selectAttempt+`WHERE kind = 'apply' AND state IN ('queued', 'claimed') ORDER BY seq FOR NO KEY UPDATE`)
	waiting, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Attempt, error) { return scanAttempt(row) })
	if err != nil {
		return 0, fmt.Errorf("list the applies that wait: %w", err)
	}
	for _, a := range waiting {
		a.State = Claimed // Neither has touched anything.
		if err := finish(ctx, tx, queue, a, why); err != nil {
			return 0, err
		}
	}
	return len(waiting), nil
}

// Refuse fails an apply that is about to start. One that has started meanwhile is left alone.
func (q *Queue) Refuse(ctx context.Context, a Attempt, why string) error {
	return q.write(ctx, a, func(tx pgx.Tx, a Attempt) error {
		if a.Applying() {
			return nil
		}
		return finish(ctx, tx, q.Jobs, a, why)
	})
}

// DiscardPlans erases every saved plan, and returns how many there were. A plan that is under way starts again.
func DiscardPlans(ctx context.Context, tx pgx.Tx, queue *jobs.Queue) (int, error) {
	rows, _ := tx.Query(ctx, selectAttempt+`WHERE kind = 'plan' AND state = 'running' ORDER BY seq FOR NO KEY UPDATE`)
	running, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Attempt, error) { return scanAttempt(row) })
	if err != nil {
		return 0, fmt.Errorf("list the plans under way: %w", err)
	}
	for _, a := range running {
		if err := requeue(ctx, tx, a, 0); err != nil {
			return 0, fmt.Errorf("start a plan again: %w", err)
		}
	}
	rows, _ = tx.Query(ctx, `UPDATE tasks SET plan = NULL, plan_loss = $1 WHERE plan IS NOT NULL RETURNING run_id`, Discarded)
	runs, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err == nil {
		err = wakeForLostPlans(ctx, tx, queue, runs)
	}
	if err != nil {
		return 0, fmt.Errorf("discard the saved plans: %w", err)
	}
	return len(runs), nil
}

// Unfinished lists the applies that have started and not ended, the oldest first.
func Unfinished(ctx context.Context, db postgres.Querier) ([]Overview, error) {
	return selectOverviews(ctx, db, `WHERE id IN (SELECT run_id FROM tasks WHERE applying) AND state IN ('running', 'lost') ORDER BY seq`)
}
