package runpages_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/builder"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/workers"
)

const unfolded = `<details id="([-\w]+)" class="[-\w]+" open`

// stepOf is a step of a task. One that has an outcome took 42 seconds.
func stepOf(task, number int, name string, outcome protocol.Outcome) protocol.LogStep {
	s := protocol.LogStep{Number: number, Task: &task, Label: "app:default", Name: name, StartedAt: time.Now(), Outcome: outcome}
	if outcome != "" {
		s.EndedAt = new(s.StartedAt.Add(42 * time.Second))
	}
	return s
}

func TestARunsPageFollowsItToItsEnd(t *testing.T) {
	w := newWorld(t)
	page := w.queue(w.pull("acme/infra", 1, consoletest.Markup), plan("ann", "app", "db", "quiet"))
	a := w.claim()
	a.log(protocol.LogStep{Label: "hooks", Name: "pre hook: " + consoletest.Markup, Outcome: protocol.Succeeded}, "")
	a.log(stepOf(0, 1, "init", protocol.Succeeded), "")
	a.log(stepOf(0, 2, "plan", ""), "planning\n")
	during := w.reader.Get(page).Expect(http.StatusOK, "1 running, 2 queued", "init 42 s succeeded", "Hooks pre hook: "+consoletest.Markup, "worker-1")
	verify.Equal(t, matches(during, unfolded), []string{"dirspace-0", "step-1-2"})
	verify.Equal(t, len(matches(during, `(data-live)`)), 1)

	a.log(stepOf(0, 2, "plan", protocol.Succeeded), "")
	a.log(stepOf(1, 3, "plan", protocol.Failed), "no such provider\n")
	result := planned(protocol.Changes{Add: 1, Replace: []string{"a.b"}, Destroy: []string{consoletest.Markup}},
		"  # a.b must be replaced\n-/+ resource {\n      ~ id = 1 -> 2 # forces replacement\n      + text = <<-EOT\n            - item\n        EOT\n      - gone = 1")
	result.Gates = []protocol.Gate{{Token: "cost", AnyOf: []string{"team:sre"}}}
	a.finish(result, broken, unchanged)
	after := w.reader.Get(page).Lacks("data-live", "Read the whole plan").Expect(http.StatusOK, "failed acme/infra #1", "1 failed, 2 succeeded", "tofu plan failed",
		"The plan destroys 1 resource "+consoletest.Markup, "The plan replaces 1 resource a.b", "1 of team:sre, by commenting stategraph gate approve cost", "quiet No changes")
	verify.Equal(t, matches(after, unfolded), []string{"dirspace-0", "dirspace-1", "step-1-3"})
	verify.Equal(t, matches(after, `<span class="(\w+">[^<]*)\n</span>`), []string{
		"replace\">-/&#43; resource {\n      ~ id = 1 -&gt; 2 # forces replacement", `add">      &#43; text = &lt;&lt;-EOT`, `destroy">      - gone = 1`,
	})
}

// interrupted calls between after its first statement, and before the second.
type interrupted struct {
	postgres.Querier
	between    func()
	statements int
}

func (db *interrupted) next() postgres.Querier {
	if db.statements++; db.statements == 2 {
		db.between()
	}
	return db.Querier
}

func (db *interrupted) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	return db.next().Query(ctx, sql, args...)
}

func (db *interrupted) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return db.next().QueryRow(ctx, sql, args...)
}

func TestARunThatEndsAsItIsReadIsNotLeftRunning(t *testing.T) {
	w := newWorld(t)
	w.queue(w.pull("acme/infra", 2, "Brief"), plan("ann", "app"))
	a := w.claim()
	db := &interrupted{Querier: w.Pool, between: func() { a.finish(unchanged) }}
	if r := must.Get(run.Inspect(t.Context(), db, w.Tenant("acme").ID, a.Run)); !r.State.Active() && r.EndedAt == nil {
		t.Errorf("the page would stop refreshing while it says %s", r.Status)
	}
}

func TestALargeRunShowsWhatIsUrgentFirstAndLittleOfEachPlan(t *testing.T) {
	w := newWorld(t)
	var dirs []string
	for i := range 60 {
		dirs = append(dirs, fmt.Sprint("dir", i))
	}
	page := w.queue(w.pull("acme/infra", 1, "Big"), plan("ann", dirs...))
	results := slices.Repeat([]protocol.Result{planned(protocol.Changes{Add: 1}, "  + a")}, len(dirs))
	results[59], results[58] = broken, planned(protocol.Changes{Destroy: slices.Repeat([]string{"a.b"}, 25)}, strings.Repeat("  - line\n", 6000)+"the end")
	w.claim().finish(results...)

	first := w.reader.Get(page).Expect(http.StatusOK, "1 failed, 59 succeeded; the most urgent come first", "and 15 more").Lacks("the end")
	verify.Equal(t, matches(first, unfolded)[:3], []string{"dirspace-59", "dirspace-58", "dirspace-0"})
	verify.Equal(t, len(matches(first, unfolded)), 8)
	verify.Equal(t, len(matches(w.follow(first, "Next page"), `(class="run-dirspace")`)), 10)
	whole := w.follow(first, "Read the whole plan").Expect(http.StatusOK, "Plan of dir58").Lacks("and 15 more", "the end")
	w.follow(whole, "Next page").Expect(http.StatusOK, "the end")
	for _, task := range []string{"59", "60", "-1", "x"} {
		w.reader.Get(page + "/plans/" + task).Expect(http.StatusNotFound)
	}
}

func TestAQueuedRunSaysWhy(t *testing.T) {
	w := newWorld(t)
	of, first := w.pull("acme/infra", 1, "One"), plan("ann", "app")
	w.queue(of, first)
	second := w.queue(of, plan("ann", "db"))
	w.reader.Get(second).Expect(http.StatusOK, "No worker of the default pool", "1 run ahead of it")
	workers.NewRegistry(w.Pool, w.Log).Polled(t.Context(), workers.Identity{Tenant: "acme", Name: "worker-1"})
	w.reader.Get(second).Expect(http.StatusOK, "should take it in a moment").Lacks("No worker")
	a := w.claim()
	w.reader.Get(second).Expect(http.StatusOK, "all busy: it has 1 worker, with 1 run under way").Lacks("ahead of it")

	a.finish(planned(protocol.Changes{Add: 1}, ""))
	build := run.Build{ID: uuid.New(), Job: builder.Job{Builder: builder.Config}}
	w.within(func(tx pgx.Tx) error { return run.QueueBuild(t.Context(), tx, of, build) })
	waiting := w.reader.Get(w.queue(of, applyOf(first))).Expect(http.StatusOK, "It waits for a build")
	w.follow(waiting, "a build").Expect(http.StatusOK, "build: One", "The config has a config_builder")
}

func TestARunSaysWhatItsPodIsDoing(t *testing.T) {
	w := newWorld(t)
	r := plan("ann", "app")
	page := w.queue(w.pull("acme/infra", 1, "One"), r)
	ticket := must.Get(w.runs.Issue(t.Context(), func([]run.Ticket) []run.Demand { return []run.Demand{{Run: r.ID, Kind: r.Kind}} }))[0]
	w.reader.Get(page).Expect(http.StatusOK, ticket.Job, "is starting").Lacks("No worker")
	must.Get(w.runs.Rule(t.Context(), ticket, run.Ruling{Delay: "no node can take its pod", Mishap: "An earlier pod was evicted"}))
	w.reader.Get(page).Expect(http.StatusOK, "held up: no node can take its pod", "An earlier pod was evicted").Lacks("is starting")
}

func TestALostApplySaysWhatToDo(t *testing.T) {
	w := newWorld(t)
	of, p := w.pull("acme/infra", 1, "One"), plan("ann", "app")
	w.queue(of, p)
	w.claim().finish(planned(protocol.Changes{Add: 1}, "  + as reviewed"))
	apply := applyOf(p)
	page := w.queue(of, apply)
	a := w.claim()
	apply.Attempt = a.Number
	w.edit(of, run.Edits{Start: apply})
	a.log(stepOf(0, 0, "apply", ""), "creating\n")
	w.exec(`UPDATE runs SET lease_until = now() - interval '1 second'`)
	must.Get(w.runs.Expire(t.Context()))

	lost := w.reader.Get(page).Expect(http.StatusOK, "worker-1 fell silent", "stategraph admin resolve "+apply.ID.String(), "apply lost").Lacks("Running for")
	w.follow(lost, "Read the plan that it applies").Expect(http.StatusOK, "+ as reviewed")
}

func TestButtonsAreForThoseWhoMayUseThem(t *testing.T) {
	w := newWorld(t)
	of, done := w.pull("acme/infra", 1, "One"), plan("ann", "app")
	finished := w.queue(of, done)
	w.claim().finish(planned(protocol.Changes{Add: 1}, ""))
	check := plan("drift", "db")
	planning, applying, drifting := w.queue(of, plan("ann", "db")), w.queue(of, applyOf(done)), w.queue(w.schedule("acme/infra", "nightly"), check)
	cancelDrift := "/t/acme/drift/runs/" + check.ID.String() + "/cancel"

	for role, want := range map[auth.Capability][]string{
		auth.Read:  nil,
		auth.Plan:  {finished + "/replan", planning + "/cancel", cancelDrift},
		auth.Apply: {finished + "/replan", planning + "/cancel", applying + "/cancel", cancelDrift},
	} {
		var got []string
		member := w.Member("acme", role)
		for _, page := range []string{finished, planning, applying, drifting} {
			got = append(got, matches(member.Get(page).Expect(http.StatusOK), `href="([^"]+/(?:cancel|replan))"`)...)
		}
		verify.Equal(t, got, want)
	}
}

func TestAStatusLinkLeadsOnlyMembersToTheRun(t *testing.T) {
	w := newWorld(t)
	r := plan("ann", "app")
	page, link := w.queue(w.pull("acme/infra", 1, "Hush"), r), "/runs/"+r.ID.String()
	a := w.claim()
	a.log(stepOf(0, 0, "plan", ""), "Hush")
	a.finish(planned(protocol.Changes{Add: 1}, "Hush"))

	w.reader.Get(link).Follow().Expect(http.StatusOK, "Hush")
	verify.Equal(t, w.Stranger().Get(link).Expect(http.StatusSeeOther).Header.Get("Location"), "/sign-in?next=%2Fruns%2F"+r.ID.String())
	rival := w.Member("rival", auth.Admin)
	missing := rival.Get("/runs/" + uuid.NewString()).Expect(http.StatusNotFound).Text()
	verify.Equal(t, rival.Get(link).Expect(http.StatusNotFound).Text(), missing)
	for _, part := range []string{"", "/log", "/plans/0", "/steps/1/0", "/steps/1/0/window"} {
		w.reader.Get(page+part).Expect(http.StatusOK, "Hush")
		rival.Get(page + part).Expect(http.StatusNotFound)
		verify.Equal(t, rival.Get("/t/rival"+link+part).Expect(http.StatusNotFound).Text(), missing)
	}
}
