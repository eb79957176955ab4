package graph

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/postgres"
	"stategraph/internal/repo"
	"stategraph/internal/tfstate"
)

// Place is a dirspace of a repository, and the backend that a run found it to have.
type Place struct {
	Repo    repo.Repository
	Key     dirspace.Key
	Backend tfstate.Backend
}

// origin roots local paths at the repository, as a checkout's own path differs from run to run.
func (p Place) origin() Origin {
	dir := path.Join("/", p.Repo.ID.String(), p.Key.Dir)
	return Origin{Location: p.Backend.Locate(dir), Dir: dir}
}

// StateAt returns the state that describes a dirspace: the one here that is its backend, or else its mirror, or else
// the one that is bound to it.
func (s *Store) StateAt(ctx context.Context, db postgres.Querier, p Place, lineage string) (st State, ok bool, err error) {
	if st, ok, err = s.backendOrMirror(ctx, db, p, lineage); ok || err != nil {
		return st, ok, err
	}
	bound, err := boundTo(ctx, db, p.Repo, p.Key)
	if bound == nil {
		return State{}, false, err
	}
	return *bound, true, nil
}

// backendOrMirror returns the state here that is a dirspace's backend, or else its mirror.
//
// Any configuration can name any backend, and another server may have a state of the same name. So a state here counts
// only if it has the lineage that the run read, which is random and known only to those who can read the state.
func (s *Store) backendOrMirror(ctx context.Context, db postgres.Querier, p Place, lineage string) (st State, ok bool, err error) {
	var backend *id
	if location := p.origin().Location; location.IsStategraph() && lineage != "" {
		backend = s.located(p.Repo.Tenant, location)
	}
	found, err := selectStates(ctx, db, `
		WHERE tenant_id = $1 AND deleted_at IS NULL AND id IN (
			SELECT id FROM states WHERE mirror AND (repository_id, dir, workspace) = ($2, $3, $4) AND deleted_at IS NULL
			UNION ALL SELECT state_id FROM state_locators JOIN states s ON s.id = state_id WHERE locator = $5 AND NOT s.mirror AND s.lineage = $6)
		ORDER BY mirror LIMIT 1`, p.Repo.Tenant, p.Repo.ID, p.Key.Dir, p.Key.Workspace, backend, postgres.Text(lineage))
	if err != nil {
		return State{}, false, fmt.Errorf("find the state of %s: %w", p.Key, err)
	} else if len(found) == 0 {
		return State{}, false, nil
	}
	return found[0], true, nil
}

// DirspacesOf returns the dirspaces of a repository's mirrors and bound states, by [Name.String]. It leaves out a name
// that another repository's mirror has too, as one with the same path on another forge would.
func (s *Store) DirspacesOf(ctx context.Context, in repo.Repository) (map[string]dirspace.Key, error) {
	var (
		keys = map[string]dirspace.Key{}
		name Name
		dir  string
	)
	rows, _ := s.Pool.Query(ctx, `
		SELECT name, workspace, dir FROM states m WHERE repository_id = $1 AND deleted_at IS NULL AND NOT EXISTS (
			SELECT FROM states WHERE (tenant_id, name, workspace) = (m.tenant_id, m.name, m.workspace) AND id <> m.id AND deleted_at IS NULL)`, in.ID)
	_, err := pgx.ForEachRow(rows, []any{&name.Name, &name.Workspace, &dir}, func() error {
		keys[name.String()] = dirspace.Key{Dir: dir, Workspace: name.Workspace}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the states of %s: %w", in.OnForge.Path, err)
	}
	return keys, nil
}

// Reflection is a dirspace's state as a run found it.
type Reflection struct {
	Place
	File *tfstate.File
	// NotBefore is a time, on the database's clock, at which no later file had been mirrored.
	NotBefore time.Time
	// Passive is for a run that only read the state. It may know fewer secrets than the apply that wrote it, so it
	// leaves a mirror of the same serial as that is masked.
	Passive bool
	By      Author
}

// Mirror makes the masked values of a file the latest version of its dirspace's mirror. A mirror follows its
// backend to any serial or lineage. It does nothing if the mirror may be newer. If the backend is a state here,
// it deletes the mirror, which would count everything a second time. Nor is one made while the dirspace's bound state
// has all that the file does.
func (s *Store) Mirror(ctx context.Context, r Reflection) error {
	bound, err := boundTo(ctx, s.Pool, r.Repo, r.Key)
	if err != nil || bound != nil && bound.covers(r.File) && !r.origin().Location.IsStategraph() {
		return err
	}
	var (
		st   State
		done outcome
	)
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
		if st, err = s.obtainMirror(ctx, tx, r.Place, r.File.Lineage); err != nil || !st.Mirror {
			return err
		}
		u := Upload{File: r.File, Via: Mirrored, Origin: r.origin(), By: r.By}
		switch related := postgres.Text(r.File.Lineage) == st.Lineage; {
		case !st.Written(), related && r.File.Serial > st.Serial:
		case st.UpdatedAt.After(r.NotBefore):
			return nil
		case r.Passive && related && r.File.Serial == st.Serial:
			return s.addLocators(ctx, tx, st, s.located(st.tenant, u.Origin.Location)) // It may have moved.
		}
		st.rootDir = u.Origin.Dir
		c, same, err := s.compare(ctx, tx, st, r.File)
		if err == nil {
			done, err = s.commit(ctx, tx, st, uuid.Nil, c, same, u)
		}
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("mirror the state of %s: %w", r.Key, err)
	case !st.Mirror:
		return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return s.retireMirror(ctx, tx, r.Repo, r.Key, r.By) })
	}
	return s.settle(ctx, done)
}

// covers reports whether the state is the file, or has followed on from it.
func (st State) covers(f *tfstate.File) bool {
	return st.Written() && st.Lineage == postgres.Text(f.Lineage) && st.Serial >= f.Serial
}

// obtainMirror holds the state that describes a dirspace, making a mirror if there is none.
func (s *Store) obtainMirror(ctx context.Context, tx pgx.Tx, p Place, lineage string) (State, error) {
	name := p.Repo.OnForge.Path + "//" + p.Key.Dir
	st, ok, err := s.backendOrMirror(ctx, tx, p, lineage)
	if err == nil && !ok {
		_, err = tx.Exec(ctx, `
			INSERT INTO states (tenant_id, name, mirror, repository_id, dir, workspace, group_id) VALUES ($1, $2, true, $3, $4, $5, $6)
			ON CONFLICT DO NOTHING`, p.Repo.Tenant, name, p.Repo.ID, p.Key.Dir, p.Key.Workspace, uuid.NewSHA1(p.Repo.ID, []byte(p.Key.Dir)))
		if err == nil {
			st, ok, err = s.backendOrMirror(ctx, tx, p, lineage)
		}
		if err == nil && !ok {
			err = errors.New("another state has taken its group")
		}
	}
	if err != nil || !st.Mirror {
		return st, err
	}
	// The repository may have been renamed.
	if _, err := tx.Exec(ctx, `UPDATE states SET name = $2 WHERE id = $1`, st.ID, name); err != nil {
		return st, err
	}
	return hold(ctx, tx, st.ID)
}
