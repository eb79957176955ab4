package graph

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

var errDamaged = errors.New("its rows are not those that were written: restore the database from a backup")

// Export returns a state as a standard state file: as it is now if at is uuid.Nil, or as that transaction left it.
func (s *Store) Export(ctx context.Context, st State, at uuid.UUID) ([]byte, error) {
	if err := st.refuseIfMirror(); err != nil {
		return nil, err
	}
	var f *tfstate.File
	err := s.atOneMoment(ctx, func(tx pgx.Tx) error {
		version, err := versionAt(ctx, tx, st, at)
		if err == nil {
			f, err = s.read(ctx, tx, st, version)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("export %s: %w", st, err)
	}
	return f.Encode()
}

func versionAt(ctx context.Context, tx pgx.Tx, st State, at uuid.UUID) (version int64, err error) {
	if at == uuid.Nil {
		err = tx.QueryRow(ctx, `SELECT version FROM states WHERE id = $1`, st.ID).Scan(&version)
		return version, err
	}
	// One that was committed without a write left the state as it then was.
	err = tx.QueryRow(ctx, `
		SELECT coalesce(max(version) FILTER (WHERE transaction_id = $2), max(version) FILTER (WHERE written_at <= (
			SELECT ended_at FROM transactions JOIN transaction_states ON transaction_id = id WHERE id = $2 AND state_id = $1 AND status = 'committed')), 0)
		FROM state_versions WHERE state_id = $1`, st.ID, at).Scan(&version)
	if err == nil && version == 0 {
		return 0, refusal.NotFound.Errorf("no transaction %s has written to %s: give one that has, from `stategraph tx list --state %s`", at, st, st.ID)
	}
	return version, err
}

// read puts one version of a state together.
func (s *Store) read(ctx context.Context, tx pgx.Tx, st State, version int64) (*tfstate.File, error) {
	if version == 0 {
		return tfstate.Parse(fmt.Appendf(nil, `{"version": 4, "serial": 0, "lineage": %q, "outputs": {}, "resources": []}`, st.ID))
	}
	var sealed, want []byte
	err := tx.QueryRow(ctx, `SELECT sealed, digest FROM state_versions WHERE state_id = $1 AND version = $2`, st.ID, version).Scan(&sealed, &want)
	if err != nil {
		return nil, err
	} else if sealed == nil {
		return nil, st.deleted()
	}
	plain, err := s.Keys.Unseal(sealed, headerSealedAs(st.ID, version))
	if err != nil {
		return nil, err
	}
	var head header
	if err := json.Unmarshal(plain, &head); err != nil {
		return nil, err
	}
	parts := &tfstate.File{JSON: head.File}
	got, err := s.readParts(ctx, tx, st, parts, func(table) (string, []any) {
		return `state_id = $1 AND (until IS NULL OR until > $2) AND since <= $2`, []any{st.ID, version}
	})
	if err != nil {
		return nil, err
	}
	// An engine would take a state that lacks a row for the truth, and make the resource again.
	if !bytes.Equal(versionDigest(s.mac(st), plain, got...), want) {
		return nil, errDamaged
	}
	return tfstate.Assemble(parts, head.Order)
}

// picker gives the condition on the rows to read of a table, and its arguments.
type picker func(table) (string, []any)

// readParts adds resources, instances and outputs to a file, and returns their rows.
func (s *Store) readParts(ctx context.Context, tx pgx.Tx, st State, into *tfstate.File, pick picker) ([][]row, error) {
	var (
		parent id
		name   string
		places = map[id]int{}
		read   [][]row
		b      = builder{mac: s.mac(st)}
	)
	for _, kind := range []struct {
		table   table
		columns string
		add     func(part string) error
	}{
		{resourceTable, `id, ''`, func(part string) error {
			places[parent] = len(into.Resources)
			into.Resources = append(into.Resources, tfstate.Resource{JSON: part})
			return nil
		}},
		{instanceTable, `resource_id, ''`, func(part string) error {
			place, known := places[parent]
			if !known {
				return errors.New("an instance has no resource: restore the database from a backup")
			}
			into.Resources[place].Instances = append(into.Resources[place].Instances, tfstate.Instance{JSON: part})
			return nil
		}},
		{outputTable, `id, name`, func(part string) error {
			into.Outputs = append(into.Outputs, tfstate.Output{Name: name, JSON: part})
			return nil
		}},
	} {
		condition, args := pick(kind.table)
		found, _ := tx.Query(ctx, `SELECT id, sealed, `+kind.columns+` FROM `+kind.table.name+` WHERE `+condition, args...)
		rows, err := pgx.CollectRows(found, func(found pgx.CollectableRow) (r row, err error) {
			var data []byte
			if err := found.Scan(&r.id, &data, &parent, &name); err != nil {
				return r, err
			}
			if data, err = s.Keys.Unseal(data, sealedAs(r.id)); err != nil {
				return r, err
			}
			r = b.row(r.id, string(data), nil)
			return r, kind.add(r.part)
		})
		if err != nil {
			return nil, err
		}
		read = append(read, rows)
	}
	return read, nil
}
