//go:build system

package data

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAPullRequestOutlivesWhatIsPruned(t *testing.T) {
	t.Parallel()
	w := newWorld(t, pgtest.URL(t))
	done, open := w.planned("app", "1"), w.planned("db", "1")
	w.ask(done, "apply-autoapprove", "Apply complete")
	w.rest()

	w.start("--keep-logs", "1s", "--keep-plans", "1s", "--keep-deliveries", "1s")
	w.Until("all is pruned", func() bool {
		return len(w.sql(`SELECT '' FROM log_steps UNION SELECT '' FROM deliveries UNION SELECT '' FROM tasks WHERE plan IS NOT NULL`)) == 0
	})
	w.Until("the status says so", func() bool {
		return strings.Contains(w.repo.Status(open.Head(), "stategraph apply").Description, "The saved plan is gone")
	})
	for _, run := range w.List("id log_pruned_at", "runs", "list") {
		stage.Matches(t, run, `^\S+ 2\d{3}-`)
		w.Refuses("was pruned on .*--keep-logs", "runs", "logs", strings.Fields(run)[0])
	}

	w.start()
	w.rest()
	comments := done.Comments()
	for _, hook := range w.forge.Hooks() {
		must.Get(w.forge.Redeliver(hook.ID))
	}
	w.rest()
	verify.Equal(t, done.Comments(), comments)
	verify.Equal(t, w.List("kind", "runs", "list"), []string{"apply", "plan", "plan"})

	w.ask(open, "apply", "older than the server keeps plans.*stategraph plan")
	verify.Equal(t, w.applied(), []string{"app"})
	w.ask(open, "plan", "1 to add")
	w.ask(open, "apply", "Apply complete")
	verify.Equal(t, w.applied(), []string{"app", "db"})
	w.said(w.planned("app", "2"), 0, "locked by #1")
}
