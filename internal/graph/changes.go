package graph

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
)

// Change is what one write did to an instance or an output.
type Change struct {
	State   string `json:"state"`
	Serial  int64  `json:"serial" jsonschema_description:"The state's serial after the write. An engine may write several times in one transaction."`
	Action  string `json:"action" jsonschema:"enum=added,enum=changed,enum=removed"`
	Address string `json:"address" jsonschema_description:"An instance's address, or output.NAME."`
	Deposed string `json:"deposed,omitempty"`
	// Attributes is empty when only sensitive values differ, or something other than an attribute.
	Attributes []string `json:"attributes" jsonschema_description:"The attributes whose masked values differ, for an instance that changed."`
}

// Changes lists what a transaction has done, in the order of its writes.
func (s *Store) Changes(ctx context.Context, t Transaction, p page.Request) (page.Page[Change], error) {
	diffs, err := s.listChanges(ctx, t, p)
	return convert(diffs, func(d Diff) Change { return d.Change }), err
}

// listChanges leaves out the values.
func (s *Store) listChanges(ctx context.Context, t Transaction, p page.Request) (page.Page[Diff], error) {
	// A transaction only adds writes at the end, so a change keeps its place.
	skip, err := page.Start(p, uint32(0))
	if err != nil {
		return page.Page[Diff]{}, err
	}
	rows, _ := s.Pool.Query(ctx, `
		WITH touched AS (
			SELECT v.state_id, v.version, v.serial, v.written_at, x.* FROM state_versions v, LATERAL (
				SELECT id, address, deposed, since FROM instances WHERE state_id = v.state_id AND (since = v.version OR until = v.version)
				UNION ALL
				SELECT id, 'output.' || name, '', since FROM outputs WHERE state_id = v.state_id AND (since = v.version OR until = v.version)) x
			WHERE v.transaction_id = $1
		), listed AS (
			SELECT state_id, version, serial, written_at, id, address, deposed, min(since) AS first, max(since) AS last FROM touched
			GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY written_at, address, deposed OFFSET $2 LIMIT $3)
		SELECT s.name, s.workspace, c.serial, CASE WHEN first = c.version THEN 'added' WHEN last = c.version THEN 'changed' ELSE 'removed' END,
			c.address, c.deposed, ARRAY(
				SELECT DISTINCT key FROM instances old, instances new, jsonb_object_keys(old.attributes || new.attributes) key
				WHERE first < last AND (old.id, old.since) = (c.id, first) AND (new.id, new.since) = (c.id, last)
					AND old.attributes->key IS DISTINCT FROM new.attributes->key ORDER BY key),
			c.state_id, c.id, c.version
		FROM listed c JOIN states s ON s.id = c.state_id ORDER BY c.written_at, c.address, c.deposed`, t.ID, skip, p.Fetch())
	changes, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (c Diff, err error) {
		var state Name
		err = row.Scan(&state.Name, &state.Workspace, &c.Serial, &c.Action, &c.Address, &c.Deposed, &c.Attributes, &c.StateID, &c.row, &c.version)
		c.State = state.String()
		return c, err
	})
	if err != nil {
		return page.Page[Diff]{}, fmt.Errorf("list a transaction's changes: %w", err)
	}
	return page.Cut(p, changes, func(Diff) int { return int(skip) + p.Size }), nil
}
