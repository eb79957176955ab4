package query

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"stategraph/internal/refusal"
)

// Each query takes a connection beyond the server's pool, one core of the database, and memory for its result.
const (
	maxQueries       = 8
	maxTenantQueries = 3
	slotWait         = 3 * time.Second
)

// slots limits the queries that run at once.
type slots struct {
	wait time.Duration
	all  *semaphore.Weighted

	mu      sync.Mutex
	tenants map[uuid.UUID]*semaphore.Weighted
}

func newSlots() *slots {
	return &slots{wait: slotWait, all: semaphore.NewWeighted(maxQueries), tenants: map[uuid.UUID]*semaphore.Weighted{}}
}

// take waits for the tenant's slot first, so that one tenant's queue holds none of the shared ones.
func (s *slots) take(ctx context.Context, tenant uuid.UUID) (release func(), err error) {
	own := s.of(tenant)
	waiting, cancel := context.WithTimeout(ctx, s.wait)
	defer cancel()
	busy := func(who string, most int) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return refusal.Busy.Errorf("%s is already running %d queries, the most that it may; try again when one has ended", who, most)
	}
	if own.Acquire(waiting, 1) != nil {
		return nil, busy("this tenant", maxTenantQueries)
	}
	if s.all.Acquire(waiting, 1) != nil {
		own.Release(1)
		return nil, busy("the server", maxQueries)
	}
	return func() { s.all.Release(1); own.Release(1) }, nil
}

func (s *slots) of(tenant uuid.UUID) *semaphore.Weighted {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tenants[tenant] == nil {
		s.tenants[tenant] = semaphore.NewWeighted(maxTenantQueries)
	}
	return s.tenants[tenant]
}
