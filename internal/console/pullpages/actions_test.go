package pullpages_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

const (
	unlock  = pulls + "/1/unlock?repository=acme/infra"
	actions = `SELECT concat_ws(' ', actor, action, outcome) FROM audit_entries WHERE repository_id IS NOT NULL ORDER BY id`
)

func target(t *testing.T, confirmation consoletest.Page) string {
	t.Helper()
	return attribute(t, confirmation, `class="card dialog" method="post" action="([^"]+)"`)
}

func TestADoubleClickCancelsOnce(t *testing.T) {
	w := newWorld(t)
	page := "/t/acme/runs/" + w.queue(w.open(1), protocol.Plan)
	planner := w.Member("acme", auth.Plan)
	planner.Get(page+"/cancel").Expect(http.StatusOK, "Cancel this plan of acme/infra #1?", "app:default")
	verify.Equal(t, w.column(`SELECT state FROM runs`), "queued")

	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { planner.Post(page+"/cancel", nil) })
	}
	clicks.Wait()
	verify.Equal(t, planner.Post(page+"/cancel", nil).Expect(http.StatusSeeOther).Header.Get("Location"), page)
	verify.Equal(t, w.column(`SELECT state FROM runs`), "aborted")
	verify.Equal(t, w.column(actions), "console:acme-plan cancel allowed")
	verify.Equal(t, w.column(`SELECT payload->'versions'->>0 FROM outbox`), "The console user `acme-plan` cancelled the plan of `app`, which had changed nothing.\n")
	planner.Get(page+"/cancel").Expect(http.StatusConflict, "already ended")
}

func TestACancelWaitsForWhoeverHasThePullRequest(t *testing.T) {
	w := newWorld(t)
	record, planner := w.open(1), w.Member("acme", auth.Plan)
	cancel := "/t/acme/runs/" + w.queue(record, protocol.Plan) + "/cancel"
	tx := must.Get(w.Pool.Begin(t.Context()))
	must.Get(pull.Lock(t.Context(), tx, record.ID))

	pending := planner.Post(cancel, nil)
	must.Do(tx.Rollback(t.Context()))
	pending.Follow().Expect(http.StatusOK, "It is stored", "pending cancel by acme-plan")
	verify.Equal(t, w.column(`SELECT state FROM runs`), "queued")
}

func TestAReplanWaitsForTheForge(t *testing.T) {
	w := newWorld(t)
	replan, planner := "/t/acme/runs/"+w.queue(w.open(1), protocol.Apply)+"/replan", w.Member("acme", auth.Plan)
	planner.Get(replan).Expect(http.StatusOK, "only if the head is still c0ffee1", "waits while that is down")
	planner.Post(replan, nil)
	planner.Post(replan, nil).Follow().Expect(http.StatusOK, "as soon as the forge has answered", "pending replan by acme-plan")
	verify.Equal(t, w.column(`SELECT act FROM interventions`), "replan")
}

func TestUnlockReleasesOnlyWhatWasShown(t *testing.T) {
	w := newWorld(t)
	record, applier := w.open(1), w.Member("acme", auth.Apply)
	applier.Get(unlock).Expect(http.StatusConflict, "holds no locks")
	w.claim(1, consoletest.Markup)
	w.claim(2, consoletest.Markup)
	shown := applier.Get(unlock).Expect(http.StatusOK,
		"a drift schedule that reconciles", "planned again, and not applied: #2.", "It releases: "+consoletest.Markup+" Release 1 lock")
	applier.Post(unlock, nil).Expect(http.StatusConflict, "since you looked")

	w.claim(1, consoletest.Markup, "net")
	shown = applier.Post(target(t, shown), nil).Expect(http.StatusConflict, "since you looked", "net Release 2 locks")

	// The same locks guard more after another apply.
	w.queue(record, protocol.Apply)
	applier.Post(target(t, shown), nil).Expect(http.StatusConflict, "under way")
	must.Get(w.Pool.Exec(t.Context(), `UPDATE runs SET state = 'finished'`))
	shown = applier.Post(target(t, shown), nil).Expect(http.StatusConflict, "since you looked")
	verify.Equal(t, w.column(`SELECT count(*)::text FROM locks`), "2")

	for range 2 {
		applier.Post(target(t, shown), nil).Follow().Expect(http.StatusOK, "The locks are released", "It holds none")
	}
	verify.Equal(t, w.column(`SELECT actor FROM audit_entries WHERE outcome = 'allowed'`), "console:acme-apply")
	verify.Equal(t, w.column(`SELECT DISTINCT number::text FROM wakeups JOIN pull_requests p ON p.id = pull_id ORDER BY 1`), "1 2")
}

func TestUnlockTellsARepositoryFromALaterOneWithItsPath(t *testing.T) {
	w := newWorld(t)
	applier := w.Member("acme", auth.Apply)
	w.open(1)
	w.claim(1, "deleted")
	w.repo = must.Get(repo.Adopt(t.Context(), w.Pool, w.repo.Tenant, "github", vcs.Repo{ID: 2, Path: "acme/infra", Via: "github"}))
	w.open(1)
	w.claim(1, "living")

	link := attribute(t, applier.Get("/t/acme/locks?q=deleted"), `href="([^"]+/unlock[^"]+)"`)
	applier.Post(target(t, applier.Get(link).Expect(http.StatusOK, "It releases: deleted")), nil).Follow().Expect(http.StatusOK, "The locks are released")
	verify.Equal(t, w.column(`SELECT dir FROM locks`), "living")
}

func TestWhoMayNotActChangesNothing(t *testing.T) {
	w := newWorld(t)
	record := w.open(1)
	plan, apply := "/t/acme/runs/"+w.queue(record, protocol.Plan), "/t/acme/runs/"+w.queue(record, protocol.Apply)
	w.claim(1, "app")
	reader, planner, rival := w.Member("acme", auth.Read), w.Member("acme", auth.Plan), w.Member("rival", auth.Admin)
	refuses := func(v *consoletest.Visitor, status int, paths ...string) {
		t.Helper()
		for _, path := range paths {
			v.Get(path).Expect(status).Lacks("A change")
			v.Post(path, nil).Expect(status)
		}
	}
	refuses(reader, http.StatusForbidden, plan+"/cancel", plan+"/replan", unlock)
	refuses(planner, http.StatusForbidden, apply+"/cancel", unlock)
	for _, path := range []string{plan + "/cancel", plan + "/replan", unlock, fmt.Sprint(unlock, "&id=", record.ID), first} {
		refuses(rival, http.StatusNotFound, path, "/t/rival"+path[len("/t/acme"):])
	}
	refuses(rival, http.StatusNotFound, fmt.Sprint("/pulls/", record.ID))
	rival.Get("/t/rival/pulls").Expect(http.StatusOK, "No pull requests yet")
	verify.Equal(t, w.column(`SELECT act FROM interventions UNION ALL SELECT cause FROM wakeups`), "")
}
