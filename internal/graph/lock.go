package graph

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/applyhold"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
)

// LockInfo is what an engine says of itself as it locks a whole state. The fields' names are the engines'.
type LockInfo struct {
	ID        string    `json:"ID"`
	Operation string    `json:"Operation,omitempty"`
	Info      string    `json:"Info,omitempty"`
	Who       string    `json:"Who,omitempty"`
	Version   string    `json:"Version,omitempty"`
	Created   time.Time `json:"Created,omitzero"`
	Path      string    `json:"Path,omitempty"`
}

// ForPlan reports whether the engine is only planning, and so will write nothing.
func (l LockInfo) ForPlan() bool { return l.Operation == "OperationTypePlan" }

func (l LockInfo) status() Status {
	switch {
	case l.ForPlan():
		return Planning
	case l.Operation == "OperationTypeApply":
		return Applying
	}
	return Open
}

// holder returns the transaction that has locked a state, or nil.
func holder(ctx context.Context, tx pgx.Tx, st State) (*Transaction, error) {
	if st.LockedBy == nil {
		return nil, nil
	}
	t, err := findTransaction(ctx, tx, st.tenant, *st.LockedBy)
	return &t, err
}

// heldBy reports whether the transaction is this engine's. A lock's id alone is not enough, as others are told it.
func (t *Transaction) heldBy(lockID string, by Author) bool {
	return t != nil && t.Lock != nil && t.Lock.ID == lockID && t.Key != nil && *t.Key == by.Key
}

// Lock gives an engine a whole state, in a new transaction, or fails with a [LockedError]. It is safe to repeat.
func (s *Store) Lock(ctx context.Context, to Target, info LockInfo, by Author) error {
	if info.ID == "" {
		return refusal.Invalid.Errorf("the lock has no ID")
	}
	for _, field := range []*string{&info.ID, &info.Operation, &info.Info, &info.Who, &info.Version, &info.Path} {
		*field = postgres.Text(*field)
	}
	info.Created = time.Now().UTC() // The engine's own may be any time at all.
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if info.status() == Applying {
			if err := applyhold.Check(ctx, tx); err != nil {
				return err
			}
		}
		st, made, err := s.obtain(ctx, tx, to)
		if err == nil && made {
			_, err = begin(ctx, tx, st, Created, Committed, by, nil)
		}
		if err != nil {
			return err
		}
		if err := st.refuseIfMirror(); err != nil {
			return err
		}
		switch t, err := holder(ctx, tx, st); {
		case err != nil || t.heldBy(info.ID, by):
			return err
		case t != nil:
			return lockedBy(*t, st)
		}
		if err := refuseIfPartlyLocked(ctx, tx, st); err != nil {
			return err
		}
		id, err := begin(ctx, tx, st, ByBackend, info.status(), by, &info)
		if err == nil {
			_, err = tx.Exec(ctx, `UPDATE states SET locked_by = $2 WHERE id = $1`, st.ID, id)
		}
		return err
	})
}

// Unlock ends the transaction of the engine that has locked a state. For anyone else it is a force-unlock, which
// needs mayForce and aborts the transaction; Terraform then sends no ID. A state that is not locked is left so.
func (s *Store) Unlock(ctx context.Context, st State, info LockInfo, mayForce bool, by Author) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		st, err := hold(ctx, tx, st.ID)
		if err != nil {
			return err
		}
		t, err := holder(ctx, tx, st)
		switch {
		case err != nil:
			return err
		case t == nil && info.Operation == "":
			return refuseIfPartlyLocked(ctx, tx, st) // force-unlock would seem to have released those.
		case t == nil:
			return nil
		}
		switch own := t.heldBy(info.ID, by); {
		case !own && (!mayForce || t.Lock == nil || info.ID != "" && info.ID != t.Lock.ID && info.ID != t.ID.String()):
			return lockedBy(*t, st)
		case !own || info.Operation != t.Lock.Operation: // force-unlock knows only the ID
			return forceUnlock(ctx, tx, st, *t, by)
		case t.Note != "":
			return end(ctx, tx, t.ID, Failed, t.Note)
		case t.wrote:
			return end(ctx, tx, t.ID, Committed, "")
		}
		// Every plan locks. Keeping those that wrote nothing would bury the writes.
		_, err = tx.Exec(ctx, `WITH freed AS (UPDATE states SET locked_by = NULL WHERE id = $2) DELETE FROM transactions WHERE id = $1`, t.ID, st.ID)
		return err
	})
}

// NoteFailure records, in the transaction that holds a lock, why its write was not stored: the engines print only the
// status. The transaction then fails, unless a later write succeeds.
func (s *Store) NoteFailure(ctx context.Context, to Target, lockID string, by Author, why error) error {
	_, err := s.Pool.Exec(ctx, `
		UPDATE transactions SET note = $4
		WHERE id = (SELECT locked_by FROM states WHERE id = $1) AND lock->>'ID' = $2 AND key_id = $3 AND ended_at IS NULL`,
		to.ID, lockID, by.Key, postgres.Text(why.Error()))
	return err
}

// writingTransaction returns the transaction under whose lock a write comes, or uuid.Nil for one that takes none.
func writingTransaction(ctx context.Context, tx pgx.Tx, st State, lockID string, by Author) (uuid.UUID, error) {
	switch t, err := holder(ctx, tx, st); {
	case err != nil:
		return uuid.Nil, err
	case t.heldBy(lockID, by):
		_, err := tx.Exec(ctx, `UPDATE transactions SET status = $2, note = '' WHERE id = $1`, t.ID, Applying)
		return t.ID, err
	case t != nil:
		return uuid.Nil, lockedBy(*t, st)
	case lockID != "":
		return uuid.Nil, refusal.Conflict.Errorf("this write's lock on %s was released by someone else; push the engine's errored.tfstate once nobody else is at work", st)
	}
	return uuid.Nil, nil
}
