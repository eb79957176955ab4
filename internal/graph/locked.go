package graph

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
)

// LockedError is a refusal because someone else has the state, or part of it.
type LockedError struct {
	// Lock describes the holder as the engines print one. Its Info is the whole message.
	Lock LockInfo
}

func (e *LockedError) Error() string { return e.Lock.Info }

func (e *LockedError) Unwrap() error { return refusal.Locked.Errorf("%s", e.Error()) }

// lockedBy refuses a state of which a transaction has all.
func lockedBy(t Transaction, st State) error {
	lock := *cmp.Or(t.Lock, &LockInfo{ID: t.ID.String()})
	lock.Info = fmt.Sprintf("the state %s is locked by %s, in the transaction %s (%s since %s): wait for it, or if it is dead run `stategraph tx abort %[3]s`",
		st, t.Actor, t.ID, t.Status, t.CreatedAt.UTC().Format(time.RFC3339))
	return &LockedError{lock}
}

func refuseIfLocked(ctx context.Context, tx pgx.Tx, st State) error {
	t, err := holder(ctx, tx, st)
	if t == nil || err != nil {
		return err
	}
	return lockedBy(*t, st)
}

// refuseIfPartlyLocked refuses work on all of a state while there are resource locks on it. A pull request that uses
// another engine does not count: its own apply comes through the http backend.
func refuseIfPartlyLocked(ctx context.Context, tx pgx.Tx, st State) error {
	locks, err := selectLocks(ctx, tx, st)
	for _, l := range locks {
		if l.otherEngine {
			continue
		}
		held := "all"
		if addresses := l.slice.Addresses(); len(addresses) > 0 {
			held = scope.List(addresses)
		} else if !l.slice.Whole {
			held = "its outputs"
		}
		// Terraform prints only the ID.
		lock := LockInfo{ID: l.Transaction.String(), Who: l.Actor, Operation: "OperationTypeApply"}
		if l.Transaction == uuid.Nil {
			lock.ID = l.String()
		}
		lock.Info = fmt.Sprintf("%s holds resource locks on the state %s (%s), so nobody can have the whole of it. %s", l, st, held, l.release())
		return &LockedError{lock}
	}
	return err
}

// refuseIfInUse refuses a state on which there is a lock of any kind.
func refuseIfInUse(ctx context.Context, tx pgx.Tx, st State) error {
	if err := refuseIfLocked(ctx, tx, st); err != nil {
		return err
	}
	return refuseIfPartlyLocked(ctx, tx, st)
}

// PartlyLocked tells on which of some states an apply or a pull request holds resource locks.
func (s *Store) PartlyLocked(ctx context.Context, states ...State) (map[uuid.UUID]bool, error) {
	var ids []uuid.UUID
	for _, st := range states {
		ids = append(ids, st.ID)
	}
	var state uuid.UUID
	found := map[uuid.UUID]bool{}
	rows, _ := s.Pool.Query(ctx, `
		SELECT id FROM states s WHERE id = ANY($1) AND NOT mirror AND deleted_at IS NULL AND (
			EXISTS (SELECT FROM transactions t JOIN plan_parts p ON p.transaction_id = t.id WHERE t.tenant_id = s.tenant_id AND t.status = 'applying' AND p.state_id = s.id)
			OR EXISTS (SELECT FROM locks l WHERE (l.repository_id, l.dir, l.workspace) = (s.repository_id, s.dir, s.workspace) AND l.slice IS NOT NULL))`, ids)
	if _, err := pgx.ForEachRow(rows, []any{&state}, func() error { found[state] = true; return nil }); err != nil {
		return nil, fmt.Errorf("find the states with resource locks: %w", err)
	}
	return found, nil
}
