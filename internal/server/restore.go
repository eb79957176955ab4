package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/applyhold"
	"stategraph/internal/audit"
	"stategraph/internal/graph"
	"stategraph/internal/inbox"
	"stategraph/internal/postgres"
	"stategraph/internal/run"
)

var errNotPrivate = errors.New("this is for the private database; with --database-url, use pg_dump and pg_restore as docs/data.md shows")

// Backup writes an archive of the private database, beside the server if that is running. It needs no key.
func (s Storage) Backup(ctx context.Context, archive io.Writer, log *slog.Logger) error {
	if s.DatabaseURL != "" {
		return errNotPrivate
	} else if _, err := os.Stat(filepath.Join(s.DataDir, "postgres")); err != nil {
		return fmt.Errorf("%s holds no database: give the server's --data-dir", s.DataDir)
	}
	if url, err := postgres.PrivateURL(s.DataDir); err == nil {
		return postgres.Dump(ctx, s.DataDir, url, archive)
	}
	private, err := postgres.StartPrivate(ctx, s.DataDir, log)
	if err != nil {
		return err
	}
	return errors.Join(postgres.Dump(ctx, s.DataDir, private.URL(), archive), private.Stop())
}

// Restore makes the private database from an archive. It never replaces one that has tables.
func (s Storage) Restore(ctx context.Context, archive io.Reader, log *slog.Logger) (err error) {
	if s.DatabaseURL != "" {
		return errNotPrivate
	}
	private, err := postgres.StartPrivate(ctx, s.DataDir, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, private.Stop()) }()
	pool, err := postgres.Connect(ctx, private.URL(), 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	var used bool
	if err := pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'public')`).Scan(&used); err != nil {
		return err
	} else if used {
		return fmt.Errorf("%s holds a database already: give an empty --data-dir, or move its postgres folder away", s.DataDir)
	}
	if err := postgres.Restore(ctx, s.DataDir, private.URL(), archive); err != nil {
		return err
	}
	// An archive has no statistics.
	_, err = pool.Exec(ctx, `ANALYZE`)
	return err
}

// Hold keeps every apply from starting.
func (s *Store) Hold(ctx context.Context) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := applyhold.Set(ctx, tx, true); err != nil {
			return err
		}
		return s.record(ctx, tx, audit.AppliesHeld, "all applies")
	})
}

// Withdrawn counts what a backup had still to do, and that may have been done since.
type Withdrawn struct{ Applies, Plans, Commands int }

// Resume lets applies start again. Unless the database has lost nothing, it first withdraws what could lead to an apply.
func (s *Store) Resume(ctx context.Context, nothingLost bool) (w Withdrawn, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := applyhold.Check(ctx, tx); err == nil {
			return errors.New("applies are not on hold; after restoring a snapshot, run `stategraph admin hold` first")
		} else if !errors.Is(err, applyhold.ErrHeld) {
			return err
		}
		note := "the operator says that nothing was lost"
		if !nothingLost {
			if w, err = s.withdraw(ctx, tx); err != nil {
				return err
			}
			note = fmt.Sprintf("withdrawn: %d applies, %d plans, %d commands", w.Applies, w.Plans, w.Commands)
		}
		if err := applyhold.Set(ctx, tx, false); err != nil {
			return err
		}
		return s.record(ctx, tx, audit.AppliesResumed, "all applies", note)
	})
	return w, err
}

func (s *Store) withdraw(ctx context.Context, tx pgx.Tx) (w Withdrawn, err error) {
	// No decision is half made meanwhile: it could queue an apply, or answer a command, that this does not see.
	if _, err := tx.Exec(ctx, `LOCK pull_requests, drift_schedules IN EXCLUSIVE MODE`); err != nil {
		return w, fmt.Errorf("wait for the decisions under way: %w", err)
	}
	if w.Commands, err = inbox.DropCommands(ctx, tx); err != nil {
		return w, err
	}
	const why = "The server's database was restored from a backup in which this apply had not started. It may have run since, so it does not run now."
	if w.Applies, err = run.RefuseApplies(ctx, tx, s.Jobs, why); err != nil {
		return w, err
	}
	if w.Plans, err = run.DiscardPlans(ctx, tx, s.Jobs); err != nil {
		return w, err
	}
	scoped, err := graph.DiscardPlans(ctx, tx)
	w.Plans += scoped
	return w, err
}

// refuseIfHeld fails an apply that is about to start, if applies are on hold.
func (s *server) refuseIfHeld(ctx context.Context, a run.Attempt) (refused bool, err error) {
	if err = applyhold.Check(ctx, s.store.Pool); errors.Is(err, applyhold.ErrHeld) {
		return true, s.runs.Refuse(ctx, a, err.Error())
	}
	return false, err
}

func (s *server) warnOfHold(ctx context.Context) {
	s.repeat(ctx, "see whether applies are on hold", 0, func() (time.Duration, error) {
		err := applyhold.Check(ctx, s.store.Pool)
		if errors.Is(err, applyhold.ErrHeld) {
			s.Log.Error("every apply is refused, since the database was restored: bring its states up to date, then run `stategraph admin resume`")
			err = nil
		}
		return 5 * time.Minute, err
	})
}
