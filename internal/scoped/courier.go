package scoped

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/txn"
)

const (
	// pollEvery is how often the engine's file is looked at, and so the most often that it is delivered.
	pollEvery = time.Second
	// heartbeatEvery is the longest silence, by which an operator tells a slow apply from a dead one.
	heartbeatEvery  = 10 * time.Second
	defaultPatience = 20 * time.Second
	// transferTime bounds one delivery, which can be of a large state.
	transferTime = 5 * time.Minute
)

// courier carries an engine's state to the store while it applies.
type courier struct {
	store   txn.Store
	ticket  *ticket
	file    string
	journal journal
	// latest is the last state that could be read, and sent the last that the store has.
	latest, sent []byte
	written      time.Time
	// stop returns once no delivery is under way.
	stop func()
}

// start returns a context that ends if the store refuses a delivery: its locks may then be someone else's.
func (c *courier) start(ctx context.Context) context.Context {
	admitted, withdraw := context.WithCancelCause(ctx)
	// An engine that has been interrupted goes on writing.
	watching, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	c.stop = func() {
		cancel()
		<-done
		withdraw(nil)
	}
	go func() {
		defer close(done)
		if err := c.watch(watching); err != nil {
			withdraw(fmt.Errorf("the apply was stopped: %w", err))
		}
	}()
	return admitted
}

func (c *courier) watch(ctx context.Context) error {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for heard := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		news := c.news()
		if news == nil && len(c.journal.pending()) == 0 && time.Since(heard) < heartbeatEvery {
			continue
		}
		if err := c.deliver(ctx, txn.Delivery{}, news); isFinal(err) {
			return err
		} else if err == nil {
			heard = time.Now()
		}
	}
}

// news returns a state that the store lacks, or nil.
func (c *courier) news() []byte {
	if info, err := os.Stat(c.file); err == nil && !info.ModTime().Equal(c.written) {
		if state, err := readState(c.file); err == nil {
			c.latest, c.written = state, info.ModTime()
		}
	}
	if bytes.Equal(c.latest, c.sent) {
		return nil
	}
	return c.latest
}

// readState refuses half a file, which is what an engine that rewrites it in place often shows.
func readState(file string) ([]byte, error) {
	state, err := engine.ReadStateFile(file)
	if err != nil || !json.Valid(state) {
		return nil, errors.New("the engine left no state that can be read")
	}
	return state, nil
}

func (c *courier) deliver(ctx context.Context, d txn.Delivery, state []byte) (err error) {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	if d.Plan, d.Made = c.ticket.Plan, c.journal.pending(); state != nil {
		if d.States, err = Separate(state, c.ticket.Rows); err != nil {
			return err
		}
	}
	if err := c.store.Deliver(ctx, d); err != nil {
		return err
	}
	if c.journal.drop(len(d.Made)); state != nil {
		c.sent = state
	}
	return nil
}

// insist delivers until that works, is refused, or has been failing for too long.
func insist(ctx context.Context, patience time.Duration, deliver func() error) error {
	waiting, cancel := context.WithTimeout(ctx, cmp.Or(patience, defaultPatience))
	defer cancel()
	for tries := 1; ; tries++ {
		if err := deliver(); err == nil || isFinal(err) || !protocol.Backoff(waiting, tries) {
			return err
		}
	}
}

func isFinal(err error) bool {
	kind := refusal.KindOf(err)
	return kind != "" && kind != refusal.Busy && kind != refusal.TimedOut && kind != refusal.Unavailable
}
