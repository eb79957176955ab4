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
)

// State is one workspace of a root module.
type State struct {
	ID uuid.UUID `json:"id"`
	Name
	Group            uuid.UUID  `json:"group_id" jsonschema_description:"Shared by the workspaces of one name. It is what stategraph.json holds."`
	Mirror           bool       `json:"mirror" jsonschema_description:"True for the masked copy of a state that lives in another backend."`
	Repository       string     `json:"repository,omitempty" jsonschema_description:"With dir, the dirspace that it is bound to, or that it mirrors."`
	Dir              string     `json:"dir,omitempty"`
	Lineage          string     `json:"lineage"`
	Serial           int64      `json:"serial"`
	TerraformVersion string     `json:"terraform_version"`
	Resources        int        `json:"resources"`
	Instances        int        `json:"instances"`
	LockedBy         *uuid.UUID `json:"locked_by,omitempty" jsonschema_description:"The transaction that has locked the whole state."`
	CreatedAt        time.Time  `json:"created_at"`
	UpdatedAt        time.Time  `json:"updated_at"`
	DeletedAt        *time.Time `json:"deleted_at,omitempty"`

	tenant, repository uuid.UUID
	// version counts the writes.
	version int64
	// revision counts the changes to its records, and recorded is the version that they reflect.
	revision, recorded int64
	// rootDir is the latest [Origin.Dir].
	rootDir string
}

// Written reports whether anything has been written to the state since it was made.
func (st State) Written() bool { return st.version > 0 }

const stateColumns = `id, name, workspace, group_id, mirror, lineage, serial, terraform_version, resources, instances, locked_by,
	created_at, updated_at, deleted_at, tenant_id, version, root_dir, revision, recorded,
	repository_id, coalesce((SELECT path FROM repositories WHERE id = repository_id), ''), coalesce(dir, '')`

func scanState(row pgx.CollectableRow) (st State, err error) {
	err = row.Scan(&st.ID, &st.Name.Name, &st.Workspace, &st.Group, &st.Mirror, &st.Lineage, &st.Serial, &st.TerraformVersion,
		&st.Resources, &st.Instances, &st.LockedBy, &st.CreatedAt, &st.UpdatedAt, &st.DeletedAt, &st.tenant, &st.version, &st.rootDir,
		&st.revision, &st.recorded, &st.repository, &st.Repository, &st.Dir)
	return st, err
}

// selectStates reads the states that the end of a statement, from its WHERE on, picks.
func selectStates(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]State, error) {
	rows, _ := db.Query(ctx, `SELECT `+stateColumns+` FROM states `+rest, args...)
	return pgx.CollectRows(rows, scanState)
}

// stateByID returns one of a tenant's states, unless it has been deleted.
func stateByID(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (State, error) {
	found, err := selectStates(ctx, db, `WHERE tenant_id = $1 AND id = $2`, tenant, id)
	switch {
	case err != nil:
		return State{}, fmt.Errorf("find a state: %w", err)
	case len(found) == 0:
		return State{}, refusal.NotFound.Errorf("there is no state with the id %s; `stategraph states list` names them", id)
	case found[0].DeletedAt != nil:
		return State{}, found[0].deleted()
	}
	return found[0], nil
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
