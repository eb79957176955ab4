package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
)

// Stoppable reports whether there is anything to cancel. A lost apply's worker may still be listening.
func (s State) Stoppable() bool { return s.Active() || s == Lost }

// Target is a run that someone wants to cancel or to plan again.
type Target struct {
	ID       uuid.UUID
	Kind     protocol.Kind
	State    State
	Revision int
	Head     string
	// Both ids are zero for a build that drift needs.
	PullID, DriftID int64
	Dirspaces       []dirspace.Key
}

// FindTarget returns one of a tenant's runs.
func FindTarget(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (Target, error) {
	t := Target{ID: id}
	err := db.QueryRow(ctx, `
		SELECT kind, state, revision, head, coalesce(pull_id, 0), coalesce(drift_id, 0),
			(SELECT jsonb_agg(jsonb_build_object('dir', dir, 'workspace', workspace) ORDER BY position) FROM tasks WHERE run_id = r.id)
		FROM runs r WHERE tenant_id = $1 AND id = $2`, tenant, id).Scan(&t.Kind, &t.State, &t.Revision, &t.Head, &t.PullID, &t.DriftID, &t.Dirspaces)
	if errors.Is(err, pgx.ErrNoRows) {
		return t, refusal.NotFound.Errorf("there is no run %s; `stategraph runs list` names them", id)
	} else if err != nil {
		return t, fmt.Errorf("find a run: %w", err)
	}
	return t, nil
}

// HoldBuild returns the id of a pull request's build that is under way, which cannot end before tx does, or else zero.
func HoldBuild(ctx context.Context, tx pgx.Tx, pullID int64) (id uuid.UUID, err error) {
	err = tx.QueryRow(ctx, `SELECT id FROM runs WHERE pull_id = $1 AND kind = 'build' AND state IN ('queued', 'running') FOR NO KEY UPDATE`, pullID).Scan(&id)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return id, fmt.Errorf("find the build under way: %w", err)
	}
	return id, nil
}
