package api

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"stategraph/internal/refusal"
)

// These hold on each server.
const (
	callsPerSecond = 200
	burst          = 2000
	// laneWidth is how many of a tenant's calls are at work in one lane. More wait.
	laneWidth = 4
	// readTime is how long a call in the read lane may wait and work.
	readTime = time.Minute
)

// lane keeps one tenant's costly calls from using up the database's connections or the server's memory, and its
// searches from holding up its state's writes.
type lane int

const (
	// brief calls take moments, unless they wait for a row that a write holds.
	brief lane = iota
	reads
	files
	// unlimited calls have limits of their own, or hold no connection for long.
	unlimited
)

// Connections is the size of a pool of which no one tenant can use all.
const Connections = int(unlimited+1) * laneWidth

type laneKey struct {
	tenant uuid.UUID
	lane   lane
}

// limits has entries only for keys and tenants that exist.
type limits struct {
	mu    sync.Mutex
	rates map[uuid.UUID]*rate.Limiter
	lanes map[laneKey]*semaphore.Weighted
}

func newLimits() *limits {
	return &limits{rates: map[uuid.UUID]*rate.Limiter{}, lanes: map[laneKey]*semaphore.Weighted{}}
}

func (l *limits) admit(key uuid.UUID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rates[key] == nil {
		l.rates[key] = rate.NewLimiter(callsPerSecond, burst)
	}
	if !l.rates[key].Allow() {
		return refusal.Busy.Errorf("the key has made more than %d calls a second: try again in a moment", callsPerSecond)
	}
	return nil
}

func (l *limits) inLane(ctx context.Context, tenant uuid.UUID, which lane, work func(context.Context) error) error {
	if which == unlimited {
		return work(ctx)
	}
	if which == reads {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readTime)
		defer cancel()
	}
	l.mu.Lock()
	key := laneKey{tenant, which}
	if l.lanes[key] == nil {
		l.lanes[key] = semaphore.NewWeighted(laneWidth)
	}
	slots := l.lanes[key]
	l.mu.Unlock()

	err := slots.Acquire(ctx, 1)
	if err == nil {
		defer slots.Release(1)
		err = work(ctx)
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return refusal.TimedOut.Errorf("this took longer than the limit of %s: narrow it, as to one state", readTime)
	}
	return err
}
