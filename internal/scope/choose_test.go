package scope_test

import (
	"testing"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/verify"
	"stategraph/lockmgr"
)

var base = config("var.v=1", "a=1 var.v", "b=1", "c=1 a b", "d=1")

func TestTheSliceIsDependentsAndWhatTheyNeed(t *testing.T) {
	for name, c := range map[string]struct {
		now  scope.Graph
		want lockmgr.Slice
	}{
		"nothing changed":   {base, slice("", "")},
		"a leaf":            {with(base, "d=2"), slice("d", "")},
		"a variable":        {with(base, "var.v=2"), slice("a c var.v", "b")},
		"a new dependent":   {with(base, "e=1 a"), slice("e", "a var.v")},
		"a dropped edge":    {with(base, "c=2 b"), slice("c", "a b var.v")},
		"a deleted block":   {with(base, "c"), slice("c", "a b var.v")},
		"a deleted parent":  {with(base, "b", "c=2 a"), slice("b c", "a var.v")},
		"the ends of moves": {with(base, "d=2 e", "e=1 d"), slice("d e", "")},
	} {
		t.Run(name, func(t *testing.T) {
			verify.Equal(t, choose(t, scope.Request{Config: c.now, Outline: imported(base)}).Summary().Slice, c.want)
		})
	}
}

func TestEachNodeHasItsReason(t *testing.T) {
	now := with(base, "b=2")
	now.Pinned = []string{"d"}
	s := choose(t, scope.Request{Config: now, Outline: imported(base)}).Summary()
	verify.Equal(t, s.Why, []scope.Reason{
		{"b", "has changed"}, {"c", "depends on b"},
		{"a", "is context for c"}, {"d", "is context for a provider or a variable"}, {"var.v", "is context for a"},
	})
	verify.Equal(t, s.Headline(), "scope: 2 of 4 resources")
	verify.Equal(t, scope.Summary{Resources: 5, Total: 1003200}.Headline(), "scope: 5 of 1,003,200 resources")
}

func TestWhatIsNotProvenWidensTheScope(t *testing.T) {
	unproven := with(base)
	unproven.Unproven = map[string]string{"d": "reads what cannot be read"}
	s := choose(t, scope.Request{Config: unproven, Outline: imported(base)}).Summary()
	verify.Equal(t, s.Slice, slice("d", ""))
	verify.Equal(t, s.Widened, []string{"d is in every plan: reads what cannot be read"})

	doubted := with(base)
	doubted.Doubts = []string{"main.tf:1 has an unknown block"}
	s = choose(t, scope.Request{Config: doubted, Outline: imported(base)}).Summary()
	verify.Equal(t, s.Slice, lockmgr.Slice{Whole: true})
	verify.Equal(t, s.Widened, []string{"the whole state is planned: main.tf:1 has an unknown block"})

	unrecorded := scope.Outline{Records: []scope.Record{{Node: scope.Node{Address: "gone"}, Dirty: true, Resources: 1}}}
	c := choose(t, scope.Request{Config: base, Outline: unrecorded})
	verify.Equal(t, c.Summary().Slice, slice("a b c d gone var.v", ""))
	verify.Equal(t, c.MayDelete("gone"), true)
}

func TestContextWithChangesBecomesASeed(t *testing.T) {
	r := scope.Request{Config: with(base, "e=1 a"), Outline: imported(base)}
	first := choose(t, r)
	verify.Equal(t, first.MayDelete("a"), false)
	r.Forced = first.Promotions([]string{"a", "e"})
	second := choose(t, r)
	verify.Equal(t, second.Summary().Slice, slice("a c e", "b var.v"))
	verify.Equal(t, len(second.Promotions([]string{"a", "c", "e"})), 0)
}

func TestAPullRequestHoldsNoSeedOfOthersThatChangesNothing(t *testing.T) {
	refactored := with(base, "b=2")
	c := choose(t, inPull(refactored, with(refactored, "d=2"), imported(base)))

	quiet := c.Conclude(scope.Findings{Acting: []string{"d"}})
	verify.Equal(t, quiet.Slice, slice("d", ""))
	verify.Equal(t, quiet.Confirmed, []scope.Node{refactored.Nodes["b"], refactored.Nodes["c"]})
	verify.Equal(t, quiet.Beside, []string{"a", "var.v"})
	verify.Equal(t, quiet.Read, []scope.Node{{Address: "a", Hash: "1"}, {Address: "var.v", Hash: "1"}})
	verify.Equal(t, len(quiet.Apart), 0)

	felt := c.Conclude(scope.Findings{Acting: []string{"c", "d"}})
	verify.Equal(t, felt.Slice, slice("b c d", "a var.v"))
	verify.Equal(t, addresses(felt.Apart), []string{"b"})
}

func TestNodeNames(t *testing.T) {
	for address, want := range map[string]string{
		`aws_vpc.main`: "aws_vpc.main", `aws_vpc.main["a.b"]`: "aws_vpc.main", `data.aws_ami.x[0]`: "data.aws_ami.x",
		`module.app["x.y"].module.db.aws_vpc.main`: "module.app", `output.x`: "resource.output.x",
	} {
		verify.Equal(t, scope.NodeAt(address), want)
	}
	verify.Equal(t, scope.KindOf(scope.NodeOf("", "managed", "local", "x")), scope.Resource)
	verify.Equal(t, scope.KindOf(`file("a.b")`), scope.File)
}
