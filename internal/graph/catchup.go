package graph

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/tfstate"
)

// A write of a whole state leaves the records alone, so that it costs no more for their sake. They catch up when they
// are next needed.

var errBehind = errors.New("the records are behind")

// upToDate runs reads that see one moment of a state, at which its records reflect its rows.
func (s *Store) upToDate(ctx context.Context, st State, read func(pgx.Tx, State) error) error {
	if err := st.refuseIfMirror(); err != nil {
		return err
	}
	err := s.atOneMoment(ctx, func(tx pgx.Tx) error {
		now, err := stateByID(ctx, tx, st.tenant, st.ID)
		if err != nil {
			return err
		} else if now.recorded != now.version {
			return errBehind
		}
		return read(tx, now)
	})
	if !errors.Is(err, errBehind) {
		return err
	}
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		now, err := s.holdUpToDate(ctx, tx, st.ID)
		if err != nil {
			return err
		}
		return read(tx, now)
	})
}

// holdUpToDate is hold, for work that needs the state's records.
func (s *Store) holdUpToDate(ctx context.Context, tx pgx.Tx, stateID uuid.UUID) (State, error) {
	st, err := hold(ctx, tx, stateID)
	if err != nil || st.recorded == st.version {
		return st, err
	}
	writers, err := rewritten(ctx, tx, st)
	if err != nil {
		return st, fmt.Errorf("find what has changed in %s: %w", st, err)
	}
	for node := range writers {
		if len(node) > maxNode {
			return st, refusal.Conflict.Errorf("%s holds %s, whose address is over %d bytes long: rename it with a stock engine", st, diag.Quote(node), maxNode)
		}
	}
	f, err := s.read(ctx, tx, st, st.version)
	if err != nil {
		return st, fmt.Errorf("read %s: %w", st, err)
	}
	rs, err := s.selectRecords(ctx, tx, st, nil)
	if err != nil {
		return st, err
	}
	st.revision, st.recorded = st.revision+1, st.version
	rs.disown(writers, f, st.revision)
	return st, s.saveRecords(ctx, tx, st, rs)
}

// rewritten returns the nodes whose rows have changed since the records were made, each with its last writer.
func rewritten(ctx context.Context, tx pgx.Tx, st State) (map[string]uuid.UUID, error) {
	var (
		writers = map[string]uuid.UUID{}
		output  bool
		name    string
		writer  id
	)
	rows, _ := tx.Query(ctx, `
		SELECT output, name, v.transaction_id FROM (
			SELECT false AS output, address AS name, coalesce(until, since) AS version FROM resources WHERE state_id = $1
			UNION ALL SELECT false, resource_address, coalesce(until, since) FROM instances WHERE state_id = $1
			UNION ALL SELECT true, name, coalesce(until, since) FROM outputs WHERE state_id = $1
		) touched JOIN state_versions v USING (version) WHERE v.state_id = $1 AND version > $2 ORDER BY version`, st.ID, st.recorded)
	_, err := pgx.ForEachRow(rows, []any{&output, &name, &writer}, func() error {
		if output {
			writers[scope.Output.Address(name)] = writer
		} else if node, ok := nodeAt(name); ok {
			writers[node] = writer
		}
		return nil
	})
	return writers, err
}

// nodeAt names the node that holds the resource at an address.
func nodeAt(address string) (node string, ok bool) {
	parsed, err := tfstate.ParseAddress(address)
	return scope.NodeOf(parsed.Split()), err == nil
}

// disown records nodes that were written with no configuration. Their edges are taken from the instances themselves,
// since the table of edges guesses.
func (rs *records) disown(writers map[string]uuid.UUID, f *tfstate.File, revision int64) {
	needs := map[string][]string{}
	for n := range f.Resources {
		node := nodeOf(&f.Resources[n])
		if _, changed := writers[node]; !changed {
			continue
		}
		for _, block := range f.Resources[n].Dependencies() {
			if needed, ok := nodeAt(block); ok && needed != node {
				needs[node] = append(needs[node], needed)
			}
		}
	}
	counts := census(f)
	for node, writer := range writers {
		r := rs.get(node)
		r.Before, r.Hash, r.Needs, r.Dirty, r.Resources = r.Hash, "", sorted.Union(r.Needs, needs[node]), true, counts[node]
		r.changedBy, r.revision = writer, revision
		rs.set(r)
	}
}
