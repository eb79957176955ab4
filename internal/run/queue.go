package run

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/jobs"
	"stategraph/internal/keyring"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
)

// maxLosses ends a run that seems to kill its workers, as one that exhausts their memory would.
const maxLosses = 3

// heartbeatsPerLease lets a worker miss a few before it is given up on.
const heartbeatsPerLease = 6

// Queue hands runs to workers and takes their results.
type Queue struct {
	Pool *pgxpool.Pool
	Jobs *jobs.Queue
	Keys *keyring.Keyring
	// Lease is how long a worker may be silent. It runs on the database's clock.
	Lease time.Duration
	// Observe, if set, is told when an attempt begins or ends.
	Observe func(Event)
}

// leaseRun begins an attempt at the run r. It takes the worker's name, the token's hash and the lease.
const leaseRun = `
	UPDATE runs r SET attempt = attempt + 1, worker = $1, token_hash = $2, lease_until = now() + $3, log_bytes = 0, delay = '',
		state = CASE kind WHEN 'apply' THEN 'claimed' ELSE 'running' END,
		start_tick = CASE kind WHEN 'plan' THEN nextval('ticks') ELSE 0 END,
		started_at = CASE WHEN kind <> 'apply' THEN now() END `

const assignmentColumns = `id::text, attempt, kind, repository_id::text, dest_branch, from_fork, parallel, hooks, environment,
	(SELECT via FROM repositories WHERE id = r.repository_id),
	(SELECT path FROM repositories WHERE id = r.repository_id), coalesce((SELECT number FROM pull_requests WHERE id = r.pull_id), 0),
	(SELECT jsonb_agg(spec || jsonb_build_object('kept_state', EXISTS (
		SELECT FROM kept_states k
		WHERE (k.repository_id, k.dir, k.workspace, k.kind) = (t.repository_id, t.dir, t.workspace, 'current')
	)) ORDER BY position) FROM tasks t WHERE run_id = r.id),
	(SELECT spec FROM builds WHERE run_id = r.id)`

func (q *Queue) assignment(token string, row pgx.Row) (*protocol.Assignment, error) {
	a := &protocol.Assignment{Token: token, HeartbeatMillis: int(q.Lease.Milliseconds() / heartbeatsPerLease)}
	return a, row.Scan(&a.RunID, &a.Attempt, &a.Kind, &a.RepoID, &a.DestBranch, &a.Fork, &a.Parallel, &a.Hooks, &a.Environment.Name,
		&a.Installation, &a.Repo, &a.Pull, &a.Tasks, &a.Build)
}

// Claim leases the oldest run that is queued for a pool of the tenant with a name. It returns nil if there is none.
func (q *Queue) Claim(ctx context.Context, tenant, pool, worker string) (*protocol.Assignment, error) {
	token := rand.Text()
	a, err := q.assignment(token, q.Pool.QueryRow(ctx, leaseRun+`
		WHERE id = (
			SELECT id FROM runs q
			WHERE tenant_id = (SELECT id FROM tenants WHERE name = $4) AND pool = $5 AND state = 'queued' AND NOT (`+awaitsBuild+`)
			ORDER BY seq LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING `+assignmentColumns, worker, hashToken(token), q.Lease, tenant, pool))
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("claim a run: %w", err)
	}
	q.tellOfClaim(ctx, a)
	return a, nil
}

func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// Expire deals with every run whose lease has run out, and returns how many there were.
func (q *Queue) Expire(ctx context.Context) (n int, err error) {
	for ; ; n++ {
		err := q.release(ctx, true, func(tx pgx.Tx) (uuid.UUID, error) {
			a, err := scanAttempt(tx.QueryRow(ctx, selectAttempt+`
				WHERE state IN ('claimed', 'running') AND lease_until < now() LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`))
			if err != nil {
				return a.Run, err
			}
			return a.Run, q.expire(ctx, tx, a)
		})
		if errors.Is(err, pgx.ErrNoRows) {
			return n, nil
		} else if err != nil {
			return n, fmt.Errorf("expire leases: %w", err)
		}
	}
}

func (q *Queue) expire(ctx context.Context, tx pgx.Tx, a Attempt) error {
	switch {
	case a.Applying():
		// The token stays good: a late state or result is the best thing that can still happen.
		if _, err := tx.Exec(ctx, `UPDATE runs SET state = 'lost' WHERE id = $1`, a.Run); err != nil {
			return err
		}
		return wakeOwner(ctx, tx, q.Jobs, a)
	case a.losses+1 >= maxLosses:
		return finish(ctx, tx, q.Jobs, a, fmt.Sprintf("The run's worker vanished %d times. See whether it is running out of memory.", maxLosses))
	default:
		return requeue(ctx, tx, a, 1)
	}
}

// requeue forgets an attempt's results, so that a run's plans all come from one reading of the state.
func requeue(ctx context.Context, tx pgx.Tx, a Attempt, losses int) error {
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE runs SET state = 'queued', token_hash = NULL, start_tick = 0, losses = losses + $2 WHERE id = $1`, a.Run, losses)
	batch.Queue(`UPDATE tasks SET result = NULL, output = '', plan = NULL, plan_digest = '' WHERE run_id = $1`, a.Run)
	batch.Queue(notifyQueued)
	return tx.SendBatch(ctx, batch).Close()
}

// finish ends a run. A task of a started apply that has no result is taken to have touched its dirspace.
func finish(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, a Attempt, runError string) error {
	missing := protocol.Result{Outcome: protocol.Skipped}
	if a.Applying() {
		missing = protocol.Result{Outcome: protocol.Failed, Error: "No result was reported, so what was applied is unknown."}
	}
	batch := &pgx.Batch{}
	batch.Queue(`
		UPDATE tasks SET applying = false, result = coalesce(result, $2),
			end_tick = CASE WHEN $3 AND result IS NULL THEN nextval('ticks') ELSE end_tick END
		WHERE run_id = $1 AND (result IS NULL OR applying)`, a.Run, missing, a.Applying())
	batch.Queue(sumUp, a.Run)
	batch.Queue(`UPDATE runs SET state = 'finished', error = $2, token_hash = NULL, ended_at = now() WHERE id = $1`, a.Run, runError)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("finish run: %w", err)
	}
	return wakeOwner(ctx, tx, queue, a)
}

func wakeOwner(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, a Attempt) error {
	if a.DriftID != 0 {
		return queue.Add(ctx, tx, jobs.Drift, a.DriftID)
	} else if a.PullID == 0 {
		return wakeDrift(ctx, tx, queue, a.repository)
	}
	return pull.Wake(ctx, tx, queue, a.PullID, pull.Wakeup{Cause: pull.Ran})
}

// Resolve ends a lost apply on an operator's word that it is no longer running, so that its dirspaces can be
// applied again. Its locks stay.
func Resolve(ctx context.Context, pool *pgxpool.Pool, queue *jobs.Queue, id uuid.UUID) error {
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		a, err := lockAttempt(ctx, tx, id)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return fmt.Errorf("there is no run %s; the pull request's comment gives the id", id)
		case err != nil:
			return err
		case a.State != Lost:
			return fmt.Errorf("run %s is %s; only an apply whose worker vanished needs resolving", id, a.State)
		}
		return finish(ctx, tx, queue, a, "An operator confirmed that this apply is no longer running.")
	})
}
