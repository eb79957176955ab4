package graph_test

import (
	"sync"
	"testing"

	"github.com/google/uuid"

	"stategraph/dirspace"
	"stategraph/internal/graph"
	"stategraph/internal/keptstate"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
	"stategraph/lockmgr"
)

func (w *world) provide(dir, workspace string) (graph.State, error) {
	return w.Provide(w.t.Context(), w.infra(), dirspace.Key{Dir: dir, Workspace: workspace}, w.run("plan", 7))
}

func (w *world) names() (names []string) {
	for _, st := range must.Get(w.List(w.t.Context(), w.tenant, everything)).Items {
		names = append(names, st.String()+" "+st.Dir)
	}
	return names
}

func TestANewDirspaceGetsAStateThatNobodyHad(t *testing.T) {
	w := newWorld(t)
	w.put("acme/infra/net", tf.File(1, nil, thing("t.a", "1")))
	w.run("plan", 7)
	var planners sync.WaitGroup
	for n := range 8 {
		planners.Go(func() { must.Get(w.provide("net", []string{"default", "prod"}[n%2])) })
	}
	planners.Wait()
	must.Get(w.provide(".", "default"))
	must.Get(w.provide("a:b *", "default"))
	verify.Equal(t, w.names(), []string{"acme/infra .", "acme/infra/a-b-- a:b *", "acme/infra/net ", "acme/infra/net-2 net", "acme/infra/net-2:prod net"})
	verify.Equal(t, w.state("acme/infra/net-2").Group, w.state("acme/infra/net-2:prod").Group)

	w.put("acme/infra/net-2:dev", tf.File(1, nil))
	w.refused(verify.ErrOf(w.provide("net", "dev")), refusal.Conflict, "an admin runs `stategraph states bind")
}

func TestADirspaceWithAStateElsewhereGetsNone(t *testing.T) {
	w := newWorld(t)
	ctx, key := t.Context(), dirspace.Key{Dir: "kept", Workspace: "prod"}
	must.Do(keptstate.Add(ctx, w.Pool, w.Keys, keptstate.Slot{Tenant: w.tenant, Repository: w.infra().ID, Key: key, Kind: keptstate.Current}, uuid.Nil, []byte("{}")))
	w.refused(verify.ErrOf(w.provide("kept", "prod")), refusal.Conflict, "`stategraph admin state acme/infra kept prod > old.tfstate` on the server, "+
		"and then `stategraph import tf --name acme/infra/kept --workspace prod old.tfstate`")

	place := graph.Place{Repo: w.infra(), Key: dirspace.Key{Dir: "net", Workspace: "default"}}
	file := tf.File(1, nil, thing("t.a", "1"))
	must.Do(w.Mirror(ctx, graph.Reflection{Place: place, File: parsed(file)}))
	w.refused(verify.ErrOf(w.provide("net", "default")), refusal.Conflict, "has a state in another backend")
	w.refused(verify.ErrOf(w.Outline(ctx, w.state("acme/infra//net"))), refusal.Conflict, "is a mirror")
	w.refused(w.bind("acme/infra//net", "other"), refusal.Conflict, "is a mirror")

	w.put("net", file)
	must.Do(w.bind("net", "./net/"))
	must.Do(w.Mirror(ctx, graph.Reflection{Place: place, File: parsed(file)}))
	verify.Equal(t, w.names(), []string{"net net"})
	found, _, err := w.StateAt(ctx, w.Pool, place, "")
	must.Do(err)
	verify.Equal(t, []uuid.UUID{found.ID, must.Get(w.provide("net", "default")).ID}, []uuid.UUID{w.state("net").ID, w.state("net").ID})

	// The old backend moves on.
	file = tf.File(2, nil, thing("t.a", "2"))
	must.Do(w.Mirror(ctx, graph.Reflection{Place: place, File: parsed(file)}))
	w.refused(verify.ErrOf(w.provide("net", "default")), refusal.Conflict, "applied in another backend since the state net was bound")
	w.put("net", file)
	must.Do(w.bind("net", "net"))
	must.Get(w.provide("net", "default"))

	// An empty state that a plan was given hides nothing that comes later.
	must.Get(w.provide("app", "default"))
	place.Key.Dir = "app"
	must.Do(w.Mirror(ctx, graph.Reflection{Place: place, File: parsed(file)}))
	w.refused(verify.ErrOf(w.provide("app", "default")), refusal.Conflict, "has a state in another backend")

	must.Get(w.Delete(ctx, w.state("net"), true, w.ann))
	w.refused(verify.ErrOf(w.provide("net", "default")), refusal.Conflict, "was deleted while it held resources")
}

func TestBindingReplacesOnlyAnEmptyStateThatARunMade(t *testing.T) {
	w := newWorld(t)
	w.put("net", tf.File(1, nil))
	w.put("app", tf.File(1, nil))
	for _, dir := range []string{"", "/net", "../net", `envs\prod`, "a\x00"} {
		w.refused(w.bind("net", dir), refusal.Invalid, "is not a directory of a repository")
	}
	made := must.Get(w.provide("net", "default"))
	plan := w.planned(w.ann, w.part(made.ID.String(), "t.a=1"))
	w.lockFor(7, &lockmgr.Slice{Scope: []string{"t.a"}})
	w.refused(w.bind("net", "net"), refusal.Locked, "pull request #7")
	w.exec(`DELETE FROM locks`)
	busy := w.applying(w.ann, w.part("net", "t.a=1"))
	w.refused(w.bind("net", "net"), refusal.Locked, busy.ID.String())
	busy.abort()

	must.Do(w.bind("net", "net"))
	must.Do(w.bind("net", "net"))
	verify.Equal(t, w.names(), []string{"app ", "net net"})
	w.refused(plan.admit(), refusal.Conflict, "was deleted")
	w.refused(w.bind("app", "net"), refusal.Conflict, "already has the state net")
	w.refused(w.bind("net", "app"), refusal.Conflict, "net is bound to net in acme/infra")
	must.Get(w.Unbind(t.Context(), w.state("net")))
	must.Do(w.bind("app", "net"))
}
