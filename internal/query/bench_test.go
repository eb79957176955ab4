package query

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/testkit/must"
)

//go:embed testdata/large.sql
var large string

// BenchmarkViews times whole calls, login included, for one of two tenants that each have 100,000 instances.
func BenchmarkViews(b *testing.B) {
	w := newWorld(b)
	for _, tenant := range []uuid.UUID{w.acme, w.rival} {
		must.Get(w.pool.Exec(b.Context(), strings.ReplaceAll(large, "TENANT", tenant.String())))
	}
	must.Get(w.pool.Exec(b.Context(), `VACUUM ANALYZE`))
	const walk = `WITH RECURSIVE affected (id) AS (
			SELECT id FROM resources WHERE state_name = 'state-7' AND address = 'type_0.r980'
			UNION SELECT d.dependent_id FROM affected a JOIN dependencies d ON d.resource_id = a.id WHERE CONDITION
		) SELECT count(*) FROM affected`
	for _, query := range [][2]string{
		{"nothing", `SELECT 1`},
		{"one state", `SELECT address FROM instances WHERE state_name = 'state-7'`},
		{"one state by join", `SELECT i.address FROM instances i JOIN states s ON s.id = i.state_id WHERE s.name = 'state-7'`},
		{"one type", `SELECT address FROM resources WHERE type = 'type_3'`},
		{"count by type", `SELECT type, count(*) FROM resources GROUP BY 1`},
		{"attribute", `SELECT address FROM instances WHERE attributes->>'id' = 'i-77'`},
		{"join one type", `SELECT i.attributes->'id' FROM resources r JOIN instances i ON i.resource_id = r.id WHERE r.type = 'type_3'`},
		{"join all", `SELECT r.type, count(*) FROM resources r JOIN instances i ON (i.state_id, i.resource_address) = (r.state_id, r.address) GROUP BY 1`},
		{"all dependencies", `SELECT count(*) FROM dependencies`},
		{"walk one state", strings.Replace(walk, "CONDITION", "d.state_name = 'state-7'", 1)},
		{"walk one state directly", strings.Replace(walk, "CONDITION", "d.direct AND d.state_name = 'state-7'", 1)},
		{"walk", strings.Replace(walk, "CONDITION", "true", 1)},
		{"walk directly", strings.Replace(walk, "CONDITION", "d.direct", 1)},
	} {
		b.Run(query[0], func(b *testing.B) {
			for b.Loop() {
				if len(must.Get(w.Run(b.Context(), w.acme, query[1], 0)).Rows) == 0 {
					b.Fatal("it found nothing")
				}
			}
		})
	}
}
