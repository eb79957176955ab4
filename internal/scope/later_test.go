package scope_test

import (
	"testing"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/verify"
)

var gathered = config("a=1", "b=1", "c=1", "local.l=1", "output.all=1 a b c local.l", "output.two=1 a b")

func TestAnOutputThatGathersWaits(t *testing.T) {
	s := choose(t, scope.Request{Config: with(gathered, "a=2"), Outline: imported(gathered)}).Summary()
	verify.Equal(t, s.Later, []string{"output.all"})
	verify.Equal(t, s.Slice, slice("a output.two", "b"))
}

func TestAnOutputDoesNotWaitIfThePlanMustJudgeIt(t *testing.T) {
	guarded := with(gathered, "c=2")
	guarded.Guards = map[string]bool{"output.all": true}
	for name, now := range map[string]scope.Graph{"edited": with(gathered, "output.all=2 a b c"), "with a precondition": guarded} {
		t.Run(name, func(t *testing.T) {
			s := choose(t, scope.Request{Config: now, Outline: imported(gathered)}).Summary()
			verify.Equal(t, s.Slice.Writes("output.all"), true)
		})
	}
}

func TestAnOutputThatWasLeftBehindIsPlannedOnItsOwn(t *testing.T) {
	outline := imported(gathered)
	for i, r := range outline.Records {
		outline.Records[i].Dirty = r.Address == "output.all"
	}
	s := choose(t, scope.Request{Config: gathered, Outline: outline}).Summary()
	verify.Equal(t, s.Slice, slice("output.all", "a b c local.l"))
}

func TestRecomputeTrustsOnlyTheStateAndWhatWasApplied(t *testing.T) {
	outputs := []string{"output.all"}
	r := scope.Recompute(gathered, applied(imported(gathered), with(gathered, "a=2"), person), outputs)
	verify.Equal(t, r, scope.Recomputation{Outputs: []scope.Node{gathered.Nodes["output.all"]}, Beside: []string{"a", "b", "c", "local.l"}})

	r = scope.Recompute(gathered, applied(imported(gathered), with(gathered, "local.l=2"), person), outputs)
	verify.Equal(t, r, scope.Recomputation{Unknown: outputs})
}

func TestALocalWaitsWithTheOutputsThatItFeeds(t *testing.T) {
	through := config("a=1", "b=1", "c=1", "local.ids=1 a b c", "output.ids=1 local.ids")
	s := choose(t, scope.Request{Config: with(through, "a=2"), Outline: imported(through)}).Summary()
	verify.Equal(t, s.Later, []string{"local.ids", "output.ids"})
	verify.Equal(t, s.Slice, slice("a", ""))

	through = with(through, "d=1 local.ids")
	s = choose(t, scope.Request{Config: with(through, "a=2"), Outline: imported(through)}).Summary()
	verify.Equal(t, s.Slice, slice("a d local.ids output.ids", "b c"))
}
