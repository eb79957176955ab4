package graph

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/tfstate"
)

// record is a row of nodes. By is left for an outline to set.
type record struct {
	scope.Record
	// changedBy is the transaction that last changed it, at the state's revision.
	changedBy uuid.UUID
	revision  int64
}

// gone reports whether nothing is left of the node, or there never was.
func (r record) gone() bool { return r.Hash == "" && !r.Dirty && r.Resources == 0 }

// records are a state's, with edits that have yet to be saved.
type records struct {
	// stored is in order of address.
	stored []record
	edited map[string]record
}

// get returns a blank record for a node that has none.
func (rs *records) get(address string) record {
	if r, ok := rs.edited[address]; ok {
		return r
	}
	if n, ok := slices.BinarySearchFunc(rs.stored, address, func(r record, address string) int { return strings.Compare(r.Address, address) }); ok {
		return rs.stored[n]
	}
	return record{Record: scope.Record{Node: scope.Node{Address: address}}}
}

func (rs *records) set(r record) {
	if rs.edited == nil {
		rs.edited = map[string]record{}
	}
	rs.edited[r.Address] = r
}

// addresses lists them all, in order.
func (rs *records) addresses() []string {
	all := slices.Collect(maps.Keys(rs.edited))
	for _, r := range rs.stored {
		all = append(all, r.Address)
	}
	return sorted.Union(all)
}

func nodeOf(r *tfstate.Resource) string { return scope.NodeOf(r.Module, r.Mode, r.Type, r.Name) }

// census counts the managed instances of each node that has any.
func census(f *tfstate.File) map[string]int {
	counts := map[string]int{}
	for n := range f.Resources {
		if r := &f.Resources[n]; r.Mode == tfstate.Managed {
			counts[nodeOf(r)] += len(r.Instances)
		}
	}
	return counts
}

// selectRecords reads the records of some nodes, or of all if only is nil.
func (s *Store) selectRecords(ctx context.Context, tx pgx.Tx, st State, only []string) (records, error) {
	query, args := `SELECT address, hash, before, needs, dirty, instances, changed_by, revision FROM nodes WHERE state_id = $1`, []any{st.ID}
	if only != nil {
		query, args = query+` AND address = ANY($2)`, append(args, only)
	}
	var (
		all          records
		r            record
		hash, before pgtype.DriverBytes
		changedBy    pgtype.UUID
	)
	rows, _ := tx.Query(ctx, query, args...)
	_, err := pgx.ForEachRow(rows, []any{&r.Address, &hash, &before, &r.Needs, &r.Dirty, &r.Resources, &changedBy, &r.revision}, func() (err error) {
		if r.Hash, err = s.openHash(st, r.Address, hash); err == nil {
			r.Before, err = s.openHash(st, r.Address, before)
		}
		r.changedBy = changedBy.Bytes
		all.stored = append(all.stored, r)
		return err
	})
	if err != nil {
		return all, fmt.Errorf("read the records of %s: %w", st, err)
	}
	slices.SortFunc(all.stored, func(a, b record) int { return strings.Compare(a.Address, b.Address) })
	return all, nil
}

// saveRecords stores the edits, as the next revision of a state that tx holds and that they now reflect.
func (s *Store) saveRecords(ctx context.Context, tx pgx.Tx, st State, rs records) error {
	addresses := slices.Sorted(maps.Keys(rs.edited))
	_, err := tx.Exec(ctx, `
		WITH replaced AS (DELETE FROM nodes WHERE state_id = $1 AND address = ANY($2))
		UPDATE states SET revision = revision + 1, recorded = version WHERE id = $1`, st.ID, addresses)
	if err == nil && len(addresses) > 0 {
		columns := []string{"tenant_id", "state_id", "address", "hash", "before", "needs", "dirty", "instances", "changed_by", "revision"}
		_, err = tx.CopyFrom(ctx, pgx.Identifier{"nodes"}, columns, pgx.CopyFromSlice(len(addresses), func(n int) ([]any, error) {
			r := rs.edited[addresses[n]]
			return []any{id(st.tenant), id(st.ID), r.Address, s.closeHash(st, r.Address, r.Hash), s.closeHash(st, r.Address, r.Before),
				append([]string{}, r.Needs...), r.Dirty, r.Resources, pgtype.UUID{Bytes: r.changedBy, Valid: r.changedBy != uuid.Nil}, r.revision}, nil
		}))
	}
	if err != nil {
		return fmt.Errorf("write the records of %s: %w", st, err)
	}
	return nil
}

func hashSealedAs(st State, address string) string {
	return "state " + st.ID.String() + " node " + address
}

// mayBeSecret is true of a variable and a file, whose hashes would let whoever reads the database test guesses at a
// value that is in no repository.
func mayBeSecret(address string) bool {
	kind := scope.KindOf(address)
	return kind == scope.Variable || kind == scope.File
}

func (s *Store) closeHash(st State, address, hash string) []byte {
	if hash == "" || !mayBeSecret(address) {
		return []byte(hash)
	}
	return s.Keys.Seal([]byte(hash), hashSealedAs(st, address))
}

func (s *Store) openHash(st State, address string, stored []byte) (hash string, err error) {
	if len(stored) > 0 && mayBeSecret(address) {
		stored, err = s.Keys.Unseal(stored, hashSealedAs(st, address))
	}
	return string(stored), err
}
