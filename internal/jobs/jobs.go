// Package jobs queues and runs the server's short background work, on River.
//
// A job holds no facts, only the id of a pull request or a schedule that has something to do. What there is to do stays in its own
// tables until it is done, so a job may run twice, or be lost with its process and queued again by the sweep.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"stategraph/internal/vcs"
)

// Workers is how many reconciles, and how many sends, a server runs at once. Each holds a database connection.
const Workers = 6

const (
	// attempts bounds a job's own retries, which take about 7 s. After them the sweep takes over.
	attempts = 4
	// timeout leaves room for the first fetch of a large repository.
	timeout = 15 * time.Minute
)

// Kind is a kind of job. Each has its own queue, so that a slow fetch never holds up a comment.
type Kind string

// The kinds of job.
const (
	// Reconcile looks at a pull request again.
	Reconcile Kind = "reconcile"
	// Send empties a pull request's outbox.
	Send Kind = "send"
	// Drift looks at a drift schedule again.
	Drift Kind = "drift"
)

// Handler does a job. last is true when a failure would not be retried soon, so that someone should be told.
type Handler func(ctx context.Context, id int64, last bool) error

// Later is a handler's request to be run again after a while, without counting as a failure.
type Later time.Duration //nolint:errname // a request, not a fault

func (l Later) Error() string { return "run again in " + time.Duration(l).String() }

// Queue is the jobs of all servers, and this server's share of running them.
type Queue struct {
	client   *river.Client[pgx.Tx]
	handlers map[Kind]Handler
	running  atomic.Int32
	soon     pending
}

// New returns a queue that can add jobs at once, and runs them after Start.
func New(pool *pgxpool.Pool, log *slog.Logger) (*Queue, error) {
	q := &Queue{soon: pending{added: make(chan struct{}, 1)}}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[args]) error {
		return q.work(ctx, job, log)
	}))

	var err error
	q.client, err = river.NewClient(riverpgxv5.New(pool), &river.Config{
		Queues: map[string]river.QueueConfig{
			string(Reconcile): {MaxWorkers: Workers},
			string(Drift):     {MaxWorkers: 2},
			string(Send):      {MaxWorkers: Workers},
		},
		Workers: workers,
		// The default of 100 ms would be added to every step between a webhook and its comment.
		FetchCooldown:               time.Millisecond,
		FetchPollInterval:           250 * time.Millisecond,
		JobTimeout:                  timeout,
		MaxAttempts:                 attempts,
		RetryPolicy:                 doubling{},
		CompletedJobRetentionPeriod: time.Hour,
		Logger:                      slog.New(warningsOnly{log.Handler()}),
	})
	if err != nil {
		return nil, fmt.Errorf("set up the job queue: %w", err)
	}
	return q, nil
}

// Add queues a job that becomes visible when tx commits.
func (q *Queue) Add(ctx context.Context, tx pgx.Tx, kind Kind, id int64) error {
	if _, err := q.client.InsertTx(ctx, tx, args{ID: id}, &river.InsertOpts{Queue: string(kind)}); err != nil {
		return fmt.Errorf("queue a %s job: %w", kind, err)
	}
	return nil
}

// Start runs jobs until Stop.
func (q *Queue) Start(ctx context.Context, handlers map[Kind]Handler) error {
	q.handlers = handlers
	return q.client.Start(context.WithoutCancel(ctx))
}

// Drain waits until this server has run no job for a moment, or until ctx ends. It lets the result of an apply
// that held up a shutdown reach its pull request before the server goes.
func (q *Queue) Drain(ctx context.Context) {
	for quiet := 0; quiet < 3; quiet++ {
		if q.running.Load() > 0 {
			quiet = -1
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Stop waits for running jobs until ctx ends, then cancels them.
func (q *Queue) Stop(ctx context.Context) error {
	if q.client.Stop(ctx) == nil {
		return nil
	}
	return q.client.StopAndCancel(context.WithoutCancel(ctx))
}

func (q *Queue) work(ctx context.Context, job *river.Job[args], log *slog.Logger) error {
	q.running.Add(1)
	defer q.running.Add(-1)
	err := q.handlers[Kind(job.Queue)](ctx, job.Args.ID, job.Attempt >= job.MaxAttempts)
	if later, ok := errors.AsType[Later](err); ok {
		return river.JobSnooze(time.Duration(later))
	}
	if errors.Is(err, vcs.ErrUnauthorized) {
		// The work stays in its tables, and is queued again when the credentials are replaced.
		log.Debug("a job waits for its installation", "queue", job.Queue, "error", err)
		return nil
	}
	if limit, ok := errors.AsType[*vcs.RateLimitError](err); ok {
		// The wait is warned of once, when it begins.
		log.Debug("a job waits for a rate limit", "queue", job.Queue, "error", err)
		return river.JobSnooze(limit.RetryAfter)
	}
	if err != nil && ctx.Err() == nil {
		log.Warn("job failed and will be tried again", "queue", job.Queue, "attempt", job.Attempt, "error", err)
	}
	return err
}

type args struct {
	ID int64 `json:"id"`
}

func (args) Kind() string { return "look" }

// doubling retries after 1, 2 and 4 s. River's default would wait 1, 16 and 81.
type doubling struct{}

func (doubling) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(time.Second << min(len(job.Errors), attempts))
}

// warningsOnly drops River's routine messages.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
