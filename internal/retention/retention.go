// Package retention prunes what has been kept for long enough. It works in small transactions that skip locked rows,
// so any number of servers may prune at once, beside their other work.
package retention

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/inbox"
	"stategraph/internal/jobs"
	"stategraph/internal/outbox"
	"stategraph/internal/run"
)

// Policy says how long each kind of record is kept. Zero is for ever.
type Policy struct {
	// Logs counts from the end of a run, and covers the text of its plans too.
	Logs time.Duration
	// Plans counts from the end of the run that saved them.
	Plans time.Duration
	// Deliveries covers the webhooks that came, and the writes to the forge that no longer matter.
	Deliveries time.Duration
}

const day = 24 * time.Hour

// Default keeps plans as long as the graph keeps its own.
var Default = Policy{Logs: 90 * day, Plans: 14 * day, Deliveries: 30 * day}

// The sizes of a batch. One run's log can be 64 MiB.
const (
	runsAtOnce = 20
	rowsAtOnce = 500
)

// Interval is how long to wait after a batch that found nothing.
func (p Policy) Interval() time.Duration {
	wait := 5 * time.Minute
	for _, age := range []time.Duration{p.Logs, p.Plans, p.Deliveries} {
		if age > 0 {
			wait = min(wait, max(age/10, time.Second))
		}
	}
	return wait
}

// Pruner prunes one database.
type Pruner struct {
	Pool   *pgxpool.Pool
	Jobs   *jobs.Queue
	Policy Policy
}

// Batch prunes a little of each kind, and reports whether it found anything. A kind that fails holds up no other.
func (p Pruner) Batch(ctx context.Context) (found bool, err error) {
	prune := func(age time.Duration, batch func(pgx.Tx) (int, error)) {
		if age == 0 {
			return
		}
		err = errors.Join(err, pgx.BeginFunc(ctx, p.Pool, func(tx pgx.Tx) error {
			n, err := batch(tx)
			found = found || n > 0
			return err
		}))
	}
	keep := p.Policy
	prune(keep.Logs, func(tx pgx.Tx) (int, error) { return run.PruneLogs(ctx, tx, keep.Logs, runsAtOnce) })
	prune(keep.Plans, func(tx pgx.Tx) (int, error) { return run.PrunePlans(ctx, tx, p.Jobs, keep.Plans) })
	prune(keep.Deliveries, func(tx pgx.Tx) (int, error) { return inbox.Prune(ctx, tx, keep.Deliveries, rowsAtOnce) })
	prune(keep.Deliveries, func(tx pgx.Tx) (int, error) { return outbox.Prune(ctx, tx, keep.Deliveries, rowsAtOnce) })
	return found, err
}
