package graph

import (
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
	"stategraph/lockmgr"
)

// Deliver merges what an apply has written so far and, with an outcome, ends its transaction. A file that comes after
// a failure or an abort is still merged, unless that would undo what someone has done since.
func (s *Store) Deliver(ctx context.Context, c Caller, d txn.Delivery) error {
	status, known := statuses[d.Outcome]
	if !known {
		return refusal.Invalid.Errorf("the outcome is %s; use %s or %s", diag.Quote(string(d.Outcome)), txn.Succeeded, txn.Failed)
	}
	states, err := s.hear(ctx, c, d)
	if err != nil || len(d.States) == 0 && d.Outcome == "" {
		return err
	}
	files, err := filesOf(d, states)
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
		err = errors.Join(err, s.settle(ctx, done))
	}
	return err
}

// filesOf reads a delivery's files, by the states that their lineages name.
func filesOf(d txn.Delivery, states []uuid.UUID) (map[uuid.UUID]*tfstate.File, error) {
	files := map[uuid.UUID]*tfstate.File{}
	for _, data := range d.States {
		f, err := tfstate.Parse(data)
		if err != nil {
			return nil, refusal.Invalid.Errorf("%v", err)
		}
		n := slices.IndexFunc(states, func(state uuid.UUID) bool { return f.Lineage == txn.Lineage(d.Plan, state) })
		if n < 0 {
			return nil, refusal.Invalid.Errorf("a file has the lineage %s, so it is not one of the transaction %s, whose files have its id in theirs", diag.Quote(f.Lineage), d.Plan)
		}
		if other := files[states[n]]; other == nil || other.Serial <= f.Serial {
			files[states[n]] = f
		}
	}
	return files, nil
}

// deliverPart takes in one state's file, which may be nil, as the transaction moves to a status.
func (s *Store) deliverPart(ctx context.Context, tx pgx.Tx, e ending, f *tfstate.File, status Status) (done outcome, err error) {
	late := e.plan.status.Ended()
	if f != nil && (f.Serial < e.part.delivered || late && f.Serial == e.part.delivered) {
		f = nil
	}
	m := merger{slice: e.part.Slice}
	switch {
	case f == nil && (late || status == Applying):
		return done, nil
	case late:
		if why := e.overtaken(); why != "" {
			return done, refusal.Conflict.Errorf("the file for %s came after the end of the transaction %s, and was not merged: %s. Keep it, since it may be the only "+
				"record of what that apply made: compare it with `stategraph states export --state %s`, and bring in what is missing with import blocks",
				e.state, e.plan.id, why, e.state.ID)
		}
		// The context is no longer locked.
		m.slice, status = lockmgr.Slice{Scope: m.slice.Scope, Whole: m.slice.Whole}, Failed
	case status == Committed && e.confirmable() && (f != nil || e.part.delivered == noFile):
		// Their rows are in the last file, and no earlier delivery has kept them.
		m.confirmed = addressesOf(e.part.Confirmed)
	}
	if f != nil {
		if done, err = s.mergeFile(ctx, tx, e, m, f); err != nil {
			return done, err
		}
		e.part.delivered = f.Serial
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
	stored, err := s.read(ctx, tx, st, st.version)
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
	return s.commit(ctx, tx, st, e.plan.id, c, false, Upload{File: merged, Via: Scoped})
}

func (s *Store) saveEnding(ctx context.Context, tx pgx.Tx, e ending) error {
	if err := s.saveRecords(ctx, tx, e.state, e.records); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE plan_parts SET delivered = $3, left_at = $4 WHERE transaction_id = $1 AND state_id = $2`,
		e.plan.id, e.state.ID, e.part.delivered, e.state.revision+1)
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
