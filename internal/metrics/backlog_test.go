package metrics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/metrics"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

// busyDatabase has a history, and some of each sort of unfinished work. Ages are whole days.
func busyDatabase(t *testing.T) *pgxpool.Pool {
	ctx, pool := t.Context(), pgtest.New(t)
	operator := must.Get(tenant.Operator(ctx, pool))
	must.Get(pull.Ensure(ctx, pool, must.Get(repo.Adopt(ctx, pool, operator, "github", vcs.Repo{ID: 1, Path: "acme/infra", Via: "github"})), 1))
	must.Get(pool.Exec(ctx, `
		INSERT INTO runs (id, tenant_id, repository_id, pull_id, kind, state, created_at,
			revision, round, head, dest_branch, snapshot, after_merge, parallel, requested_by, comment_id, route, hooks)
		SELECT gen_random_uuid(), tenant_id, repository_id, id, v.kind, v.state, now() - days * interval '24h', 1, 1, '', '', '{}', false, 1, '', 0, '', '{}'
		FROM pull_requests, (VALUES
			('plan', 'finished', 9, 3000), ('plan', 'aborted', 9, 1), ('plan', 'queued', 2, 1), ('plan', 'queued', 1, 2), ('build', 'running', 0, 1),
			('apply', 'claimed', 0, 1), ('apply', 'running', 0, 1), ('apply', 'lost', 0, 1)
		) v (kind, state, days, n), generate_series(1, n);

		INSERT INTO outbox (tenant_id, pull_id, lane, key, payload, created_at, done_at)
		SELECT tenant_id, id, lane, gen_random_uuid(), '{}', now() - days * interval '24h', done
		FROM pull_requests, (VALUES ('comment', 9, now(), 3000), ('comment', 3, NULL, 2), ('merge', 1, NULL, 1)) v (lane, days, done, n), generate_series(1, n);

		INSERT INTO wakeups (tenant_id, pull_id, cause, actor, commit_id, created_at)
		SELECT tenant_id, id, '', '', '', now() - days * interval '24h' FROM pull_requests, generate_series(1, 4) days;

		INSERT INTO installations (tenant_id, name, forge, api_url, site, central_config, failure, removed)
		SELECT id, v.name, 'github', '', '', '', failure, removed
		FROM tenants, (VALUES ('sound', '', false), ('refused', '401', false), ('gone', '401', true)) v (name, failure, removed);

		INSERT INTO held_deliveries (tenant_id, installation, delivery) SELECT id, 'refused', '{}' FROM tenants, generate_series(1, 5);
		ANALYZE runs, outbox`))
	return pool
}

func TestBacklog(t *testing.T) {
	m, pool := metrics.New("v1"), busyDatabase(t)
	m.WatchBacklog(pool, quiet)
	gauges := []string{"runs_", "outbox_", "pulls_", "webhooks_", "installations_", "database_"}

	got := raised(m, gauges...)
	for name, seconds := range got {
		if strings.Contains(name, "_seconds") {
			got[name] = math.Round(seconds / (24 * 3600))
		}
	}
	verify.Equal(t, got, map[string]float64{
		`database_up`:              1,
		`runs_queued{kind="plan"}`: 3, `runs_queued_oldest_seconds{kind="plan"}`: 2,
		`runs_running{kind="apply"}`: 2, `runs_running{kind="build"}`: 1, `runs_lost{kind="apply"}`: 1,
		`outbox_writes{lane="comment"}`: 2, `outbox_oldest_seconds{lane="comment"}`: 3,
		`outbox_writes{lane="merge"}`: 1, `outbox_oldest_seconds{lane="merge"}`: 1,
		`pulls_waiting`: 1, `pulls_waiting_oldest_seconds`: 4, `webhooks_held`: 5, `installations_refused`: 1,
	})

	t.Run("reads no history", func(t *testing.T) {
		rows, _ := pool.Query(t.Context(), `EXPLAIN `+metrics.BacklogQuery)
		plan := strings.Join(must.Get(pgx.CollectRows(rows, pgx.RowTo[string])), "\n")
		for _, index := range []string{"runs_queued", "runs_leased", "runs_lost", "outbox_unsent"} {
			if !strings.Contains(plan, index) {
				t.Errorf("the plan does not use %s:\n%s", index, plan)
			}
		}
	})

	t.Run("is left out without the database", func(t *testing.T) {
		pool.Close()
		series := scrape(m)
		for name, want := range map[string]bool{`database_up`: true, `leases_expired_total{kind="plan"}`: true, `runs_queued{kind="plan"}`: false} {
			if value, there := series[name]; there != want || value != 0 {
				t.Errorf("%s is %v, and there: %t", name, value, there)
			}
		}
	})
}
