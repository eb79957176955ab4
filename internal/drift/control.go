package drift

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/pull"
	"stategraph/internal/refusal"
)

// lockNotAvailable is PostgreSQL's code for a lock_timeout.
const lockNotAvailable = "55P03"

var errNoSchedule = refusal.NotFound.Errorf("this tenant has no such drift schedule; it may have been removed or disabled")

// Controls is what people can do to schedules. It only writes to the database, so it works while the forge is down,
// and any server's [Service] takes the next step.
type Controls struct{ Pool *pgxpool.Pool }

// hold does work on one of the caller's schedules, while nothing else decides on it, and has it looked at soon after.
func (c Controls) hold(ctx context.Context, by pull.Caller, id int64, work func(pgx.Tx, Schedule) error) error {
	err := pgx.BeginFunc(ctx, c.Pool, func(tx pgx.Tx) error {
		// A decision holds the row for as long as the forge takes.
		if _, err := tx.Exec(ctx, `SET LOCAL lock_timeout = '15s'`); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, `UPDATE drift_schedules SET tries = 0, requeue_at = now() WHERE id = $1 AND tenant_id = $2`, id, by.Grant.Tenant.ID)
		if err != nil {
			return err
		} else if tag.RowsAffected() == 0 {
			return errNoSchedule
		}
		s, err := lock(ctx, tx, id)
		if err != nil {
			return err
		}
		return work(tx, s)
	})
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == lockNotAvailable {
		return refusal.Busy.Errorf("the schedule is waiting for its forge, so nothing was done: try again in a moment")
	} else if err != nil && refusal.KindOf(err) == "" {
		return fmt.Errorf("drift schedule %d: %w", id, err)
	}
	return err
}
