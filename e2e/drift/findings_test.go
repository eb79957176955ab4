package drift_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
)

func TestChangeByHandIsFoundReportedOnceReconciledAndClosed(t *testing.T) {
	w := newWorld(t)
	w.serve()
	w.push(sandbox.Files{configPath: w.config(watchHourly, oneIssue)})
	w.cycle("all", 1)
	p := w.open(sandbox.Files{"app/main.tf": w.liveFile("app.txt", `"as reviewed"`)})
	w.say(p, "stategraph apply", "Apply succeeded")
	w.merge(p)

	w.advance(time.Hour)
	w.cycle("all", 2, "app: no drift")
	w.issues()

	w.write("app.txt", "edited by hand")
	w.advance(time.Hour)
	w.cycle("all", 3, "app: drifted")
	issue := w.issues("open: Drift found (all)")[0]
	stage.Matches(w, issue.Body, "`app` \\| Drifted \\| 1 \\| 0 \\| 0 \\| 0", `local_file\.it will be created`)

	// The command's link opens the same log as the issue's.
	link := regexp.MustCompile(`\[Log\]\((http://[^/]+)([^)]+)\)`).FindStringSubmatch(issue.Body)
	stage.Matches(w, w.admin("--public-url", link[1]), "next 2031-03-03 15:00 UTC", `drifted \(add 1,`, regexp.QuoteMeta(link[1]+link[2]),
		map[string]string{"github": "issue #2", "gitlab": "issue #1"}[*forgeKind]) // GitLab numbers issues apart
	stage.Matches(w, stage.LinkedLog(w, w.adminKey, issue.Body), `local_file\.it will be created`)

	w.advance(time.Hour)
	w.cycle("all", 4, "app: drifted")
	if again := w.issues("open: Drift found (all)")[0]; again.Edits != 0 {
		t.Errorf("the same drift was written %d more times", again.Edits)
	}
	w.equal("the file, while nothing reconciles", []string{w.read("app.txt")}, "edited by hand")

	w.push(sandbox.Files{configPath: w.config(restoreHourly, oneIssue)})
	w.cycle("all", 5, "app: reconciled")
	w.equal("the file", []string{w.read("app.txt")}, "as reviewed")
	stage.Matches(w, w.issues("closed: Drift found (all)")[0].Body, "is gone", "`app` \\| Reconciled")
	w.equal("the audit record", w.column(`SELECT actor || ' ' || outcome FROM audit_entries WHERE action = 'drift' ORDER BY id`),
		"schedule all allowed", "schedule all started", "schedule all succeeded")

	w.advance(time.Hour)
	w.cycle("all", 6, "app: no drift")
	w.issues("closed: Drift found (all)")
	w.equal("plans that are still stored", w.column(`SELECT dir FROM tasks WHERE plan IS NOT NULL`))
}

func TestIssuesFollowTheirDirspaces(t *testing.T) {
	w := newWorld(t)
	w.serve()
	lost := w.forge.Inject(sandbox.OpCreateIssue, sandbox.LoseResponse().Times(1))
	w.push(sandbox.Files{configPath: w.config(watchHourly, issueEach), "app/main.tf": unbuilt("v1"), "db/main.tf": "resource {"})
	w.cycle("all", 1, "app: drifted", "db: plan failed")
	stage.Matches(w, w.issues("open: Drift in app (all)", "open: Drift in db (all)")[1].Body, "Plan failed", "Unclosed configuration block")
	if lost.Hits() != 1 {
		t.Errorf("%d responses were lost, want 1", lost.Hits())
	}

	w.push(sandbox.Files{"app/main.tf": unbuilt("v2"), "db/main.tf": "# Nothing to manage.\n"})
	w.advance(time.Hour)
	w.cycle("all", 2, "app: drifted", "db: no drift")
	stage.Matches(w, w.issues("open: Drift in app (all)", "closed: Drift in db (all)")[0].Body, `"v2"`)

	w.push(sandbox.Files{configPath: "engine: {name: tofu}\n"})
	w.until("the removed schedule's issue to close", func() bool { return !w.repo.Issues()[0].Open })
	stage.Matches(w, w.repo.Issues()[0].Body, "The drift may remain")
	stage.Matches(w, w.admin(), "No drift schedule is known")
}

func TestLayersAreReconciledInOrder(t *testing.T) {
	w := newWorld(t)
	w.serve()
	// The app's plan fails while the network's file is missing.
	w.push(sandbox.Files{
		configPath:        w.config(restoreHourly, oneIssue, `dirs: {app: {when_modified: {depends_on: "dir:network"}}}`),
		"network/main.tf": w.liveFile("network.txt", `"net-1"`),
		"app/main.tf":     w.liveFile("app.txt", `"on ${file("`+w.path("network.txt")+`")}"`),
	})
	w.cycle("all", 1, "app: reconciled", "network: reconciled")
	w.equal("the steps", w.steps(), "plan network", "apply network", "plan app", "apply app")
	w.equal("the app", []string{w.read("app.txt")}, "on net-1")

	// The app's first plan now has the wrong value, and must never be applied.
	w.write("network.txt", "net-666")
	w.advance(time.Hour)
	w.cycle("all", 2, "app: no drift", "network: reconciled")
	steps := w.steps()
	slices.Sort(steps[:2])
	w.equal("the steps", steps, "plan app", "plan network", "apply network", "plan app")
	w.equal("the files", []string{w.read("network.txt"), w.read("app.txt")}, "net-1", "on net-1")
	w.issues("closed: Drift found (all)", "closed: Drift found (all)")
}

func TestFailedApplyStopsOnlyWhatFollowsIt(t *testing.T) {
	w := newWorld(t)
	w.serve()
	w.push(sandbox.Files{
		configPath:        w.config(restoreHourly, oneIssue, `dirs: {app: {when_modified: {depends_on: "dir:network"}}}`),
		"network/main.tf": "resource \"terraform_data\" \"it\" {\n provisioner \"local-exec\" { command = \"echo over quota; false\" }\n}\n",
		"app/main.tf":     unbuilt("v1"),
		"other/main.tf":   unbuilt("v1"),
	})
	w.cycle("all", 1, "app: drifted, not reconciled: it comes after network:default, which is not reconciled",
		"network: drifted, not reconciled: its apply failed", "other: reconciled")
	stage.Matches(w, w.issues("open: Drift found (all)")[0].Body, "its apply failed", "over quota")
	w.equal("the steps", slices.Sorted(slices.Values(w.steps())), "apply network", "apply other", "plan app", "plan network", "plan other")
}
