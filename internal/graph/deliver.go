package graph

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
)

// statuses are what the outcomes of an apply make of its transaction.
var statuses = map[txn.Outcome]Status{"": Applying, txn.Succeeded: Committed, txn.Failed: Failed}

// Deliver merges what an apply has written so far and, with an outcome, ends its transaction.
//
// A file that comes after a failure or an abort is still merged, unless that would undo what someone has done since.
// If the applier is still at work it is refused all the same, so that it stops: it has no locks.
func (s *Store) Deliver(ctx context.Context, c Caller, d txn.Delivery) error {
	status, known := statuses[d.Outcome]
	if !known {
		return refusal.Invalid.Errorf("the outcome is %s; use %s or %s", diag.Quote(string(d.Outcome)), txn.Succeeded, txn.Failed)
	}
	heard, err := s.hear(ctx, c, d)
	if err != nil {
		return err
	}
	if len(d.States) > 0 || status != Applying {
		if err := s.deliver(ctx, c, d, heard.states, status); err != nil {
			return err
		}
	}
	if status == Applying && (heard.status == Failed || heard.status == Aborted) {
		return refusal.Conflict.Errorf("the transaction %s has ended (%s), and holds no locks any more; what it has delivered is kept", d.Plan, cmp.Or(heard.note, string(heard.status)))
	}
	return nil
}

func (s *Store) deliver(ctx context.Context, c Caller, d txn.Delivery, states []uuid.UUID, status Status) error {
	files, err := s.filesOf(d, states)
	if err != nil {
		return err
	}
	var writes []outcome
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		p, standings, err := s.holdPlan(ctx, tx, c, d.Plan)
		if err != nil {
			return err
		}
		for n, now := range standings {
			done, err := s.deliverPart(ctx, tx, ending{now, p, p.parts[n]}, files[now.state.ID], status)
			if err != nil {
				return err
			}
			writes = append(writes, done)
		}
		if p.status != Applying || status == Applying {
			return nil
		}
		return end(ctx, tx, p.id, status, remark(d.Note))
	})
	if err != nil {
		return err
	}
	for _, done := range writes {
		// A repeat of this delivery would find nothing left to do.
		err = errors.Join(err, s.settle(context.WithoutCancel(ctx), done))
	}
	return err
}

// sentFile is an engine's.
type sentFile struct {
	*tfstate.File
	digest []byte
}

// filesOf reads a delivery's files, by the states that their lineages name.
func (s *Store) filesOf(d txn.Delivery, states []uuid.UUID) (map[uuid.UUID]*sentFile, error) {
	files := map[uuid.UUID]*sentFile{}
	for _, data := range d.States {
		f, err := tfstate.Parse(data)
		if err != nil {
			return nil, refusal.Invalid.Errorf("%v", err)
		}
		n := slices.IndexFunc(states, func(state uuid.UUID) bool { return f.Lineage == txn.Lineage(d.Plan, state) })
		if n < 0 {
			return nil, refusal.Invalid.Errorf("a file has the lineage %s, so it is not from the transaction %s, whose id would be part of that", diag.Quote(f.Lineage), d.Plan)
		}
		if other := files[states[n]]; other == nil || other.Serial <= f.Serial {
			mac := s.Keys.MAC("delivery")
			mac.Write(data)
			files[states[n]] = &sentFile{f, mac.Sum(nil)}
		}
	}
	return files, nil
}

// deliverPart takes in one state's file, which may be nil, as the transaction moves to a status.
func (s *Store) deliverPart(ctx context.Context, tx pgx.Tx, e ending, f *sentFile, status Status) (done outcome, err error) {
	if f != nil && f.Serial < e.part.serial {
		f = nil
	}
	late, news := e.plan.status.Ended(), f != nil && !bytes.Equal(f.digest, e.part.digest)
	m := merger{slice: e.part.Slice}
	switch {
	case !news && (late || status == Applying):
		return done, nil
	case late:
		if why := e.overtaken(); why != "" {
			return done, refusal.Conflict.Errorf("the file for %s came after the end of the transaction %s, and was not merged: %s. Keep it, since it may be the only "+
				"record of what that apply made: compare it with `stategraph states export --state %s`, and bring in what is missing with import blocks",
				e.state, e.plan.id, why, e.state.ID)
		}
		// The context is no longer locked.
		m.slice.Context, status = nil, Failed
	case status == Committed && e.confirmable() && (f != nil || e.part.digest == nil):
		// Their rows must come with this delivery, as no earlier one has kept them.
		m.confirmed = addressesOf(e.part.Confirmed)
	}
	if news || f != nil && len(m.confirmed) > 0 {
		if done, err = s.mergeFile(ctx, tx, e, m, f.File); err != nil {
			return done, err
		}
		e.part.serial, e.part.digest = f.Serial, f.digest
	}
	if len(m.confirmed) > 0 {
		e.confirm()
	}
	switch status {
	case Committed:
		e.succeed()
	case Failed:
		e.fail()
	default:
	}
	return done, s.saveEnding(ctx, tx, e)
}

// mergeFile writes the state's next version, if the file changes anything.
func (s *Store) mergeFile(ctx context.Context, tx pgx.Tx, e ending, m merger, f *tfstate.File) (outcome, error) {
	st := e.state
	if err := refuseStrays(f, e.part.Part, st); err != nil {
		return outcome{}, err
	}
	stored, err := s.readLatest(ctx, tx, st)
	if err != nil {
		return outcome{}, fmt.Errorf("read %s: %w", st, err)
	}
	merged := m.merge(stored, f)
	if merged == nil {
		return outcome{}, nil
	}
	e.recount(census(merged))
	c, err := s.rowsOf(ctx, tx, st, merged)
	if err != nil {
		return outcome{}, err
	}
	s.recent.keep(merged, c.digest)
	return s.commit(ctx, tx, st, e.plan.id, c, false, Upload{File: merged, Via: Scoped})
}

func (s *Store) saveEnding(ctx context.Context, tx pgx.Tx, e ending) error {
	if err := s.saveRecords(ctx, tx, e.state, e.records); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE plan_parts SET serial = $3, digest = $4, left_at = $5 WHERE transaction_id = $1 AND state_id = $2`,
		e.plan.id, e.state.ID, e.part.serial, e.part.digest, e.state.revision+1)
	return err
}

// abandon marks the scope of a transaction that is about to be aborted.
func (s *Store) abandon(ctx context.Context, tx pgx.Tx, tenant, planID uuid.UUID) error {
	p, standings, err := s.holdPlan(ctx, tx, Caller{Tenant: tenant, May: func(State) error { return nil }}, planID)
	if err != nil {
		return err
	}
	for n, now := range standings {
		e := ending{now, p, p.parts[n]}
		e.fail()
		if err := s.saveEnding(ctx, tx, e); err != nil {
			return err
		}
	}
	return nil
}
