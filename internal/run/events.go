package run

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// Milestone is what happened to a run. It is worded for the log.
type Milestone string

// The milestones that a [Queue] tells of.
const (
	WasClaimed  Milestone = "run assigned"
	WasRequeued Milestone = "run queued again"
	WasLost     Milestone = "apply lost"
	HasEnded    Milestone = "run ended"
)

// Event is a milestone that has been committed.
type Event struct {
	What Milestone
	// Expired is true if the cause was the worker's silence.
	Expired bool

	Run     uuid.UUID
	Kind    protocol.Kind
	Attempt int
	Worker  string
	Repo    string
	// Pull is zero for drift.
	Pull int
	// Status is the state as people see it.
	Status string
	// Error is the start of why the run as a whole failed.
	Error string
	// Age is the time since the run was queued, and Worked since it started, if it has.
	Age, Worked time.Duration
}

// Log writes the event's line.
func (e Event) Log(log *slog.Logger) {
	level, attrs := slog.LevelInfo, []any{"run", e.Run, "attempt", e.Attempt, "kind", e.Kind, "worker", e.Worker, "repo", e.Repo}
	if e.Pull != 0 {
		attrs = append(attrs, "pull", e.Pull)
	}
	switch e.What {
	case WasClaimed:
		attrs = append(attrs, "waited", e.Age.Round(time.Millisecond).String())
	case HasEnded:
		attrs = append(attrs, "status", e.Status, "took", e.Worked.Round(time.Millisecond).String())
	case WasRequeued, WasLost:
	}
	if e.Error != "" {
		attrs = append(attrs, "error", e.Error)
	}
	if e.Expired {
		level, attrs = slog.LevelWarn, append(attrs, "reason", "its worker stopped answering")
	}
	log.Log(context.Background(), level, string(e.What), attrs...)
}

// readEvent describes a run that an attempt has just let go of, or been given.
func readEvent(ctx context.Context, db postgres.Querier, id uuid.UUID) (Event, error) {
	e := Event{Run: id}
	var state State
	err := db.QueryRow(ctx, `
		SELECT kind, attempt, worker, state, status, left(error, 500), now() - created_at, coalesce(now() - started_at, '0'),
			(SELECT path FROM repositories WHERE id = r.repository_id), coalesce((SELECT number FROM pull_requests WHERE id = r.pull_id), 0)
		FROM runs r WHERE id = $1`, id).Scan(&e.Kind, &e.Attempt, &e.Worker, &state, &e.Status, &e.Error, &e.Age, &e.Worked, &e.Repo, &e.Pull)
	if err != nil {
		return e, fmt.Errorf("describe run %s: %w", id, err)
	}
	switch state {
	case Queued:
		e.What = WasRequeued
	case Lost:
		e.What = WasLost
	case Finished, Aborted:
		e.What = HasEnded
	case Claimed, Running:
		e.What = WasClaimed
	}
	return e, nil
}

// release commits the end of an attempt, and then tells of it. end returns the run, whose row it has locked.
func (q *Queue) release(ctx context.Context, expired bool, end func(pgx.Tx) (uuid.UUID, error)) error {
	var e Event
	err := pgx.BeginFunc(ctx, q.Pool, func(tx pgx.Tx) error {
		id, err := end(tx)
		if err == nil {
			e, err = readEvent(ctx, tx, id)
		}
		return err
	})
	if e.Expired = expired; err == nil {
		q.tell(e)
	}
	return err
}

// tellOfClaim cannot fail: the run is the worker's by now.
func (q *Queue) tellOfClaim(ctx context.Context, a *protocol.Assignment) {
	if e, err := readEvent(ctx, q.Pool, uuid.MustParse(a.RunID)); err == nil {
		e.What = WasClaimed // even if it has been withdrawn since
		q.tell(e)
	}
}

func (q *Queue) tell(e Event) {
	if q.Observe != nil {
		q.Observe(e)
	}
}

// Log writes a line for each run that committed edits have queued, started or stopped. log names their owner.
func (e Edits) Log(log *slog.Logger) {
	for _, r := range e.Abort {
		log.Info("run withdrawn", "run", r.ID, "kind", r.Kind, "reason", r.Error)
	}
	for _, id := range e.Cancel {
		log.Info("apply asked to stop", "run", id, "kind", protocol.Apply)
	}
	if r := e.Start; r != nil {
		log.Info("apply started", "run", r.ID, "kind", r.Kind, "attempt", r.Attempt)
	}
	for _, r := range e.Queue {
		log.Info("run queued", "run", r.ID, "kind", r.Kind, "route", r.Route, "dirspaces", len(r.Tasks))
	}
}

// Log writes the line of a build that has been queued. log names its owner.
func (b Build) Log(log *slog.Logger) {
	log.Info("run queued", "run", b.ID, "kind", protocol.Build, "route", b.Job.Builder)
}
