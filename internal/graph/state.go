package graph

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

// State is one workspace of a root module.
type State struct {
	ID uuid.UUID `json:"id"`
	Name
	Group            uuid.UUID  `json:"group_id" jsonschema_description:"Shared by the workspaces of one name. It is what stategraph.json holds."`
	Mirror           bool       `json:"mirror" jsonschema_description:"True for the masked copy of a state that lives in another backend."`
	Lineage          string     `json:"lineage"`
	Serial           int64      `json:"serial"`
	TerraformVersion string     `json:"terraform_version"`
	Resources        int        `json:"resources"`
	Instances        int        `json:"instances"`
	LockedBy         *uuid.UUID `json:"locked_by,omitempty" jsonschema_description:"The transaction that has locked the whole state."`
	CreatedAt        time.Time  `json:"created_at"`
	UpdatedAt        time.Time  `json:"updated_at"`
	DeletedAt        *time.Time `json:"deleted_at,omitempty"`

	tenant uuid.UUID
	// version counts the writes.
	version int64
	// rootDir is the latest [Origin.Dir].
	rootDir string
}

// Written reports whether anything has been written to the state since it was made.
func (st State) Written() bool { return st.version > 0 }

const stateColumns = `id, name, workspace, group_id, mirror, lineage, serial, terraform_version, resources, instances, locked_by,
	created_at, updated_at, deleted_at, tenant_id, version, root_dir`

func scanState(row pgx.CollectableRow) (st State, err error) {
	err = row.Scan(&st.ID, &st.Name.Name, &st.Workspace, &st.Group, &st.Mirror, &st.Lineage, &st.Serial, &st.TerraformVersion,
		&st.Resources, &st.Instances, &st.LockedBy, &st.CreatedAt, &st.UpdatedAt, &st.DeletedAt, &st.tenant, &st.version, &st.rootDir)
	return st, err
}

// selectStates reads the states that the end of a statement, from its WHERE on, picks.
func selectStates(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]State, error) {
	rows, _ := db.Query(ctx, `SELECT `+stateColumns+` FROM states `+rest, args...)
	return pgx.CollectRows(rows, scanState)
}

// Find returns a tenant's state by its id, or by its name as [ParseName] reads it, for which its group's id may
// stand. Only its own id finds a deleted one.
func (s *Store) Find(ctx context.Context, tenantID uuid.UUID, ref string) (State, error) {
	name := ParseName(ref)
	id, _ := uuid.Parse(ref) // What is no id matches none.
	group, _ := uuid.Parse(name.Name)
	found, err := selectStates(ctx, s.Pool, `WHERE tenant_id = $1 AND (id = $2 OR (name = $3 OR group_id = $5) AND workspace = $4 AND deleted_at IS NULL)`,
		tenantID, id, name.Name, name.Workspace, group)
	switch {
	case err != nil:
		return State{}, fmt.Errorf("find a state: %w", err)
	case len(found) > 1:
		return State{}, refusal.Conflict.Errorf("%d repositories have had the path in %s: give an id, such as %s or %s", len(found), diag.Quote(ref), found[0].ID, found[1].ID)
	case len(found) == 0:
		return State{}, s.noSuchState(ctx, tenantID, ref)
	}
	return found[0], nil
}

func (s *Store) noSuchState(ctx context.Context, tenantID uuid.UUID, ref string) error {
	if err := s.RefuseIfDeleted(ctx, tenantID, ParseName(ref)); refusal.KindOf(err) != "" {
		return refusal.NotFound.Errorf("%v", err)
	}
	all, err := selectStates(ctx, s.Pool, `WHERE tenant_id = $1 AND deleted_at IS NULL ORDER BY name = $2 DESC, name, workspace LIMIT 1000`,
		tenantID, ParseName(ref).Name)
	if err != nil {
		return fmt.Errorf("find a state: %w", err)
	}
	var names []string
	for _, st := range all {
		names = append(names, st.String())
	}
	hint := diag.DidYouMean(ref, names)
	if len(all) > 0 && all[0].Name.Name == ParseName(ref).Name {
		hint = "that name has other workspaces, as in " + all[0].Name.Name + ":" + all[0].Workspace
	} else if hint == "" {
		hint = "`stategraph states list` names them"
	}
	return refusal.NotFound.Errorf("there is no state %s; %s", diag.Quote(ref), hint)
}

// List returns a tenant's states by name.
func (s *Store) List(ctx context.Context, tenantID uuid.UUID, p page.Request) (page.Page[State], error) {
	type key struct {
		Name Name
		ID   uuid.UUID
	}
	after, err := page.Start(p, key{})
	if err != nil {
		return page.Page[State]{}, err
	}
	found, err := selectStates(ctx, s.Pool, `
		WHERE tenant_id = $1 AND deleted_at IS NULL AND (name, workspace, id) > ($2, $3, $4) ORDER BY name, workspace, id LIMIT $5`,
		tenantID, after.Name.Name, after.Name.Workspace, after.ID, p.Fetch())
	return page.Cut(p, found, func(st State) key { return key{st.Name, st.ID} }), err
}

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

func (st State) deleted() error {
	return refusal.Conflict.Errorf("the state %s was deleted; `stategraph tx list --state %[2]s` shows its history, and "+
		"`stategraph states export --state %[2]s --at TX` prints it as it was", st, st.ID)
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
	// The second look comes after the claims, so nobody else is making a state with this name or group.
	for range 2 {
		found, err := selectStates(ctx, tx, `WHERE (tenant_id, name, workspace) = ($1, $2, $3) AND deleted_at IS NULL AND NOT mirror FOR NO KEY UPDATE`,
			to.Tenant, to.Name.Name, to.Name.Workspace)
		if err != nil {
			return st, false, err
		} else if len(found) > 0 {
			return found[0], false, nil
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO state_claims SELECT $1, claim FROM unnest(ARRAY[$2, $3::uuid::text]) claim WHERE claim IS NOT NULL
			ON CONFLICT (tenant_id, claim) DO UPDATE SET claim = excluded.claim`, to.Tenant, to.Name.Name, orNull(to.Group))
		if err != nil {
			return st, false, err
		}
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

// Delete ends a state, and frees its name. Its history stays. Unless force is set, a state that still manages
// something is refused.
func (s *Store) Delete(ctx context.Context, st State, force bool, by Author) (t Transaction, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if st, err = hold(ctx, tx, st.ID); err != nil {
			return err
		}
		if err := refuseIfLocked(ctx, tx, st); err != nil {
			return err
		}
		var managed int
		err := tx.QueryRow(ctx, `
			SELECT count(*) FROM instances i JOIN resources r ON r.id = i.resource_id AND r.until IS NULL
			WHERE i.state_id = $1 AND i.until IS NULL AND r.mode = 'managed'`, st.ID).Scan(&managed)
		if err != nil {
			return err
		} else if managed > 0 && !force && !st.Mirror {
			return refusal.Conflict.Errorf("%s still manages instances (%d), which nothing would track any more: destroy them, or export the state and give --force", st, managed)
		}
		id, err := begin(ctx, tx, st, Deleted, Committed, by, nil)
		if err != nil {
			return err
		}
		if err := s.write(ctx, tx, st, id, &content{serial: st.Serial, lineage: st.Lineage, digest: []byte{}}); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			WITH locators AS (DELETE FROM state_locators WHERE state_id = $1), secrets AS (DELETE FROM state_secrets WHERE state_id = $1)
			UPDATE states SET deleted_at = now() WHERE id = $1`, st.ID)
		if err != nil {
			return err
		}
		t, err = findTransaction(ctx, tx, st.tenant, id)
		return err
	})
	return t, err
}

// RefuseIfDeleted refuses a name that a deleted state had. Taken for a new state, it would have a stale checkout make
// everything again.
func (s *Store) RefuseIfDeleted(ctx context.Context, tenantID uuid.UUID, name Name) error {
	found, err := selectStates(ctx, s.Pool, `WHERE (tenant_id, name, workspace) = ($1, $2, $3) ORDER BY deleted_at DESC LIMIT 1`, tenantID, name.Name, name.Workspace)
	if err != nil || len(found) == 0 || found[0].DeletedAt == nil {
		return err
	}
	return refusal.Conflict.Errorf("%v. `stategraph states create` starts one of that name afresh", found[0].deleted())
}
