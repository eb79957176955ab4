//go:build system && linux

package faults

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"time"

	"stategraph/e2e/faults/history"
	"stategraph/internal/sandbox"
)

// nemesis breaks things, one after another.
type nemesis struct {
	*world
	ctx  context.Context
	rand *rand.Rand
	// mending restarts what was stopped while the next fault comes, so that outages overlap.
	mending sync.WaitGroup
}

func (n *nemesis) count(kind string) {
	n.note("%s", kind)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults[kind]++
}

func shuffled[T any](r *rand.Rand, items ...T) []T {
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func oneOf[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// blow is a fault of a process. The applies that it is given wait at the gate until it returns.
type blow struct {
	kind   string
	strike func(held []history.Event)
	// aimed waits for an apply.
	aimed bool
}

// breakProcesses deals every kind of blow. It is paced by the applies that it aims at, so that a slow machine
// exercises as much as a fast one.
func (n *nemesis) breakProcesses() {
	defer n.mending.Wait()
	toss := func() bool { return n.rand.IntN(2) == 0 }
	for _, b := range shuffled(n.rand,
		blow{"server killed", n.stopServer(syscall.SIGKILL), true},
		blow{"server killed", n.stopServer(syscall.SIGKILL), false},
		blow{"server terminated", n.stopServer(syscall.SIGTERM), toss()},
		blow{"worker killed", n.stopWorker(syscall.SIGKILL), true},
		blow{"worker killed", n.stopWorker(syscall.SIGKILL), false},
		blow{"worker terminated", n.stopWorker(syscall.SIGTERM), toss()},
		blow{"worker and engine killed", n.killMachine, true},
		blow{"database stopped fast", n.restartDatabase(fastShutdown), toss()},
		blow{"database stopped at once", n.restartDatabase(immediateShutdown), toss()},
	) {
		if !pause(n.ctx, between(n.rand, 200*time.Millisecond, 2*time.Second)) {
			return
		}
		var held []history.Event
		if b.aimed {
			atGate := n.shutGate()
			if !n.await(n.ctx, "an apply is under way", func() bool { held = atGate(); return len(held) > 0 }) {
				n.openGate()
				return
			}
			b.kind += " in an apply"
		}
		b.strike(held)
		n.count(b.kind)
		n.openGate()
	}
}

// stop waits until a service is up, and hits it.
func (n *nemesis) stop(s *service, sig syscall.Signal) {
	if n.await(n.ctx, s.name+" is running", s.ready) {
		n.hit(s, sig)
	}
}

// hit signals a service, and restarts it a while later.
func (n *nemesis) hit(s *service, sig syscall.Signal) {
	n.note("%s gets signal %d", s.name, sig)
	s.signal(sig)
	outage := between(n.rand, 0, 3*time.Second)
	n.mending.Go(func() {
		pause(n.ctx, outage)
		s.restart()
	})
}

func (n *nemesis) stopServer(sig syscall.Signal) func([]history.Event) {
	return func([]history.Event) {
		for _, s := range oneOf(n.rand, n.servers[:1], n.servers[1:], n.servers) {
			n.stop(s, sig)
		}
	}
}

func (n *nemesis) stopWorker(sig syscall.Signal) func([]history.Event) {
	return func(held []history.Event) {
		if worker := oneOf(n.rand, n.workers...); held == nil {
			n.stop(worker, sig)
		} else {
			n.stopLife(held[0].Who, sig)
		}
	}
}

// stopLife signals one process of a worker, which an earlier blow may have hit already.
func (n *nemesis) stopLife(life string, sig syscall.Signal) {
	if worker := n.worker(life); worker.runs(life) {
		n.hit(worker, sig)
	}
}

// killMachine kills an engine with its worker, so that nothing saves the state.
func (n *nemesis) killMachine(held []history.Event) {
	apply := held[0]
	n.stopLife(apply.Who, syscall.SIGKILL)
	if n.await(n.ctx, "the worker is dead", func() bool { return !n.worker(apply.Who).runs(apply.Who) }) &&
		n.ok(syscall.Kill(-apply.Engine, syscall.SIGKILL)) { // An engine leads its own process group.
		n.write(history.Event{Kind: history.Cut, Pull: apply.Pull, Engine: apply.Engine})
	}
}

func (n *nemesis) restartDatabase(how syscall.Signal) func([]history.Event) {
	return func([]history.Event) {
		n.note("the database gets signal %d", how)
		if n.ok(n.database.stop(how)) {
			pause(n.ctx, between(n.rand, 0, lease+time.Second))
			n.ok(n.database.start())
		}
	}
}

// breakForge goes through every fault of the forge and its webhooks.
func (n *nemesis) breakForge() {
	status := func() int { return oneOf(n.rand, 500, 502, 503) }
	for _, fault := range shuffled(n.rand,
		func() { n.inject("forge answers 5xx", sandbox.OpAny, sandbox.Fail(status())) },
		func() {
			op := oneOf(n.rand, sandbox.OpGetPull, sandbox.OpListPulls, sandbox.OpGitFetch, sandbox.OpRole, sandbox.OpCreateComment, sandbox.OpSetStatus)
			n.inject("forge answers 5xx", op, sandbox.Fail(status()))
		},
		func() {
			n.inject("forge answers 5xx to a write that landed", sandbox.OpCreateComment, sandbox.FailLate(status()))
		},
		func() {
			n.inject("forge answers 5xx to a write that landed", sandbox.OpSetStatus, sandbox.FailLate(status()))
		},
		func() { n.inject("forge answers 429", sandbox.OpAny, sandbox.RateLimit(time.Second)) },
		n.dropHooks, n.reorderHooks, n.repeatHooks,
	) {
		if pause(n.ctx, between(n.rand, 500*time.Millisecond, 2500*time.Millisecond)) {
			fault()
		}
	}
}

// last lets a fault go on for a while after it has first been felt, and counts it.
func (n *nemesis) last(kind string, felt func() bool) {
	d := between(n.rand, 200*time.Millisecond, 2*time.Second)
	if n.await(n.ctx, "this is felt: "+kind, felt) {
		n.count(kind)
		pause(n.ctx, d)
	}
}

func (n *nemesis) inject(kind string, op sandbox.Op, fault sandbox.Fault) {
	injection := n.forge.Inject(op, fault)
	defer injection.Clear()
	n.last(kind, func() bool { return injection.Hits() > 0 })
}

// telling lists the webhooks that a server acts on, which leaves out those about its own comments.
func (n *nemesis) telling() []sandbox.Hook {
	return slices.DeleteFunc(n.forge.Hooks(), func(h sandbox.Hook) bool { return h.Event == "issue_comment" && !isCommand(h) })
}

func (n *nemesis) divertHooks(kind string, mode sandbox.HookMode, atLeast int) {
	n.forge.SetHookMode(mode)
	defer n.forge.SetHookMode(sandbox.SendHooks)
	before := len(n.telling())
	n.last(kind, func() bool { return len(n.telling()) >= before+atLeast })
}

func (n *nemesis) dropHooks() { n.divertHooks("webhooks dropped", sandbox.DropHooks, 1) }

func (n *nemesis) reorderHooks() {
	// How many are held varies, and must not change the faults that follow.
	order := rand.New(rand.NewPCG(n.rand.Uint64(), 0))
	n.divertHooks("webhooks reordered", sandbox.HoldHooks, 2)
	n.ok(n.forge.ReleaseHooks(shuffled(order, n.forge.HeldHooks()...)...))
}

// repeatHooks sends some again, under their own id or a new one. One that was dropped comes late.
func (n *nemesis) repeatHooks() {
	hooks := n.telling()
	for range 8 {
		again := oneOf(n.rand, n.forge.Redeliver, n.forge.RedeliverAsNew)
		_, err := again(hooks[int(n.rand.Float64()*float64(len(hooks)))].ID)
		n.ok(err)
	}
	n.count("webhooks repeated")
}
