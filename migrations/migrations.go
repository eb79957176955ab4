// Package migrations holds Stategraph's database schema and brings a database up to it. Migrations only go forward.
//
// Servers of the release before go on running while a migration is applied, and may restart afterwards. So a program
// accepts a database that is ahead of it, unless a later migration has raised the version in the table schema_floor.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed *.sql
var files embed.FS

const (
	// lease is the longest that a process killed while migrating delays the next one.
	lease     = 5 * time.Second
	heartbeat = time.Second
	// A replica waits up to lockWait for another's migrations, and a migration as long for its tables.
	lockWait = 30 * time.Minute
	lockPoll = 100 * time.Millisecond
	// While a migration waits for a table, so does every query that comes after it. It therefore gives way after
	// tableWait, which is well within a worker's lease, and tries again after tablePause.
	tableWait  = 500 * time.Millisecond
	tablePause = time.Second
)

// ErrNewerDatabase reports a database that a later release has changed in a way that this one cannot work with.
var ErrNewerDatabase = errors.New("the database is too new for this program")

// Apply runs the migrations that the database lacks, both Stategraph's and its job queue's. Any number of
// processes may call it at once. It takes no lock on a database that is up to date.
func Apply(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) error {
	if err := apply(ctx, pool, files, log); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// Pending reports whether Apply would change the database. It only reads.
func Pending(ctx context.Context, pool *pgxpool.Pool) (bool, error) {
	known, err := ownVersions()
	if err != nil {
		return false, err
	}
	return known.pending(ctx, pool)
}

// Check fails with [ErrNewerDatabase] once a later release has shut this one out. It is cheap enough to poll.
func Check(ctx context.Context, pool *pgxpool.Pool) error {
	known, err := ownVersions()
	if err != nil {
		return err
	}
	return known.check(ctx, pool)
}

func apply(ctx context.Context, pool *pgxpool.Pool, files fs.FS, log *slog.Logger) (err error) {
	known, err := knownVersions(files)
	if err != nil {
		return err
	}
	if pending, err := known.pending(ctx, pool); err != nil || !pending {
		return err
	}

	log.Info("migrating the database", "schema", known.schema)
	// Connections outside the pool, so that nothing can starve the lock's heartbeat.
	db := stdlib.OpenDB(*pool.Config().ConnConfig)
	defer db.Close()
	unlock, err := takeLock(ctx, db)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()

	// Whoever held the lock may have done the work, or may have been a later release.
	if pending, err := known.pending(ctx, pool); err != nil || !pending {
		return err
	}
	return migratePolitely(ctx, pool, files, log)
}

// migratePolitely never keeps the running servers from a table for long by waiting for it.
func migratePolitely(ctx context.Context, pool *pgxpool.Pool, files fs.FS, log *slog.Logger) error {
	config := pool.Config()
	config.MaxConns = 4
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, fmt.Sprintf(`SET lock_timeout = %d`, tableWait.Milliseconds()))
		return err
	}
	polite, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer polite.Close()

	for try, deadline := 1, time.Now().Add(lockWait); ; try++ {
		err := migrate(ctx, polite, files)
		if !gaveWay(err) {
			return err
		} else if time.Now().After(deadline) {
			return fmt.Errorf("a table was in use for %s: look for a long transaction in pg_stat_activity: %w", lockWait, err)
		}
		if try%20 == 1 { // twice a minute
			log.Warn("a migration is waiting for a table that is in use", "error", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(tablePause):
		}
	}
}

// gaveWay reports whether a migration was rolled back for another transaction's sake.
func gaveWay(err error) bool {
	const lockNotAvailable, deadlockDetected = "55P03", "40P01"
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (pgErr.Code == lockNotAvailable || pgErr.Code == deadlockDetected)
}

// migrate runs each migration in a transaction of its own.
func migrate(ctx context.Context, pool *pgxpool.Pool, files fs.FS) error {
	queue, err := queueMigrator(pool)
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("job queue: %w", err)
	}
	db := stdlib.OpenDBFromPool(pool)
	defer db.Close()
	schema, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = schema.Up(ctx)
	}
	return err
}

func queueMigrator(pool *pgxpool.Pool) (*rivermigrate.Migrator[pgx.Tx], error) {
	return rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
}

// takeLock uses goose's table locker directly, so that it covers the job queue's migrations too.
func takeLock(ctx context.Context, db *sql.DB) (unlock func() error, err error) {
	locker, err := lock.NewPostgresTableLocker(
		lock.WithTableLeaseDuration(lease),
		lock.WithTableHeartbeatInterval(heartbeat),
		lock.WithTableLockTimeout(lockPoll, uint64(lockWait/lockPoll)),
		lock.WithTableUnlockTimeout(lockPoll, 3), // the lease runs out anyway
	)
	if err != nil {
		return nil, err
	}
	if err := locker.Lock(ctx, db); err != nil {
		return nil, err
	}
	return func() error { return locker.Unlock(ctx, db) }, nil
}
