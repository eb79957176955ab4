package graph

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
)

// Output is an output of a state, with its masked value.
type Output struct {
	Name  string
	Value json.RawMessage
}

// Outputs lists a state's outputs by name.
func (s *Store) Outputs(ctx context.Context, st State, p page.Request) (page.Page[Output], error) {
	after, err := page.Start(p, "")
	if err != nil {
		return page.Page[Output]{}, err
	}
	rows, _ := s.Pool.Query(ctx, `
		SELECT name, CASE WHEN octet_length(value::text) <= `+maxShown+` THEN value ELSE to_jsonb($4::text) END
		FROM outputs WHERE state_id = $1 AND until IS NULL AND name > $2 ORDER BY name LIMIT $3`, st.ID, after, p.Fetch(), Omitted)
	outputs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Output])
	if err != nil {
		return page.Page[Output]{}, fmt.Errorf("list the outputs of %s: %w", st, err)
	}
	return page.Cut(p, outputs, func(o Output) string { return o.Name }), nil
}
