// Package graph keeps states in PostgreSQL, as rows: resources, instances, outputs and the edges between them.
//
// Each row holds its part of the state file, encrypted, beside a masked copy for queries. A write adds a version, and
// touches only the rows that differ; the rows that it replaces stay, as history. Every write belongs to a transaction,
// and holds its state's row until it commits.
//
// A scoped transaction works on part of a state, as package txn describes. Beside the rows, each node of the root
// module has a record of how it was last applied. Resource locks are the slices of the transactions that are applying.
//
// The package knows nothing of who may do what. A [State] comes from a lookup within a tenant, and methods that take
// one trust it.
package graph

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
)

// Store is the graph of all tenants.
type Store struct {
	Pool *pgxpool.Pool
	Keys *keyring.Keyring

	recent recent
	// explored is the last large topology that was read.
	explored atomic.Pointer[explored]
}

// Author is who writes: a user with a key, or a run.
type Author struct {
	Name     string
	Key, Run uuid.UUID
}

// Caller is who plans or applies.
type Caller struct {
	Author
	Tenant uuid.UUID
	// May refuses a state that is not the caller's to work on in this call.
	May func(State) error
}

// state returns a state that the caller names by its id.
func (c Caller) state(ctx context.Context, db postgres.Querier, id uuid.UUID) (State, error) {
	st, err := stateByID(ctx, db, c.Tenant, id)
	if err != nil {
		return st, err
	}
	return st, cmp.Or(c.May(st), st.refuseIfMirror())
}

// atOneMoment runs reads that must all see the same moment.
func (s *Store) atOneMoment(ctx context.Context, read func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, s.Pool, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}, read)
}

func orNull(id uuid.UUID) uuid.NullUUID { return uuid.NullUUID{UUID: id, Valid: id != uuid.Nil} }

// convert returns a page with other items.
func convert[A, B any](from page.Page[A], as func(A) B) page.Page[B] {
	to := page.Page[B]{Items: make([]B, len(from.Items)), Next: from.Next}
	for n, item := range from.Items {
		to.Items[n] = as(item)
	}
	return to
}
