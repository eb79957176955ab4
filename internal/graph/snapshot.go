package graph

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
)

// Snapshot returns a state file that holds only some nodes, secrets included.
func (s *Store) Snapshot(ctx context.Context, c Caller, sel txn.Selection) ([]byte, error) {
	st, err := c.state(ctx, s.Pool, sel.State)
	if err != nil {
		return nil, err
	}
	if sel.Plan == uuid.Nil {
		return nil, refusal.Invalid.Errorf("a snapshot needs the id that its plan will have")
	} else if err := checkAddresses(sel.Nodes); err != nil {
		return nil, err
	}
	var f *tfstate.File
	err = s.upToDate(ctx, st, func(tx pgx.Tx, now State) (err error) {
		if st = now; sel.Whole {
			f, err = s.read(ctx, tx, st, st.version)
		} else {
			f, err = s.readNodes(ctx, tx, st, sel.Nodes)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("take a snapshot of %s: %w", st, err)
	}
	return tfstate.Compose(txn.Lineage(sel.Plan, st.ID), st.Serial, st.TerraformVersion, f.Outputs, f.Resources).Encode()
}

// readNodes puts together the current rows of some nodes, of a state whose records are up to date.
func (s *Store) readNodes(ctx context.Context, tx pgx.Tx, st State, nodes []string) (*tfstate.File, error) {
	resources, outputs, err := rowsOfNodes(ctx, tx, st, nodes)
	if err != nil {
		return nil, err
	}
	parts := tfstate.Compose("", 0, "", nil, nil)
	_, err = s.readParts(ctx, tx, st, parts, func(t table) (string, []any) {
		switch t.name {
		case resourceTable.name:
			return `id = ANY($1) AND until IS NULL`, []any{resources}
		case instanceTable.name:
			return `resource_id = ANY($1) AND until IS NULL`, []any{resources}
		}
		return `id = ANY($1) AND until IS NULL`, []any{outputs}
	})
	if err != nil {
		return nil, err
	}
	f, err := tfstate.Assemble(parts, nil)
	if err != nil {
		return nil, err
	}
	// An engine would take a state that lacks a row for the truth, and make the resource again.
	recorded, err := s.selectRecords(ctx, tx, st, append([]string{}, nodes...))
	if err != nil {
		return nil, err
	}
	counts := census(f)
	for _, node := range nodes {
		if want := recorded.get(node).Resources; counts[node] != want {
			return nil, refusal.Conflict.Errorf("%s should have %d instances in %s, and has %d, so %v", node, want, st, counts[node], errDamaged)
		}
	}
	return f, nil
}

// rowsOfNodes returns the ids that the nodes' resources and outputs have, or would have.
func rowsOfNodes(ctx context.Context, tx pgx.Tx, st State, nodes []string) (resources, outputs []id, err error) {
	var calls []string
	for _, node := range nodes {
		switch kind := scope.KindOf(node); kind {
		case scope.Module:
			calls = append(calls, strings.TrimPrefix(node, kind.Address("")))
		case scope.Output:
			outputs = append(outputs, outputID(st.ID, strings.TrimPrefix(node, kind.Address(""))))
		case scope.Resource:
			resources = append(resources, resourceID(st.ID, strings.TrimPrefix(node, "resource.")))
		case scope.Data, scope.Ephemeral:
			resources = append(resources, resourceID(st.ID, node))
		default:
		}
	}
	if calls == nil {
		return resources, outputs, nil
	}
	rows, _ := tx.Query(ctx, `
		SELECT id FROM resources
		WHERE state_id = $1 AND until IS NULL AND module <> '' AND split_part(split_part(module, '.', 2), '[', 1) IN (SELECT unnest($2::text[]))`, st.ID, calls)
	resources, err = pgx.AppendRows(resources, rows, pgx.RowTo[id])
	return resources, outputs, err
}
