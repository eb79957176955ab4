package graph

import (
	"context"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/shellword"
)

// Provide returns the state that is bound to a dirspace, and makes an empty one for a dirspace that is new. One that is
// known to have resources elsewhere is refused, since a plan without them would make them again.
func (s *Store) Provide(ctx context.Context, in repo.Repository, key dirspace.Key, by Author) (State, error) {
	st, err := boundTo(ctx, s.Pool, in, key)
	if err == nil {
		err = refuseIfElsewhere(ctx, s.Pool, in, key, st)
	}
	if err == nil && st == nil {
		err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
			if err := claimDir(ctx, tx, in, key.Dir); err != nil {
				return err
			}
			if st, err = boundTo(ctx, tx, in, key); err != nil || st != nil {
				return err
			}
			made, err := s.makeFor(ctx, tx, in, key, by)
			st = &made
			return err
		})
	}
	if err != nil {
		return State{}, err
	}
	return *st, nil
}

// isPlaceholder reports whether a run made the state, and nothing has been written to it.
func isPlaceholder(ctx context.Context, db postgres.Querier, st State) (is bool, err error) {
	if st.Written() {
		return false, nil
	}
	err = db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM transaction_states JOIN transactions t ON t.id = transaction_id WHERE state_id = $1 AND kind = $2 AND run_id IS NOT NULL)`,
		st.ID, Created).Scan(&is)
	return is, err
}

// refuseIfElsewhere looks for a state of a dirspace other than the bound one, which may be nil. Binding settles the
// matter, except that a mirror comes back if the other backend moves on.
func refuseIfElsewhere(ctx context.Context, db postgres.Querier, in repo.Repository, key dirspace.Key, bound *State) (err error) {
	name, unsettled := NewName(nameFor(in, key.Dir), key.Workspace), true
	if bound != nil {
		name = bound.Name
		unsettled, err = isPlaceholder(ctx, db, *bound)
	}
	var kept, mirrored, deleted bool
	if err == nil {
		err = db.QueryRow(ctx, `
			WITH here AS (SELECT * FROM states WHERE tenant_id = $1 AND (repository_id, dir, workspace) = ($2, $3, $4))
			SELECT $5 AND EXISTS (SELECT FROM kept_states WHERE (repository_id, dir, workspace, kind) = ($2, $3, $4, 'current')),
				EXISTS (SELECT FROM here WHERE mirror AND deleted_at IS NULL AND instances > 0),
				$5 AND EXISTS (SELECT FROM here JOIN instances i ON i.state_id = here.id AND i.until = here.version WHERE NOT mirror AND deleted_at IS NOT NULL)`,
			in.Tenant, in.ID, key.Dir, key.Workspace, unsettled).Scan(&kept, &mirrored, &deleted)
	}
	if err != nil {
		return fmt.Errorf("look for another state of %s: %w", key, err)
	}
	var (
		naming = "--name " + shellword.Quote(name.Name) + " --workspace " + shellword.Quote(key.Workspace)
		place  = "--repo " + shellword.Quote(in.OnForge.Path) + " --dir " + shellword.Quote(key.Dir)
		bind   = fmt.Sprintf("`stategraph states bind %s %s`", shellword.Quote(name.String()), place)
		move   = fmt.Sprintf("`stategraph import tf %s old.tfstate` in a checkout of that directory. Unless that binds it, an admin runs %s", naming, bind)
	)
	switch {
	case kept:
		return refusal.Conflict.Errorf("the server keeps a state file for %s, from applies with another engine, and a plan without it would make everything again. "+
			"To move it, run `stategraph admin state %s %s %s > old.tfstate` on the server, and then %s",
			key, shellword.Quote(in.OnForge.Path), shellword.Quote(key.Dir), shellword.Quote(key.Workspace), move)
	case mirrored && !unsettled:
		return refusal.Conflict.Errorf("%s has been applied in another backend since the state %s was bound to it, and a plan would miss what that made. "+
			"To catch up, run `tofu state pull > old.tfstate` (or terraform's), and then %s", key, name, move)
	case mirrored:
		return refusal.Conflict.Errorf("%s has a state in another backend, and a plan without it would make everything again. "+
			"To move it, run `tofu state pull > old.tfstate` (or terraform's), and then %s", key, move)
	case deleted:
		return refusal.Conflict.Errorf("the state of %s was deleted while it held resources, and a plan without it would make everything again. "+
			"Import it again, or start afresh with `stategraph states create %s`; then run %s", key, naming, bind)
	}
	return nil
}

// nameFor is the name that a directory's state should have.
func nameFor(in repo.Repository, dir string) string {
	name := strings.Map(func(r rune) rune {
		if r == ':' || r == '*' || r == ' ' || !unicode.IsPrint(r) {
			return '-'
		}
		return r
	}, path.Join(in.OnForge.Path, dir))
	const suffix = len("-1000")
	return strings.ToValidUTF8(name[:min(len(name), maxName-suffix)], "")
}

// makeFor makes a dirspace's state, beside the directory's other workspaces or else under a name that no state has had.
func (s *Store) makeFor(ctx context.Context, tx pgx.Tx, in repo.Repository, key dirspace.Key, by Author) (State, error) {
	siblings, err := selectStates(ctx, tx, `WHERE (repository_id, dir) = ($1, $2) AND NOT mirror AND deleted_at IS NULL ORDER BY created_at LIMIT 1`, in.ID, key.Dir)
	if err != nil {
		return State{}, err
	}
	var name string
	if len(siblings) > 0 {
		name = siblings[0].Name.Name
	} else if name, err = freeName(ctx, tx, in.Tenant, nameFor(in, key.Dir)); err != nil {
		return State{}, err
	}
	st, made, err := s.obtain(ctx, tx, Target{Tenant: in.Tenant, Name: NewName(name, key.Workspace)})
	if err != nil {
		return st, err
	} else if !made {
		// Only an admin may open a state to a repository.
		return st, refusal.Conflict.Errorf("%s has no state bound to it, though the state %s looks like its own. If it is, an admin runs `stategraph states bind %s --repo %s --dir %s`",
			key, st, st.ID, shellword.Quote(in.OnForge.Path), shellword.Quote(key.Dir))
	}
	if _, err := begin(ctx, tx, st, Created, Committed, by, nil); err != nil {
		return st, err
	}
	return setBinding(ctx, tx, st, in.ID, key.Dir)
}

// freeName numbers a name if a state has had it.
func freeName(ctx context.Context, tx pgx.Tx, tenant uuid.UUID, wanted string) (name string, err error) {
	err = tx.QueryRow(ctx, `
		SELECT name FROM generate_series(1, 1000) n, concat($2::text, '-' || nullif(n, 1)) name
		WHERE NOT EXISTS (SELECT FROM states s WHERE tenant_id = $1 AND s.name = name.name) ORDER BY n LIMIT 1`, tenant, wanted).Scan(&name)
	if err != nil {
		return "", fmt.Errorf("name a state %s: %w", wanted, err)
	}
	return name, nil
}
