// Package applyhold is the switch that keeps every apply from starting. A database that was restored knows nothing of
// what was applied after its backup, so loading a dump sets the switch by itself.
package applyhold

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
)

// ErrHeld is the refusal of an apply while they are on hold.
var ErrHeld = refusal.Conflict.Errorf("applies are on hold, as the server's database was restored from a backup and may not know of the latest ones. " +
	"Once its operator has run `stategraph admin resume`, plan again")

// held is also true without the row, as while a dump is being loaded.
const held = `SELECT NOT EXISTS (SELECT FROM apply_hold WHERE NOT held AND xmin = written_by AND tableoid = written_in)`

// Check returns [ErrHeld] while applies are on hold.
func Check(ctx context.Context, db postgres.Querier) error {
	var on bool
	if err := db.QueryRow(ctx, held).Scan(&on); err != nil {
		return fmt.Errorf("see whether applies are on hold: %w", err)
	} else if on {
		return ErrHeld
	}
	return nil
}

// Set puts applies on hold, or ends that. tx must not be within a savepoint, whose id the row would get.
func Set(ctx context.Context, tx pgx.Tx, on bool) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO apply_hold (held, written_by, written_in) VALUES ($1, pg_current_xact_id()::xid, 'apply_hold'::regclass)
		ON CONFLICT (single) DO UPDATE SET held = $1, written_by = excluded.written_by, written_in = excluded.written_in`, on)
	if err != nil {
		return fmt.Errorf("change the hold on applies: %w", err)
	}
	return nil
}
