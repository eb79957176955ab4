package workflow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

// maxRetryWait bounds one wait, whatever the backoff comes to.
const maxRetryWait = 10 * time.Minute

// retryWait is the wait after a try, counted from 1.
func retryWait(r protocol.Retry, try int) time.Duration {
	seconds := float64(r.InitialSleep) * math.Pow(r.Backoff, float64(try-1))
	if math.IsNaN(seconds) || seconds < 0 {
		return 0
	}
	return time.Duration(min(seconds, maxRetryWait.Seconds()) * float64(time.Second))
}

// applyWithRetries has the engine apply, and hands the state over after each try. A plan describes the way from one
// state to another, so it is tried again only while the state is that first one.
func (t *task) applyWithRetries(ctx context.Context, s step) (string, error) {
	plan := t.sealed
	t.sealed, t.planUsed = nil, true
	var before engine.State
	var unknown error
	if s.Retry.Tries > 1 {
		before, unknown = t.readState(ctx, s.shell)
	}
	for try := 1; ; try++ {
		output, err := t.engine.Apply(ctx, s.shell, engine.ApplyRequest{Args: s.args, File: t.planFile(), Variables: t.plan.Variables})
		t.stateErr = t.saveApplied(context.WithoutCancel(ctx), s.shell)
		exit, exited := errors.AsType[*engine.ExitError](err)
		if !exited || s.Retry.Tries <= 1 || ctx.Err() != nil {
			return output, err
		}
		if try == s.Retry.Tries {
			return output, fmt.Errorf("%w, on the last of %d tries", err, try)
		}

		var refusal error
		switch {
		case unknown != nil:
			refusal = unknown
		case t.stateErr != nil:
			refusal = errors.New("its state was not saved")
		case exit.Code != 1:
			refusal = errors.New("the engine did not end in good order, and may have done more than the state records")
		default:
			refusal = t.awaitRetry(ctx, s, try, before)
		}
		if refusal == nil && plan != nil && !fileHolds(t.planFile(), plan) {
			refusal = errors.New("the plan file has changed")
		}
		if refusal != nil {
			return output, fmt.Errorf("%w. It was not tried again, because %s. Plan again to see what is left to do", err, refusal.Error())
		}
	}
}

// awaitRetry waits for the next try, or says why there must be none.
func (t *task) awaitRetry(ctx context.Context, s step, try int, before engine.State) error {
	unchanged := func() error {
		now, err := t.readState(ctx, s.shell)
		if err == nil && now != before {
			return errors.New("the state has changed since the apply began")
		}
		return err
	}
	if err := unchanged(); err != nil {
		return err
	}
	wait := retryWait(s.Retry, try)
	t.note(fmt.Sprintf("The apply failed and left the state unchanged. Try %d of %d starts in %s.", try+1, s.Retry.Tries, wait))
	if wait == 0 {
		return nil
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(wait):
		return unchanged()
	}
}

func (t *task) readState(ctx context.Context, sh *shell) (engine.State, error) {
	if t.tf == nil {
		return engine.State{}, fmt.Errorf("the engine %s cannot show that its state is unchanged", t.result.Engine.Name)
	}
	state, err := t.engine.State(ctx, sh)
	if err != nil {
		return state, fmt.Errorf("the state could not be read (%w)", err)
	}
	return state, nil
}
