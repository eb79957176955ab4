package outbox

import (
	"context"
	"fmt"
	"time"

	"stategraph/internal/postgres"
)

// Prune looks at no more than limit writes that were sent longer ago than age, and returns how many there were. It
// deletes cosmetic ones, and statuses that a later one has replaced. What [Load] reads stays: comments and merges, whose
// keys keep them from being sent again, and the latest status of each name.
func Prune(ctx context.Context, db postgres.Querier, age time.Duration, limit int) (n int, err error) {
	err = db.QueryRow(ctx, `
		WITH old AS MATERIALIZED (
			SELECT id, pull_id, key, lane = 'status' AND NOT EXISTS (
				SELECT FROM outbox WHERE pull_id = o.pull_id AND lane = 'status' AND key = o.key AND id > o.id) AS latest
			FROM outbox o WHERE done_at < now() - $1::interval AND lane IN ('status', 'cosmetic') AND NOT kept
			ORDER BY done_at LIMIT $2 FOR UPDATE SKIP LOCKED
		), replaced AS MATERIALIZED (
			SELECT o.id FROM old JOIN outbox o ON o.pull_id = old.pull_id AND o.lane = 'status' AND o.key = old.key AND o.id < old.id
			WHERE old.latest AND o.kept FOR UPDATE OF o SKIP LOCKED
		), deleted AS (
			DELETE FROM outbox WHERE id = ANY(ARRAY(SELECT id FROM old WHERE NOT latest UNION ALL SELECT id FROM replaced))
		), marked AS (
			UPDATE outbox SET kept = true WHERE id = ANY(ARRAY(SELECT id FROM old WHERE latest))
		)
		SELECT count(*) FROM old`, age, limit).Scan(&n)
	if err != nil {
		return 0, fmt.Errorf("prune sent writes: %w", err)
	}
	return n, nil
}
