package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// Upshot is what becomes of a ticket's attempt.
type Upshot int

// The upshots.
const (
	// CarryOn leaves the attempt as it is.
	CarryOn Upshot = iota
	// Withdraw takes the ticket back. If it was unused, the run gets another.
	Withdraw
	// Vanish counts the worker as gone, without waiting for a lease to end.
	Vanish
	// Fail ends a run that no worker has taken.
	Fail
)

// Ruling is what is decided about a ticket. The zero value changes nothing.
type Ruling struct {
	Upshot Upshot
	// Delay and Mishap replace the run's, unless they are empty. For Fail, Mishap is the run's error.
	Delay, Mishap string
}

// TakesBack reports whether the ruling ends a ticket, and so its Job. Any other outlasts its worker, so that the Job
// of a lost apply, or of a pod that failed, can be looked into.
func (r Ruling) TakesBack(t Ticket) bool {
	return r.Upshot == Withdraw || r.Upshot == Vanish && t.Stage == Unused
}

// Rule carries out a ruling, unless the ticket has moved on from the stage that it was judged at.
func (q *Queue) Rule(ctx context.Context, t Ticket, r Ruling) (done bool, err error) {
	if r.Upshot == Vanish || r.Upshot == Fail {
		err = q.release(ctx, r.Upshot == Vanish, func(tx pgx.Tx) (uuid.UUID, error) { return t.Run, q.rule(ctx, tx, t, r) })
	} else {
		err = pgx.BeginFunc(ctx, q.Pool, func(tx pgx.Tx) error { return q.rule(ctx, tx, t, r) })
	}
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return false, fmt.Errorf("rule on the Job %s: %w", t.Job, err)
	}
	return err == nil, nil
}

func (q *Queue) rule(ctx context.Context, tx pgx.Tx, t Ticket, r Ruling) error {
	a, err := lockAttempt(ctx, tx, t.Run)
	if err != nil {
		return err
	}
	var delay string
	err = tx.QueryRow(ctx, `SELECT r.delay FROM tickets k JOIN runs r ON r.id = k.run_id WHERE k.job = $1 AND `+ticketStage+` = $2`, t.Job, t.Stage).Scan(&delay)
	if err != nil {
		return err
	}
	if r.Delay != "" && r.Delay != delay {
		if _, err := tx.Exec(ctx, `UPDATE runs SET delay = $2 WHERE id = $1`, t.Run, r.Delay); err != nil {
			return err
		} else if err := wakeOwner(ctx, tx, q.Jobs, a); err != nil {
			return err
		}
	}
	mishap := postgres.Text(r.Mishap)
	if mishap != "" && r.Upshot != Fail {
		if _, err := tx.Exec(ctx, `UPDATE runs SET mishap = $2 WHERE id = $1`, t.Run, mishap); err != nil {
			return err
		}
	}
	if r.TakesBack(t) {
		if _, err := tx.Exec(ctx, `DELETE FROM tickets WHERE job = $1`, t.Job); err != nil {
			return err
		}
	}
	switch r.Upshot {
	case Vanish:
		return q.expire(ctx, tx, a)
	case Fail:
		return finish(ctx, tx, q.Jobs, a, mishap)
	default:
		return nil
	}
}
