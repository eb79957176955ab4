package graph

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// DiscardPlans aborts every plan that no apply has used, and returns how many there were. They hold no locks.
func DiscardPlans(ctx context.Context, tx pgx.Tx) (int, error) {
	tag, err := tx.Exec(ctx, `
		UPDATE transactions SET status = $1, note = 'The database was restored from a backup', ended_at = clock_timestamp()
		WHERE status = $2 AND id IN (SELECT transaction_id FROM plans WHERE attempt IS NULL)`, Aborted, Planned)
	if err != nil {
		return 0, fmt.Errorf("discard the unused plans: %w", err)
	}
	return int(tag.RowsAffected()), nil
}
