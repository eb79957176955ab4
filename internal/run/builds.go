package run

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/builder"
	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
	"stategraph/internal/vcs"
)

// keepBuilds is how long an output is kept. One that is needed later is built again.
const keepBuilds = 30 * 24 * time.Hour

// Build is a run of a builder's script, in its tenant's default pool and with no environment. It has no tasks, and so
// is in no History. Its owner is a pull request, or else the repository, on behalf of its drift schedules.
type Build struct {
	ID          uuid.UUID
	Job         builder.Job
	Snapshot    vcs.Snapshot
	DestBranch  string
	RequestedBy string
	CommentID   int64
	FromFork    bool
	// Replaces discards the outputs with its key, which have turned out to be of no use.
	Replaces bool
}

// BuildEdits is what one decision does to a pull request's builds.
type BuildEdits struct {
	Queue *Build
	// Keep is the build that the decision waits for. Any other is stopped.
	Keep uuid.UUID
	// AfterMerge is true if a merge's locks wait on Keep, which may be older than the merge. No apply in the repository
	// starts meanwhile.
	AfterMerge bool
	// Failure makes those that are stopped count as failed, so that they do not start again by themselves.
	Failure string
}

// Commit makes the edits within tx.
func (e BuildEdits) Commit(ctx context.Context, tx pgx.Tx, of Owner) error {
	_, err := tx.Exec(ctx, `
		UPDATE runs SET token_hash = NULL, ended_at = coalesce(ended_at, now()),
			state = CASE state WHEN 'finished' THEN state ELSE 'aborted' END,
			reported = CASE state WHEN 'finished' THEN state ELSE 'aborted' END,
			error = CASE state WHEN 'finished' THEN error ELSE $4 END
		WHERE repository_id = $1 AND kind = 'build' AND reported <> state AND pull_id = $2 AND id <> $3`,
		of.Repo.ID, of.PullID, e.Keep, e.Failure)
	if err != nil {
		return fmt.Errorf("stop builds: %w", err)
	}
	if e.Queue != nil {
		if err := QueueBuild(ctx, tx, of, *e.Queue); err != nil {
			return err
		}
	}
	if e.AfterMerge {
		if _, err := tx.Exec(ctx, `UPDATE runs SET after_merge = true WHERE id = $1 AND NOT after_merge`, e.Keep); err != nil {
			return fmt.Errorf("hold applies for a build: %w", err)
		}
	}
	return nil
}

// QueueBuild queues a build.
func QueueBuild(ctx context.Context, tx pgx.Tx, of Owner, b Build) error {
	key, batch := b.Job.Key(b.Snapshot.Commit, b.DestBranch), &pgx.Batch{}
	// Skipping locked rows keeps two owners who tidy at once from waiting for each other.
	batch.Queue(`
		DELETE FROM builds WHERE run_id IN (
			SELECT b.run_id FROM builds b JOIN runs r ON r.id = b.run_id
			WHERE b.repository_id = $1 AND b.created_at < now() - $2::interval AND r.ended_at IS NOT NULL FOR UPDATE OF b SKIP LOCKED)`,
		of.Repo.ID, keepBuilds)
	if b.Replaces {
		batch.Queue(`UPDATE builds SET output = NULL WHERE repository_id = $1 AND key = $2 AND output IS NOT NULL`, of.Repo.ID, key)
	}
	// There is nobody to tell of the end of a repository's build, so it counts as reported once it has ended.
	batch.Queue(`
		INSERT INTO runs (id, tenant_id, repository_id, pull_id, kind, state, revision, round, head, dest_branch, snapshot,
			after_merge, parallel, requested_by, comment_id, route, hooks, from_fork, reported)
		VALUES ($1, $2, $3, nullif($4::bigint, 0), 'build', 'queued', 0, 0, $5, $6, $7, false, 1, $8, $9, $10, '{}', $11,
			CASE $4 WHEN 0 THEN 'finished' ELSE '' END)`,
		b.ID, of.Repo.Tenant, of.Repo.ID, of.PullID, cmp.Or(b.Snapshot.Head, b.Snapshot.Commit), b.DestBranch, b.Snapshot,
		b.RequestedBy, b.CommentID, b.Job.Builder, b.FromFork)
	batch.Queue(`INSERT INTO builds (run_id, tenant_id, repository_id, key, spec) VALUES ($1, $2, $3, $4, $5)`,
		b.ID, of.Repo.Tenant, of.Repo.ID, key, protocol.BuildSpec{
			Builder: string(b.Job.Builder), Script: b.Job.Script, Input: b.Job.Input,
			Source: protocol.Source{Commit: b.Snapshot.Commit, Key: b.ID.String()},
		})
	batch.Queue(notifyQueued)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("queue a build: %w", err)
	}
	return nil
}

// Builds looks up a repository's builds, as one owner sees them.
type Builds struct {
	DB postgres.Querier
	Of Owner
}

// Find says what is known of the builds with a key.
func (b Builds) Find(ctx context.Context, key string) (r builder.Record, err error) {
	// One statement, so that a build that ends meanwhile is seen either as under way or with its output.
	err = b.DB.QueryRow(ctx, `
		SELECT (SELECT output FROM builds WHERE repository_id = $1 AND key = $2 AND output IS NOT NULL ORDER BY output_tick LIMIT 1),
			coalesce(own.id, $4), coalesce(own.state IN ('queued', 'running'), false), coalesce(own.error, ''),
			coalesce(own.comment_id, 0), coalesce(now() - own.ended_at, '0')
		FROM (SELECT) one LEFT JOIN (
			SELECT r.* FROM builds b JOIN runs r ON r.id = b.run_id
			WHERE b.repository_id = $1 AND b.key = $2 AND coalesce(r.pull_id, 0) = $3 ORDER BY r.seq DESC LIMIT 1) own ON true`,
		b.Of.Repo.ID, key, b.Of.PullID, uuid.Nil).Scan(&r.Output, &r.Run, &r.Active, &r.Failure, &r.CommentID, &r.Age)
	if err != nil {
		return r, fmt.Errorf("look up a build: %w", err)
	}
	return r, nil
}

// awaitsBuild is true of a queued apply q that could not be judged now: a build is under way for its owner or for a
// merge, or has only just ended and may be followed by the next.
const awaitsBuild = `EXISTS (SELECT FROM ` + awaitedBuilds + `)`

const awaitedBuilds = `runs b
	WHERE q.kind = 'apply' AND b.repository_id = q.repository_id AND b.kind = 'build' AND b.reported <> b.state
		AND (b.pull_id IS NOT DISTINCT FROM q.pull_id OR b.after_merge) AND coalesce(b.ended_at, now()) > now() - interval '30 seconds'`

// finishBuild ends a build with its output, or as failed.
func finishBuild(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, a Attempt, f protocol.Finish) error {
	if f.Error == "" && len(f.Built) == 0 {
		f.Error = "the worker handed in no output"
	}
	if f.Error == "" {
		if _, err := tx.Exec(ctx, `UPDATE builds SET output = $2, output_tick = nextval('ticks') WHERE run_id = $1`, a.Run, f.Built); err != nil {
			return err
		}
	}
	return finish(ctx, tx, queue, a, postgres.Text(f.Error))
}

// wakeDrift has a repository's schedules read again, and those that were waiting go on.
func wakeDrift(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, repository uuid.UUID) error {
	rows, _ := tx.Query(ctx, `
		WITH due AS (UPDATE drift_syncs SET due_at = least(due_at, now()) WHERE repository_id = $1)
		SELECT id FROM drift_schedules WHERE repository_id = $1`, repository)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := queue.Add(ctx, tx, jobs.Drift, id); err != nil {
			return err
		}
	}
	return nil
}
