package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// ErrMoved means that a run changed state while a decision about it was being made. The decision must be made again.
var ErrMoved = errors.New("a run changed state meanwhile")

// Edits is what one decision does to an owner's runs.
type Edits struct {
	Queue []*Run
	// Abort holds plans, and applies that have not started, each with its Error saying why.
	Abort []*Run
	// Cancel holds started applies, whose workers are to interrupt the engine.
	Cancel []uuid.UUID
	// Start is a claimed apply that may begin. It consumes its plans.
	Start *Run
	// Postpone is a claimed apply that cannot be judged until a build has ended. It goes back to the queue.
	Postpone *Run
	// Report holds runs whose state the pull request has now been told of.
	Report []*Run
	// Outdate holds runs whose comments have been replaced.
	Outdate []uuid.UUID
}

// Commit makes the edits within tx.
func (e Edits) Commit(ctx context.Context, tx pgx.Tx, of Owner) error {
	batch := &pgx.Batch{}
	for _, r := range e.Abort {
		batch.Queue(`
			UPDATE runs SET state = 'aborted', error = $2, token_hash = NULL, ended_at = now()
			WHERE id = $1 AND (state IN ('queued', 'claimed') OR kind = 'plan')`,
			r.ID, postgres.Text(r.Error)).Exec(expectRows(1))
		batch.Queue(`UPDATE tasks SET applying = false, plan = NULL WHERE run_id = $1`, r.ID)
	}
	for _, id := range e.Cancel {
		batch.Queue(`UPDATE runs SET cancelled = true WHERE id = $1`, id)
	}
	if r := e.Start; r != nil {
		batch.Queue(`
			UPDATE runs SET state = 'running', start_tick = nextval('ticks'), started_at = now()
			WHERE id = $1 AND attempt = $2 AND state = 'claimed'`, r.ID, r.Attempt).Exec(expectRows(1))
		batch.Queue(`
			UPDATE tasks p SET plan = NULL FROM tasks a
			WHERE a.run_id = $1 AND (p.run_id, p.position) = (a.plan_run_id, a.plan_position) AND p.plan IS NOT NULL`,
			r.ID).Exec(expectRows(r.plansToApply()))
	}
	if r := e.Postpone; r != nil {
		batch.Queue(`UPDATE runs SET state = 'queued', token_hash = NULL WHERE id = $1 AND attempt = $2 AND state = 'claimed'`,
			r.ID, r.Attempt).Exec(expectRows(1))
	}
	for _, r := range e.Queue {
		queueInsert(batch, of, r)
	}
	if len(e.Queue) > 0 {
		batch.Queue(notifyQueued)
	}
	for _, r := range e.Report {
		batch.Queue(`UPDATE runs SET reported = $2 WHERE id = $1`, r.ID, r.State)
	}
	if len(e.Outdate) > 0 {
		batch.Queue(`UPDATE runs SET outdated = true WHERE id = ANY($1)`, e.Outdate)
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("edit runs: %w", err)
	}
	return nil
}

func (r *Run) plansToApply() (n int) {
	for i := range r.Tasks {
		if r.Tasks[i].Applies != nil {
			n++
		}
	}
	return n
}

func expectRows(n int) func(pgconn.CommandTag) error {
	return func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() != int64(n) {
			return ErrMoved
		}
		return nil
	}
}

func queueInsert(batch *pgx.Batch, of Owner, r *Run) {
	batch.Queue(`
		INSERT INTO runs (id, tenant_id, repository_id, pull_id, kind, state, revision, round, head, dest_branch, snapshot,
			after_merge, parallel, requested_by, comment_id, drift_id, route, hooks, pool, environment, from_fork)
		VALUES ($1, $2, $3, nullif($4::bigint, 0), $5, 'queued', $6, $7, $8, $9, $10, $11, $12, $13, $14, nullif($15::bigint, 0), $16, $17, $18, $19, $20)`,
		r.ID, of.Repo.Tenant, of.Repo.ID, of.PullID, r.Kind, r.Revision, r.Round, r.Head, r.DestBranch, r.Snapshot,
		r.AfterMerge, r.Parallel, r.RequestedBy, r.CommentID, of.DriftID, r.Route, r.Hooks, r.Place.Pool, r.Place.Environment, r.FromFork)
	for i, t := range r.Tasks {
		var (
			planRun  *uuid.UUID
			planTask *int
		)
		if t.Applies != nil {
			planRun, planTask = &t.Applies.Run, &t.Applies.Task
		}
		tags := queueTagSet(batch, of, &t)
		batch.Queue(`
			INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys,
				plan_run_id, plan_position, applying, apply_steps, slice, sharer, run_seq, tag_set)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, CASE WHEN $15::jsonb IS NOT NULL THEN $16::bigint END,
				(SELECT seq FROM runs WHERE id = $3), coalesce($17, (SELECT tag_set FROM tasks WHERE run_id = $11 AND position = $12)))`,
			of.Repo.Tenant, of.Repo.ID, r.ID, i, t.Spec.Dir, t.Spec.Workspace, t.Spec, t.Source, t.Undoes, t.Destroys,
			planRun, planTask, r.Kind == protocol.Apply, t.ApplySteps, t.Slice, of.PullID, tags)
	}
	if r.Kind == protocol.Apply {
		batch.Queue(sumUp, r.ID)
	}
}
