package server

import (
	"context"
	"time"

	"stategraph/internal/retention"
)

// pruneRest lies between the batches of a backlog, and leaves the database to the work that people wait for.
const pruneRest = 50 * time.Millisecond

func (s *server) prune(ctx context.Context) {
	pruner := retention.Pruner{Pool: s.store.Pool, Jobs: s.store.Jobs, Policy: s.Keep}
	s.repeat(ctx, "prune old records", 0, func() (time.Duration, error) {
		found, err := pruner.Batch(ctx)
		if found && err == nil {
			return pruneRest, nil
		}
		return s.Keep.Interval(), err
	})
}
