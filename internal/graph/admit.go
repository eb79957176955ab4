package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/applyhold"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/txn"
)

// Admit locks a plan's slices and marks it used, or refuses it. A plan that is out of date is aborted.
func (s *Store) Admit(ctx context.Context, c Caller, a txn.Admission) error {
	if a.Attempt == uuid.Nil {
		return refusal.Invalid.Errorf("the admission has no attempt: give it a random id")
	}
	// outdated is a refusal that commits.
	var outdated error
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		p, standings, err := s.holdPlan(ctx, tx, c, a.Plan)
		if err != nil {
			return err
		}
		by, err := ownerOf(ctx, tx, c.Run)
		if err != nil {
			return err
		}
		if err := p.refuseUse(a, by); err != nil || p.status == Applying {
			return err
		}
		if err := applyhold.Check(ctx, tx); err != nil {
			return err
		}
		for n, now := range standings {
			part := p.parts[n].Part
			if err := cmp.Or(refuseIfLocked(ctx, tx, now.state), now.refuseIfHeld(part, by)); err != nil {
				return err
			}
			if why := now.outdated(part); why != "" {
				outdated = refusal.Conflict.Errorf("%s Plan again.", why)
				return end(ctx, tx, p.id, Aborted, strings.TrimSuffix(why, "."))
			}
			if err := now.refuseIfNeeded(part); err != nil {
				return err
			}
		}
		return start(ctx, tx, c, a, by, standings)
	})
	return cmp.Or(err, outdated)
}

// start makes a plan's transaction the applier's.
func start(ctx context.Context, tx pgx.Tx, c Caller, a txn.Admission, by owner, standings []*standing) error {
	batch := &pgx.Batch{}
	batch.Queue(`UPDATE transactions SET status = $2, actor = $3, key_id = $4, run_id = $5 WHERE id = $1`,
		a.Plan, Applying, postgres.Text(c.Name), orNull(c.Key), orNull(c.Run))
	batch.Queue(`UPDATE plans SET attempt = $2, whereabouts = $3, heard_at = clock_timestamp() WHERE transaction_id = $1`, a.Plan, a.Attempt, remark(a.Where))
	for _, now := range standings {
		locked := slices.ContainsFunc(now.locks, func(l resourceLocks) bool { return l.Transaction == uuid.Nil && l.Pull == by.pull })
		batch.Queue(`UPDATE plan_parts SET locked = $3, began_at = $4 WHERE transaction_id = $1 AND state_id = $2`, a.Plan, now.state.ID, locked, now.state.version)
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("admit a plan: %w", err)
	}
	return nil
}

// remark makes a text from outside fit to store and show.
func remark(text string) string { return postgres.Text(text[:min(len(text), maxRemark)]) }
