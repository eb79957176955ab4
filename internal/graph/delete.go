package graph

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
)

// Delete ends a state, and frees its name. Its history stays. Unless force is set, a state that still manages
// something is refused.
func (s *Store) Delete(ctx context.Context, st State, force bool, by Author) (t Transaction, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if st, err = hold(ctx, tx, st.ID); err != nil {
			return err
		}
		if err := refuseIfInUse(ctx, tx, st); err != nil {
			return err
		}
		if !force && !st.Mirror {
			if err := refuseIfManaging(ctx, tx, st); err != nil {
				return err
			}
		}
		id, err := s.remove(ctx, tx, st, by)
		if err != nil {
			return err
		}
		if err := auditDelete(ctx, tx, st, id, by); err != nil {
			return err
		}
		t, err = findTransaction(ctx, tx, st.tenant, id)
		return err
	})
	return t, err
}

// remove deletes a state that tx holds, in a transaction whose id it returns.
func (s *Store) remove(ctx context.Context, tx pgx.Tx, st State, by Author) (uuid.UUID, error) {
	id, err := begin(ctx, tx, st, Deleted, Committed, by, nil)
	if err != nil {
		return id, err
	}
	if err := s.write(ctx, tx, st, id, &content{serial: st.Serial, lineage: st.Lineage, digest: []byte{}}); err != nil {
		return id, err
	}
	_, err = tx.Exec(ctx, `
		WITH locators AS (DELETE FROM state_locators WHERE state_id = $1), records AS (DELETE FROM nodes WHERE state_id = $1)
		UPDATE states SET deleted_at = now() WHERE id = $1`, st.ID)
	return id, err
}

func refuseIfManaging(ctx context.Context, tx pgx.Tx, st State) error {
	var managed int
	err := tx.QueryRow(ctx, `
		SELECT count(*) FROM instances i JOIN resources r ON r.id = i.resource_id AND r.until IS NULL
		WHERE i.state_id = $1 AND i.until IS NULL AND r.mode = 'managed'`, st.ID).Scan(&managed)
	if err != nil || managed == 0 {
		return err
	}
	return refusal.Conflict.Errorf("%s still manages instances (%d), which nothing would track any more: destroy them, or export the state and give --force", st, managed)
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

func (st State) deleted() error {
	return refusal.Conflict.Errorf("the state %s was deleted; `stategraph tx list --state %[2]s` shows its history, and "+
		"`stategraph states export --state %[2]s --at TX` prints it as it was", st, st.ID)
}
