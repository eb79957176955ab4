package graph

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// table is one of those whose rows hold between two versions.
type table struct {
	name string
	// columns are its own, in the order of row.columns.
	columns []string
}

var (
	resourceTable = table{"resources", []string{"address", "module", "mode", "type", "name", "provider", "answers_to"}}
	instanceTable = table{"instances", []string{"resource_id", "address", "resource_address", "index_key", "deposed", "tainted", "attributes", "reads", "reads_outputs"}}
	outputTable   = table{"outputs", []string{"name", "sensitive", "value", "shown"}}
)

// sealedAs binds a part of a file to its row, whose id stands for its state and address.
func sealedAs(row id) string { return "state row " + uuid.UUID(row).String() }

func headerSealedAs(state uuid.UUID, version int64) string {
	return fmt.Sprintf("state %s version %d", state, version)
}

// write adds a version to a state that tx holds.
func (s *Store) write(ctx context.Context, tx pgx.Tx, st State, transaction uuid.UUID, c *content) error {
	counts, err := s.writeRows(ctx, tx, st, c)
	if err != nil {
		return err
	}
	var sealed []byte
	if c.header != nil {
		sealed = s.Keys.Seal(c.header, headerSealedAs(st.ID, st.version+1))
	}
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO state_versions (tenant_id, state_id, version, transaction_id, serial, digest, sealed) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		st.tenant, st.ID, st.version+1, transaction, c.serial, c.digest, sealed)
	batch.Queue(`
		UPDATE states SET version = $2, lineage = $3, serial = $4, terraform_version = $5, resources = $6, instances = $7, updated_at = clock_timestamp()
		WHERE id = $1`, st.ID, st.version+1, postgres.Text(c.lineage), c.serial, c.terraformVersion, len(c.resources), len(c.instances))
	batch.Queue(`UPDATE transaction_states SET added = added + $3, changed = changed + $4, removed = removed + $5 WHERE transaction_id = $1 AND state_id = $2`,
		transaction, st.ID, counts.Added, counts.Changed, counts.Removed)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("add a version to %s: %w", st, err)
	}
	return nil
}

// writeRows makes a state's current rows those of c. Parts that differ begin with the state's next version.
func (s *Store) writeRows(ctx context.Context, tx pgx.Tx, st State, c *content) (Counts, error) {
	resources, err := s.writeTable(ctx, tx, st, resourceTable, c.resources)
	if err != nil {
		return Counts{}, err
	}
	if err := writeEdges(ctx, tx, st, resources); err != nil {
		return Counts{}, fmt.Errorf("write the edges of %s: %w", st, err)
	}
	instances, err := s.writeTable(ctx, tx, st, instanceTable, c.instances)
	if err != nil {
		return Counts{}, err
	}
	if _, err := s.writeTable(ctx, tx, st, outputTable, c.outputs); err != nil {
		return Counts{}, err
	}
	return instances.Counts, s.keepSecrets(ctx, tx, st, c.secrets)
}

// bulkLoad is how many new instances make the planner's statistics wrong enough to matter.
const bulkLoad = 1000

// analyze follows a bulk load. Until autovacuum came by, the planner would take current rows to be rare, and scan them
// all for each lookup. A small sample of the keys is enough to tell it otherwise.
func (s *Store) analyze(ctx context.Context) error {
	_, err := s.Pool.Exec(ctx, `
		SET LOCAL default_statistics_target = 20;
		ANALYZE (SKIP_LOCKED) states (id, tenant_id, name, deleted_at), resources (id, state_id, until, type, mode),
			instances (id, state_id, since, until, resource_id, reads, reads_outputs), edges`)
	return err
}

// stored is what is needed of a current row to tell whether it must be written.
type stored struct {
	since  int64
	digest digest
}

// difference is what a write does to one table.
type difference struct {
	Counts
	// closed rows become history. replaced ones keep their part of the file, and so their place in history, but are
	// written again with other masks or edges.
	closed, replaced []id
	inserted         []insertion
}

type insertion struct {
	*row
	since int64
}

// diff compares rows with the current ones, which it uses up.
func diff(current map[id]stored, rows []row, version int64) (d difference) {
	for i := range rows {
		r := &rows[i]
		old, exists := current[r.id]
		delete(current, r.id)
		switch {
		case !exists:
			d.Added++
			d.inserted = append(d.inserted, insertion{r, version})
		case !old.digest.samePart(r.digest):
			d.Changed++
			d.closed, d.inserted = append(d.closed, r.id), append(d.inserted, insertion{r, version})
		case old.digest != r.digest:
			d.replaced, d.inserted = append(d.replaced, r.id), append(d.inserted, insertion{r, old.since})
		}
	}
	for gone := range current {
		d.Removed++
		d.closed = append(d.closed, gone)
	}
	return d
}

func (s *Store) writeTable(ctx context.Context, tx pgx.Tx, st State, t table, rows []row) (d difference, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("write the %s of %s: %w", t.name, st, err)
		}
	}()
	var (
		current = map[id]stored{}
		rowID   id
		since   int64
		sum     []byte
	)
	found, _ := tx.Query(ctx, `SELECT id, since, digest FROM `+t.name+` WHERE state_id = $1 AND until IS NULL`, st.ID)
	_, err = pgx.ForEachRow(found, []any{&rowID, &since, &sum}, func() error {
		current[rowID] = stored{since, digest(sum)}
		return nil
	})
	if err != nil {
		return d, err
	}

	d = diff(current, rows, st.version+1)
	if len(d.closed) > 0 {
		if _, err := tx.Exec(ctx, `UPDATE `+t.name+` SET until = $2 WHERE id = ANY($1) AND until IS NULL`, d.closed, st.version+1); err != nil {
			return d, err
		}
	}
	if len(d.replaced) > 0 {
		if _, err := tx.Exec(ctx, `DELETE FROM `+t.name+` WHERE id = ANY($1) AND until IS NULL`, d.replaced); err != nil {
			return d, err
		}
	}
	if len(d.inserted) == 0 {
		return d, nil
	}
	columns := slices.Concat([]string{"tenant_id", "state_id", "id", "since", "digest", "sealed"}, t.columns)
	_, err = tx.CopyFrom(ctx, pgx.Identifier{t.name}, columns, pgx.CopyFromSlice(len(d.inserted), func(n int) ([]any, error) {
		r := d.inserted[n]
		var sealed []byte
		if !st.Mirror {
			sealed = s.Keys.Seal([]byte(r.part), sealedAs(r.id))
		}
		return append([]any{id(st.tenant), id(st.ID), r.id, r.since, r.digest[:], sealed}, r.columns...), nil
	}))
	return d, err
}

// writeEdges gives each resource that was written its edges anew.
func writeEdges(ctx context.Context, tx pgx.Tx, st State, resources difference) error {
	if old := slices.Concat(resources.closed, resources.replaced); len(old) > 0 {
		if _, err := tx.Exec(ctx, `DELETE FROM edges WHERE dependent = ANY($1)`, old); err != nil {
			return err
		}
	}
	pending, next := resources.inserted, 0
	if len(pending) == 0 {
		return nil
	}
	columns := []string{"tenant_id", "state_id", "target", "dependent", "direct"}
	_, err := tx.CopyFrom(ctx, pgx.Identifier{"edges"}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		for len(pending) > 0 && next == len(pending[0].edges) {
			pending, next = pending[1:], 0
		}
		if len(pending) == 0 {
			return nil, nil
		}
		e := pending[0].edges[next]
		next++
		return []any{id(st.tenant), id(st.ID), e.target, pending[0].id, e.direct}, nil
	}))
	return err
}
