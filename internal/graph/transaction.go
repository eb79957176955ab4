package graph

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

// Kind is how a transaction came to be.
type Kind string

// The kinds of transaction.
const (
	Created  Kind = "create"
	Imported Kind = "import"
	// ByBackend is the work of an engine on the http backend, from its lock to its unlock.
	ByBackend Kind = "backend"
	Mirrored  Kind = "mirror"
	Deleted   Kind = "delete"
	// Scoped is a plan for part of a state, and then its apply.
	Scoped Kind = "scoped"
)

// Status is where a transaction is in its life. It only moves on in the order of [Statuses], and may skip some.
type Status string

// The statuses. The last three are ends.
const (
	Open      Status = "open"
	Planning  Status = "planning"
	Planned   Status = "planned"
	Applying  Status = "applying"
	Committed Status = "committed"
	Failed    Status = "failed"
	Aborted   Status = "aborted"
)

// Statuses lists them all.
var Statuses = []Status{Open, Planning, Planned, Applying, Committed, Failed, Aborted}

// Ended reports whether a transaction with this status is over.
func (s Status) Ended() bool { return s == Committed || s == Failed || s == Aborted }

// Counts are the instances that a write added, changed and removed.
type Counts struct {
	Added   int `json:"added"`
	Changed int `json:"changed"`
	Removed int `json:"removed"`
}

// Transaction is one piece of work on the graph.
type Transaction struct {
	ID     uuid.UUID  `json:"id"`
	Kind   Kind       `json:"kind" jsonschema_description:"create, import, backend, mirror, delete or scoped. More may be added."`
	Status Status     `json:"status" jsonschema:"enum=open,enum=planning,enum=planned,enum=applying,enum=committed,enum=failed,enum=aborted"`
	States []StateRef `json:"states"`
	Actor  string     `json:"actor"`
	Key    *uuid.UUID `json:"key_id,omitempty"`
	Run    *uuid.UUID `json:"run_id,omitempty"`
	Pull   int        `json:"pull,omitempty" jsonschema_description:"The number of its run's pull request."`
	Counts
	Where      string     `json:"where,omitempty" jsonschema_description:"The machine of a scoped apply, and the file in which its engine keeps the state."`
	HeardAt    *time.Time `json:"heard_at,omitempty" jsonschema_description:"When a scoped apply last showed that it was alive."`
	Unrecorded []txn.Made `json:"unrecorded,omitempty" jsonschema_description:"What a scoped apply's engine said that it made, and no state has recorded."`
	Lock       *LockInfo  `json:"lock,omitempty" jsonschema_description:"What an engine said of itself as it locked the state."`
	Note       string     `json:"note,omitempty" jsonschema_description:"Why it failed, or who aborted it."`
	CreatedAt  time.Time  `json:"created_at"`
	EndedAt    *time.Time `json:"ended_at,omitempty"`

	seq int64
	// wrote is true once it has made a version.
	wrote bool
}

// Label is the kind, but tells an apply from the scoped transactions that only keep records, and so name no engine's
// state file.
func (t Transaction) Label() string {
	switch {
	case t.Kind != Scoped || t.HeardAt == nil || t.Where != "":
		return string(t.Kind)
	case slices.ContainsFunc(t.States, func(st StateRef) bool { return st.Slice != nil && st.Slice.Whole }):
		return "baseline"
	default:
		return "outputs"
	}
}

// StateRef names a state.
type StateRef struct {
	ID uuid.UUID `json:"id"`
	Name
	Slice *lockmgr.Slice `json:"slice,omitempty" jsonschema_description:"What a scoped transaction locks while it is applying."`
}

func selectTransactions(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]Transaction, error) {
	rows, _ := db.Query(ctx, `
		SELECT t.id, t.kind, t.status, w.states, t.actor, t.key_id, t.run_id, w.added, w.changed, w.removed, t.lock, t.note, t.created_at, t.ended_at,
			t.seq, EXISTS (SELECT FROM state_versions WHERE transaction_id = t.id),
			coalesce((SELECT q.number FROM runs r JOIN pull_requests q ON q.id = r.pull_id WHERE r.id = t.run_id), 0),
			coalesce(p.whereabouts, ''), p.heard_at, `+unrecorded+`
		FROM transactions t LEFT JOIN plans p ON p.transaction_id = t.id, LATERAL (
			SELECT jsonb_agg(jsonb_build_object('id', s.id, 'name', s.name, 'workspace', s.workspace, 'slice', slice) ORDER BY s.name, s.workspace) AS states,
				sum(added) AS added, sum(changed) AS changed, sum(removed) AS removed
			FROM transaction_states LEFT JOIN plan_parts USING (transaction_id, state_id) JOIN states s ON s.id = state_id
			WHERE transaction_id = t.id) w `+rest, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (t Transaction, err error) {
		err = row.Scan(&t.ID, &t.Kind, &t.Status, &t.States, &t.Actor, &t.Key, &t.Run, &t.Added, &t.Changed, &t.Removed, &t.Lock, &t.Note,
			&t.CreatedAt, &t.EndedAt, &t.seq, &t.wrote, &t.Pull, &t.Where, &t.HeardAt, &t.Unrecorded)
		return t, err
	})
}

func findTransaction(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (Transaction, error) {
	found, err := selectTransactions(ctx, db, `WHERE t.tenant_id = $1 AND t.id = $2`, tenant, id)
	if err != nil {
		return Transaction{}, fmt.Errorf("read a transaction: %w", err)
	} else if len(found) == 0 {
		return Transaction{}, refusal.NotFound.Errorf("there is no transaction %s; `stategraph tx list` names them", id)
	}
	return found[0], nil
}

// Transaction returns one of a tenant's transactions.
func (s *Store) Transaction(ctx context.Context, tenant, id uuid.UUID) (Transaction, error) {
	return findTransaction(ctx, s.Pool, tenant, id)
}

// TransactionFilter narrows a listing. A zero field leaves everything in.
type TransactionFilter struct {
	State  uuid.UUID
	Status Status
}

// Transactions lists a tenant's transactions, the newest first.
func (s *Store) Transactions(ctx context.Context, tenant uuid.UUID, f TransactionFilter, p page.Request) (page.Page[Transaction], error) {
	before, err := page.Start(p, int64(math.MaxInt64))
	if err != nil {
		return page.Page[Transaction]{}, err
	}
	found, err := selectTransactions(ctx, s.Pool, `
		WHERE t.tenant_id = $1 AND t.seq < $2 AND $3 IN ('', t.status)
			AND ($4::uuid IS NULL OR t.id IN (SELECT transaction_id FROM transaction_states WHERE state_id = $4))
		ORDER BY t.seq DESC LIMIT $5`, tenant, before, f.Status, orNull(f.State), p.Fetch())
	return page.Cut(p, found, func(t Transaction) int64 { return t.seq }), err
}

// ApplyingIn lists the transactions that a run has begun and not ended. They outlive it, and keep their locks.
func ApplyingIn(ctx context.Context, db postgres.Querier, run uuid.UUID) ([]Transaction, error) {
	return selectTransactions(ctx, db, `WHERE t.run_id = $1 AND t.status = 'applying' ORDER BY t.seq`, run)
}

// begin records a transaction on a state. One that ends within tx starts with the status that it ends with.
func begin(ctx context.Context, tx pgx.Tx, st State, kind Kind, status Status, by Author, lock *LockInfo) (id uuid.UUID, err error) {
	err = tx.QueryRow(ctx, `
		WITH t AS (
			INSERT INTO transactions (tenant_id, kind, status, actor, key_id, run_id, lock, ended_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, CASE WHEN $8 THEN clock_timestamp() END) RETURNING id)
		INSERT INTO transaction_states (tenant_id, transaction_id, state_id) SELECT $1, id, $9 FROM t RETURNING transaction_id`,
		st.tenant, kind, status, postgres.Text(by.Name), orNull(by.Key), orNull(by.Run), lock, status.Ended(), st.ID).Scan(&id)
	if err != nil {
		return id, fmt.Errorf("begin a transaction: %w", err)
	}
	return id, nil
}

// end ends a transaction, and releases its locks. The caller holds its states.
func end(ctx context.Context, tx pgx.Tx, id uuid.UUID, status Status, note string) error {
	_, err := tx.Exec(ctx, `
		WITH freed AS (UPDATE states SET locked_by = NULL WHERE locked_by = $1),
			recorded AS (DELETE FROM made_objects WHERE transaction_id = $1 AND $2 = 'committed')
		UPDATE transactions SET status = $2, note = $3, ended_at = clock_timestamp() WHERE id = $1`, id, status, note)
	return err
}

// Abort ends a transaction and releases its locks. What it has written stays, since the infrastructure that it made
// does too. Later writes through the http backend are refused; [Store.Deliver] keeps what it safely can.
func (s *Store) Abort(ctx context.Context, tenant, id uuid.UUID, by Author) (t Transaction, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			SELECT FROM states WHERE tenant_id = $1 AND id IN (SELECT state_id FROM transaction_states WHERE transaction_id = $2)
			ORDER BY id FOR NO KEY UPDATE`, tenant, id)
		if err != nil {
			return err
		}
		if t, err = findTransaction(ctx, tx, tenant, id); err != nil {
			return err
		} else if t.Status.Ended() {
			return refusal.Conflict.Errorf("the transaction %s is already %s; only one that is under way can be aborted", id, t.Status)
		}
		if t.Kind == Scoped && t.Status == Applying {
			if err := s.abandon(ctx, tx, tenant, id); err != nil {
				return err
			}
		}
		if err := end(ctx, tx, id, Aborted, "aborted by "+by.Name); err != nil {
			return err
		}
		if err := auditAbort(ctx, tx, tenant, t, by); err != nil {
			return err
		}
		t, err = findTransaction(ctx, tx, tenant, id)
		return err
	})
	return t, err
}
