package driftpages

import (
	_ "embed"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

//go:embed testdata/seed.sql
var seed string

const (
	list    = "/t/acme/drift"
	watch   = list + "/schedules/1"
	repair  = list + "/schedules/2"
	removed = list + "/schedules/3"
)

type world struct {
	*consoletest.Site
	t *testing.T
}

func newWorld(t *testing.T) world {
	t.Parallel()
	site := consoletest.New(t)
	w := world{site.Serve(Pages{Pool: site.Pool}), t}
	w.exec(seed, w.Tenant("acme").ID)
	return w
}

func (w world) exec(sql string, args ...any) { must.Get(w.Pool.Exec(w.t.Context(), sql, args...)) }

func (w world) expect(sql string, want ...string) {
	w.t.Helper()
	rows, _ := w.Pool.Query(w.t.Context(), sql)
	verify.Equal(w.t, strings.Join(must.Get(pgx.CollectRows(rows, pgx.RowTo[string])), "; "), strings.Join(want, "; "))
}

func (w world) audited(want ...string) {
	w.t.Helper()
	w.expect(`SELECT concat_ws(' ', actor, action, outcome) FROM audit_entries WHERE repository_id IS NOT NULL ORDER BY id`, want...)
}

// find gives the schedule watch a finding.
func (w world) find(dir string, rank int, finding string) {
	w.exec(`
		INSERT INTO drift_findings SELECT tenant_id, id, $1, 'default', $2::jsonb || jsonb_build_object('key', $4::jsonb), $3 FROM drift_schedules WHERE id = 1`,
		dir, finding, rank, map[string]string{"dir": dir, "workspace": "default"})
}

// run gives the schedule repair a cycle with one run, and returns the address that cancels it.
func (w world) run(kind, state string) string {
	id := uuid.New()
	w.exec(`
		WITH s AS (UPDATE drift_schedules SET running = true WHERE id = 2 RETURNING *), r AS (
			INSERT INTO runs (id, tenant_id, repository_id, drift_id, kind, state, revision, round, head, dest_branch, snapshot, after_merge, parallel,
				requested_by, comment_id, route, hooks)
			SELECT $1, tenant_id, repository_id, id, $2, $3, cycle, 0, 'c0ffee', 'main', '{}', true, 1, 'schedule repair', 0, 'drift', '{}' FROM s)
		INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying)
		SELECT tenant_id, repository_id, $1, 0, 'app', 'default', '{"dir": "app", "workspace": "default"}', '{}', false, false, $2 = 'apply' FROM s`, id, kind, state)
	return list + "/runs/" + id.String() + "/cancel"
}

var nextPage = regexp.MustCompile(`rel="next" href="([^"]+)"`)

func TestSchedulesShowWhatMostNeedsALookFirst(t *testing.T) {
	w := newWorld(t)
	for n := range 50 {
		w.find("clean-"+string(rune('A'+n)), 5, `{"state": "no drift"}`)
	}
	w.find("locked", 2, `{"state": "no drift", "skipped": {"why": "a pull request has locked it", "pull": 7}}`)
	w.find("app", 1, `{"state": "drifted", "since": "2020-03-04T00:00:00Z", "changes": {"add": 2, "destroy": ["a.b"]}, "output": "the whole plan"}`)
	w.find(consoletest.Markup, 0, `{"state": "plan failed", "error": "<blink>No credentials"}`)
	w.exec(`INSERT INTO drift_issues (tenant_id, drift_id, subject, marker, number, title, versions, digest, written_at, failure)
		VALUES ($1, 1, '"app" "default"', '', 9, '', '[]', '', now(), 'issues are switched off')`, w.Tenant("acme").ID)

	reader := w.Member("acme", auth.Read)
	p := reader.Get(list).Expect(http.StatusOK,
		"Plans the dirspaces that match staging weekly, from 23:00 CET to 04:00 CET. Applies what has drifted.",
		"Plans every dirspace daily. Applies nothing. Opens an issue for each dirspace. Last run 3 hours ago Next run in 5 hours",
		"1 failed, 1 drifted, 1 skipped, 50 without drift", "issues are switched off",
		consoletest.Markup+" <blink>No credentials plan failed app drifted +2 to add −1 to destroy 4 Mar 2020 Issue #9 "+
			"locked Skipped: a pull request has locked it (#7) skipped All 53 dirspaces",
	).Lacks("removed", "clean-", "the whole plan", "Run now")
	verify.Equal(t, strings.Contains(p.Body, `href="https://example.com/acme/infra/issues/9"`), true)

	first := reader.Get(watch).Expect(http.StatusOK, "app drifted")
	second := reader.Get(nextPage.FindStringSubmatch(first.Body)[1]).Expect(http.StatusOK)
	verify.Equal(t, []int{strings.Count(first.Text(), "clean-"), strings.Count(second.Text(), "clean-")}, []int{47, 3})
	reader.Get(removed).Expect(http.StatusNotFound)
	reader.Get(list + "/schedules/x").Expect(http.StatusNotFound)
}

func TestAStoppedScheduleSaysWhyAndDoesNotRun(t *testing.T) {
	w := newWorld(t)
	w.exec(`WITH stopped AS (UPDATE drift_schedules SET next_at = NULL) UPDATE drift_syncs SET problem = $1, failure = 'timed out'`, consoletest.Markup)
	admin := w.Member("acme", auth.Admin)
	for _, path := range []string{list, watch} {
		admin.Get(path).Expect(http.StatusOK, "acme/infra: no schedule runs until", consoletest.Markup, "timed out", "stopped").Lacks("Run now")
	}
	admin.Post(watch+"/run", url.Values{"cycle": {"1"}}).Expect(http.StatusConflict, "The schedule is stopped")
	w.audited()
}

func TestAnotherTenantSeesAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.exec(`UPDATE drift_syncs SET failure = 'timed out'`)
	cancel, rival := w.run("plan", "queued"), w.Member("rival", auth.Admin)
	rival.Get("/t/rival/drift").Expect(http.StatusOK, "No drift schedule yet").Lacks("acme")
	for _, tenant := range []string{"acme", "rival"} {
		in := func(path string) string { return strings.Replace(path, "acme", tenant, 1) }
		rival.Get(in(watch)).Expect(http.StatusNotFound)
		for _, action := range []string{watch + "/run", cancel} {
			rival.Get(in(action)).Expect(http.StatusNotFound)
			rival.Post(in(action), url.Values{"cycle": {"1"}}).Expect(http.StatusNotFound)
		}
	}
	w.audited()
}

func TestRunNow(t *testing.T) {
	w := newWorld(t)
	form, planner := url.Values{"cycle": {"1"}}, w.Member("acme", auth.Plan)
	w.Member("acme", auth.Read).Post(watch+"/run", form).Expect(http.StatusForbidden)
	narrow := must.Get(w.Auth.CreateKey(t.Context(), w.Tenant("acme"), auth.KeyRequest{Name: "ci", ServiceAccount: "ci", Capability: auth.Apply, States: []string{"app"}}, w.Operator))
	w.As(must.Get(w.Auth.Authenticate(t.Context(), narrow.Secret))).Post(watch+"/run", form).Expect(http.StatusForbidden, "needs one for all")
	planner.Get(list).Expect(http.StatusOK, "Run now watch").Lacks("Run now…")
	planner.Post(watch+"/run", nil).Expect(http.StatusBadRequest, "nothing was started")

	planner.Post(watch+"/run", form).Follow().Expect(http.StatusOK, "The run was asked for", "Now, as console:acme-plan asked").Lacks("Run now")
	planner.Post(watch+"/run", form).Follow().Expect(http.StatusOK, "no second one")
	w.exec(`UPDATE drift_schedules SET requested_by = '', cycle = 2, running = true WHERE id = 1`)
	planner.Post(watch+"/run", form).Follow().Expect(http.StatusOK, "no second one")
	planner.Post(watch+"/run", url.Values{"cycle": {"2"}}).Expect(http.StatusConflict, "already running")
	w.audited("console:acme-plan drift-run allowed")
}

func TestAReconcileTakesApplyAndAConfirmation(t *testing.T) {
	w := newWorld(t)
	confirmed, applier := url.Values{"cycle": {"1"}, "apply": {"true"}}, w.Member("acme", auth.Apply)
	w.Member("acme", auth.Plan).Post(repair+"/run", confirmed).Expect(http.StatusForbidden, "needs the role apply")
	applier.Get(repair+"/run").Expect(http.StatusOK, "This run may apply", "started at any other time, it only plans")
	applier.Post(repair+"/run", url.Values{"cycle": {"1"}}).Expect(http.StatusConflict, "confirm that it may apply")
	w.audited()
	applier.Post(repair+"/run", confirmed).Follow().Expect(http.StatusOK, "starting")
	w.audited("console:acme-apply drift-run allowed")
}

const runStates = `SELECT concat_ws(' ', state, cancelled, nullif(error, '')) FROM runs ORDER BY seq`

func TestCancellingAPlan(t *testing.T) {
	w := newWorld(t)
	cancel, planner := w.run("plan", "running"), w.Member("acme", auth.Plan)
	w.Member("acme", auth.Read).Post(cancel, nil).Expect(http.StatusForbidden)
	planner.Get(cancel).Expect(http.StatusOK, "Cancel this plan of the schedule repair in acme/infra?", "has changed nothing", "app:default")
	w.expect(runStates, "running f")
	for range 2 {
		verify.Equal(t, planner.Post(cancel, nil).Expect(http.StatusSeeOther).Header.Get("Location"), strings.TrimSuffix(strings.Replace(cancel, "/drift", "", 1), "/cancel"))
	}
	w.expect(runStates, "aborted f Withdrawn: console:acme-plan cancelled the run")
	planner.Get(repair).Expect(http.StatusOK, "cancelled by console:acme-plan", "app Skipped: console:acme-plan cancelled the run")
	w.audited("console:acme-plan cancel allowed")
}

func TestCancellingAnApplyThatHasStarted(t *testing.T) {
	w := newWorld(t)
	cancel, applier := w.run("apply", "running"), w.Member("acme", auth.Apply)
	planner := w.Member("acme", auth.Plan)
	planner.Get(cancel).Expect(http.StatusForbidden)
	planner.Post(cancel, nil).Expect(http.StatusForbidden, "needs the role apply")
	applier.Get(cancel).Expect(http.StatusOK, "its engine is interrupted")
	for range 2 {
		applier.Post(cancel, nil).Expect(http.StatusSeeOther)
	}
	w.expect(runStates, "running t")
	w.audited("console:acme-apply cancel allowed")
}
