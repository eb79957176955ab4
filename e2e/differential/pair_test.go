package differential

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"stategraph/e2e/differential/model"
	"stategraph/e2e/stage"
)

// timing is how the two applies of a pair meet.
type timing string

const (
	inTurn timing = "one after the other"
	// overlapping has the second ask while the first holds its locks, and racing has both ask at once. Either way their
	// engines then run together.
	overlapping timing = "overlapping"
	racing      timing = "racing"
)

var timings = []timing{inTurn, overlapping, racing}

func TestAdmittedPairsMergeCleanly(t *testing.T) {
	eachSeed(t, func(w *world) {
		for tried, admitted := 0, 0; admitted < *cases; tried++ {
			if tried > 20+5**cases {
				w.t.Fatalf("only %d of %d pairs were admitted", admitted, tried)
			}
			if w.checkPair(w.Pair(w.config), timings[(int(w.seed)+tried)%len(timings)]) {
				admitted++
			}
		}
	})
}

// checkPair reports whether both changes took locks, and were admitted.
func (w *world) checkPair(pair model.Pair, how timing) bool {
	defer w.showOnFailure(w.config, pair.Changes[:]...)
	first, second := w.checkOut("first", pair.Changes[0].Config), w.checkOut("second", pair.Changes[1].Config)
	var plans [2]plan
	for i, c := range []*checkout{first, second} {
		var planned bool
		if plans[i], planned = w.planChange(c, pair.Changes[i]); !planned {
			return false
		}
	}
	if plans[0].idle() || plans[1].idle() {
		w.totals.count("pairs passed over, since a scope was empty", true)
		return false
	}
	a, b := w.applyBoth(first, second, how)
	said := []string{string(how), plans[0].text, a.said(), plans[1].text, b.said()}

	if a.err != nil || b.err != nil {
		w.checkRejection(pair.Changes[0].Config, a, b, how)
		w.settle(pair.Changes[0].Config, said...)
		w.totals.count("pairs rejected", true)
		return false
	}
	for i, change := range pair.Changes {
		w.matchesStock(change, plans[i])
	}
	w.catchUpOutputs(pair.Merged, plans, said)
	w.settle(pair.Merged, said...)
	w.totals.count("pairs admitted", true)
	w.totals.count("pairs admitted, "+string(how), true)
	w.totals.count("pairs admitted that share context or an output", adjoin(plans))
	return true
}

func (w *world) applyBoth(first, second *checkout, how timing) (a, b *apply) {
	a = first.start()
	var between []byte
	switch how {
	case inTurn:
		finish(a)
		between = w.export()
	case overlapping:
		a.awaitVerdict()
	case racing:
	}
	b = second.start()
	a.awaitVerdict()
	b.awaitVerdict()
	finish(a, b)
	if how == inTurn && b.err != nil && !bytes.Equal(between, w.export()) {
		w.t.Fatalf("an apply that failed has changed the state: %v", b.err)
	}
	return a, b
}

// checkRejection leaves the first change applied whichever won a race, so that a seed's later cases are always the same.
func (w *world) checkRejection(first model.Config, a, b *apply, how timing) {
	winner, loser := a, b
	if how == racing && a.err != nil {
		winner, loser = b, a
	}
	if winner.err != nil {
		w.t.Fatal(winner.err)
	}
	if loser.reachedEngine() {
		w.t.Fatalf("an apply failed after it was admitted: %v", loser.err)
	}
	stage.Matches(w.t, loser.said(), "nothing was applied.*[Pp]lan again")
	if winner != a {
		w.checkOut("first", first).planAndApply()
	}
}

// catchUpOutputs covers the one thing that two admitted applies may leave undone. An output that gathers from both
// cannot be worked out from either's configuration if the other has changed a local or a module that it reads. The
// CLI must say so, and the next apply must do it.
func (w *world) catchUpOutputs(merged model.Config, plans [2]plan, said []string) {
	behind := strings.Contains(strings.Join(said, ""), "Not brought up to date")
	if w.totals.count("pairs admitted that left an output to the next apply", behind); !behind {
		return
	}
	later := slices.Concat(plans[0].scope.Later, plans[1].scope.Later)
	if left := difference(nil, w.stockPlan(merged, w.export()).lines(later)); left != "" {
		w.t.Fatalf("a full plan after both applies has more to do than outputs:\n%s\n%s", left, said)
	}
	w.checkOut("first", merged).planAndApply()
}

func adjoin(plans [2]plan) bool {
	shared := func(p plan) []string { return slices.Concat(p.scope.Slice.Context, p.scope.Later) }
	return slices.ContainsFunc(shared(plans[0]), func(address string) bool { return slices.Contains(shared(plans[1]), address) })
}
