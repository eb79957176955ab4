package pull

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
)

// Cause is why a pull request is to be looked at again.
type Cause string

// The causes. Reconciling works from current facts, so few of them change what it does.
const (
	// Changed is a webhook about the pull request, or a change that the sweep found.
	Changed Cause = "changed"
	// Ended is a webhook that says that it was merged or closed.
	Ended Cause = "ended"
	// Reviewed is a review that was given or dismissed.
	Reviewed Cause = "reviewed"
	// Enqueued is a merge queue's commit.
	Enqueued Cause = "enqueued"
	// Commanded is a new command, or an intervention.
	Commanded Cause = "commanded"
	// Ran is a run that ended or was lost.
	Ran Cause = "ran"
	// Posted is a comment that reached the forge. It matters only to a command that was waiting for it.
	Posted Cause = "posted"
	// Affected is something that happened to another pull request, or to the destination.
	Affected Cause = "affected"
)

// Wakeup is one reason to reconcile.
type Wakeup struct {
	ID    int64
	Cause Cause
	// Actor is who did it, if a webhook said.
	Actor string
	// Commit is the queue's commit for Enqueued, and for Changed the head that Actor put forward.
	Commit string
	// Delivery is the id of the webhook behind it, if there is one. It is only for the log.
	Delivery string
}

// patience is how long a pull request that cannot be read, as in a deleted repository, is tried again.
const patience = 3 * 24 * time.Hour

// Wake asks for a pull request to be reconciled once tx commits.
func Wake(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, pullID int64, w Wakeup) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO wakeups (tenant_id, pull_id, cause, actor, commit_id, delivery)
		SELECT tenant_id, id, $2, $3, $4, $5 FROM pull_requests WHERE id = $1`, pullID, w.Cause, w.Actor, w.Commit, w.Delivery)
	if err != nil {
		return fmt.Errorf("wake pull request: %w", err)
	}
	return queue.Add(ctx, tx, jobs.Reconcile, pullID)
}

// Wakeups lists a pull request's wakeups, oldest first.
func Wakeups(ctx context.Context, db postgres.Querier, pullID int64) ([]Wakeup, error) {
	rows, _ := db.Query(ctx, `SELECT id, cause, actor, commit_id, delivery FROM wakeups WHERE pull_id = $1 ORDER BY id`, pullID)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Wakeup])
}

// Clear removes wakeups that have been acted on.
func Clear(ctx context.Context, tx pgx.Tx, wakeups []Wakeup) error {
	ids := make([]int64, len(wakeups))
	for i, w := range wakeups {
		ids[i] = w.ID
	}
	_, err := tx.Exec(ctx, `DELETE FROM wakeups WHERE id = ANY($1)`, ids)
	return err
}

// Overdue lists the pull requests whose wakeups no job seems to be working on, and notes that they are being queued
// again. The wait starts at idle and grows with a wakeup's age, to 15 minutes; an idle of zero lists all.
func Overdue(ctx context.Context, tx pgx.Tx, idle time.Duration) ([]int64, error) {
	// The time spent waiting for an installation's credentials does not count.
	_, err := tx.Exec(ctx, `
		UPDATE wakeups w SET created_at = now() - interval '1 hour'
		FROM pull_requests p JOIN repositories r ON r.id = p.repository_id JOIN installations i ON i.name = r.via
		WHERE p.id = w.pull_id AND i.failure <> '' AND w.created_at < now() - interval '2 hours'`)
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM wakeups WHERE queued_at > created_at + $1`, patience); err != nil {
		return nil, err
	}
	rows, _ := tx.Query(ctx, `
		WITH due AS (
			UPDATE wakeups SET queued_at = now() WHERE id IN (
				SELECT id FROM wakeups
				WHERE $1 = interval '0' OR queued_at + $1 + least(queued_at - created_at, '15 minutes') < now()
				FOR UPDATE SKIP LOCKED)
			RETURNING pull_id)
		SELECT DISTINCT pull_id FROM due`, idle)
	return pgx.CollectRows(rows, pgx.RowTo[int64])
}
