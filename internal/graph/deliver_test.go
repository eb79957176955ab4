package graph_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func TestOnlyTheScopeIsMerged(t *testing.T) {
	w := newNet(t)
	p := w.part("net", "t.b=2<t.a,data.t.d t.c t.d=1 output.p=1")
	p.Beside = []string{"output.o"}
	a := w.applying(w.bob, p)
	deposed := tf.Instance(tf.Object{"id": "old"})
	deposed["deposed"] = "abcd"

	must.Do(a.deliver("", a.file(3, thing("t.a", "refreshed"), tf.Resource("t.b", tf.Instance(tf.Object{"id": "2"}), deposed), thing("t.d", "1"))))
	must.Do(a.deliver("", a.file(2, thing("t.b", "overtaken"))))
	verify.Equal(t, w.contents("net"), "t.a=1 t.b=2 t.b=old t.d=1 output.o=1")
	verify.Equal(t, w.records("net"), []string{"output.o=1", "t.a=1 x1", "t.b=1<t.a x2", "t.c=1", "t.d= dirty x1 by:bob"})

	w.refused(a.deliver("", a.file(4, thing("t.stray", "1"))), refusal.Invalid, "holds t.stray, which its plan did not")
	w.refused(a.deliver("", tf.File(4, nil)), refusal.Invalid, `has the lineage "test"`)
	w.refused(a.deliver("", []byte(`{"version": 3}`)), refusal.Invalid, "format version 3")
	w.refused(a.deliver("done"), refusal.Invalid, "the outcome is")

	last := a.fileFor(0, 4, tf.Object{"o": tf.Output("beside", false), "p": tf.Output("1", false)},
		thing("t.b", "2"), thing("t.d", "1"), thing("data.t.d", "read"), thing("data.t.stray", "read"))
	must.Do(a.deliver(txn.Succeeded, last))
	verify.Equal(t, w.contents("net"), "data.t.d=read t.a=1 t.b=2 t.d=1 output.o=1 output.p=1")
	verify.Equal(t, gjson.GetBytes(w.export("net", uuid.Nil), "[lineage,serial,check_results]").Raw, `["test",3,null]`)
	verify.Equal(t, w.records("net"), []string{
		"output.o=1", "output.p=1 by:bob", "t.a=1 x1", "t.b=2<data.t.d,t.a was:1 x1 by:bob", "t.c= was:1 by:bob", "t.d=1 x1 by:bob",
	})
	verify.Equal(t, w.timeline()[0], "bob scoped committed +3 ~1 -2")

	before := w.dump("nodes", "instances", "state_versions", "transactions")
	must.Do(a.deliver(txn.Succeeded, last))
	w.refused(a.deliver(txn.Failed, a.file(5)), refusal.Conflict, "already been committed")
	verify.Equal(t, w.dump("nodes", "instances", "state_versions", "transactions"), before)
}

func TestAFirstApplyGivesTheStateItsLineageAndANoOpWritesNothing(t *testing.T) {
	w := newWorld(t)
	st := must.Get(w.Create(t.Context(), w.target("net"), w.ann))
	for range 2 {
		w.applying(w.ann, w.part("net", "t.a=1")).succeed(thing("t.a", "1"))
		verify.Equal(t, []any{w.state("net").Lineage, w.state("net").Serial}, []any{st.ID.String(), int64(1)})
	}
}

func TestAWholePlanLeavesTombstones(t *testing.T) {
	w := newNet(t)
	p := w.part("net", "t.a=2")
	p.Slice = lockmgr.Slice{Whole: true}
	w.applying(w.bob, p).succeed(thing("t.a", "2"), thing("t.c", "left"))
	verify.Equal(t, w.contents("net"), "t.a=2 t.c=left")
	verify.Equal(t, w.records("net"), []string{"output.o= was:1 by:bob", "t.a=2 was:1 x1 by:bob", "t.b= was:1 by:bob", "t.c= was:1 dirty x1 by:bob"})
}

func TestAPullRequestsAppliesKeepWhatItFound(t *testing.T) {
	w := newNet(t)
	must.Do(w.applying(w.run("apply", 7), w.part("net", "t.c=2")).deliver(txn.Failed))
	for _, step := range []struct {
		pull int
		hash string
		want string
	}{{7, "2", "was:1"}, {7, "3", "was:1"}, {8, "4", "was:3"}} {
		w.applying(w.run("apply", step.pull), w.part("net", "t.c="+step.hash)).succeed(thing("t.c", "1"))
		verify.Equal(t, w.records("net")[3], "t.c="+step.hash+" "+step.want+" x1 by:carol")
	}
}

func TestCreateBeforeDestroyIsInheritedFromTheMergedState(t *testing.T) {
	w := newNet(t)
	flagged := func(address string, dependencies ...string) tf.Object {
		i := tf.Instance(tf.Object{"id": "1"}, dependencies...)
		i["create_before_destroy"] = true
		return tf.Resource(address, i)
	}
	for _, step := range []struct {
		changes string
		sent    []tf.Object
		want    string
	}{
		{"t.d=1<t.a,t.b", []tf.Object{thing("t.a", "1"), thing("t.b", "1"), flagged("t.d", "t.b")}, "t.a=1! t.b=1! t.c=1 t.d=1!"},
		// The engine clears the flags, as it does not see t.d.
		{"t.e=1<t.a,t.b", []tf.Object{thing("t.a", "1"), thing("t.b", "1")}, "t.a=1! t.b=1! t.c=1 t.d=1!"},
		{"t.d=2<t.a,t.b", []tf.Object{flagged("t.a"), thing("t.b", "1"), thing("t.d", "1", "t.b")}, "t.a=1! t.b=1 t.c=1 t.d=1"},
	} {
		w.applying(w.ann, w.part("net", step.changes)).succeed(step.sent...)
		verify.Equal(t, w.contents("net"), step.want+" output.o=1")
	}
}

func TestAFailureKeepsWhatWasMadeAndDirtiesTheScope(t *testing.T) {
	w := newNet(t)
	p := w.part("net", "t.b=2<t.c t.d=1")
	p.Later, p.Confirmed = []string{"output.o"}, nodes("local.l=1")
	a, reader := w.applying(w.bob, p), w.planned(w.ann, w.part("net", "local.m=1<output.o"))
	must.Do(a.deliver(txn.Failed, a.file(2, thing("t.b", "2"))))
	verify.Equal(t, w.contents("net"), "t.a=1 t.b=2 t.c=1 output.o=1")
	verify.Equal(t, w.records("net"), []string{"output.o=1 dirty", "t.a=1 x1", "t.b=1<t.a,t.c was:1 dirty x1 by:bob", "t.c=1 x1", "t.d= dirty by:bob"})
	verify.Equal(t, a.transaction().Status, graph.Failed)
	must.Do(reader.admit())
}

func TestConfirmedNodesAreRecordedUnlessWhatTheyReadHasMoved(t *testing.T) {
	w := newNet(t)
	recompute := func(value string) (finish func()) {
		p := w.part("net", "")
		p.Confirmed, p.Beside = nodes("output.o="+value+"<t.c"), []string{"t.c"}
		a := w.applying(w.bob, p)
		return func() {
			must.Do(a.deliver(txn.Succeeded, a.fileFor(0, 2, tf.Object{"o": tf.Output(value, false)}, thing("t.c", "beside"))))
		}
	}
	p := w.part("net", "t.c=2")
	p.Later = []string{"output.o"}
	writer, reader := w.planned(w.ann, p), w.planned(w.ann, w.part("net", "local.l=1<output.o"))
	recompute("2")()
	verify.Equal(t, w.contents("net"), "t.a=1 t.b=1 t.c=1 output.o=2")
	verify.Equal(t, w.records("net")[0], "output.o=2<t.c")
	must.Do(reader.admit())

	during, after := recompute("3"), recompute("4")
	must.Do(writer.admit())
	during()
	writer.succeed(thing("t.c", "2"))
	after()
	verify.Equal(t, w.contents("net"), "t.a=1 t.b=1 t.c=2 output.o=2")
	verify.Equal(t, w.records("net")[0], "output.o=2<t.c dirty")
}

// One plan finds that a new value of a local changes nothing, while another gives its old value to something else.
func TestAConfirmationHidesNoDependentWithTheOldValue(t *testing.T) {
	for name, c := range map[string]struct {
		// The other plan either changes a dependent or confirms one.
		changes, confirms string
		otherEndsFirst    bool
		want              string
	}{
		"a later apply":           {changes: "t.d=1<local.l", want: "local.l=2 dirty"},
		"an earlier apply":        {changes: "t.d=1<local.l", otherEndsFirst: true, want: "local.l=1"},
		"a later confirmation":    {confirms: "t.c=2<local.l", want: "local.l=2 dirty"},
		"an earlier confirmation": {confirms: "t.c=2<local.l", otherEndsFirst: true, want: "local.l=1"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newNet(t)
			w.baseline("net", "local.l=1 t.a=1 t.b=1<t.a t.c=1 output.o=1")
			confirming, other := w.part("net", "t.e=1"), w.part("net", c.changes)
			confirming.Confirmed = nodes("local.l=2")
			other.Confirmed, other.Read = nodes(c.confirms), nodes("local.l=1")
			applies := []*apply{w.applying(w.run("apply", 7), confirming), w.applying(w.ann, other)}
			if c.otherEndsFirst {
				slices.Reverse(applies)
			}
			for _, a := range applies {
				must.Do(a.deliver(txn.Succeeded))
			}
			verify.Equal(t, w.records("net")[0], c.want)
		})
	}
}

func TestPlansThatAgreeOnANodeBothConfirmIt(t *testing.T) {
	w := newNet(t)
	first, second := w.part("net", "t.d=1<t.c"), w.part("net", "t.e=1<t.c")
	for _, p := range []*txn.Part{&first, &second} {
		p.Confirmed, p.Read = nodes("t.c=2"), nodes("t.c=2")
	}
	for _, a := range []*apply{w.applying(w.run("apply", 7), first), w.applying(w.run("apply", 8), second)} {
		must.Do(a.deliver(txn.Succeeded))
		verify.Equal(t, w.records("net")[3], "t.c=2 x1")
	}
}

func TestSeveralStatesCommitTogether(t *testing.T) {
	w := newNet(t)
	w.put("app", tf.File(1, nil))
	a := w.applying(w.ann, w.part("net", "t.c=2"), w.part("app", "t.x=1"))
	net, app := a.fileFor(0, 2, nil, thing("t.c", "2")), a.fileFor(1, 2, nil, thing("t.x", "1"))
	before := w.dump()
	w.refused(a.deliver(txn.Succeeded, net, a.fileFor(1, 2, nil, thing("t.stray", "1"))), refusal.Invalid, "t.stray")
	w.refused(a.deliver(txn.Succeeded, app, a.fileFor(0, 2, nil, thing("t.stray", "1"))), refusal.Invalid, "t.stray")
	verify.Equal(t, w.dump(), before)
	must.Do(a.deliver(txn.Succeeded, app, net))
	verify.Equal(t, w.contents("app")+" "+w.contents("net"), "t.x=1 t.a=1 t.b=1 t.c=2 output.o=1")
	verify.Equal(t, w.records("app"), []string{"t.x=1 x1 by:ann"})
}

func TestDisjointAppliesAllLand(t *testing.T) {
	w := newNet(t)
	var appliers sync.WaitGroup
	for n := range 8 {
		address := fmt.Sprint("u.r", n)
		a := w.planned(w.ann, w.part("net", address+"=1<t.a"))
		appliers.Go(func() {
			last := a.file(3, thing(address, "last"))
			err := a.admit()
			var repeats sync.WaitGroup
			repeats.Go(func() { _ = a.deliver("", a.file(2, thing(address, "first"))) }) // It may come at any time.
			if err := errors.Join(err, a.deliver(txn.Succeeded, last), a.deliver(txn.Succeeded, last)); err != nil {
				t.Error(err)
			}
			repeats.Wait()
		})
	}
	appliers.Wait()
	verify.Equal(t, strings.Count(w.contents("net"), "=last"), 8)
	verify.Equal(t, strings.Count(strings.Join(w.records("net"), "\n"), "=1<t.a x1 by:ann"), 8)
	verify.Equal(t, len(w.outline("net").Holds), 0)
}

func TestADeadApplyShowsWhatItMadeAndItsLateStateIsKept(t *testing.T) {
	w := newNet(t)
	a := w.applying(w.ann, w.part("net", "t.c=2 t.d=1 t.e=1"))
	admitted, state := *a.transaction().HeardAt, w.state("net").ID
	made := []txn.Made{{State: state, Address: "t.c", ID: "2"}, {State: state, Address: "t.d", ID: "1"}, {State: state, Address: "t.e"}}
	must.Do(w.Deliver(t.Context(), w.as(w.ann), txn.Delivery{Plan: a.ID, Made: append(made, made[0], txn.Made{Address: "t.lost"})}))
	must.Do(a.deliver("", a.file(2, thing("t.c", "refreshed"), thing("t.d", "1"))))
	a.abort()
	got := a.transaction()
	verify.Equal(t, got.Unrecorded, []txn.Made{made[0], made[2]})
	verify.Equal(t, []any{got.Where, got.HeardAt.After(admitted)}, []any{"laptop:/tmp/x", true})
	verify.Equal(t, w.records("net")[3:], []string{"t.c=1 was:1 dirty x1 by:ann", "t.d= dirty x1 by:ann", "t.e= dirty by:ann"})

	// An applier that is still at work is told to stop.
	replanned := w.planned(w.bob, w.part("net", "t.e=1"))
	w.refused(a.deliver(""), refusal.Conflict, "has ended (aborted by bob)")
	w.refused(a.deliver("", a.file(3, thing("t.c", "2"), thing("t.d", "1"))), refusal.Conflict, "what it has delivered is kept")
	verify.Equal(t, a.transaction().Unrecorded, made[2:])
	must.Do(a.deliver(txn.Succeeded, a.file(3, thing("t.c", "2"), thing("t.d", "1"), thing("t.e", "1"))))
	verify.Equal(t, w.contents("net"), "t.a=1 t.b=1 t.c=2 t.d=1 t.e=1 output.o=1")
	verify.Equal(t, w.records("net")[5], "t.e= dirty x1 by:ann")
	verify.Equal(t, []any{a.transaction().Status, len(a.transaction().Unrecorded)}, []any{graph.Aborted, 0})
	w.refused(replanned.admit(), refusal.Conflict, "has changed t.e")

	next := w.applying(w.bob, w.part("net", "t.e=1"))
	w.refused(a.deliver(txn.Failed, a.file(4)), refusal.Conflict, "(bob) is applying, and needs t.e. Keep it")
	next.succeed(thing("t.e", "1"))
	w.refused(a.deliver(txn.Failed, a.file(4)), refusal.Conflict, "(bob) has changed t.e since")
}
