package migrations_test

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"stategraph/internal/postgres"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/migrations"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

var quiet = slog.New(slog.DiscardHandler)

func exec(t *testing.T, pool *pgxpool.Pool, sql string) {
	t.Helper()
	if _, err := pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

func TestReplicasStartTogether(t *testing.T) {
	url := pgtest.EmptyURL(t)
	var replicas errgroup.Group
	for range 4 {
		replicas.Go(func() error {
			pool, err := postgres.Connect(t.Context(), url, 1)
			if err != nil {
				return err
			}
			defer pool.Close()
			if err := migrations.Apply(t.Context(), pool, quiet); err != nil {
				return err
			}
			_, err = pool.Exec(t.Context(), `SELECT FROM tenants, river_job`)
			return err
		})
	}
	if err := replicas.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestAnUpToDateDatabaseIsOnlyRead(t *testing.T) {
	pool := pgtest.Connect(t, pgtest.URL(t)+"&default_transaction_read_only=on")
	if err := migrations.Apply(t.Context(), pool, quiet); err != nil {
		t.Fatal(err)
	}
}

func TestTheLockOfAKilledProcessRunsOut(t *testing.T) {
	pool := pgtest.New(t)
	exec(t, pool, `CREATE SCHEMA fresh;
		CREATE TABLE fresh.goose_lock (LIKE goose_lock INCLUDING ALL);
		INSERT INTO fresh.goose_lock SELECT * FROM goose_lock;
		DROP SCHEMA public CASCADE;
		ALTER SCHEMA fresh RENAME TO public;
		UPDATE goose_lock SET locked = true, locked_by = 'killed', lease_expires_at = now() + '300 ms'`)
	if err := migrations.Apply(t.Context(), pool, quiet); err != nil {
		t.Fatal(err)
	}
	exec(t, pool, `SELECT FROM tenants, river_job`)
}

// laterRelease has this one's migrations, and one more.
func laterRelease(sql string) fs.FS {
	later := fstest.MapFS{"09000_later.sql": {Data: []byte("-- +goose Up\n" + sql)}}
	for _, name := range must.Get(fs.Glob(migrations.Files, "*.sql")) {
		later[name] = &fstest.MapFile{Data: must.Get(migrations.Files.ReadFile(name))}
	}
	return later
}

func TestAcceptsWhatALaterReleaseHasAdded(t *testing.T) {
	ctx, pool := t.Context(), pgtest.New(t)
	must.Do(migrations.ApplyFiles(ctx, pool, laterRelease(`ALTER TABLE runs ADD later text;`), quiet))
	exec(t, pool, `SELECT later FROM runs; INSERT INTO river_migration (line, version) VALUES ('main', 9999)`)

	must.Do(migrations.Apply(ctx, pool, quiet))
	must.Do(migrations.Check(ctx, pool))
	verify.Equal(t, must.Get(migrations.Pending(ctx, pool)), false)
}

func TestRefusesWhatALaterReleaseDeclaresIncompatible(t *testing.T) {
	ctx, pool := t.Context(), pgtest.New(t)
	later := laterRelease(`ALTER TABLE wakeups DROP actor; UPDATE schema_floor SET version = 9000;`)
	for range 2 { // It may restart.
		must.Do(migrations.ApplyFiles(ctx, pool, later, quiet))
	}
	for _, err := range []error{migrations.Apply(ctx, pool, quiet), migrations.Check(ctx, pool), verify.ErrOf(migrations.Pending(ctx, pool))} {
		if !errors.Is(err, migrations.ErrNewerDatabase) || !strings.Contains(err.Error(), "knows migration 9000") {
			t.Errorf("got the error %v", err)
		}
	}
}

func TestAMigrationThatWaitsForATableLetsOthersPass(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	pool := pgtest.New(t)
	long := must.Get(pool.Begin(ctx))
	defer long.Rollback(ctx)
	must.Get(long.Exec(ctx, `SELECT FROM runs`))

	var upgrade errgroup.Group
	upgrade.Go(func() error {
		return migrations.ApplyFiles(ctx, pool, laterRelease(`ALTER TABLE runs ADD later text;`), quiet)
	})
	for waiting := false; !waiting; {
		must.Do(pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_locks WHERE relation = 'runs'::regclass AND NOT granted)`).Scan(&waiting))
	}
	// Behind a migration that kept its place in the queue, this would wait for the long transaction.
	must.Get(pool.Exec(ctx, `UPDATE runs SET lease_until = now()`))

	must.Do(long.Commit(ctx))
	must.Do(upgrade.Wait())
	exec(t, pool, `SELECT later FROM runs`)
}

func TestAMigrationThatFailsIsNotTriedAgain(t *testing.T) {
	err := migrations.ApplyFiles(t.Context(), pgtest.New(t), laterRelease(`ALTER TABLE missing ADD later text;`), quiet)
	if err == nil || !strings.Contains(err.Error(), `"missing" does not exist`) {
		t.Errorf("got the error %v", err)
	}
}
