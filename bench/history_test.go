package bench

import (
	"context"
	_ "embed"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

//go:embed testdata/year.sql
var yearOfHistory string

// BenchmarkBotHistory plans, applies and merges pull requests on two servers in turn: one with an empty database, and
// one with a year of history. Beside the times it counts the pages that the server's statements read, as EXPLAIN
// (ANALYZE, BUFFERS) would for each. Those do not depend on the machine, and give away any statement that scans.
func BenchmarkBotHistory(b *testing.B) {
	once(b, func() map[string]float64 { return measureHistory(b) })
}

func measureHistory(b *testing.B) map[string]float64 {
	const rounds, rest = 15, time.Minute // The slowest loop, the sweep, goes round in that time.
	empty, year := newArchive(b, ""), newArchive(b, yearOfHistory)
	both := map[string]*archive{"empty": empty, "year": year}
	figures := map[string]float64{}
	note := func(work string, per float64, like string) {
		for name, a := range both {
			pages, ms, calls := a.statements(like)
			if per > 0 {
				calls = per
			}
			figures[work+"-pages-"+name], figures[work+"-db-ms-"+name] = pages/calls, ms/calls
		}
	}
	forget := func() {
		for _, a := range both {
			must.Get(a.db.Exec(b.Context(), `SELECT pg_stat_statements_reset()`))
		}
	}

	year.logHeaviest("start")
	forget()
	calls := year.apiCalls()
	plans, applies := map[*archive][]time.Duration{}, map[*archive][]time.Duration{}
	for range rounds {
		for _, a := range both {
			plan, apply := a.land()
			plans[a], applies[a] = append(plans[a], plan), append(applies[a], apply)
		}
	}
	figures["plan-ms"], figures["plan-times-empty"] = medianMillis(plans[year]), medianMillis(plans[year])/medianMillis(plans[empty])
	figures["apply-ms"], figures["apply-times-empty"] = medianMillis(applies[year]), medianMillis(applies[year])/medianMillis(applies[empty])
	figures["api-calls/pull"] = float64(year.apiCalls()-calls) / rounds
	note("pull", rounds, "%")
	note("claim", 0, "%UPDATE runs r SET attempt = attempt +%")
	year.logHeaviest("pull requests")

	forget()
	time.Sleep(rest)
	note("idle-second", rest.Seconds(), "%")
	year.logHeaviest("rest")
	figures["idle-memory-MB"] = memoryMB(year.PID(), residentNow)

	// The first twelve schedules have had a year of hourly checks, and the others none.
	for name, first := range map[string]int{"year": 1, "empty": 13} {
		forget()
		must.Get(year.db.Exec(b.Context(), `UPDATE drift_schedules AS benchmark SET changed = true WHERE id BETWEEN $1 AND $1 + 11`, first))
		year.until(`NOT EXISTS (SELECT FROM drift_schedules WHERE changed)`)
		pages, _, calls := year.statements("%r.start_tick, r.reported, r.outdated%")
		figures["schedule-pages-"+name] = pages / calls
	}
	return figures
}

// archive is a rig whose database counts what each statement costs.
type archive struct {
	*rig
	repo *sandbox.Repo
	db   *pgxpool.Pool
}

func newArchive(b *testing.B, history string) *archive {
	// The forge lacks the made-up repositories. Pruning runs, but finds nothing old enough.
	r := newRig(b, "STATEGRAPH_REPO_ALLOWLIST=acme/infra", "STATEGRAPH_KEEP_LOGS=400d", "STATEGRAPH_KEEP_DELIVERIES=400d")
	a := &archive{rig: r, repo: r.createRepo("acme/infra", 1), db: r.database()}
	a.land()
	for _, statement := range []string{
		history, "VACUUM ANALYZE", "CREATE EXTENSION pg_stat_statements", "ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements",
	} {
		must.Get(a.db.Exec(b.Context(), statement))
	}
	a.db.Close()
	must.Do(r.Stop())
	r.start()
	a.db = r.database()
	a.land()
	return a
}

// land takes a pull request from its opening to its merge, and times its plan and its apply up to their comments.
func (a *archive) land() (plan, apply time.Duration) {
	p := a.propose(a.repo, 0, 1)
	plan = a.timePlans(p)

	must.Get(p.Comment(sandbox.Developer, "stategraph apply"))
	start := time.Now()
	must.Do(a.forge.ReleaseHooks())
	a.await(func() bool { return len(p.Comments()) > 2 })
	apply = time.Since(start)
	if body := p.Comments()[2].Body; !strings.Contains(body, "Apply succeeded") {
		a.b.Fatalf("not an apply:\n%s", body)
	}
	a.await(func() bool { return a.repo.Status(p.Head(), "stategraph apply").State == vcs.StatusSuccess })

	must.Get(p.Merge(sandbox.MergeOptions{}))
	must.Do(a.forge.ReleaseHooks())
	a.until(`NOT EXISTS (SELECT FROM wakeups UNION ALL SELECT FROM locks)`)
	return plan, apply
}

func (a *archive) until(condition string) {
	must.Do(stage.Until(func(ctx context.Context) (done bool, err error) {
		err = a.db.QueryRow(ctx, `SELECT `+condition+` AS benchmark`).Scan(&done)
		return done, err
	}))
}

// The benchmark's own statements carry its name.
const serverStatements = `pg_stat_statements WHERE query NOT LIKE '%benchmark%' AND query NOT LIKE '%pg_stat_statements%'`

// statements sums up the server's statements that match a pattern.
func (a *archive) statements(like string) (pages, ms, calls float64) {
	must.Do(a.db.QueryRow(a.b.Context(), `
		SELECT sum(shared_blks_hit + shared_blks_read), sum(total_exec_time), sum(calls) FROM `+serverStatements+` AND query LIKE $1`,
		like).Scan(&pages, &ms, &calls))
	return pages, ms, calls
}

func (a *archive) logHeaviest(during string) {
	var lines []string
	must.Do(a.db.QueryRow(a.b.Context(), `
		SELECT ARRAY(
			SELECT format('%s pages × %s: %s', (shared_blks_hit + shared_blks_read) / calls, calls, left(regexp_replace(query, '\s+', ' ', 'g'), 110))
			FROM `+serverStatements+` ORDER BY shared_blks_hit + shared_blks_read DESC LIMIT 4)`).Scan(&lines))
	a.b.Logf("read most during the %s:\n%s", during, strings.Join(lines, "\n"))
}
