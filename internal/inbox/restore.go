package inbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/webhook"
)

// DropCommands gives up the commands that have not been answered, held ones included, and returns how many there were.
// In a restored database, any of them may have been carried out already.
func DropCommands(ctx context.Context, tx pgx.Tx) (n int, err error) {
	err = tx.QueryRow(ctx, `
		WITH stored AS (UPDATE commands SET handled_at = now() WHERE handled_at IS NULL RETURNING 1),
			held AS (DELETE FROM held_deliveries WHERE delivery->>'Kind' = $1 RETURNING 1)
		SELECT (SELECT count(*) FROM stored) + (SELECT count(*) FROM held)`, webhook.Commented).Scan(&n)
	if err != nil {
		return 0, fmt.Errorf("drop the unanswered commands: %w", err)
	}
	return n, nil
}
