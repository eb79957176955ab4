package graph_test

import (
	"testing"

	"stategraph/internal/audit"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestForcedLocksAndDeletionsAreOnRecord(t *testing.T) {
	w, ctx := locked(t), t.Context()
	record := func() (lines []string) {
		must.Do(audit.Each(ctx, w.Pool, audit.Filter{}, func(r audit.Record) error {
			lines = append(lines, r.Actor+" "+r.Action+" "+r.Details.Subject)
			return nil
		}))
		return lines
	}
	setUp := len(record())
	must.Do(w.unlock(applying, true, w.ann))
	must.Do(w.Lock(ctx, w.target("app"), applying, w.ann))
	w.refused(w.unlock(graph.LockInfo{}, false, w.bob), refusal.Locked, "")
	must.Do(w.unlock(graph.LockInfo{}, true, w.bob))
	must.Do(w.Lock(ctx, w.target("app"), applying, w.ann))
	must.Get(w.Abort(ctx, w.tenant, *w.state("app").LockedBy, w.bob))
	must.Get(w.Delete(ctx, w.state("app"), false, w.ann))

	verify.Equal(t, record()[setUp:], []string{"bob state-unlock app", "bob transaction-abort app", "ann state-delete app"})
}
