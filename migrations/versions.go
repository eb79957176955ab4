package migrations

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
)

// versions are the last migrations that a program holds: its own, and its job queue's.
type versions struct{ schema, queue int64 }

var ownVersions = sync.OnceValues(func() (versions, error) { return knownVersions(files) })

func knownVersions(files fs.FS) (v versions, err error) {
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return v, err
	}
	for _, name := range names {
		number, err := goose.NumericComponent(name)
		if err != nil {
			return v, fmt.Errorf("%s: %w", name, err)
		}
		v.schema = max(v.schema, number)
	}
	queue, err := queueMigrator(nil)
	if err != nil {
		return v, err
	}
	for _, m := range queue.AllVersions() {
		v.queue = max(v.queue, int64(m.Version))
	}
	return v, nil
}

// pending reports whether the database lacks a migration. It only reads: goose's own check creates its table, which
// replicas would race to do.
func (v versions) pending(ctx context.Context, pool *pgxpool.Pool) (bool, error) {
	schema, err := highest(ctx, pool, goose.DefaultTablename, "version_id")
	if err != nil {
		return false, err
	}
	queue, err := highest(ctx, pool, "river_migration", "version")
	if err != nil {
		return false, err
	}
	return schema < v.schema || queue < v.queue, v.check(ctx, pool)
}

func (v versions) check(ctx context.Context, pool *pgxpool.Pool) error {
	floor, err := highest(ctx, pool, "schema_floor", "version")
	if err == nil && floor > v.schema {
		return fmt.Errorf("%w: it needs a release that knows migration %d, and this one knows up to %d; upgrade Stategraph, or restore a backup from before the upgrade",
			ErrNewerDatabase, floor, v.schema)
	}
	return err
}

// highest returns the greatest number in a column, or zero if there is no such table yet.
func highest(ctx context.Context, pool *pgxpool.Pool, table, column string) (n int64, err error) {
	var exists bool
	if err = pool.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, table).Scan(&exists); err == nil && exists {
		err = pool.QueryRow(ctx, fmt.Sprintf(`SELECT coalesce(max(%s), 0) FROM %s`, column, table)).Scan(&n)
	}
	if err != nil {
		return 0, fmt.Errorf("read %s: %w", table, err)
	}
	return n, nil
}
