package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/jobs"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
)

// PlanLoss is why a plan that no apply used is gone.
type PlanLoss string

// The ways to lose a plan.
const (
	// Expired is a plan that was pruned for its age.
	Expired PlanLoss = "expired"
	// Discarded is a plan that a restored backup held, and that may have been applied since.
	Discarded PlanLoss = "discarded"
)

// CheckLog refuses if the run's log, and with it the text of its plans, has been pruned.
func (o Overview) CheckLog() error {
	if o.LogPrunedAt == nil {
		return nil
	}
	return refusal.NotFound.Errorf("the log of run %s was pruned on %s, as it was older than the server's --keep-logs",
		o.ID, o.LogPrunedAt.UTC().Format(time.DateOnly))
}

// PruneLogs deletes the logs of at most limit runs that ended longer ago than age, and returns how many there were.
// With a log goes what [History] reads only of an unreported run.
func PruneLogs(ctx context.Context, tx pgx.Tx, age time.Duration, limit int) (int, error) {
	rows, _ := tx.Query(ctx, `
		WITH old AS MATERIALIZED (
			SELECT id FROM runs
			WHERE log_pruned_at IS NULL AND state IN ('finished', 'aborted') AND reported = state AND ended_at < now() - $1::interval
			ORDER BY ended_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED)
		UPDATE runs SET log_pruned_at = now(), findings = findings - 'steps' WHERE id = ANY(ARRAY(SELECT id FROM old)) RETURNING id`, age, limit)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
	if err == nil && len(ids) > 0 {
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM log_chunks WHERE run_id = ANY($1)`, ids)
		batch.Queue(`DELETE FROM log_steps WHERE run_id = ANY($1)`, ids)
		batch.Queue(`UPDATE tasks SET output = '', result = result - 'steps' WHERE run_id = ANY($1) AND (output <> '' OR result ? 'steps')`, ids)
		err = tx.SendBatch(ctx, batch).Close()
	}
	if err != nil {
		return 0, fmt.Errorf("prune logs: %w", err)
	}
	return len(ids), nil
}

// expired is true of a task t, of a run r, whose plan is older than $1 and is awaited by no apply and no drift cycle.
const expired = `t.plan IS NOT NULL AND t.created_at < now() - $1::interval
	AND r.ended_at < now() - $1::interval AND r.state IN ('finished', 'aborted') AND r.reported = r.state
	AND NOT EXISTS (SELECT FROM tasks WHERE applying AND repository_id = t.repository_id AND plan_run_id = t.run_id)
	AND NOT EXISTS (SELECT FROM drift_schedules WHERE id = r.drift_id AND running AND cycle = r.revision)`

// PrunePlans erases the expired plans of one run, and returns how many there were.
func PrunePlans(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, age time.Duration) (int, error) {
	var (
		id     uuid.UUID
		pullID int64
	)
	// The pull request's row keeps a decision from queueing an apply of a plan that it has only just seen.
	err := tx.QueryRow(ctx, `
		SELECT r.id, coalesce(r.pull_id, 0) FROM tasks t JOIN runs r ON r.id = t.run_id WHERE `+expired+`
		ORDER BY t.created_at LIMIT 1 FOR NO KEY UPDATE OF r SKIP LOCKED`, age).Scan(&id, &pullID)
	if err == nil && pullID != 0 {
		_, err = pull.TryLock(ctx, tx, pullID)
	}
	if errors.Is(err, pgx.ErrNoRows) || errors.Is(err, pull.ErrBusy) {
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("find old plans: %w", err)
	}
	tag, err := tx.Exec(ctx, `UPDATE tasks t SET plan = NULL, plan_loss = $3 FROM runs r WHERE r.id = $2 AND t.run_id = r.id AND `+expired, age, id, Expired)
	if err == nil && pullID != 0 {
		// A job that found the pull request busy has left its work to this holder.
		err = errors.Join(queue.Add(ctx, tx, jobs.Reconcile, pullID), wakeForLostPlans(ctx, tx, queue, []uuid.UUID{id}))
	}
	if err != nil {
		return 0, fmt.Errorf("prune the plans of run %s: %w", id, err)
	}
	return int(tag.RowsAffected()), nil
}

// wakeForLostPlans has the statuses of those pull requests mended that could still have applied some runs' plans.
func wakeForLostPlans(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, runs []uuid.UUID) error {
	rows, _ := tx.Query(ctx, `
		SELECT DISTINCT p.id FROM runs r JOIN pull_requests p ON p.id = r.pull_id AND p.revision = r.revision
		WHERE r.id = ANY($1) AND (p.state = 'open' OR EXISTS (SELECT FROM locks WHERE (repository_id, holder) = (p.repository_id, p.number)))`, runs)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := pull.Wake(ctx, tx, queue, id, pull.Wakeup{Cause: pull.Affected}); err != nil {
			return err
		}
	}
	return nil
}
