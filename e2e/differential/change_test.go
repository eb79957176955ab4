package differential

import (
	"testing"

	"stategraph/e2e/differential/model"
)

func TestScopedPlanEqualsFullPlan(t *testing.T) {
	eachSeed(t, func(w *world) {
		for checked := 0; checked < *cases; {
			if w.checkChange(w.Change(w.config)) {
				checked++
			}
		}
	})
}

// checkChange reports whether the engine could plan the change at all.
func (w *world) checkChange(change model.Change) bool {
	defer w.showOnFailure(w.config, change)
	c := w.checkOut("first", change.Config)
	p, planned := w.planChange(c, change)
	if !planned {
		return false
	}
	w.matchesStock(change, p)

	said := c.run("apply", c.note("plan"))
	w.settle(change.Config, p.text, said)
	if !p.idle() {
		if next := c.plan(); !next.idle() || len(next.scope.Later) > 0 {
			w.t.Fatalf("the next plan's scope is not empty:\n%s\nIt follows:\n%s%s", next.text, p.text, said)
		}
	}
	w.totals.count("cases", true)
	return true
}
