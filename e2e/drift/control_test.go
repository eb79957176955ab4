package drift_test

import (
	"testing"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/drift"
	"stategraph/internal/page"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
	"stategraph/internal/sandbox"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAScheduleIsRunAndCancelledByHand(t *testing.T) {
	w := newWorld(t)
	stop := w.serve()
	w.push(sandbox.Files{
		configPath:    w.config(`all: {schedule: daily, tag_query: "", reconcile: true, window: {start: "13:00 UTC", end: "14:00 UTC"}}`, oneIssue),
		"app/main.tf": unbuilt("v1"),
	})
	id := w.cycle("all", 0).ID
	ctx, controls := t.Context(), drift.Controls{Pool: w.db}
	ann := pull.Caller{Member: pull.Member{Name: "ann", Door: pull.API}, Grant: auth.Grant{Tenant: must.Get(tenant.Find(ctx, w.db, tenant.OperatorName)), Capability: auth.Admin}}
	order := func(seen *int) (bool, error) {
		return controls.RunNow(ctx, ann, drift.Order{Schedule: id, MayApply: true, Seen: seen})
	}
	overview := func() drift.Overview { return must.Get(drift.Describe(ctx, w.db, ann.Grant.Tenant.ID, id)) }

	// No server runs at the click, and its double comes once before the cycle and once after.
	stop()
	verify.Equal(t, must.Get(order(new(0))), true)
	verify.Equal(t, must.Get(order(new(0))), false)
	w.serve()
	s := w.cycle("all", 1, "app: drifted, not reconciled: it was run by hand outside the schedule's window")
	verify.Equal(t, must.Get(order(new(0))), false)
	verify.Equal(t, s.NextAt.UTC(), noon.Add(time.Hour))
	w.equal("the steps", w.steps(), "plan app")
	finding := must.Get(overview().List(ctx, w.db, page.Request{Size: 1})).Items[0]
	verify.Equal(t, finding.Issue, w.issues("open: Drift found (all)")[0].Number)
	verify.Equal(t, finding.Since, noon)

	w.hold("plan")
	w.advance(time.Hour)
	w.awaitStep("plan app")
	verify.Equal(t, refusal.KindOf(verify.ErrOf(order(nil))), refusal.Conflict)
	w.check(controls.Cancel(ctx, ann, *overview().LastRun))
	w.cycle("all", 2, "app: drifted earlier, now skipped: api:ann cancelled the run")
	w.release("plan")

	verify.Equal(t, must.Get(order(nil)), true)
	w.cycle("all", 3, "app: reconciled")
	w.equal("the steps", w.steps(), "plan app", "plan app", "apply app")
	verify.Equal(t, overview().Findings, drift.Tally{Reconciled: 1})
	w.equal("the audit record", w.column(`SELECT action || ' ' || outcome FROM audit_entries WHERE actor = 'api:ann' ORDER BY id`),
		"drift-run allowed", "cancel allowed", "drift-run allowed")
}
