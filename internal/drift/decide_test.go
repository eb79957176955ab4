package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/protocol"
	"stategraph/internal/report"
	"stategraph/internal/run"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

const (
	hook     = "hooks: {plan: {post: [{type: drift_create_issue}]}}\n"
	watch    = "drift: {enabled: true, schedule: daily}\n"
	restore  = "drift: {enabled: true, schedule: daily, reconcile: true}\n"
	windowed = `drift: {enabled: true, schedules: {default: {schedule: daily, tag_query: "", reconcile: true, window: {start: "00:00 UTC", end: "01:00 UTC"}}}}`
)

func key(dir string) dirspace.Key { return dirspace.Key{Dir: dir, Workspace: config.DefaultWorkspace} }

// appAfterNet is the order of every test's two dirspaces.
type appAfterNet struct{}

func (appAfterNet) Follows(later, earlier dirspace.Key) bool {
	return later.Dir == "app" && earlier.Dir == "net"
}
func (appAfterNet) AppliesAfter(_, _ dirspace.Key) bool { return false }

// table carries a schedule's facts from one decision to the next, as the database does.
type table struct {
	*testing.T
	Facts
	tick int64
	// scope is what plans report.
	scope *scope.Summary
	// did lists the runs that were queued or withdrawn, and the issues that were written.
	did []string
}

func newTable(t *testing.T, source string) *table {
	tb := &table{T: t, Facts: Facts{
		Now: time.Date(2031, 3, 3, 0, 0, 0, 0, time.UTC), Schedule: Schedule{Name: "default"},
		Ledger: &lockmgr.Ledger{}, Issues: map[string]Issue{},
	}}
	tb.configure(source)
	return tb
}

// configure gives the branch a config, and decides.
func (tb *table) configure(source string) {
	cfg, err := config.Parse("config.yml", []byte(source))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Branch = &change.Branch{Name: "main", Change: change.Change{
		Config: cfg, Order: appAfterNet{}, Snapshot: vcs.Snapshot{Commit: "tip"}, Since: map[string]change.Triggers{"tip": {}},
	}}
	for layer, dir := range []string{"net", "app"} {
		tb.Branch.Dirspaces = append(tb.Branch.Dirspaces,
			&change.Dirspace{Dirspace: &dirspace.Dirspace{Key: key(dir)}, Layer: layer, Claim: lockmgr.Claim{Key: key(dir)}})
	}
	tb.decide()
}

func (tb *table) decide() {
	tb.commit(Decider{NewID: uuid.New, Report: report.Writer{Limit: 60_000, LogURL: uuid.UUID.String}}.Decide(tb.Facts))
}

// ask decides on a request of some age.
func (tb *table) ask(age time.Duration) {
	tb.Schedule.Request = request{By: "ann", Age: age}
	tb.decide()
}

// cancel stops the last run, and decides if a job would.
func (tb *table) cancel() {
	tb.commit(must.Get(cancel(tb.Facts, tb.last().ID, "ann")))
	if !tb.idle() {
		tb.decide()
	}
}

func (tb *table) commit(a Actions) {
	tb.Schedule, tb.Findings, tb.Starting = a.Schedule, a.Findings, nil
	for _, r := range a.Runs.Abort {
		tb.did = append(tb.did, r.Error)
	}
	for range a.Runs.Cancel {
		tb.did = append(tb.did, "interrupt")
	}
	for _, issue := range a.Issues {
		_, exists := tb.Issues[issue.Subject]
		switch tb.Issues[issue.Subject] = issue; {
		case issue.Closed:
			delete(tb.Issues, issue.Subject)
			tb.did = append(tb.did, "close")
		case exists:
			tb.did = append(tb.did, "rewrite")
		default:
			tb.did = append(tb.did, "open")
		}
	}
	for _, r := range a.Runs.Queue {
		words := []string{string(r.Kind)}
		for i := range r.Tasks {
			words = append(words, r.Tasks[i].Spec.Dir)
		}
		tb.History, tb.did = append(tb.History, r), append(tb.did, strings.Join(words, " "))
	}
}

// blocked runs some steps while the branch has an obstacle, and decides once it has gone.
func (tb *table) blocked(kind change.ObstacleKind, steps func()) {
	sound := tb.Branch
	tb.Branch = &change.Branch{Change: change.Change{Obstacle: &change.Obstacle{Kind: kind}}}
	steps()
	tb.Branch, tb.did = sound, append(tb.did, "(mended)")
	if !tb.idle() || kind != change.Unreadable { // a sync notices a mended config, but not the end of an outage
		tb.decide()
	}
}

func (tb *table) last() *run.Run { return tb.History[len(tb.History)-1] }

// planned ends the last plan, which finds changes in some directories.
func (tb *table) planned(drifted ...string) {
	r := tb.last()
	tb.tick++
	r.State, r.StartTick = run.Finished, tb.tick
	for i := range r.Tasks {
		t := &r.Tasks[i]
		t.HasPlan = slices.Contains(drifted, t.Spec.Dir)
		t.Result = &protocol.Result{Outcome: protocol.Succeeded, HasChanges: t.HasPlan, Scope: tb.scope}
	}
	tb.decide()
}

// claimed has a worker ask to start the last apply.
func (tb *table) claimed() {
	tb.Starting = tb.last()
	tb.Starting.State = run.Claimed
	tb.decide()
}

func (tb *table) applied() {
	r := tb.last()
	if tb.claimed(); r.State != run.Running {
		tb.Fatalf("the apply did not start: %q", tb.did)
	}
	tb.ended()
}

// ended has the last apply succeed.
func (tb *table) ended() {
	r := tb.last()
	tb.tick += 2
	r.State, r.StartTick = run.Finished, tb.tick-1
	for i := range r.Tasks {
		t := &r.Tasks[i]
		t.Result, t.EndTick = &protocol.Result{Outcome: protocol.Succeeded}, tb.tick
		tb.Applies = append(tb.Applies, run.Apply{Key: t.Key(), Run: r.ID, State: r.State, Started: true, EndTick: tb.tick})
	}
	tb.decide()
}

func (tb *table) wait(d time.Duration) {
	tb.Now = tb.Now.Add(d)
	tb.decide()
}

func (tb *table) lock(dir string) {
	tb.Ledger.Update(lockmgr.Pull{Number: 7, State: lockmgr.Open, Branch: "main", Claims: []lockmgr.Claim{{Key: key(dir), OnApply: true}}})
	tb.Ledger.Apply(7)
}

// lockResource has a pull request lock a block of app, and the last plan there cover another, or the same.
func (tb *table) lockResource(locked, planned string) {
	claim := lockmgr.Claim{Key: key("app"), OnApply: true, ByResource: true}
	tb.Branch.Dirspaces[1].Claim, tb.scope = claim, &scope.Summary{Slice: lockmgr.Slice{Scope: []string{planned}}}
	tb.Ledger.Update(lockmgr.Pull{Number: 7, State: lockmgr.Open, Branch: "main", Claims: []lockmgr.Claim{claim}})
	tb.Ledger.SetNeeds(7, []lockmgr.Need{{Key: key("app"), Slice: lockmgr.Slice{Scope: []string{locked}}}})
	tb.Ledger.Apply(7)
}

func (tb *table) found() string {
	var lines []string
	for _, k := range slices.SortedFunc(maps.Keys(tb.Findings), dirspace.Key.Compare) {
		result, why := tb.Findings[k].Outcome()
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", k.Dir, result, why), ": "))
	}
	return strings.Join(lines, "; ")
}

func TestCycles(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		config string
		play   func(*table)
		// did leaves out the first plan.
		did, found string
	}{
		"the same drift is written once": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.wait(day)
			tb.planned("app")
		}, "open; plan net app", "app drifted; net no drift"},
		"other drift rewrites the issue, and none closes it": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.wait(day)
			tb.planned("net")
			tb.wait(day)
			tb.planned()
		}, "open; plan net app; rewrite; plan net app; close", "app no drift; net no drift"},
		"links are renewed before they expire": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.wait(linkRefresh)
			tb.planned("app")
		}, "open; plan net app; rewrite", "app drifted; net no drift"},
		"a lock does not close the issue": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.lock("app")
			tb.wait(day)
			tb.planned()
		}, "open; plan net; rewrite", "app drifted earlier, now skipped: a pull request has locked it (#7); net no drift"},
		"an environment that is not bound is a failure": {watch + hook, func(tb *table) {
			tb.planned()
			for _, d := range tb.Branch.Dirspaces {
				d.Grant.NoPlan = "no environment"
			}
			tb.wait(day)
		}, "open", "app plan failed; net plan failed"},
		"an environment for plans alone is not reconciled": {restore, func(tb *table) {
			tb.Branch.Dirspaces[1].Grant.NoApply = "no environment"
			tb.planned("app")
		}, "", "app drifted, not reconciled: no environment; net no drift"},
		"adding the hook runs at once": {watch, func(tb *table) {
			tb.planned("app")
			tb.configure(watch + hook)
			tb.planned("app")
		}, "plan net app; open", "app drifted; net no drift"},
		"removing the hook closes the issue": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.configure(watch)
			tb.planned("app")
		}, "open; close; plan net app", "app drifted; net no drift"},
		"removing the schedule withdraws its apply": {restore + hook, func(tb *table) {
			tb.planned("net")
			tb.configure(hook)
		}, "open; apply net; Withdrawn: the schedule was removed or disabled; close", ""},
		"a later layer is planned again, though it was clean": {restore, func(tb *table) {
			tb.planned("net")
			tb.applied()
			tb.planned("app")
			tb.applied()
		}, "apply net; plan app; apply app", "app reconciled; net reconciled"},
		"a lock on an earlier layer holds the later": {restore, func(tb *table) {
			tb.lock("net")
			tb.planned("net", "app")
		}, "", "app drifted, not reconciled: it comes after net:default, which is not reconciled; net skipped: a pull request has locked it (#7)"},
		"a lock on other resources": {restore, func(tb *table) {
			tb.lockResource("x", "y")
			tb.planned("app")
		}, "", "app drifted, not reconciled: a pull request has locked resources there (#7); net no drift"},
		"a lock while the apply is queued": {restore, func(tb *table) {
			tb.planned("app")
			tb.lock("app")
			tb.claimed()
		}, "apply app; Withdrawn: app:default: a pull request has locked it (#7)", "app drifted, not reconciled: a pull request has locked it (#7); net no drift"},
		"a push while the apply is queued": {restore, func(tb *table) {
			tb.planned("app")
			tb.Branch.Since["tip"][key("app")] = "a.tf"
			tb.claimed()
		}, "apply app; Withdrawn: app:default: a.tf changed on the default branch after it was planned",
			"app drifted, not reconciled: a.tf changed on the default branch after it was planned; net no drift"},
		"a pull request applies an earlier layer while the apply is queued": {restore, func(tb *table) {
			tb.planned("app")
			tb.Applies = []run.Apply{{Key: key("net"), Pull: 7, Started: true, EndTick: 99}}
			tb.claimed()
		}, "apply app; Withdrawn: app:default: net:default was applied after it was planned (#7)",
			"app drifted, not reconciled: net:default was applied after it was planned (#7); net no drift"},
		"the window closes while the apply is queued": {windowed, func(tb *table) {
			tb.planned("app")
			tb.Now = tb.Now.Add(time.Hour)
			tb.claimed()
		}, "apply app; Withdrawn: app:default: the schedule's window closed", "app drifted, not reconciled: the schedule's window closed; net no drift"},
		"a gate": {restore, func(tb *table) {
			tb.last().Findings.Gates = []protocol.Gate{{}}
			tb.planned("app")
		}, "", "app drifted, not reconciled: its plan raised a gate, which only a pull request can have approved; net no drift"},
		"a failed hook fails every plan": {restore, func(tb *table) {
			tb.last().Error = "A hook failed."
			tb.planned("app")
		}, "", "app plan failed; net plan failed"},
		"another schedule is applying": {restore, func(tb *table) {
			tb.Applies = []run.Apply{{Key: key("app"), State: run.Queued}}
			tb.planned("app")
		}, "", "app skipped: another schedule is reconciling it; net no drift"},
		"a lost apply is not repeated": {restore, func(tb *table) {
			tb.planned("app")
			tb.claimed()
			tb.last().State, tb.last().ID = run.Lost, uuid.Nil
			tb.Applies = []run.Apply{{Key: key("app"), State: run.Lost, Started: true}}
			tb.wait(day)
			tb.planned()
		}, "apply app; plan net", "app drifted earlier, now skipped: " + lostApply(uuid.Nil) + "; net no drift"},
		"an outage as the plan ends": {restore + hook, func(tb *table) {
			tb.blocked(change.Unreadable, func() { tb.planned("app") })
			tb.applied()
		}, "(mended); open; apply app; close", "app reconciled; net no drift"},
		"an outage as the apply starts": {restore, func(tb *table) {
			tb.planned("app")
			tb.blocked(change.Unreadable, tb.claimed)
			tb.applied()
		}, "apply app; Withdrawn: app:default: the forge could not be checked; (mended); apply app", "app reconciled; net no drift"},
		"refusals come to an end": {restore, func(tb *table) {
			tb.planned("app")
			for range maxRefusals {
				tb.blocked(change.Unreadable, tb.claimed)
			}
			tb.did = nil
		}, "", "app drifted, not reconciled: its apply was refused 3 times; net no drift"},
		"a broken config cuts a cycle short": {watch, func(tb *table) {
			tb.blocked(change.InvalidRules, tb.decide)
			tb.planned()
		}, "Withdrawn: the default branch's config cannot be used; (mended); plan net app", "app no drift; net no drift"},
		"a run by hand delays no other": {watch, func(tb *table) {
			tb.planned()
			tb.wait(day - time.Minute)
			tb.ask(0)
			tb.planned()
			tb.wait(time.Minute)
			tb.planned("app")
		}, "plan net app; plan net app", "app drifted; net no drift"},
		"a run by hand reconciles within the window": {windowed, func(tb *table) {
			tb.planned()
			tb.ask(0)
			tb.planned("app")
			tb.applied()
		}, "plan net app; apply app", "app reconciled; net no drift"},
		"a run by hand only plans outside the window, even if that opens": {windowed, func(tb *table) {
			tb.planned()
			tb.wait(day - time.Minute)
			tb.ask(0)
			tb.Now = tb.Now.Add(time.Minute)
			tb.planned("app")
			tb.did = append(tb.did, tb.found())
			tb.planned()
		}, "plan net app; plan net app; app drifted, not reconciled: it was run by hand outside the schedule's window; net no drift", "app no drift; net no drift"},
		"a request outlasts an outage": {watch, func(tb *table) {
			tb.planned()
			tb.blocked(change.Unreadable, func() { tb.ask(requestLife) })
			tb.planned()
		}, "(mended); plan net app", "app no drift; net no drift"},
		"a request lapses": {watch, func(tb *table) {
			tb.planned()
			tb.ask(requestLife + time.Second)
		}, "", "app no drift; net no drift"},
		"a request does not carry over to another definition": {watch, func(tb *table) {
			tb.planned()
			tb.Now, tb.Schedule.Request = tb.Now.Add(2*time.Hour), request{By: "ann"}
			tb.configure(windowed)
			tb.decide()
		}, "", "app no drift; net no drift"},
		"a cancelled plan": {restore, func(tb *table) { tb.cancel() },
			"Withdrawn: ann cancelled the run", "app skipped: ann cancelled the run; net skipped: ann cancelled the run"},
		"a cancelled apply is not queued again": {restore, func(tb *table) {
			tb.planned("app")
			tb.cancel()
		}, "apply app; Withdrawn: ann cancelled the run", "app drifted, not reconciled: ann cancelled the run; net no drift"},
		"an apply that ends despite its cancel is the cycle's last": {restore, func(tb *table) {
			tb.planned("net", "app")
			tb.claimed()
			tb.cancel()
			tb.ended()
		}, "apply net; interrupt", "app drifted, not reconciled: ann cancelled the run; net reconciled"},
		"the cycle after a cancelled one reconciles": {restore, func(tb *table) {
			tb.cancel()
			tb.wait(day)
			tb.planned("app")
			tb.applied()
		}, "Withdrawn: ann cancelled the run; plan net app; apply app", "app reconciled; net no drift"},
		"a broken config between cycles": {watch + hook, func(tb *table) {
			tb.planned("app")
			tb.blocked(change.InvalidRules, tb.decide)
		}, "open; (mended)", "app drifted; net no drift"},
	} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t, c.config)
			if !slices.Equal(tb.did, []string{"plan net app"}) {
				t.Fatalf("a new schedule did %q", tb.did)
			}
			tb.did = nil
			c.play(tb)
			if did := strings.Join(tb.did, "; "); did != c.did {
				t.Errorf("did  %s\nwant %s", did, c.did)
			}
			if found := tb.found(); found != c.found {
				t.Errorf("found %s\nwant  %s", found, c.found)
			}
			if tb.Schedule.Running {
				t.Error("the cycle has not ended")
			}
		})
	}
}

func TestAFindingDatesFromItsChangeOfState(t *testing.T) {
	tb := newTable(t, watch)
	first := tb.Now
	tb.planned("app")
	tb.wait(24 * time.Hour)
	tb.planned("app", "net")
	verify.Equal(t, tb.Findings[key("app")].Since, first)
	verify.Equal(t, tb.Findings[key("net")].Since, tb.Now)
}
