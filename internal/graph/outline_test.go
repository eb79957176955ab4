package graph_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

func TestRecordsCatchUpWithWholeWrites(t *testing.T) {
	w := newNet(t)
	verify.Equal(t, w.records("net"), []string{"output.o=1", "t.a=1 x1", "t.b=1<t.a x1", "t.c=1 x1"})
	stale, fresh := w.planned(w.ann, w.part("net", "t.c=2")), w.planned(w.ann, w.part("net", "t.d=1<t.a"))

	w.put("net", tf.File(2, tf.Object{"o": tf.Output("2", false)}, thing("t.a", "1"), thing("t.b", "2", "module.m.t.x")))
	imported := w.put("net", tf.File(3, tf.Object{"o": tf.Output("2", false)}, thing("t.a", "1"), thing("t.b", "2", "module.m.t.x"),
		thing(`module.m["k"].t.x`, "1", "module.m.t.y", "data.t.d"), thing("module.m[0].module.n.t.y", "1"), thing("data.t.d", "1")))
	must.Do(fresh.admit())
	verify.Equal(t, w.records("net"), []string{
		"data.t.d= dirty", "module.m=<data.t.d dirty x2", "output.o= was:1 dirty", "t.a=1 x1", "t.b=<module.m,t.a was:1 dirty x1", "t.c= was:1 dirty",
	})
	w.refused(stale.admit(), refusal.Conflict, "(ann) has changed t.c in net")
	if strings.Contains(stale.transaction().Note, imported.Transaction.ID.String()) {
		t.Error("the import that left t.c alone is blamed")
	}
}

func TestAnOutlineNamesAppliersAndHolders(t *testing.T) {
	w := newNet(t)
	held := lockmgr.Slice{Scope: []string{"t.c"}}
	w.lockFor(7, &held)
	pull := w.applying(w.run("apply", 7), w.part("net", "t.c=2"))
	pull.succeed(thing("t.c", "2"))
	w.exec(`UPDATE pull_requests SET state = 'merged', landed = 'c0ffee'`)
	cli := w.applying(w.bob, w.part("net", "t.d=1<t.a"))
	w.lockFor(8, nil)

	o := w.outline("net")
	verify.Equal(t, o.Appliers, []scope.Party{{Transaction: pull.ID, Actor: "carol", Pull: 7, PullState: "merged", Landed: "c0ffee", Locked: true}})
	verify.Equal(t, o.Holds, []scope.Hold{
		{Party: scope.Party{Transaction: cli.ID, Actor: "bob"}, Slice: lockmgr.Slice{Scope: []string{"t.d"}, Context: []string{"t.a"}}},
		{Party: scope.Party{Actor: "carol", Pull: 7, PullState: "merged", Landed: "c0ffee", Locked: true}, Slice: held},
		{Party: scope.Party{Actor: "carol", Pull: 8, PullState: "open", Locked: true}, Slice: lockmgr.Slice{Whole: true}},
	})
}

func TestTheHashesOfVariablesAndFilesAreSealed(t *testing.T) {
	w := newNet(t)
	w.applying(w.ann, w.part("net", `var.password=first file("key")=first`)).succeed()
	w.applying(w.ann, w.part("net", "var.password=second")).succeed()
	verify.Equal(t, w.records("net")[5], "var.password=second was:first by:ann")
	var readable int
	must.Do(w.Pool.QueryRow(t.Context(), `
		SELECT count(*) FROM (SELECT hash || before FROM nodes UNION ALL SELECT sealed || convert_to(slice::text, 'UTF8') FROM plan_parts) t (data)
		WHERE encode(data, 'escape') ~ 'first|second'`).Scan(&readable))
	verify.Equal(t, readable, 0)
}

func TestASnapshotHoldsOnlyItsNodes(t *testing.T) {
	w := newWorld(t)
	st := must.Get(w.Create(t.Context(), w.target("net"), w.ann))
	plan := uuid.New()
	snapshot := func(whole bool, nodes ...string) ([]byte, error) {
		return w.Snapshot(t.Context(), w.as(w.ann), txn.Selection{Plan: plan, State: st.ID, Nodes: nodes, Whole: whole})
	}
	verify.Equal(t, contents(must.Get(snapshot(false, "t.a")))+contents(must.Get(snapshot(true))), "")

	w.put("net", tf.File(4, tf.Object{"o": tf.Output("1", false), "p": tf.Output("1", false)}, thing("t.a", "1"), thing("t.b", "1"), thing("data.t.a", "1"),
		thing("output.o", "1"), thing(`module.m["a"].module.n.t.x`, "1"), thing("module.m.t.x", "1"), thing("module.mm.t.x", "1")))
	file := must.Get(snapshot(false, "t.a", "module.m", "output.p", "resource.output.o", "local.l", "t.absent"))
	verify.Equal(t, contents(file), `output.o=1 t.a=1 module.m.t.x=1 module.m["a"].module.n.t.x=1 output.p=1`)
	verify.Equal(t, gjson.GetBytes(file, "[lineage,serial,check_results]").Raw, `["`+txn.Lineage(plan, st.ID)+`",4,null]`)
	verify.Equal(t, contents(must.Get(snapshot(false))), "")
	verify.Equal(t, len(strings.Fields(contents(must.Get(snapshot(true))))), 9)

	w.exec(`DELETE FROM instances WHERE address = 'module.m.t.x'`)
	w.refused(verify.ErrOf(snapshot(false, "module.m")), refusal.Conflict, "module.m should have 2 instances in net, and has 1")
}
