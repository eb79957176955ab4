package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
)

// hearing is a transaction as a delivery finds it.
type hearing struct {
	status Status
	note   string
	states []uuid.UUID
}

// hear notes that an applier is alive, and what its engine has made. That commits by itself: it matters most when the
// files are refused, and need not wait for the states.
func (s *Store) hear(ctx context.Context, c Caller, d txn.Delivery) (h hearing, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if h.states, err = statesOf(ctx, tx, c, d.Plan); err != nil {
			return err
		}
		var run uuid.UUID
		err := tx.QueryRow(ctx, `
			UPDATE plans p SET heard_at = clock_timestamp() FROM transactions t
			WHERE p.transaction_id = $1 AND t.id = $1 AND p.attempt IS NOT NULL RETURNING t.run_id, t.status, t.note`, d.Plan).Scan(&run, &h.status, &h.note)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return refusal.Conflict.Errorf("the plan %s was never admitted, so it has no apply to report on", d.Plan)
		case err != nil:
			return fmt.Errorf("note a delivery: %w", err)
		case c.Run != uuid.Nil && c.Run != run:
			return refusal.Forbidden.Errorf("the transaction %s is not this run's", d.Plan)
		case c.Run != run && d.Outcome == txn.Succeeded:
			return refusal.Forbidden.Errorf("only the run %s can say that its transaction succeeded; `stategraph tx deliver` ends it as failed", run)
		}
		return noteMade(ctx, tx, c.Tenant, d, h.states)
	})
	return h, err
}

// noteMade passes over what cannot be an instance of the plan's: a line of a log must not cost an apply its state.
func noteMade(ctx context.Context, tx pgx.Tx, tenant uuid.UUID, d txn.Delivery, states []uuid.UUID) error {
	batch := &pgx.Batch{}
	for _, m := range d.Made[:min(len(d.Made), tfstate.MaxInstances)] {
		if m.Address != "" && slices.Contains(states, m.State) {
			batch.Queue(`
				INSERT INTO made_objects (tenant_id, transaction_id, state_id, instance_id, address, object_id) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (transaction_id, instance_id) DO UPDATE SET object_id = excluded.object_id`,
				tenant, d.Plan, m.State, instanceID(m.State, postgres.Text(m.Address), ""), remark(m.Address), remark(m.ID))
		}
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("note what an apply has made: %w", err)
	}
	return nil
}

// unrecorded selects what the transaction t has made and no version of a state has held. Where the ids cannot be
// compared, any object that was written at the address since the apply began is taken for it.
const unrecorded = `(
	SELECT jsonb_agg(jsonb_build_object('state_id', m.state_id, 'address', m.address, 'id', m.object_id) ORDER BY m.state_id, m.address)
	FROM made_objects m JOIN plan_parts part USING (transaction_id, state_id)
	WHERE m.transaction_id = t.id AND t.status <> 'committed' AND NOT EXISTS (
		SELECT FROM instances i WHERE i.id = m.instance_id AND coalesce(i.until > part.began_at, true) AND (i.attributes->>'id' = m.object_id
			OR i.since > part.began_at AND (m.object_id = '' OR coalesce(strpos(i.attributes->>'id', '` + tfstate.Placeholder + `') > 0, true)))))`
