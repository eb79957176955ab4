package inbox

import (
	"context"
	"fmt"
	"time"

	"stategraph/internal/postgres"
)

// Prune deletes at most limit deliveries that are older than age, and as many receipts. It returns how many rows went.
// A replay of one is then taken for new, which only has its pull request looked at: a command is known by its comment,
// and that record stays.
func Prune(ctx context.Context, db postgres.Querier, age time.Duration, limit int) (n int, err error) {
	for _, table := range []string{"deliveries", "receipts"} {
		tag, err := db.Exec(ctx, `
			DELETE FROM `+table+` WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM `+table+` WHERE received_at < now() - $1::interval ORDER BY received_at LIMIT $2 FOR UPDATE SKIP LOCKED))`, age, limit)
		if err != nil {
			return n, fmt.Errorf("prune %s: %w", table, err)
		}
		n += int(tag.RowsAffected())
	}
	return n, nil
}
