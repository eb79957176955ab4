package graph

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

// Upload is a whole state file on its way in.
type Upload struct {
	File *tfstate.File
	// Via is Imported or ByBackend.
	Via Kind
	// LockID is the engine's, if it has locked the state.
	LockID string
	Origin Origin
	By     Author
}

// Origin is where a state has lived until now, which links it to the states that read it and those that it reads.
type Origin struct {
	Location tfstate.Location
	// Dir is its root module's absolute path, with slashes.
	Dir string
}

// Receipt says what an upload did.
type Receipt struct {
	State       State        `json:"state"`
	Transaction *Transaction `json:"transaction,omitempty" jsonschema_description:"Left out if the state already was the same."`
}

// Put makes a file the latest version of a state. If it is refused, nothing changes.
func (s *Store) Put(ctx context.Context, to Target, u Upload) (Receipt, error) {
	var done outcome
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		st, _, err := s.obtain(ctx, tx, to)
		if err != nil {
			return err
		}
		if err := st.refuseIfMirror(); err != nil {
			return err
		}
		id, err := writingTransaction(ctx, tx, st, u.LockID, u.By)
		if err != nil {
			return err
		}
		st.rootDir = cmp.Or(u.Origin.Dir, st.rootDir)
		c, same, err := s.compare(ctx, tx, st, u.File)
		if err == nil && !same && id == uuid.Nil {
			err = refuseIfPartlyLocked(ctx, tx, st)
		}
		if err == nil && !same {
			err = st.checkSuccessor(u.File)
		}
		if err == nil {
			done, err = s.commit(ctx, tx, st, id, c, same, u)
		}
		return err
	})
	if err != nil {
		return Receipt{}, err
	}
	return done.Receipt, s.settle(ctx, done)
}

// outcome is what a write did, and what is left to do once it has committed.
type outcome struct {
	Receipt
	// bulk is true if it added many instances.
	bulk bool
	// remask is true if the states that read this one may be masked too much, or too little.
	remask bool
}

func (s *Store) settle(ctx context.Context, done outcome) error {
	if done.bulk {
		_ = s.analyze(ctx) // Autovacuum makes up for it.
	}
	if !done.remask {
		return nil
	}
	return s.remaskReaders(ctx, done.State)
}

func (st State) refuseIfMirror() error {
	if st.Mirror {
		return refusal.Conflict.Errorf("%s is a mirror, which holds only masked values: use the root's own backend, or move the state here with `stategraph import tf`", st)
	}
	return nil
}

// checkSuccessor refuses a file that does not follow on from the state, and so would lose what that knows.
func (st State) checkSuccessor(f *tfstate.File) error {
	switch {
	case !st.Written():
	case postgres.Text(f.Lineage) != st.Lineage:
		return refusal.Conflict.Errorf("the file has the lineage %s, and %s has %s, so it is another state: give it its own --name or --workspace, or delete %[2]s first",
			diag.Quote(f.Lineage), st, diag.Quote(st.Lineage))
	case f.Serial < st.Serial:
		return refusal.Conflict.Errorf(`the file has the serial %d, which is older than the %d of %s: to go back on purpose, set its "serial" to %d`,
			f.Serial, st.Serial, st, uint64(st.Serial)+1)
	case f.Serial == st.Serial:
		return refusal.Conflict.Errorf(`the file differs from %s but has the same serial, %d, so each may lack the other's changes: `+
			`if the file is right, set its "serial" to %d`, st, st.Serial, uint64(st.Serial)+1)
	}
	return nil
}

// rowsOf turns a file into rows, masked by all that the store knows.
func (s *Store) rowsOf(ctx context.Context, tx pgx.Tx, st State, f *tfstate.File) (*content, error) {
	reads, err := s.resolveReads(ctx, tx, st, f)
	if err != nil {
		return nil, err
	}
	kept, err := s.secretsOf(ctx, tx, st)
	if err != nil {
		return nil, err
	}
	return s.newContent(st, f, reads, kept.Current)
}

// compare also reports whether the rows are what the state already holds.
func (s *Store) compare(ctx context.Context, tx pgx.Tx, st State, f *tfstate.File) (c *content, same bool, err error) {
	if c, err = s.rowsOf(ctx, tx, st, f); err != nil || !st.Written() {
		return c, false, err
	}
	var digest []byte
	if err := tx.QueryRow(ctx, `SELECT digest FROM state_versions WHERE state_id = $1 AND version = $2`, st.ID, st.version).Scan(&digest); err != nil {
		return nil, false, fmt.Errorf("read the latest version of %s: %w", st, err)
	}
	return c, bytes.Equal(digest, c.digest), nil
}

// commit stores what compare made, in the transaction id, or in one of its own if that is uuid.Nil.
func (s *Store) commit(ctx context.Context, tx pgx.Tx, st State, id uuid.UUID, c *content, same bool, u Upload) (outcome, error) {
	var outputs []tfstate.Value
	for _, o := range u.File.Outputs {
		outputs = append(outputs, o.Value())
	}
	if err := s.addLocators(ctx, tx, st, s.located(st.tenant, u.Origin.Location), s.fingerprint(st.tenant, outputs...)); err != nil {
		return outcome{}, err
	}
	if _, err := tx.Exec(ctx, `UPDATE states SET root_dir = $2 WHERE id = $1 AND root_dir <> $2`, st.ID, st.rootDir); err != nil {
		return outcome{}, err
	}
	// After other writes the readers follow with applies of their own.
	done := outcome{Receipt: Receipt{State: st}, bulk: len(c.instances)-st.Instances >= bulkLoad, remask: u.Via == Imported || !st.Written()}
	var err error
	if !done.remask {
		if done.remask, err = hidesOutput(ctx, tx, st, u.File); err != nil {
			return outcome{}, err
		}
	}
	if same {
		// The masks and links may still be better than they were.
		_, err = s.writeRows(ctx, tx, st, c)
		return done, err
	}
	if id == uuid.Nil {
		if id, err = begin(ctx, tx, st, u.Via, Committed, u.By, nil); err != nil {
			return outcome{}, err
		}
	}
	if err := s.write(ctx, tx, st, id, c); err != nil {
		return outcome{}, err
	}
	t, err := findTransaction(ctx, tx, st.tenant, id)
	if err != nil {
		return outcome{}, err
	}
	done.Transaction = &t
	done.State, err = hold(ctx, tx, st.ID)
	return done, err
}
