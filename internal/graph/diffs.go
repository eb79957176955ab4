package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/tfstate"
)

// Omitted stands for a value that is too large to show.
const Omitted = "(too large to show)"

const (
	// maxShown bounds the values that are read of one instance, in bytes of JSON. The largest are omitted.
	maxShown = "524288"
	// hindsightDepth is how many of a row's latest versions are asked where they are masked.
	hindsightDepth = "100"
)

// Diff is a change with its masked values.
type Diff struct {
	Change
	StateID uuid.UUID
	// Before and After are JSON objects with the attributes that differ. An output has the one attribute "value".
	// The two may look the same, where a value is omitted or has turned out to be a secret.
	Before, After json.RawMessage

	row     id
	version int64
}

// Diffs is [Store.Changes], with the values.
func (s *Store) Diffs(ctx context.Context, t Transaction, p page.Request) (page.Page[Diff], error) {
	diffs, err := s.listChanges(ctx, t, p)
	if err != nil {
		return diffs, err
	}
	var each []*Diff
	for n := range diffs.Items {
		each = append(each, &diffs.Items[n])
	}
	return diffs, s.readValues(ctx, each)
}

// shown is SQL for the members of one jsonb object that another lacks or has otherwise, within maxShown.
func shown(object, other string) string {
	return `(
		SELECT coalesce(jsonb_object_agg(key, CASE WHEN total <= ` + maxShown + ` THEN value ELSE '"` + Omitted + `"' END), '{}') FROM (
			SELECT key, value, sum(octet_length(value::text)) OVER (ORDER BY octet_length(value::text), key) AS total
			FROM jsonb_each(` + object + `) WHERE value IS DISTINCT FROM ` + other + `->key) members)`
}

// withCopies is SQL for the versions of a row, $1, which is an instance's or an output's.
const withCopies = `
	WITH copies AS NOT MATERIALIZED (
		SELECT since, until, attributes FROM instances WHERE id = $1
		UNION ALL
		SELECT since, until, jsonb_build_object('value', value) FROM outputs WHERE id = $1)`

// selectValues reads what a version, $2, did to a row, and whether each side is history.
var selectValues = withCopies + `
	SELECT ` + shown("old.attributes", "new.attributes") + `, ` + shown("new.attributes", "old.attributes") + `,
		old.until IS NOT NULL, new.until IS NOT NULL
	FROM (SELECT) one LEFT JOIN copies old ON old.until = $2 LEFT JOIN copies new ON new.since = $2`

// readValues fills in Before and After. Only current rows are masked anew as secrets become known, so the others are
// as they are read.
func (s *Store) readValues(ctx context.Context, diffs []*Diff) error {
	known := map[uuid.UUID]tfstate.Hindsight{}
	for _, d := range diffs {
		var wasPast, isPast bool
		err := s.Pool.QueryRow(ctx, selectValues, d.row, d.version).Scan(&d.Before, &d.After, &wasPast, &isPast)
		if err != nil {
			return fmt.Errorf("read what changed in %s: %w", d.Address, err)
		}
		var past []*json.RawMessage
		if wasPast {
			past = append(past, &d.Before)
		}
		if isPast {
			past = append(past, &d.After)
		}
		if len(past) == 0 {
			continue
		}
		if _, has := known[d.StateID]; !has {
			if known[d.StateID], err = s.hindsight(ctx, d.StateID); err != nil {
				return err
			}
		}
		for _, values := range past {
			*values = known[d.StateID].Mask(*values, nil)
		}
		if err := s.maskAsLater(ctx, d, past); err != nil {
			return fmt.Errorf("read where %s has since been masked: %w", d.Address, err)
		}
	}
	return nil
}

// maskAsLater masks sides of a diff wherever any version from then on is masked. The latest alone would not do, since
// it may have dropped a secret that one before it had marked.
func (s *Store) maskAsLater(ctx context.Context, d *Diff, sides []*json.RawMessage) error {
	rows, _ := s.Pool.Query(ctx, withCopies+`
		SELECT DISTINCT jsonb_object_agg(key, CASE WHEN octet_length(value::text) <= `+maxShown+` THEN value ELSE to_jsonb($3::text) END)
		FROM (SELECT since, attributes FROM copies WHERE since >= $2 ORDER BY since DESC LIMIT `+hindsightDepth+`) later, jsonb_each(attributes)
		WHERE strpos(value::text, $3) > 0 GROUP BY since`, d.row, d.version, tfstate.Placeholder)
	var later []byte
	byPlace := tfstate.NewHindsight(nil)
	_, err := pgx.ForEachRow(rows, []any{&later}, func() error {
		for _, values := range sides {
			*values = byPlace.Mask(*values, later)
		}
		return nil
	})
	return err
}

func (s *Store) hindsight(ctx context.Context, state uuid.UUID) (tfstate.Hindsight, error) {
	kept, err := s.secretsOf(ctx, s.Pool, State{ID: state})
	return tfstate.NewHindsight(slices.Concat(kept.Current, kept.Former)), err
}
