package run

import (
	"context"
	"fmt"
	"time"
)

// Vigil ends leases, but only once its server has been in touch with the database for the length of one. A worker
// that is silent at any other time may just have had nobody to talk to.
type Vigil struct {
	Queue *Queue
	// since and last are the first and the latest look of an unbroken series, by the database's clock.
	since, last time.Time
}

// Interval is how often to call [Vigil.Expire].
func (v *Vigil) Interval() time.Duration { return v.Queue.Lease / 10 }

// Expire is [Queue.Expire], if workers have had their time.
func (v *Vigil) Expire(ctx context.Context) (n int, err error) {
	// A look that hangs through an outage must not act as that ends.
	ctx, cancel := context.WithTimeout(ctx, v.longestGap())
	defer cancel()
	var now time.Time
	if err = v.Queue.Pool.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
		err = fmt.Errorf("read the database's clock: %w", err)
	} else if v.look(now) >= v.Queue.Lease {
		n, err = v.Queue.Expire(ctx)
	}
	if err != nil {
		v.last = time.Time{}
	}
	return n, err
}

// longestGap is an outage that any lease which was being renewed outlasts.
func (v *Vigil) longestGap() time.Duration { return v.Queue.Lease / 2 }

// look returns for how long the series has been unbroken.
func (v *Vigil) look(now time.Time) time.Duration {
	if now.Sub(v.last) > v.longestGap() {
		v.since = now
	}
	v.last = now
	return now.Sub(v.since)
}
