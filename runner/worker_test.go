package runner_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"stategraph/internal/protocol"
	"stategraph/runner"
)

func TestCancelSavesStateAndSkipsTheRest(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{})
	gate := w.newGate()
	source := w.commit("main.tf", gate.resource())
	second := planTask(source, ".")
	second.Workspace = "later"
	applied := w.startApply(w.startPlan(planTask(source, "."), second))

	gate.reached()
	w.cancelAll()
	output := w.outcome(applied, 0, protocol.Interrupted).Output
	w.contains(output, "Interrupt received")
	w.lacks(output, "Two interrupts")
	w.contains(string(w.states[".:default"]), `"first"`)
	w.outcome(applied, 1, protocol.Skipped)
	if !cmp.Equal(applied.finish, protocol.Finish{}) {
		t.Errorf("finish: %+v", applied.finish)
	}
}

func TestShutdownGivesBackPlansAndSeesAppliesThrough(t *testing.T) {
	w := newWorld(t)
	applyGate, planGate := w.newGate(), w.newGate()
	source := w.commit("main.tf", applyGate.resource())
	applied := w.startApply(w.startPlan(planTask(source, ".")))
	held := applyGate.reached()
	task := planTask(source, ".")
	task.Engine.Command = planGate.wrapper()
	planned := w.startPlan(task, task)
	planGate.reached()

	w.shutDown()
	if w.wait(planned); !planned.finish.Requeue || len(planned.results) > 0 {
		t.Errorf("the plan finished with %+v and %d results", planned.finish, len(planned.results))
	}
	held.Close()
	w.must(w.drained())
	w.succeeded(applied, 0)
}

func TestTheStopTimeoutInterruptsAnApplyAndSavesItsState(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{StopTimeout: time.Millisecond})
	gate := w.newGate()
	applied := w.startApply(w.startPlan(planTask(w.commit("main.tf", gate.resource()), ".")))
	gate.reached()

	w.shutDown()
	w.outcome(applied, 0, protocol.Interrupted)
	w.contains(string(w.states[".:default"]), `"first"`)
	w.contains(applied.finish.Error, "the worker was told to stop")
}

func TestALostLeaseStopsAPlan(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{Concurrency: 1})
	gate := w.newGate()
	source := w.commit("main.tf", oneResource)
	task := planTask(source, ".")
	task.Engine.Command = gate.wrapper()
	lost := w.startPlan(task)
	gate.reached()

	// The only slot is held at the gate, so the next claim shows that the engine is gone.
	claimed := make(chan struct{})
	w.setIntercept(func(call string) int {
		if call == "claim" {
			w.intercept = nil
			close(claimed)
			return 0
		}
		return http.StatusGone
	})
	receive(t, claimed)
	w.succeeded(w.startPlan(planTask(source, ".")), 0)
	if !slices.Equal(lost.calls, []string{"POST source"}) {
		t.Errorf("the lost attempt called %v", lost.calls)
	}
}

func TestAServerThatIsAwayStopsNothing(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	seen := map[string]int{}
	w.setIntercept(func(call string) int {
		if seen[call]++; call == "heartbeat" || seen[call]%3 != 0 {
			return http.StatusServiceUnavailable
		}
		return 0
	})
	w.startWorker(runner.Options{})
	applied := w.startApply(w.startPlan(planTask(w.commit("main.tf", oneResource), ".")))
	w.succeeded(applied, 0)
	w.contains(applied.log(), "Apply complete!")
	w.contains(string(w.states[".:default"]), "terraform_data")
}

func TestConcurrencyBoundsEnginesAcrossRuns(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	w.startWorker(runner.Options{Concurrency: 2})
	dir := t.TempDir()
	gates := []gate{w.newGate(), w.newGate()}
	events := filepath.Join(dir, "events")
	source := w.commit("a/main.tf", oneResource, "b/main.tf", oneResource, "c/main.tf", oneResource, "engine", fmt.Sprintf(`#!/bin/sh
echo + >> %[1]s
if [ $1 = plan ] && [ -n "$GATE" ]; then read -r _ < "$GATE"; fi
tofu "$@"; status=$?
echo - >> %[1]s
exit $status
`, events))
	task := func(dir, gate string) protocol.Task {
		task := planTask(source, dir)
		task.Engine.Command, task.Env = "../engine", map[string]string{"GATE": gate}
		return task
	}
	first := w.startPlan(task("a", gates[0].path), task("b", gates[1].path), task("c", ""))
	held := []*os.File{gates[0].reached(), gates[1].reached()}
	second := w.startPlan(task("a", ""), task("b", ""))
	for _, f := range held {
		f.Close()
	}
	for _, run := range []*attempt{first, second} {
		for i := range run.Tasks {
			w.succeeded(run, i)
		}
	}

	data, err := os.ReadFile(events)
	w.must(err)
	running, most := 0, 0
	for event := range strings.FieldsSeq(string(data)) {
		running += map[string]int{"+": 1, "-": -1}[event]
		most = max(most, running)
	}
	if most != 2 {
		t.Errorf("at most %d engines ran at once, want 2", most)
	}
}

func TestStartUpClearsPlansButNotApplies(t *testing.T) {
	t.Parallel()
	w := newServer(t)
	plan, apply := filepath.Join(w.dataDir, "work", "of-plan"), filepath.Join(w.dataDir, "work", "of-apply")
	writeFile(t, filepath.Join(plan, "repo", "main.tf"), "")
	writeFile(t, filepath.Join(apply, "APPLY"), "")
	w.startWorker(runner.Options{})
	w.shutDown()
	w.must(w.drained())

	if _, err := os.Stat(plan); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the plan's folder: %v", err)
	}
	_, err := os.Stat(apply)
	w.must(err)
	w.contains(w.workerLog.String(), "of-apply")
}

func TestRunRefusesWhatItCannotWaitOut(t *testing.T) {
	w := newWorld(t)
	w.wait(w.startPlan(planTask(w.commit(), "."))) // Now the first worker has its directory.
	for want, opts := range map[string]runner.Options{
		"refused the worker's token":         {ServerURL: w.url, Token: "wrong", DataDir: t.TempDir()},
		"does not speak the worker protocol": {ServerURL: w.url + "/elsewhere", Token: poolToken, DataDir: t.TempDir()},
		"another worker is using":            {ServerURL: w.url, Token: poolToken, DataDir: w.dataDir},
	} {
		opts.Logger = slog.New(slog.DiscardHandler)
		worker, err := runner.New(opts)
		w.must(err)
		w.contains(fmt.Sprint(worker.Run(t.Context())), want)
	}
}

func TestNewChecksItsOptions(t *testing.T) {
	const url = "https://stategraph.example.com"
	for want, opts := range map[string]runner.Options{
		"URL must look like": {ServerURL: "stategraph.example.com", Token: "t", DataDir: "d"},
		"needs a pool token": {ServerURL: url, DataDir: "d"},
		"data directory":     {ServerURL: url, Token: "t"},
		"must be positive":   {ServerURL: url, Token: "t", DataDir: "d", Concurrency: -1},
	} {
		if _, err := runner.New(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
