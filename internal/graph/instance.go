package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
)

// Instance is one object of a state, as it is or as it last was.
type Instance struct {
	Address, Deposed string
	// Resource is the address without the instance's key.
	Resource, Module, Type, Provider string
	Tainted, Removed                 bool
	// Attributes is a JSON object, masked, in which the largest values may be [Omitted].
	Attributes json.RawMessage

	state   uuid.UUID
	row, of id
}

// Instance returns the object at an address, even if it has been removed. deposed is empty for the current one.
func (s *Store) Instance(ctx context.Context, st State, address, deposed string) (Instance, error) {
	i := Instance{Address: address, Deposed: deposed, state: st.ID, row: instanceID(st.ID, address, deposed)}
	err := s.Pool.QueryRow(ctx, `
		SELECT r.id, r.address, r.module, r.type, r.provider, i.tainted, i.until IS NOT NULL, `+shown("i.attributes", "'{}'::jsonb")+`
		FROM (SELECT resource_id, tainted, until, attributes FROM instances WHERE id = $1 ORDER BY since DESC LIMIT 1) i,
			LATERAL (SELECT id, address, module, type, provider FROM resources WHERE id = i.resource_id ORDER BY since DESC LIMIT 1) r`, i.row).
		Scan(&i.of, &i.Resource, &i.Module, &i.Type, &i.Provider, &i.Tainted, &i.Removed, &i.Attributes)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return i, refusal.NotFound.Errorf("%s has never had an instance at %s", st, diag.Quote(address))
	case err != nil:
		return i, fmt.Errorf("read %s: %w", address, err)
	case !i.Removed:
		return i, nil
	}
	since, err := s.hindsight(ctx, st.ID)
	i.Attributes = since.Mask(i.Attributes, nil)
	return i, err
}

// Revision is one write that changed an instance.
type Revision struct {
	Diff
	Transaction Transaction
}

// History lists what has been done to an instance, the newest first.
func (s *Store) History(ctx context.Context, i Instance, p page.Request) (none page.Page[Revision], _ error) {
	before, err := page.Start(p, int64(math.MaxInt64))
	if err != nil {
		return none, err
	}
	rows, _ := s.Pool.Query(ctx, `
		SELECT v.version, v.serial, v.transaction_id, CASE WHEN bool_and(begins) THEN 'added' WHEN bool_or(begins) THEN 'changed' ELSE 'removed' END
		FROM instances i, LATERAL (VALUES (i.since, true), (i.until, false)) e (version, begins)
			JOIN state_versions v ON v.state_id = $2 AND v.version = e.version
		WHERE i.id = $1 AND v.version < $3 GROUP BY 1, 2, 3 ORDER BY 1 DESC LIMIT $4`, i.row, i.state, before, p.Fetch())
	revisions, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Revision, err error) {
		r.Address, r.Deposed, r.StateID, r.row = i.Address, i.Deposed, i.state, i.row
		err = row.Scan(&r.version, &r.Serial, &r.Transaction.ID, &r.Action)
		return r, err
	})
	if err != nil {
		return none, fmt.Errorf("read the history of %s: %w", i.Address, err)
	}
	history := page.Cut(p, revisions, func(r Revision) int64 { return r.version })

	var diffs []*Diff
	for n := range history.Items {
		r := &history.Items[n]
		found, err := selectTransactions(ctx, s.Pool, `WHERE t.id = $1`, r.Transaction.ID)
		if err != nil {
			return none, fmt.Errorf("read a transaction: %w", err)
		}
		r.Transaction, diffs = found[0], append(diffs, &r.Diff)
	}
	return history, s.readValues(ctx, diffs)
}

// Sample is the first few addresses of some instances, and how many there are in all.
type Sample struct {
	Addresses []string
	Total     int
}

// Neighbours are the instances one step from another, in its own state.
type Neighbours struct{ Dependencies, Dependents Sample }

// Neighbours returns what an instance's resource depends on directly, and what so depends on it: up to limit of each.
func (s *Store) Neighbours(ctx context.Context, i Instance, limit int) (n Neighbours, err error) {
	// The edges are read first: the planner cannot tell a resource with one dependent from one with all.
	var targets, dependents []id
	err = s.Pool.QueryRow(ctx, `
		SELECT ARRAY(SELECT target FROM edges WHERE dependent = $1 AND direct),
			ARRAY(SELECT dependent FROM edges WHERE direct AND target = ANY((SELECT answers_to FROM resources WHERE id = $1 AND until IS NULL)::uuid[]))`,
		i.of).Scan(&targets, &dependents)
	var dependencies []id
	if err == nil && len(targets) > 0 {
		// Only a resource in a module with keys answers to more than its own id.
		err = s.Pool.QueryRow(ctx, `
			SELECT $2::uuid[] || ARRAY(SELECT id FROM resources WHERE state_id = $1 AND until IS NULL AND cardinality(answers_to) > 1 AND answers_to && $2)`,
			i.state, targets).Scan(&dependencies)
	}
	if err == nil {
		n.Dependencies, err = s.sample(ctx, dependencies, i.of, limit)
	}
	if err == nil {
		n.Dependents, err = s.sample(ctx, dependents, i.of, limit)
	}
	if err != nil {
		return n, fmt.Errorf("find the neighbours of %s: %w", i.Address, err)
	}
	return n, nil
}

func (s *Store) sample(ctx context.Context, resources []id, except id, limit int) (found Sample, err error) {
	err = s.Pool.QueryRow(ctx, `
		WITH near AS (SELECT address FROM instances WHERE resource_id = ANY($1) AND resource_id <> $2 AND until IS NULL AND deposed = '')
		SELECT ARRAY(SELECT address FROM near ORDER BY address LIMIT $3), (SELECT count(*) FROM near)`, resources, except, limit).
		Scan(&found.Addresses, &found.Total)
	return found, err
}
