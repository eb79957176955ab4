package graph

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
)

// A state is bound to at most one dirspace, and is then the only one that its pull requests can reach.

func (st State) bound() bool { return !st.Mirror && st.repository != uuid.Nil }

// BoundTo reports whether the state is that of a repository's dirspace.
func (st State) BoundTo(in repo.Repository, key dirspace.Key) bool {
	return st.bound() && st.repository == in.ID && st.Dir == key.Dir && st.Workspace == key.Workspace
}

// boundTo returns the state that is bound to a dirspace, or nil.
func boundTo(ctx context.Context, db postgres.Querier, in repo.Repository, key dirspace.Key) (*State, error) {
	found, err := selectStates(ctx, db, `WHERE (repository_id, dir, workspace) = ($1, $2, $3) AND NOT mirror AND deleted_at IS NULL`, in.ID, key.Dir, key.Workspace)
	if err != nil {
		return nil, fmt.Errorf("find the state of %s: %w", key, err)
	} else if len(found) == 0 {
		return nil, nil
	}
	return &found[0], nil
}

// claimDir keeps others from binding a state to any workspace of a directory until tx ends.
func claimDir(ctx context.Context, tx pgx.Tx, in repo.Repository, dir string) error {
	_, err := tx.Exec(ctx, `INSERT INTO state_claims VALUES ($1, $2) ON CONFLICT (tenant_id, claim) DO UPDATE SET claim = excluded.claim`,
		in.Tenant, "dir:"+uuid.NewSHA1(in.ID, []byte(dir)).String())
	return err
}

// Bind makes a state that of its workspace in a repository's directory. It takes the place of the dirspace's mirror,
// and of an empty state that a run has made for it.
func (s *Store) Bind(ctx context.Context, st State, in repo.Repository, dir string, by Author) (State, error) {
	key := dirspace.Key{Dir: path.Clean(dir), Workspace: st.Workspace}
	if dir == "" || !printable(dir, maxNode) || path.IsAbs(dir) || key.Dir == ".." || strings.HasPrefix(key.Dir, "../") || strings.Contains(dir, `\`) {
		return st, refusal.Invalid.Errorf("%s is not a directory of a repository: give its path from the root, such as envs/prod, or . for the root", diag.Quote(dir))
	}
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
		if err := claimDir(ctx, tx, in, key.Dir); err != nil {
			return err
		}
		// In the order that a transaction on several of them would.
		_, err = tx.Exec(ctx, `SELECT FROM states WHERE id = $1 OR (repository_id, dir, workspace) = ($2, $3, $4) ORDER BY id FOR NO KEY UPDATE`,
			st.ID, in.ID, key.Dir, key.Workspace)
		if err != nil {
			return err
		}
		if st, err = hold(ctx, tx, st.ID); err != nil {
			return err
		} else if st.BoundTo(in, key) {
			return s.retireMirror(ctx, tx, in, key, by)
		} else if st.bound() {
			return refusal.Conflict.Errorf("%s is bound to %s in %s: run `stategraph states bind %s --unbind` first", st, st.Dir, st.Repository, st.ID)
		}
		if err := cmp.Or(st.refuseIfMirror(), refuseIfInUse(ctx, tx, st)); err != nil {
			return err
		}
		if err := s.vacate(ctx, tx, in, key, by); err != nil {
			return err
		}
		st, err = setBinding(ctx, tx, st, in.ID, key.Dir)
		return err
	})
	return st, err
}

// Unbind leaves a state to the CLI and the http backend.
func (s *Store) Unbind(ctx context.Context, st State) (State, error) {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
		if st, err = hold(ctx, tx, st.ID); err != nil || !st.bound() {
			return cmp.Or(err, st.refuseIfMirror())
		}
		if err := refuseIfInUse(ctx, tx, st); err != nil {
			return err
		}
		st, err = setBinding(ctx, tx, st, uuid.Nil, "")
		return err
	})
	return st, err
}

func setBinding(ctx context.Context, tx pgx.Tx, st State, repository uuid.UUID, dir string) (State, error) {
	rows, _ := tx.Query(ctx, `UPDATE states SET repository_id = $2, dir = nullif($3, '') WHERE id = $1 RETURNING `+stateColumns, st.ID, orNull(repository), dir)
	return pgx.CollectOneRow(rows, scanState)
}

// vacate deletes the states of a dirspace, which tx holds, unless one has something to lose.
func (s *Store) vacate(ctx context.Context, tx pgx.Tx, in repo.Repository, key dirspace.Key, by Author) error {
	old, err := boundTo(ctx, tx, in, key)
	if err != nil {
		return err
	}
	if old != nil {
		if blank, err := isPlaceholder(ctx, tx, *old); err != nil {
			return err
		} else if !blank {
			return refusal.Conflict.Errorf("%s in %s already has the state %s: run `stategraph states bind %s --unbind` first", key, in.OnForge.Path, old, old.ID)
		}
		if err := refuseIfInUse(ctx, tx, *old); err != nil {
			return err
		}
		if _, err := s.remove(ctx, tx, *old, by); err != nil {
			return err
		}
	}
	return s.retireMirror(ctx, tx, in, key, by)
}

// retireMirror deletes a dirspace's mirror, which would count everything a second time.
func (s *Store) retireMirror(ctx context.Context, tx pgx.Tx, in repo.Repository, key dirspace.Key, by Author) error {
	mirrors, err := selectStates(ctx, tx, `WHERE (repository_id, dir, workspace) = ($1, $2, $3) AND mirror AND deleted_at IS NULL FOR NO KEY UPDATE`, in.ID, key.Dir, key.Workspace)
	if err == nil && len(mirrors) > 0 {
		_, err = s.remove(ctx, tx, mirrors[0], by)
	}
	return err
}
