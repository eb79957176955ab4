//go:build system && linux

package faults

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"stategraph/e2e/faults/history"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", 1, "how many seeds to play; -parallel says how many at once")
	rounds    = flag.Int("rounds", 1, "how often each seed goes through the faults")
)

const developers = 3

// TestSeeds plays each seed in a world of its own. A seed fixes the faults and what each person draws their choices
// from, but not how those interleave.
func TestSeeds(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("to play seed %d again: go test -tags system ./e2e/faults -run TestSeeds -v -seed %[1]d -rounds %d -count 5", seed, *rounds)
				}
			})
			play(newWorld(t), seed)
		})
	}
}

func play(w *world, seed uint64) {
	var streams uint64
	source := func() *rand.Rand { streams++; return rand.New(rand.NewPCG(seed, streams)) }

	// The server learns of a repository from its first webhook, and no sweep can stand in for that one.
	first := w.open(targets[0])
	if first == nil || !w.ok(first.Close()) {
		return
	}
	var people, operator, nemeses sync.WaitGroup
	onCall, relieve := context.WithCancel(w.t.Context())
	defer operator.Wait()
	defer relieve()
	operator.Go(func() { w.operate(onCall) })

	working, stopWork := context.WithCancel(w.t.Context())
	for range developers {
		people.Go((&developer{world: w, ctx: working, rand: source()}).work)
	}
	// The forge goes on failing for as long as the processes do, and each goes through all its faults.
	processes, forge := &nemesis{world: w, ctx: working, rand: source()}, &nemesis{world: w, rand: source()}
	overtime, endOvertime := context.WithCancel(working)
	nemeses.Go(func() {
		defer endOvertime()
		for range *rounds {
			processes.breakProcesses()
		}
	})
	nemeses.Go(func() {
		for forge.ctx = working; forge.ctx.Err() == nil; forge.ctx = overtime {
			forge.breakForge()
		}
	})
	nemeses.Wait()
	// The faults may have hit every apply so far.
	w.await(working, "an apply has succeeded, and its lock has been contested", w.contested.Load)
	stopWork()
	people.Wait()

	w.note("the faults have stopped")
	for _, s := range slices.Concat(w.servers, w.workers) {
		w.must(s.name+" is back", s.ready)
	}
	w.settle()
	w.summarize(w.judge())
}

// summarize logs what really happened, and fails a seed that has proved nothing.
func (w *world) summarize(h history.History) {
	var comments []history.Comment
	for _, p := range h.Pulls {
		comments = append(comments, p.Comments...)
	}
	count := func(is func(history.Comment) bool) int {
		return len(slices.DeleteFunc(slices.Clone(comments), func(c history.Comment) bool { return !is(c) }))
	}
	var (
		acknowledged = count(func(c history.Comment) bool { return c.Acknowledged })
		lost         = count(func(c history.Comment) bool { return c.LostWorker() != "" })
		succeeded    = count(func(c history.Comment) bool { return c.Starts("## Apply succeeded") })
		locked       = count(func(c history.Comment) bool {
			return c.Starts("## Apply refused") && strings.Contains(c.Body, "locked by")
		})
		changes = map[string]int{}
	)
	for _, c := range h.Ledger.Changes() {
		changes[c.Target.Root()]++
	}
	w.t.Logf("%d pull requests, %d commands (%d acknowledged); applies: %d succeeded, %d lost, %d refused for a lock; %d locks at the end",
		len(h.Pulls), count(func(c history.Comment) bool { return c.Verb != "" }), acknowledged, succeeded, lost, locked, len(h.Locks))
	w.t.Logf("resources changed: %s", tally(changes))
	w.t.Logf("faults: %s", tally(w.faults))
	if acknowledged == 0 || succeeded == 0 || lost == 0 || locked == 0 {
		w.t.Error("the seed proves too little: it needs a command, and applies that succeed, are lost and meet a lock")
	}
}

func tally(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(parts, ", ")
}
