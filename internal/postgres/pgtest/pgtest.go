// Package pgtest gives each test a PostgreSQL database of its own, on one private server per test binary.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/postgres"
	"stategraph/migrations"
)

const (
	template = "migrated"
	poolSize = 16
)

// server is the test binary's PostgreSQL. It starts when a test first asks for a database.
type server struct {
	reaper  *reaper
	private *postgres.Private
	admin   *pgxpool.Pool
	serial  atomic.Int64
}

var (
	shared  server
	started = sync.OnceValue(shared.start)
)

// Main runs the tests, then stops the server and removes its files:
//
//	func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }
//
// If the test binary ends any other way, that happens just after it has gone.
func Main(m interface{ Run() int }) int {
	code := m.Run()
	if err := shared.stop(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		return max(code, 1)
	}
	return code
}

// New returns a pool on a fresh, migrated database. Both end with the test.
func New(t testing.TB) *pgxpool.Pool {
	t.Helper()
	return Connect(t, URL(t))
}

// Connect returns a pool on url that is closed when the test ends.
func Connect(t testing.TB, url string) *pgxpool.Pool {
	t.Helper()
	pool, err := postgres.Connect(t.Context(), url, poolSize)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// URL returns the address of a fresh, migrated database that is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	return clone(t, template)
}

// EmptyURL is like [URL], but the database has no tables.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// LastingURL is like [URL], but the database is for several tests, and lasts until [Main] returns.
func LastingURL() (string, error) {
	name, err := create(context.Background(), template)
	if err != nil {
		return "", err
	}
	return shared.url(name), nil
}

func create(ctx context.Context, from string) (name string, err error) {
	if err := started(); err != nil {
		return "", err
	}
	name = fmt.Sprintf("test_%d", shared.serial.Add(1))
	_, err = shared.admin.Exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+from)
	return name, err
}

func clone(t testing.TB, from string) string {
	t.Helper()
	name, err := create(t.Context(), from)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := shared.admin.Exec(context.Background(), "DROP DATABASE "+name+" WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return shared.url(name)
}

func (s *server) url(database string) string {
	return strings.Replace(s.private.URL(), "/postgres?", "/"+database+"?", 1)
}

func (s *server) start() error {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "pgtest-")
	if err != nil {
		return err
	}
	if s.reaper, err = startReaper(dir); err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	if s.private, err = postgres.StartPrivate(ctx, dir, slog.New(slog.DiscardHandler), postgres.Disposable()); err != nil {
		return err
	}
	if s.admin, err = postgres.Connect(ctx, s.private.URL(), poolSize); err != nil {
		return err
	}
	if _, err := s.admin.Exec(ctx, "CREATE DATABASE "+template); err != nil {
		return err
	}
	pool, err := postgres.Connect(ctx, s.url(template), poolSize)
	if err != nil {
		return err
	}
	defer pool.Close()
	return migrations.Apply(ctx, pool, slog.New(slog.DiscardHandler))
}

// stop undoes as much of start as was done.
func (s *server) stop() (err error) {
	if s.admin != nil {
		s.admin.Close()
	}
	if s.private != nil {
		err = s.private.Stop()
	}
	if s.reaper != nil {
		err = errors.Join(err, s.reaper.finish())
	}
	return err
}
