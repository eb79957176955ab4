package repo

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

const (
	// SweepBudget is how many of an installation's repositories are swept in one interval. At two calls each and the
	// default interval that is 2,400 calls an hour, under half of the least that GitHub allows. Each account that has
	// installed an App has its own allowance, and so its own budget.
	SweepBudget = 100
	// busyWeight is how many times as often a busy repository is swept, where the budget does not cover all.
	busyWeight = 20
	// busyFor is how long a webhook makes a repository busy. One that holds a lock always is.
	busyFor = time.Hour
)

// Sweep is a repository whose turn it is to be compared with the forge.
type Sweep struct {
	Repository
	// Now is when this sweep began.
	Now time.Time
	// dueAt is its place in the line.
	dueAt time.Time
}

// DueSweeps lists the repositories that have waited longest, as far as each installation's budget goes. A busy one's
// wait counts for more, yet every one gets its turn. Those that are not due are what the budget has been spent on.
func DueSweeps(ctx context.Context, db postgres.Querier, interval time.Duration) ([]uuid.UUID, error) {
	rows, _ := db.Query(ctx, `
		WITH busy AS (SELECT repository_id AS id FROM locks UNION SELECT repository_id FROM deliveries WHERE received_at > now() - $2::interval)
		SELECT id FROM (
			SELECT id, sweep_due_at <= now() AS due, row_number() OVER (PARTITION BY via, installation ORDER BY
				sweep_due_at <= now(), (now() - sweep_due_at + $1) * CASE WHEN busy.id IS NULL THEN 1 ELSE $3::integer END DESC, id) AS place
			FROM repositories LEFT JOIN busy USING (id)) ranked
		WHERE due AND place <= $4 ORDER BY place`, interval, busyFor, busyWeight, SweepBudget)
	return pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
}

// TakeSweep takes a repository's turn if it is still due, so that no other server takes it for the next interval.
func TakeSweep(ctx context.Context, db postgres.Querier, id uuid.UUID, interval time.Duration) (s Sweep, ok bool, err error) {
	err = db.QueryRow(ctx, `
		UPDATE repositories r SET sweep_due_at = now() + $2
		FROM (SELECT sweep_due_at AS due FROM repositories WHERE id = $1 AND sweep_due_at <= now() FOR NO KEY UPDATE SKIP LOCKED) was
		WHERE r.id = $1 RETURNING `+Columns+`, now(), was.due`, id, interval).Scan(append(s.Fields(), &s.Now, &s.dueAt)...)
	if errors.Is(err, pgx.ErrNoRows) {
		return s, false, nil
	}
	return s, err == nil, err
}

// Done records that the sweep saw every change up to its start.
func (s Sweep) Done(ctx context.Context, db postgres.Querier) error {
	_, err := db.Exec(ctx, `UPDATE repositories SET swept_at = $2 WHERE id = $1`, s.ID, s.Now)
	return err
}

// Postpone gives the repository its place back, for a sweep that the forge was not ready for.
func (s Sweep) Postpone(ctx context.Context, db postgres.Querier) error {
	_, err := db.Exec(ctx, `UPDATE repositories SET sweep_due_at = $2 WHERE id = $1`, s.ID, s.dueAt)
	return err
}

// SweepAllNow makes every repository due and renews the budgets, for a server that may have missed webhooks while it
// was down. Those that were waiting keep their places.
func SweepAllNow(ctx context.Context, db postgres.Querier) error {
	_, err := db.Exec(ctx, `UPDATE repositories SET sweep_due_at = now() WHERE sweep_due_at > now()`)
	return err
}
