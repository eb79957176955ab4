package graph

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/uuid"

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

// selectValues reads what a version, $2, did to a row, $1. It also reads whether each side is history, and for each
// attribute the latest value from then on of which anything is masked.
var selectValues = `
	WITH copies AS NOT MATERIALIZED (
		SELECT since, until, attributes FROM instances WHERE id = $1
		UNION ALL
		SELECT since, until, jsonb_build_object('value', value) FROM outputs WHERE id = $1)
	SELECT ` + shown("old.attributes", "new.attributes") + `, ` + shown("new.attributes", "old.attributes") + `,
		old.until IS NOT NULL, new.until IS NOT NULL, (
			SELECT coalesce(jsonb_object_agg(key, CASE WHEN octet_length(value::text) <= ` + maxShown + ` THEN value ELSE to_jsonb($3::text) END ORDER BY since), '{}')
			FROM (SELECT since, attributes FROM copies WHERE since >= $2 ORDER BY since DESC LIMIT ` + hindsightDepth + `) later, jsonb_each(attributes)
			WHERE strpos(value::text, $3) > 0)
	FROM (SELECT) one LEFT JOIN copies old ON old.until = $2 LEFT JOIN copies new ON new.since = $2`

// readValues fills in Before and After. Only current rows are masked anew as secrets become known, so the others are
// as they are read.
func (s *Store) readValues(ctx context.Context, diffs []*Diff) error {
	known := map[uuid.UUID]tfstate.Hindsight{}
	for _, d := range diffs {
		var (
			past  [2]bool
			later []byte
		)
		err := s.Pool.QueryRow(ctx, selectValues, d.row, d.version, tfstate.Placeholder).Scan(&d.Before, &d.After, &past[0], &past[1], &later)
		if err != nil {
			return fmt.Errorf("read what changed in %s: %w", d.Address, err)
		}
		for side, values := range []*json.RawMessage{&d.Before, &d.After} {
			if !past[side] {
				continue
			}
			if _, has := known[d.StateID]; !has {
				if known[d.StateID], err = s.hindsight(ctx, d.StateID); err != nil {
					return err
				}
			}
			*values = known[d.StateID].Mask(*values, later)
		}
	}
	return nil
}

func (s *Store) hindsight(ctx context.Context, state uuid.UUID) (tfstate.Hindsight, error) {
	secrets, err := s.secretsOf(ctx, s.Pool, State{ID: state})
	return tfstate.NewHindsight(secrets), err
}
