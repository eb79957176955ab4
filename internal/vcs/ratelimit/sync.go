package ratelimit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// SyncEvery is how often a server calls [Board.Sync]. A wait reaches the others within twice that.
const SyncEvery = 200 * time.Millisecond

// Sync tells the database of this server's waits and creations, and reads the others'. Waits travel as durations, so
// the servers' clocks need not agree. What a failure leaves untold is told the next time. Only one may run at once.
func (b *Board) Sync(ctx context.Context, db postgres.Querier) error {
	b.mu.Lock()
	told := news{maps.Clone(b.unshared.until), maps.Clone(b.unshared.made)}
	b.mu.Unlock()
	if err := told.tell(ctx, db); err != nil {
		return fmt.Errorf("share rate limits: %w", err)
	}
	b.forget(told)

	rows, _ := db.Query(ctx, `
		SELECT account, until - now(), 0 FROM forge_waits WHERE until > now()
		UNION ALL
		SELECT account, '0', sum(made) FROM forge_creations WHERE at > now() - $1::interval GROUP BY account`, creationWindow)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Account string
		Wait    time.Duration
		Made    int
	}])
	if err != nil {
		return fmt.Errorf("read rate limits: %w", err)
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	b.made = map[string]int{}
	for _, row := range all {
		// The last moment of a wait is no news, and may be over here already.
		if b.made[row.Account] += row.Made; row.Wait > SyncEvery {
			b.extend(row.Account, row.Wait)
		}
	}
	maps.DeleteFunc(b.until, func(_ string, until time.Time) bool { return time.Until(until) <= 0 })
	return nil
}

// forget takes what the database has been told out of the news.
func (b *Board) forget(told news) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.unshared.until, func(name string, until time.Time) bool { return until.Equal(told.until[name]) })
	for name, n := range told.made {
		b.made[name] += n
		if b.unshared.made[name] -= n; b.unshared.made[name] == 0 {
			delete(b.unshared.made, name)
		}
	}
}

// tell also clears away what has run out, so that the tables hold next to nothing.
func (n news) tell(ctx context.Context, db postgres.Querier) error {
	for _, name := range slices.Sorted(maps.Keys(n.until)) {
		_, err := db.Exec(ctx, `
			WITH over AS (
				DELETE FROM forge_waits WHERE account IN (SELECT account FROM forge_waits WHERE until < now() AND account <> $1 FOR UPDATE SKIP LOCKED))
			INSERT INTO forge_waits AS w (account, until) VALUES ($1, now() + $2)
			ON CONFLICT (account) DO UPDATE SET until = greatest(w.until, excluded.until)`, name, time.Until(n.until[name]))
		if err != nil {
			return err
		}
	}
	if len(n.made) == 0 {
		return nil
	}
	_, err := db.Exec(ctx, `
		WITH over AS (
			DELETE FROM forge_creations WHERE ctid = ANY(ARRAY(SELECT ctid FROM forge_creations WHERE at < now() - $2::interval FOR UPDATE SKIP LOCKED)))
		INSERT INTO forge_creations (account, made) SELECT key, value::integer FROM jsonb_each_text($1)`, n.made, creationWindow)
	return err
}
