package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/txn"
)

// planLife is how long a plan that nobody applies is kept.
const planLife = 14 * 24 * time.Hour

// plan is a scoped transaction.
type plan struct {
	id       uuid.UUID
	status   Status
	note     string
	digest   string
	baseline bool
	// attempt is uuid.Nil until it is admitted.
	attempt uuid.UUID
	// actor and run are the planner's, and then the applier's.
	actor string
	run   uuid.UUID
	owner owner
	// parts are in the order of their states' ids.
	parts []part
}

// owner is what a run works for. The CLI's is the zero value.
type owner struct {
	repository uuid.UUID
	pull       int
	drift      int64
}

// part is a row of plan_parts.
type part struct {
	txn.Part
	// serial and digest are those of the latest file merged. digest is nil before the first.
	serial int64
	digest []byte
	// leftAt is the state's revision as the transaction last left it.
	leftAt int64
}

func partSealedAs(plan, state uuid.UUID) string { return "plan " + txn.Lineage(plan, state) }

// Propose records a plan. It locks nothing, and is safe to repeat.
func (s *Store) Propose(ctx context.Context, c Caller, p txn.Proposal) error {
	p, err := checked(p)
	if err != nil {
		return err
	}
	if p.Baseline && c.Run != uuid.Nil {
		return refusal.Forbidden.Errorf("a run cannot record a baseline, which would hide who applied it")
	}
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		for _, part := range p.Parts {
			st, err := c.state(ctx, tx, part.State)
			if err != nil {
				return err
			} else if part.Revision < 0 || part.Revision > st.revision {
				return refusal.Conflict.Errorf("%s has never had the revision %d: plan again", st, part.Revision)
			}
		}
		added, err := tx.Exec(ctx, `
			INSERT INTO transactions (id, tenant_id, kind, status, actor, key_id, run_id) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			p.ID, c.Tenant, Scoped, Planned, postgres.Text(c.Name), orNull(c.Key), orNull(c.Run))
		if err != nil {
			return fmt.Errorf("record a plan: %w", err)
		} else if added.RowsAffected() == 0 {
			return refuseUnlessRepeated(ctx, tx, c.Tenant, p)
		}
		return s.insertPlan(ctx, tx, c, p)
	})
}

func refuseUnlessRepeated(ctx context.Context, tx pgx.Tx, tenant uuid.UUID, p txn.Proposal) error {
	var same bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM plans WHERE (tenant_id, transaction_id, digest) = ($1, $2, $3))`, tenant, p.ID, p.Digest).Scan(&same)
	if err != nil || same {
		return err
	}
	return refusal.Conflict.Errorf("another transaction has the id %s: plan again", p.ID)
}

func (s *Store) insertPlan(ctx context.Context, tx pgx.Tx, c Caller, p txn.Proposal) error {
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO plans (tenant_id, transaction_id, digest, baseline) VALUES ($1, $2, $3, $4)`, c.Tenant, p.ID, p.Digest, p.Baseline)
	for _, part := range p.Parts {
		data, err := json.Marshal(part)
		if err != nil {
			return err
		}
		batch.Queue(`INSERT INTO transaction_states (tenant_id, transaction_id, state_id) VALUES ($1, $2, $3)`, c.Tenant, p.ID, part.State)
		batch.Queue(`INSERT INTO plan_parts (tenant_id, transaction_id, state_id, slice, sealed) VALUES ($1, $2, $3, $4, $5)`,
			c.Tenant, p.ID, part.State, part.Slice, s.Keys.Seal(data, partSealedAs(p.ID, part.State)))
	}
	// Unused plans would bury the writes. A plan run supersedes those of its pull request or schedule, unless an
	// apply is waiting to use them.
	batch.Queue(`
		DELETE FROM transactions WHERE id IN (
			SELECT t.id FROM plans p JOIN transactions t ON t.id = p.transaction_id
			WHERE p.tenant_id = $1 AND p.attempt IS NULL AND t.status IN ('planned', 'aborted') AND t.id <> $2 AND (t.created_at < now() - $3::interval OR EXISTS (
				SELECT FROM runs old, runs new, plan_parts part
				WHERE old.id = t.run_id AND new.id = $4 AND new.kind = 'plan' AND old.seq <= new.seq
					AND (old.pull_id = new.pull_id OR old.drift_id = new.drift_id) AND (part.transaction_id, part.state_id) = (t.id, $5)
					AND NOT EXISTS (SELECT FROM tasks WHERE applying AND repository_id = old.repository_id AND old.id IN (run_id, plan_run_id))))
			FOR UPDATE OF t SKIP LOCKED)`, c.Tenant, p.ID, planLife, orNull(c.Run), p.Parts[0].State)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("record a plan: %w", err)
	}
	return nil
}

func noSuchPlan(id uuid.UUID) error {
	return refusal.NotFound.Errorf("the server knows no plan %s: it is another server's or tenant's, a later plan has replaced it, or it lay unused for %d days; plan again",
		id, planLife/(24*time.Hour))
}

// statesOf returns the ids of a plan's states, in order, if the caller may work on them all.
func statesOf(ctx context.Context, tx pgx.Tx, c Caller, planID uuid.UUID) ([]uuid.UUID, error) {
	states, err := selectStates(ctx, tx, `WHERE tenant_id = $1 AND id IN (SELECT state_id FROM plan_parts WHERE transaction_id = $2) ORDER BY id`, c.Tenant, planID)
	if err != nil {
		return nil, fmt.Errorf("read a plan: %w", err)
	} else if len(states) == 0 {
		return nil, noSuchPlan(planID)
	}
	ids := make([]uuid.UUID, len(states))
	for n, st := range states {
		if err := c.May(st); err != nil {
			return nil, err
		}
		ids[n] = st.ID
	}
	return ids, nil
}

// holdPlan holds a plan's states and then the plan itself. It returns the states' standings in the order of the parts.
func (s *Store) holdPlan(ctx context.Context, tx pgx.Tx, c Caller, planID uuid.UUID) (p plan, standings []*standing, err error) {
	states, err := statesOf(ctx, tx, c, planID)
	if err != nil {
		return p, nil, err
	}
	for _, stateID := range states {
		now, err := s.holdStanding(ctx, tx, stateID)
		if err != nil {
			return p, nil, err
		} else if err := c.May(now.state); err != nil { // It may have been bound elsewhere meanwhile.
			return p, nil, err
		}
		standings = append(standings, now)
	}
	p = plan{id: planID}
	err = tx.QueryRow(ctx, `
		SELECT t.status, t.note, t.actor, t.run_id, p.digest, p.baseline, p.attempt FROM transactions t JOIN plans p ON p.transaction_id = t.id
		WHERE t.id = $1 FOR NO KEY UPDATE OF t`, planID).Scan(&p.status, &p.note, &p.actor, &p.run, &p.digest, &p.baseline, &p.attempt)
	if errors.Is(err, pgx.ErrNoRows) {
		return p, nil, noSuchPlan(planID)
	}
	if err == nil {
		p.owner, err = ownerOf(ctx, tx, p.run)
	}
	if err == nil {
		p.parts, err = s.selectParts(ctx, tx, planID)
	}
	if err != nil {
		return p, nil, fmt.Errorf("read a plan: %w", err)
	}
	return p, standings, nil
}

func (s *Store) selectParts(ctx context.Context, tx pgx.Tx, planID uuid.UUID) ([]part, error) {
	rows, _ := tx.Query(ctx, `SELECT state_id, sealed, serial, digest, left_at FROM plan_parts WHERE transaction_id = $1 ORDER BY state_id`, planID)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (p part, err error) {
		var data []byte
		if err := row.Scan(&p.State, &data, &p.serial, &p.digest, &p.leftAt); err != nil {
			return p, err
		}
		if data, err = s.Keys.Unseal(data, partSealedAs(planID, p.State)); err != nil {
			return p, err
		}
		err = json.Unmarshal(data, &p.Part)
		return p, err
	})
}

func ownerOf(ctx context.Context, tx pgx.Tx, run uuid.UUID) (o owner, err error) {
	if run != uuid.Nil {
		err = tx.QueryRow(ctx, `
			SELECT r.repository_id, coalesce(q.number, 0), coalesce(r.drift_id, 0) FROM runs r LEFT JOIN pull_requests q ON q.id = r.pull_id
			WHERE r.id = $1`, run).Scan(&o.repository, &o.pull, &o.drift)
	}
	return o, err
}
