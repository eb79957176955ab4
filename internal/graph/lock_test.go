package graph_test

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	tf "stategraph/internal/tfstate/statetest"
)

var applying = graph.LockInfo{ID: "lock-1", Operation: "OperationTypeApply", Who: "ann@laptop"}

// locked returns a world in which ann's engine has locked the state app, at serial 1.
func locked(t *testing.T) *world {
	w := newWorld(t)
	w.put("app", tf.File(1, nil))
	must.Do(w.Lock(t.Context(), w.target("app"), applying, w.ann))
	return w
}

func (w *world) push(serial int, resources ...tf.Object) error {
	return verify.ErrOf(w.send("app", tf.File(serial, nil, resources...), applying.ID, graph.Origin{}))
}

func (w *world) unlock(info graph.LockInfo, mayForce bool, by graph.Author) error {
	return w.Unlock(w.t.Context(), w.state("app"), info, mayForce, by)
}

func TestAnEnginesWritesAreOneTransaction(t *testing.T) {
	w := locked(t)
	must.Do(w.Lock(t.Context(), w.target("app"), applying, w.ann)) // a retry
	must.Do(w.push(2, tf.Node("t.a")))
	must.Do(w.push(2, tf.Node("t.a")))
	must.Do(w.push(3, tf.Node("t.a"), tf.Node("t.b")))
	verify.Equal(t, w.timeline()[0], "ann backend applying +2 ~0 -0")
	id := *w.state("app").LockedBy
	must.Do(w.unlock(applying, true, w.ann))
	must.Do(w.unlock(applying, true, w.ann))
	verify.Equal(t, w.timeline(), []string{"ann backend committed +2 ~0 -0", "ann import committed +0 ~0 -0"})

	w.put("app", tf.File(4, nil))
	verify.Equal(t, tf.Decode(w.export("app", id)), tf.Decode(tf.File(3, nil, tf.Node("t.a"), tf.Node("t.b"))))
}

func TestALockKeepsEveryoneElseOut(t *testing.T) {
	w := locked(t)
	holder := "locked by ann, in the transaction " + w.state("app").LockedBy.String()
	stolen := graph.Upload{File: parsed(tf.File(2, nil)), Via: graph.ByBackend, LockID: applying.ID, By: w.bob}
	for _, err := range []error{
		w.Lock(t.Context(), w.target("app"), graph.LockInfo{ID: "lock-2"}, w.ann),
		w.Lock(t.Context(), w.target("app"), applying, w.bob),
		verify.ErrOf(w.send("app", tf.File(2, nil), "", graph.Origin{})),
		verify.ErrOf(w.send("app", tf.File(2, nil), "lock-2", graph.Origin{})),
		verify.ErrOf(w.Put(t.Context(), w.target("app"), stolen)),
		verify.ErrOf(w.Delete(t.Context(), w.state("app"), true, w.bob)),
		w.unlock(graph.LockInfo{ID: "lock-2"}, true, w.bob),
		w.unlock(applying, false, w.bob),
		w.unlock(graph.LockInfo{}, false, w.bob),
	} {
		w.refused(err, refusal.Locked, holder)
	}
}

func TestOnlyOneOfManyGetsTheLockOfANewState(t *testing.T) {
	w := newWorld(t)
	w.race(refusal.Locked, "", func(n int) error {
		return w.Lock(t.Context(), w.target("app"), graph.LockInfo{ID: fmt.Sprint(n)}, w.ann)
	})
	verify.Equal(t, w.timeline(), []string{"ann backend open +0 ~0 -0", "ann create committed +0 ~0 -0"})
}

func TestALockThatWroteNothingLeavesNoTransaction(t *testing.T) {
	w := locked(t)
	must.Do(w.unlock(applying, false, w.ann))
	verify.Equal(t, w.timeline(), []string{"ann import committed +0 ~0 -0"})
	verify.Equal(t, w.state("app").LockedBy, nil)
}

func TestAnAbortKeepsWhatWasWrittenAndRefusesTheRest(t *testing.T) {
	for want, abort := range map[string]func(*world) error{
		"aborted by bob": func(w *world) error {
			return verify.ErrOf(w.Abort(w.t.Context(), w.tenant, *w.state("app").LockedBy, w.bob))
		},
		"force-unlocked by bob": func(w *world) error { return w.unlock(graph.LockInfo{}, true, w.bob) },
		"force-unlocked by ann": func(w *world) error { return w.unlock(graph.LockInfo{ID: applying.ID}, true, w.ann) },
	} {
		t.Run(want, func(t *testing.T) {
			w := locked(t)
			id := *w.state("app").LockedBy
			must.Do(w.push(2, tf.Node("t.a")))
			must.Do(abort(w))
			w.refused(w.push(3), refusal.Conflict, "released by someone else")
			w.refused(verify.ErrOf(w.Abort(t.Context(), w.tenant, id, w.bob)), refusal.Conflict, "already aborted")
			verify.Equal(t, w.timeline()[0], "ann backend aborted +1 ~0 -0 "+want)
			verify.Equal(t, tf.Decode(w.export("app", uuid.Nil)), tf.Decode(tf.File(2, nil, tf.Node("t.a"))))
			must.Do(w.Lock(t.Context(), w.target("app"), applying, w.bob))
		})
	}
}

func TestATransactionFailsIfItsLastWriteWasRefused(t *testing.T) {
	w := locked(t)
	note := func() { must.Do(w.NoteFailure(t.Context(), w.state("app").Target(), applying.ID, w.ann, w.push(0))) }
	note()
	must.Do(w.unlock(applying, true, w.ann))
	verify.Equal(t, w.timeline()[0], "ann backend failed +0 ~0 -0 the file has the serial 0, whi")

	must.Do(w.Lock(t.Context(), w.target("app"), applying, w.ann))
	note()
	must.Do(w.push(2))
	must.Do(w.unlock(applying, true, w.ann))
	verify.Equal(t, w.timeline()[0], "ann backend committed +0 ~0 -0")
}
