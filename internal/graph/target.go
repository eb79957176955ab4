package graph

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

// Target says which state a write is for: the one with an ID if that is set, or else the one with a Name, which is
// made if it is new.
type Target struct {
	Tenant, ID uuid.UUID
	Name       Name
	// Group is the one that a new name gets, if no other has it. A directory then keeps its stategraph.json when
	// its state moves between servers.
	Group uuid.UUID
}

// Target aims a write at the state.
func (st State) Target() Target { return Target{Tenant: st.tenant, ID: st.ID, Name: st.Name} }

// Create makes an empty state.
func (s *Store) Create(ctx context.Context, to Target, by Author) (st State, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		var made bool
		if st, made, err = s.obtain(ctx, tx, to); err != nil {
			return err
		} else if !made {
			return refusal.Conflict.Errorf("there is already a state %s, with the id %s", st, st.ID)
		}
		_, err = begin(ctx, tx, st, Created, Committed, by, nil)
		return err
	})
	return st, err
}

// hold reads a state, and keeps other writers from it until tx ends.
func hold(ctx context.Context, tx pgx.Tx, id uuid.UUID) (State, error) {
	rows, _ := tx.Query(ctx, `SELECT `+stateColumns+` FROM states WHERE id = $1 FOR NO KEY UPDATE`, id)
	st, err := pgx.CollectOneRow(rows, scanState)
	if err == nil && st.DeletedAt != nil {
		return st, st.deleted()
	}
	return st, err
}

// obtain holds a write's state, making it if need be.
func (s *Store) obtain(ctx context.Context, tx pgx.Tx, to Target) (st State, made bool, err error) {
	if to.ID != uuid.Nil {
		st, err = hold(ctx, tx, to.ID)
		return st, false, err
	}
	if err := to.Name.Check(); err != nil {
		return st, false, err
	}
	st, found, err := holdNamed(ctx, tx, to)
	if found || err != nil {
		return st, false, err
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO state_claims SELECT $1, claim FROM unnest(ARRAY[$2, $3::uuid::text]) claim WHERE claim IS NOT NULL
		ON CONFLICT (tenant_id, claim) DO UPDATE SET claim = excluded.claim`, to.Tenant, to.Name.Name, orNull(to.Group))
	if err != nil {
		return st, false, err
	}
	// Whoever had the claims may have made it. Now nobody else is making a state with this name or group.
	if st, found, err = holdNamed(ctx, tx, to); found || err != nil {
		return st, false, err
	}
	rows, _ := tx.Query(ctx, `
		INSERT INTO states (tenant_id, name, workspace, group_id) VALUES ($1, $2, $3, coalesce(
			(SELECT group_id FROM states WHERE tenant_id = $1 AND name = $2 AND deleted_at IS NULL LIMIT 1),
			(SELECT $4::uuid WHERE NOT EXISTS (SELECT FROM states WHERE tenant_id = $1 AND (group_id = $4 AND deleted_at IS NULL OR id = $4))),
			gen_random_uuid()))
		RETURNING `+stateColumns, to.Tenant, to.Name.Name, to.Name.Workspace, orNull(to.Group))
	if st, err = pgx.CollectOneRow(rows, scanState); err != nil {
		return st, false, fmt.Errorf("make the state %s: %w", to.Name, err)
	}
	return st, true, s.addLocators(ctx, tx, st, s.located(st.tenant, tfstate.InStategraph(st.ID.String())),
		s.located(st.tenant, tfstate.InStategraph(st.Name.Name+":"+st.Workspace)), s.located(st.tenant, tfstate.InStategraph(st.Group.String()+":"+st.Workspace)))
}

// holdNamed is hold for the state that has a target's name, if there is one.
func holdNamed(ctx context.Context, tx pgx.Tx, to Target) (st State, found bool, err error) {
	all, err := selectStates(ctx, tx, `WHERE (tenant_id, name, workspace) = ($1, $2, $3) AND deleted_at IS NULL AND NOT mirror FOR NO KEY UPDATE`,
		to.Tenant, to.Name.Name, to.Name.Workspace)
	if err != nil || len(all) == 0 {
		return State{}, false, err
	}
	return all[0], true, nil
}
