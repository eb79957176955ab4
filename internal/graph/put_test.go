package graph_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
)

func TestEveryVersionOfAGeneratedStateComesBackEqual(t *testing.T) {
	w := newWorld(t)
	rapid.Check(t, func(t *rapid.T) {
		name, files := "s"+uuid.NewString(), map[uuid.UUID][]byte{}
		for serial := range rapid.IntRange(1, 4).Draw(t, "writes") {
			files[uuid.Nil] = tf.Draw(t, serial)
			files[w.put(name, files[uuid.Nil]).Transaction.ID] = files[uuid.Nil]
		}
		for at, want := range files {
			if diff := cmp.Diff(tf.Decode(want), tf.Decode(w.export(name, at))); diff != "" {
				t.Fatal(diff)
			}
		}
		if again := w.put(name, w.export(name, uuid.Nil)); again.Transaction != nil {
			t.Fatal("its own export was taken for a change")
		}
	})
	if all := strings.Join(w.dump(), "\n"); strings.Contains(all, tf.Secret) || strings.Contains(all, hex.EncodeToString([]byte(tf.Secret))) {
		t.Error("the database holds a secret in the clear")
	}
}

func TestAWriteTouchesOnlyTheRowsThatChanged(t *testing.T) {
	w := newWorld(t)
	sized := func(address string, size int) tf.Object {
		return tf.Resource(address, tf.Instance(tf.Object{"id": address, "size": size}, "t.same"))
	}
	w.put("app", tf.File(1, tf.Object{"same": tf.Output("x", false), "gone": tf.Output("y", false)}, sized("t.grows", 1), sized("t.old", 1), tf.Node("t.same"), sized("t.stays", 1)))
	tables := []string{"resources", "instances", "outputs", "edges"}
	before := w.dump(tables...)

	r := w.put("app", tf.File(2, tf.Object{"same": tf.Output("x", false)}, sized("t.a_new", 1), sized("t.grows", 2), tf.Node("t.same"), sized("t.stays", 1)))
	written := slices.DeleteFunc(w.dump(tables...), func(row string) bool { return slices.Contains(before, row) })
	// t.a_new's resource, instance and edge; t.grows' instance, old and new; t.old's resource and instance; one output.
	verify.Equal(t, len(written), 8)
	verify.Equal(t, r.Transaction.Counts, graph.Counts{Added: 1, Changed: 1, Removed: 1})
	verify.Equal(t, must.Get(w.Changes(t.Context(), *r.Transaction, everything)).Items, []graph.Change{
		{State: "app", Serial: 2, Action: "removed", Address: "output.gone", Attributes: []string{}},
		{State: "app", Serial: 2, Action: "added", Address: "t.a_new", Attributes: []string{}},
		{State: "app", Serial: 2, Action: "changed", Address: "t.grows", Attributes: []string{"size"}},
		{State: "app", Serial: 2, Action: "removed", Address: "t.old", Attributes: []string{}},
	})
}

func TestAFileThatDoesNotFollowOnChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.put("app", tf.File(5, nil, tf.Node("t.a")))
	before := w.dump()
	for want, file := range map[string][]byte{
		`serial 4, which is older than the 5 of app: to go back on purpose, set its "serial" to 6`: tf.File(4, nil),
		"has the same serial, 5":              tf.File(5, nil, tf.Node("t.b")),
		`lineage "other", and app has "test"`: bytes.Replace(tf.File(6, nil), []byte(`"test"`), []byte(`"other"`), 1),
	} {
		w.refused(verify.ErrOf(w.send("app", file, "", graph.Origin{Location: "elsewhere"})), refusal.Conflict, want)
	}
	for _, name := range []string{"", "a//b", " a", "a*", "a:b:c", "a:b/c", "..", "a\nb", uuid.NewString(), strings.Repeat("a", 201)} {
		w.refused(verify.ErrOf(w.send(name, tf.File(1, nil), "", graph.Origin{})), refusal.Invalid, "")
	}
	verify.Equal(t, w.dump(), before)
	verify.Equal(t, w.put("app", tf.File(5, nil, tf.Node("t.a"))).Transaction, nil)
}

func TestOfWritersFromOneSerialOnlyOneWins(t *testing.T) {
	w := newWorld(t)
	winner := w.race(refusal.Conflict, "same serial", func(n int) error {
		return verify.ErrOf(w.send("new", tf.File(1, nil, tf.Node(fmt.Sprint("t.r", n))), "", graph.Origin{}))
	})
	verify.Equal(t, tf.Decode(w.export("new", uuid.Nil)), tf.Decode(tf.File(1, nil, tf.Node(fmt.Sprint("t.r", winner)))))
}

func TestStatesThatAreMadeAtOnceKeepOneGroupToAName(t *testing.T) {
	w := newWorld(t)
	var makers sync.WaitGroup
	brought := uuid.New()
	for n := range 12 {
		makers.Go(func() {
			must.Get(w.Create(t.Context(), graph.Target{Tenant: w.tenant, Name: graph.NewName(fmt.Sprint("s", n%3), fmt.Sprint("w", n/3)), Group: brought}, w.ann))
		})
	}
	makers.Wait()
	var groups, pairs int
	must.Do(w.Pool.QueryRow(t.Context(), `SELECT count(DISTINCT group_id), count(DISTINCT (name, group_id)) FROM states`).Scan(&groups, &pairs))
	verify.Equal(t, []int{groups, pairs}, []int{3, 3})
}

func TestAStateWithARowMissingOrMovedIsNotExported(t *testing.T) {
	w := newWorld(t)
	for name, damage := range map[string]string{
		"lost":    `DELETE FROM instances WHERE state_id = $1 AND address = 't.a'`,
		"orphan":  `DELETE FROM resources WHERE state_id = $1 AND address = 't.a'`,
		"swapped": `UPDATE instances SET sealed = (SELECT sealed FROM instances WHERE state_id = $1 AND address = 't.b') WHERE state_id = $1`,
	} {
		st := w.put(name, tf.File(1, nil, tf.Node("t.a"), tf.Node("t.b"))).State
		must.Get(w.Pool.Exec(t.Context(), damage, st.ID))
		if data, err := w.Export(t.Context(), st, uuid.Nil); err == nil {
			t.Errorf("%s: exported %s", name, data)
		}
	}
}

func TestWorkspacesShareAGroupAndANewNameMayBringItsOwn(t *testing.T) {
	w := newWorld(t)
	create := func(name string, group uuid.UUID) graph.State {
		to := w.target(name)
		to.Group = group
		return must.Get(w.Create(t.Context(), to, w.ann))
	}
	brought := uuid.New()
	prod := create("app:prod", brought)
	verify.Equal(t, prod.Group, brought)
	w.refused(verify.ErrOf(w.Find(t.Context(), w.tenant, "app")), refusal.NotFound, "as in app:prod")
	verify.Equal(t, create("app", uuid.New()).Group, brought)
	if create("other", brought).Group == brought {
		t.Error("two names share a group")
	}
	verify.Equal(t, w.state(brought.String()+":prod").ID, prod.ID)
	w.refused(verify.ErrOf(w.Create(t.Context(), w.target("app"), w.ann)), refusal.Conflict, "already a state app")
	w.refused(verify.ErrOf(w.Find(t.Context(), uuid.New(), prod.ID.String())), refusal.NotFound, "no state")
}

func TestADeletedStateKeepsItsHistoryAndFreesItsName(t *testing.T) {
	w := newWorld(t)
	file := tf.File(1, tf.Object{"o": tf.Output("v", false)}, tf.Node("t.a"), tf.Node("t.b", "t.a"), tf.Node("data.t.c"))
	first := w.put("app", file)
	w.refused(verify.ErrOf(w.Delete(t.Context(), first.State, false, w.bob)), refusal.Conflict, "still manages instances (2)")
	must.Get(w.Delete(t.Context(), first.State, true, w.bob))

	id := first.State.ID.String()
	verify.Equal(t, tf.Decode(w.export(id, first.Transaction.ID)), tf.Decode(file))
	w.refused(verify.ErrOf(w.Export(t.Context(), w.state(id), uuid.Nil)), refusal.Conflict, "was deleted")
	w.refused(w.RefuseIfDeleted(t.Context(), w.tenant, first.State.Name), refusal.Conflict, "afresh")
	verify.Equal(t, len(must.Get(w.Search(t.Context(), w.tenant, uuid.Nil, "t.", everything)).Items), 0)
	verify.Equal(t, w.dump("edges", "state_locators"), nil)

	second := w.put("app", tf.File(0, nil))
	must.Do(w.RefuseIfDeleted(t.Context(), w.tenant, first.State.Name))
	w.refused(verify.ErrOf(w.Export(t.Context(), second.State, first.Transaction.ID)), refusal.NotFound, "has written to app")
	verify.Equal(t, w.timeline(), []string{"ann import committed +0 ~0 -0", "bob delete committed +0 ~0 -3", "ann import committed +3 ~0 -0"})
}

func TestSearchAndSummary(t *testing.T) {
	w := newWorld(t)
	old := tf.Instance(tf.Object{"id": "sg-1"})
	old["deposed"], old["status"] = "00ff", "tainted"
	st := w.put("app", tf.File(1, tf.Object{"o": tf.Output("v", false)},
		tf.Resource("aws_sg.web", tf.Instance(tf.Object{"id": "sg-2", "password": "sg-1-hidden"}), old),
		tf.Resource("module.m.data.aws_vm.a", tf.Instance(tf.Object{"groups": []string{"SG-1"}, "note": `100% "sure"`})),
	)).State
	found := func(text string) (lines []string) {
		for _, m := range must.Get(w.Search(t.Context(), w.tenant, uuid.Nil, text, everything)).Items {
			lines = append(lines, strings.Join([]string{m.Address, m.Deposed, m.Attribute, m.Excerpt}, "|"))
		}
		return lines
	}
	verify.Equal(t, found("sg-1"), []string{"aws_sg.web|00ff|id|sg-1", `module.m.data.aws_vm.a||groups|["SG-1"]`})
	verify.Equal(t, found("AWS_VM"), []string{"module.m.data.aws_vm.a|||"})
	verify.Equal(t, found(`% "s`), []string{`module.m.data.aws_vm.a||note|100% "sure"`})
	verify.Equal(t, found("hidden"), nil)
	verify.Equal(t, found("s_-"), nil)

	s := must.Get(w.Summarize(t.Context(), st))
	verify.Equal(t, []int{s.Resources, s.Instances, s.Modules, s.Outputs, s.Tainted, s.Deposed, len(s.Providers)}, []int{2, 3, 1, 1, 1, 1, 1})
	verify.Equal(t, s.Types, []graph.TypeCount{{Mode: "managed", Type: "aws_sg", Instances: 2}, {Mode: "data", Type: "aws_vm", Instances: 1}})
}
