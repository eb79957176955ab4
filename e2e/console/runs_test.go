//go:build system

package console

import (
	"net/http"
	"testing"
)

func TestALogStreamsUntilTheRunEnds(t *testing.T) {
	w := newWorld(t)
	pull := w.propose("Take it slowly", resource("slow", "snail", "a"))
	tab := w.visit()
	tab.Go(w.runLink(pull))

	tab.InPlace(func() {
		tab.See("running", "waiting at the first gate")
		tab.SeeNo("waiting at the second gate")

		w.openGate("first")
		tab.See("waiting at the first gate waiting at the second gate")
		tab.SeeNo(`"snail"`)

		w.openGate("second")
		tab.See("acme/infra #1", "Plan again", `+ resource "terraform_data" "snail"`)
		tab.SeeNo("running", "Cancel")
	})
}

func TestFilteringRuns(t *testing.T) {
	w := newWorld(t)
	w.apply(w.plan("Add a subnet", resource("network", "subnet", "a")), "Apply succeeded")
	w.plan("Add a server", resource("app", "server", "a"))
	tab := w.visit()
	tab.See("plan Add a subnet", "apply Add a subnet", "plan Add a server")

	const unfinished = "shared and (dir:app"
	tab.Choose("Kind", "plan")
	tab.Fill("Tag query", unfinished)
	tab.Refused(http.StatusBadRequest, func() { tab.Follow("Filter") })
	tab.See("never closed")
	equal(t, "the tag query", tab.Value("Tag query"), unfinished)

	tab.Fill("Tag query", "shared")
	tab.Follow("Filter")
	equal(t, "the address", tab.URL().String(), w.at("/runs?kind=plan&tags=shared"))
	tab.See("plan Add a subnet")
	tab.SeeNo("apply Add a subnet", "Add a server")

	tab.TabTo("plan Add a subnet")
	tab.InPlace(func() {
		w.plan("Add a database", resource("data", "database", "a"))
		w.plan("Add a route", resource("network", "route", "a"))
		tab.See("Add a route")
	})
	tab.SeeNo("Add a database")
	equal(t, "the focus", tab.Focused(), "plan Add a subnet")

	tab.Follow("Failed")
	tab.See("No run matches")
	equal(t, "the tag query", tab.Value("Tag query"), "shared")
}

func TestCancellingAndPlanningAgain(t *testing.T) {
	w := newWorld(t)
	pull := w.propose("Take it slowly", resource("slow", "snail", "a"))
	tab := w.visit()
	tab.Go(w.runLink(pull))
	tab.See("waiting at the first gate")
	cancelled := tab.URL().Path

	tab.Follow("Cancel")
	tab.See("Cancel this plan of acme/infra #1?")
	tab.Follow("Cancel the plan")
	tab.See("aborted")

	w.openGate("first")
	w.openGate("second")
	tab.Follow("Plan again")
	tab.See("Plan acme/infra #1 again?")
	tab.Follow("Plan again")
	w.said(pull, "Plan: 1 to add")

	tab.Go(w.runLink(pull))
	tab.See("succeeded", `+ resource "terraform_data" "snail"`)
	if tab.URL().Path == cancelled {
		t.Error("the status still links to the run that was cancelled")
	}
}
