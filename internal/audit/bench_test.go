package audit_test

import (
	"testing"

	"stategraph/internal/audit"
	"stategraph/internal/page"
	"stategraph/internal/testkit/must"
)

// BenchmarkList times a page of 50 from a tenant's million entries.
func BenchmarkList(b *testing.B) {
	w := newWorld(b)
	must.Get(w.db.Exec(b.Context(), `
		INSERT INTO audit_entries (tenant_id, repository_id, at, pull_number, commit_id, actor, action, outcome, details)
		SELECT $1, $2, timestamptz '2024-01-01Z' + n * interval '1 minute', n / 20, md5(n::text), 'user-' || n % 101,
			(ARRAY['autoplan', 'plan', 'apply', 'apply'])[n % 4 + 1], (ARRAY['allowed', 'refused', 'started', 'succeeded'])[n % 4 + 1],
			'{"command": "stategraph apply", "dirspaces": ["network:default", "app:default"]}'
		FROM generate_series(1, 1000000) n`, w.first.Tenant, w.first.ID))
	must.Get(w.db.Exec(b.Context(), `VACUUM ANALYZE`))
	for _, c := range []struct {
		name   string
		search audit.Search
	}{
		{"all", audit.Search{}},
		{"a pull request", audit.Search{Repository: "acme/infra", Pull: 500}},
		{"an actor", audit.Search{Actor: "User-7"}},
		{"a rare action", audit.Search{Action: "apply-force"}},
		{"an old day", audit.Search{From: "2024-02-01", To: "2024-02-01"}},
		{"an actor's refusals", audit.Search{Actor: "user-7", Outcome: audit.Refused}},
		{"common values that never meet", audit.Search{Action: "autoplan", Outcome: audit.Started}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must.Get(audit.List(b.Context(), w.db, audit.Reader{Tenant: w.first.Tenant}, c.search, page.Request{Size: 50}))
			}
		})
	}
}
