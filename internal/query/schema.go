package query

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// View is something that a query can select from.
type View struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	Columns     []ViewColumn `json:"columns"`
}

// ViewColumn is a column of a view.
type ViewColumn struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
}

// Schema returns the views by name, as the migrations' comments describe them.
func (s *Service) Schema(ctx context.Context) ([]View, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT v.relname, coalesce(obj_description(v.oid, 'pg_class'), ''), json_agg(json_build_object(
			'name', c.attname, 'type', format_type(c.atttypid, NULL), 'description', col_description(v.oid, c.attnum)) ORDER BY c.attnum)
		FROM pg_class v JOIN pg_attribute c ON c.attrelid = v.oid AND c.attnum > 0
		WHERE v.relnamespace = $1::text::regnamespace AND v.relkind = 'v'
		GROUP BY v.oid, v.relname ORDER BY v.relname`, viewSchema)
	views, err := pgx.CollectRows(rows, pgx.RowToStructByPos[View])
	if err != nil {
		return nil, fmt.Errorf("read the views from the catalog: %w", err)
	}
	return views, nil
}
