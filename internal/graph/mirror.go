package graph

import (
	"context"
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

// StateAt returns the state that describes a dirspace: the one here that is its backend, or else its mirror.
func (s *Store) StateAt(ctx context.Context, db postgres.Querier, p Place) (st State, ok bool, err error) {
	var backend *id
	if location := p.origin().Location; location.IsStategraph() {
		backend = s.locator(p.Repo.Tenant, string(location))
	}
	found, err := selectStates(ctx, db, `
		WHERE tenant_id = $1 AND deleted_at IS NULL AND id IN (
			SELECT id FROM states WHERE mirror AND (repository_id, dir, workspace) = ($2, $3, $4) AND deleted_at IS NULL
			UNION ALL SELECT state_id FROM state_locators WHERE locator = $5)
		ORDER BY mirror LIMIT 1`, p.Repo.Tenant, p.Repo.ID, p.Key.Dir, p.Key.Workspace, backend)
	if err != nil {
		return State{}, false, fmt.Errorf("find the state of %s: %w", p.Key, err)
	} else if len(found) == 0 {
		return State{}, false, nil
	}
	return found[0], true, nil
}

// Reflection is a dirspace's state as a run found it.
type Reflection struct {
	Place
	File *tfstate.File
	// NotBefore is the earliest that the file can have been read. It is zero for an apply's, which had the dirspace
	// to itself.
	NotBefore time.Time
	By        Author
}

// Mirror makes the masked values of a file the latest version of its dirspace's mirror. A mirror follows its
// backend to any serial or lineage. It does nothing if the mirror may be newer, or if the backend is a state here.
func (s *Store) Mirror(ctx context.Context, r Reflection) error {
	var (
		st      State
		located bool
	)
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
		if st, err = s.obtainMirror(ctx, tx, r.Place); err != nil || !st.Mirror {
			return err
		}
		later := postgres.Text(r.File.Lineage) == st.Lineage && r.File.Serial >= st.Serial
		if st.Written() && !later && !r.NotBefore.IsZero() && st.UpdatedAt.After(r.NotBefore) {
			return nil
		}
		u := Upload{File: r.File, Via: Mirrored, Origin: r.origin(), By: r.By}
		st.rootDir = u.Origin.Dir
		c, same, err := s.compare(ctx, tx, st, r.File)
		if err == nil {
			_, located, err = s.commit(ctx, tx, st, uuid.Nil, c, same, u)
		}
		return err
	})
	if err == nil && located && !st.Written() {
		err = s.remaskReaders(ctx, st)
	}
	return err
}

// obtainMirror holds the state that describes a dirspace, making a mirror if there is none.
func (s *Store) obtainMirror(ctx context.Context, tx pgx.Tx, p Place) (State, error) {
	name := p.Repo.OnForge.Path + "//" + p.Key.Dir
	st, ok, err := s.StateAt(ctx, tx, p)
	if err == nil && !ok {
		_, err = tx.Exec(ctx, `
			INSERT INTO states (tenant_id, name, mirror, repository_id, dir, workspace, group_id) VALUES ($1, $2, true, $3, $4, $5, $6)
			ON CONFLICT DO NOTHING`, p.Repo.Tenant, name, p.Repo.ID, p.Key.Dir, p.Key.Workspace, uuid.NewSHA1(p.Repo.ID, []byte(p.Key.Dir)))
		if err == nil {
			st, _, err = s.StateAt(ctx, tx, p)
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
