package graph

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// Summary counts what a state holds.
type Summary struct {
	State
	Modules   int         `json:"modules" jsonschema_description:"Instances of modules that have resources, besides the root."`
	Outputs   int         `json:"outputs"`
	Tainted   int         `json:"tainted"`
	Deposed   int         `json:"deposed"`
	Providers []string    `json:"providers"`
	Types     []TypeCount `json:"types" jsonschema_description:"The most numerous first."`
}

// TypeCount is how many instances a type of resource has.
type TypeCount struct {
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Instances int    `json:"instances"`
}

// Summarize describes a state.
func (s *Store) Summarize(ctx context.Context, st State) (sum Summary, err error) {
	err = s.atOneMoment(ctx, func(tx pgx.Tx) error {
		now, err := selectStates(ctx, tx, `WHERE id = $1`, st.ID)
		if err != nil {
			return err
		}
		sum.State = now[0]
		return tx.QueryRow(ctx, `
			WITH r AS (SELECT id, module, mode, type, provider FROM resources WHERE state_id = $1 AND until IS NULL),
				i AS (SELECT tainted, deposed FROM instances WHERE state_id = $1 AND until IS NULL)
			SELECT (SELECT count(DISTINCT module) FROM r WHERE module <> ''), (SELECT count(*) FROM outputs WHERE state_id = $1 AND until IS NULL),
				(SELECT count(*) FROM i WHERE tainted), (SELECT count(*) FROM i WHERE deposed <> ''),
				ARRAY(SELECT DISTINCT provider FROM r ORDER BY 1),
				(SELECT coalesce(jsonb_agg(t ORDER BY instances DESC, type, mode), '[]') FROM (
					SELECT mode, type, sum((SELECT count(*) FROM instances WHERE resource_id = r.id AND until IS NULL)) AS instances
					FROM r GROUP BY mode, type) t)`, st.ID).
			Scan(&sum.Modules, &sum.Outputs, &sum.Tainted, &sum.Deposed, &sum.Providers, &sum.Types)
	})
	if err != nil {
		return sum, fmt.Errorf("summarize %s: %w", st, err)
	}
	return sum, nil
}
