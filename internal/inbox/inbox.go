// Package inbox stores each webhook delivery together with the work that it calls for.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/command"
	"stategraph/internal/installation"
	"stategraph/internal/jobs"
	"stategraph/internal/outbox"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/webhook"
)

// Inbox takes the deliveries of all installations.
type Inbox struct {
	Pool          *pgxpool.Pool
	Queue         *jobs.Queue
	Installations *installation.Registry
	Allowlist     repo.Allowlist
	// DefaultBranchMoved is told of a push once it is stored.
	DefaultBranchMoved func(context.Context, repo.Repository) error
	Journal            Journal
	Log                *slog.Logger
}

// From returns the store for the deliveries that one installation's secret has verified.
func (in *Inbox) From(c *installation.Connection) webhook.Store { return door{in, c} }

type door struct {
	*Inbox
	from *installation.Connection
}

func (in door) StoreDelivery(ctx context.Context, d webhook.Delivery) error {
	t, err := in.take(ctx, d)
	in.note(in.from, d, t, err)
	return err
}

func (in door) take(ctx context.Context, d webhook.Delivery) (taken, error) {
	if d.Repo.ID == 0 || d.Kind == webhook.Commented && (d.Comment.ID == 0 || d.Actor == "") {
		return taken{}, fmt.Errorf("%w: the payload lacks the id of its repository, or the id or author of its comment", webhook.ErrRefused)
	}
	if d.Kind == webhook.Commented {
		line, ok := command.Find(d.Comment.Body)
		if !ok || outbox.IsOurs(d.Comment.Body) {
			return taken{}, fmt.Errorf("%w: the comment is not a command", webhook.ErrIgnored)
		}
		d.Comment.Body = line
	}
	t, err := in.store(ctx, in.from, d)
	if errors.Is(err, errUnplaced) {
		t.why = err
		t.heldID, err = in.hold(ctx, in.from, d)
	}
	return t, err
}

const addDelivery = `
	INSERT INTO deliveries (tenant_id, repository_id, delivery_id, kind, pull_number, actor)
	VALUES ($1, $2, $3, $4, nullif($5, 0), $6) ON CONFLICT DO NOTHING`

// store takes a delivery whose comment has been cut down to its command.
func (in *Inbox) store(ctx context.Context, from *installation.Connection, d webhook.Delivery) (t taken, err error) {
	r, err := in.admit(ctx, from, d.Repo)
	if err != nil {
		return t, err
	}
	if d.Kind != webhook.Pushed && d.Kind != webhook.Commented {
		return in.wakePull(ctx, r, d)
	}
	err = pgx.BeginFunc(ctx, in.Pool, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, addDelivery, r.Tenant, r.ID, d.ID, d.Kind, d.Pull, d.Actor)
		switch {
		case err != nil:
		case tag.RowsAffected() == 0:
			t.repeat = true
		case d.Kind == webhook.Pushed:
			err = in.wakeDestination(ctx, tx, r, d)
		default:
			t, err = in.addCommand(ctx, tx, r, d)
		}
		return err
	})
	if err != nil {
		return taken{}, err
	} else if d.Kind == webhook.Pushed && d.Branch == d.Repo.DefaultBranch {
		err = in.DefaultBranchMoved(ctx, r)
	}
	return t, err
}

// wakePull stores the webhooks that come in floods. On a busy machine each round trip to the database waits for a
// core, so this makes one write, and leaves the job for later.
func (in *Inbox) wakePull(ctx context.Context, r repo.Repository, d webhook.Delivery) (taken, error) {
	record, err := pull.Ensure(ctx, in.Pool, r, d.Pull)
	if err != nil {
		return taken{}, err
	}
	tag, err := in.Pool.Exec(ctx, `
		WITH added AS (`+addDelivery+` RETURNING tenant_id, actor, delivery_id)
		INSERT INTO wakeups (tenant_id, pull_id, cause, actor, commit_id, delivery) SELECT tenant_id, $7, $8, actor, $9, delivery_id FROM added`,
		r.Tenant, r.ID, d.ID, d.Kind, d.Pull, d.Actor, record.ID, causeOf(d.Kind), d.Commit)
	if err != nil {
		return taken{}, fmt.Errorf("store a delivery: %w", err)
	} else if tag.RowsAffected() == 0 {
		return taken{repeat: true}, nil
	}
	in.Queue.Soon(jobs.Reconcile, record.ID)
	return taken{pullID: record.ID}, nil
}

func causeOf(kind webhook.Kind) pull.Cause {
	switch kind {
	case webhook.PullClosed:
		return pull.Ended
	case webhook.Reviewed:
		return pull.Reviewed
	case webhook.Enqueued:
		return pull.Enqueued
	default:
		return pull.Changed
	}
}

func (in *Inbox) addCommand(ctx context.Context, tx pgx.Tx, r repo.Repository, d webhook.Delivery) (taken, error) {
	record, err := pull.Ensure(ctx, tx, r, d.Pull)
	if err != nil {
		return taken{}, err
	}
	added, err := pull.AddCommand(ctx, tx, record.Ref, pull.Comment{
		ID: d.Comment.ID, Author: d.Actor, Line: d.Comment.Body, WrittenAt: d.Comment.WrittenAt, Delivery: d.ID,
	})
	if err != nil || !added {
		return taken{repeat: true}, err
	}
	if err := outbox.Add(ctx, tx, in.Queue, record.Ref, outbox.Writes{Acknowledge: []int64{d.Comment.ID}}); err != nil {
		return taken{}, err
	}
	wakeup := pull.Wakeup{Cause: pull.Commanded, Actor: d.Actor, Commit: d.Commit, Delivery: d.ID}
	return taken{pullID: record.ID}, pull.Wake(ctx, tx, in.Queue, record.ID, wakeup)
}

// wakeDestination leaves most pull requests asleep: whether a plan is stale is judged when someone applies it.
func (in *Inbox) wakeDestination(ctx context.Context, tx pgx.Tx, r repo.Repository, d webhook.Delivery) error {
	records, err := pull.Provisional(ctx, tx, r)
	if err != nil {
		return err
	}
	for _, record := range records {
		if record.DestBranch != d.Branch {
			continue
		}
		if err := pull.Wake(ctx, tx, in.Queue, record.ID, pull.Wakeup{Cause: pull.Affected, Delivery: d.ID}); err != nil {
			return err
		}
	}
	return nil
}
