package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func TestAPlanIsUsedOnceAndOnlyWhereItWasMade(t *testing.T) {
	w := newNet(t)
	a := w.planned(w.ann, w.part("net", "t.c=2"))
	w.refused(a.deliver(txn.Failed), refusal.Conflict, "never admitted")
	edited, again, byRun := *a, *a, *a
	edited.Digest, again.attempt, byRun.by, a.by = "edited", uuid.New(), w.run("apply", 7), w.bob
	w.refused(edited.admit(), refusal.Conflict, "edited or damaged")
	w.refused(byRun.admit(), refusal.Forbidden, "made with the CLI")
	must.Do(a.admit())
	must.Do(a.admit())
	w.refused(again.admit(), refusal.Conflict, "already been used by bob")
	w.refused(byRun.deliver(""), refusal.Forbidden, "not this run's")
	a.succeed(thing("t.c", "2"))
	w.refused(a.admit(), refusal.Conflict, "its transaction is committed")

	pull := w.planned(w.run("plan", 7), w.part("net", "t.c=3"))
	for _, pull.by = range []graph.Author{w.ann, w.run("apply", 8), w.run("apply", 0)} {
		w.refused(pull.admit(), refusal.Forbidden, "made in pull request #7")
	}
	pull.by = w.run("apply", 7)
	must.Do(pull.admit())
	verify.Equal(t, *pull.transaction().Run, pull.by.Run)
	pull.by = w.ann
	w.refused(pull.deliver(txn.Succeeded), refusal.Forbidden, "only the run")

	discarded := w.planned(w.ann, w.part("net", "t.d=1"))
	discarded.abort()
	w.refused(discarded.admit(), refusal.Conflict, "aborted by bob")
	verify.Equal(t, len(w.records("net")), 4)
}

func TestOverlappingSlicesExcludeEachOther(t *testing.T) {
	w := newNet(t)
	first := w.applying(w.run("apply", 7), w.part("net", "t.d=1<t.c output.o=2"))
	w.applying(w.ann, w.part("net", "t.e=1<t.c")) // Context is shared.

	writer := w.planned(w.bob, w.part("net", "t.c=2"))
	w.refused(writer.admit(), refusal.Locked, fmt.Sprintf("the transaction %s (carol, pull request #7) is applying to net, and both need t.c. Plan again", first.ID))
	w.refused(w.planned(w.bob, w.part("net", "t.f=1 output.o=3")).admit(), refusal.Locked, "output.o. They share no resource, only outputs")
	w.exec(`UPDATE runs SET state = 'lost'`)
	w.refused(writer.admit(), refusal.Locked, "lost its worker")
	w.refused(writer.admit(), refusal.Locked, "`stategraph tx abort "+first.ID.String())
	verify.Equal(t, writer.transaction().Status, graph.Planned)

	var many strings.Builder
	for n := range 12 {
		fmt.Fprintf(&many, "u.r%02d=1 ", n)
	}
	w.applying(w.ann, w.part("net", many.String()))
	w.refused(w.planned(w.bob, w.part("net", many.String())).admit(), refusal.Locked, "u.r09 and 2 more")
}

func TestAPlanIsOutdatedOnlyByChangesToItsSlice(t *testing.T) {
	w := newNet(t)
	whole := w.part("net", "")
	whole.Slice.Whole = true
	reader, apart, all := w.planned(w.ann, w.part("net", "t.d=1<t.c")), w.planned(w.ann, w.part("net", "t.b=2<t.a")), w.planned(w.ann, whole)
	writer := w.applying(w.bob, w.part("net", "t.c=2"))
	writer.succeed(thing("t.c", "1")) // It need not change a row.

	why := fmt.Sprintf("the transaction %s (bob) has changed t.c in net since the plan was made", writer.ID)
	w.refused(reader.admit(), refusal.Conflict, why+". Plan again.")
	w.refused(all.admit(), refusal.Conflict, why)
	verify.Equal(t, reader.transaction().Status, graph.Aborted)
	w.refused(reader.admit(), refusal.Conflict, why)
	must.Do(apart.admit())
}

func TestANewDependentOfTheScopeRefusesAPlan(t *testing.T) {
	w := newNet(t)
	gathered := w.part("net", "t.c=2")
	gathered.Later = []string{"output.p"}
	later, blind := w.planned(w.ann, gathered), w.planned(w.ann, w.part("net", "t.c=2"))
	adder := w.applying(w.bob, w.part("net", "output.p=1<t.c"))
	adder.succeed(thing("t.c", "1"))
	w.refused(blind.admit(), refusal.Conflict, fmt.Sprintf("changes t.c in net, but leaves out what depends on that: output.p, last changed by the transaction %s (bob)", adder.ID))
	must.Do(later.admit())
}

func TestANewDependentOfALocalThatWaitsRefusesAPlan(t *testing.T) {
	w := newNet(t)
	w.applying(w.ann, w.part("net", "local.l=1<t.c output.o=2<local.l")).succeed()
	p := w.part("net", "t.c=2")
	p.Later = []string{"local.l", "output.o"}
	waiting := w.planned(w.ann, p)
	w.applying(w.bob, w.part("net", "t.d=1<local.l")).succeed(thing("t.d", "1"))
	w.refused(waiting.admit(), refusal.Conflict, "changes local.l in net, but leaves out what depends on that: t.d")
}

func TestPullRequestsLocksStopAllButPullRequests(t *testing.T) {
	w := newNet(t)
	w.lockFor(7, &lockmgr.Slice{Scope: []string{"t.c"}})
	w.refused(w.planned(w.ann, w.part("net", "t.d=1<t.c")).admit(), refusal.Locked, "pull request #7 (carol) holds locks on net, and both need t.c")
	w.refused(w.planned(w.run("apply", 0), w.part("net", "t.e=1")).admit(), refusal.Locked, "drift is reconciled only while")
	w.applying(w.ann, w.part("net", "t.f=1"))
	w.applying(w.run("apply", 8), w.part("net", "t.c=2"))
}

func TestOneOfManyOverlappingPlansIsAdmitted(t *testing.T) {
	w := newNet(t)
	w.put("app", tf.File(1, nil))
	var plans []*apply
	for n := range 8 {
		parts := []txn.Part{w.part("net", "t.c=2"), w.part("app", fmt.Sprintf("t.r%d=1", n))}
		plans = append(plans, w.planned(w.ann, parts[n%2], parts[1-n%2]))
	}
	winner := w.race(refusal.Locked, "both need t.c", func(n int) error { return plans[n].admit() })
	verify.Equal(t, w.outline("app").Holds[0].Transaction, plans[winner].ID)
	verify.Equal(t, len(w.outline("app").Holds), 1)

	one := w.planned(w.ann, w.part("net", "t.d=1"))
	w.race(refusal.Conflict, "already been used", func(int) error {
		copied := *one
		copied.attempt = uuid.New()
		return copied.admit()
	})
}

func TestTheWholeStatesLockAndResourceLocksExcludeEachOther(t *testing.T) {
	w := newNet(t)
	ctx, info := t.Context(), graph.LockInfo{ID: "engine", Operation: "OperationTypeApply"}
	a := w.planned(w.ann, w.part("net", "t.c=2"))
	must.Do(w.Lock(ctx, w.target("net"), info, w.bob))
	w.refused(a.admit(), refusal.Locked, "is locked by bob")
	must.Do(w.Unlock(ctx, w.state("net"), info, false, w.bob))

	excluded := func(holder string) {
		t.Helper()
		w.put("net", w.export("net", uuid.Nil)) // It changes nothing.
		w.refused(w.Lock(ctx, w.target("net"), info, w.bob), refusal.Locked, holder)
		w.refused(w.Unlock(ctx, w.state("net"), graph.LockInfo{}, true, w.bob), refusal.Locked, holder)
		w.refused(verify.ErrOf(w.send("net", tf.File(50, nil), "", graph.Origin{})), refusal.Locked, holder)
		w.refused(verify.ErrOf(w.Delete(ctx, w.state("net"), true, w.bob)), refusal.Locked, holder)
		w.refused(verify.ErrOf(w.Unbind(ctx, w.state("net"))), refusal.Locked, holder)
	}
	must.Do(a.admit())
	excluded(a.ID.String() + " (ann) holds resource locks on the state net (t.c)")
	a.succeed(thing("t.c", "2"))
	w.lockFor(7, nil)
	excluded("pull request #7 (carol) holds resource locks on the state net (all)")

	// A pull request with another engine must get past its own lock.
	w.exec(`
		INSERT INTO tasks (tenant_id, repository_id, run_id, position, dir, workspace, spec, source, undoes, destroys, applying)
		SELECT tenant_id, repository_id, id, 0, 'net', 'default', '{"engine": {"name": "tofu"}}', '{}', false, false, false FROM runs`)
	must.Do(w.Lock(ctx, w.target("net"), info, w.bob))
}

func TestALockAndAnAdmissionRace(t *testing.T) {
	w := newNet(t)
	var plans []*apply
	for range 4 {
		plans = append(plans, w.planned(w.ann, w.part("net", "t.c=2")))
	}
	w.race(refusal.Locked, "", func(n int) error {
		if n%2 == 0 {
			return plans[n/2].admit()
		}
		return w.Lock(t.Context(), w.target("net"), graph.LockInfo{ID: fmt.Sprint(n)}, w.bob)
	})
}
