// Package throttle keeps any one caller, or tenant, of the API and the console from using up a server.
package throttle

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
	// LaneWidth is how many of a tenant's calls are at work in one lane. More wait.
	LaneWidth = 4
	// readTime is how long a call in the read lane may wait and work.
	readTime = time.Minute
)

// Lane keeps one tenant's costly calls from using up the database's connections or the server's memory, and its
// searches from holding up its state's writes.
type Lane int

// The lanes.
const (
	// Brief calls take moments, unless they wait for a row that a write holds.
	Brief Lane = iota
	Reads
	Files
	// Unlimited calls have limits of their own, or hold no connection for long.
	Unlimited
)

// Connections is the size of a pool of which no one tenant can use all.
const Connections = int(Unlimited+1) * LaneWidth

type laneKey struct {
	tenant uuid.UUID
	lane   Lane
}

// Limits has entries only for keys, users and tenants that exist.
type Limits struct {
	mu    sync.Mutex
	rates map[uuid.UUID]*rate.Limiter
	lanes map[laneKey]*semaphore.Weighted
}

// New returns limits that nobody has come near.
func New() *Limits {
	return &Limits{rates: map[uuid.UUID]*rate.Limiter{}, lanes: map[laneKey]*semaphore.Weighted{}}
}

// Admit counts a call by a key or a user, and refuses one too many.
func (l *Limits) Admit(caller uuid.UUID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rates[caller] == nil {
		l.rates[caller] = rate.NewLimiter(callsPerSecond, burst)
	}
	if !l.rates[caller].Allow() {
		return refusal.Busy.Errorf("you have made more than %d calls a second: try again in a moment", callsPerSecond)
	}
	return nil
}

// InLane does the work once the tenant has room for it.
func (l *Limits) InLane(ctx context.Context, tenant uuid.UUID, which Lane, work func(context.Context) error) error {
	if which == Unlimited {
		return work(ctx)
	}
	if which == Reads {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readTime)
		defer cancel()
	}
	l.mu.Lock()
	key := laneKey{tenant, which}
	if l.lanes[key] == nil {
		l.lanes[key] = semaphore.NewWeighted(LaneWidth)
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
