//go:build system

package pitfalls

import (
	"reflect"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestContextIsNotReverted(t *testing.T) {
	first := applied(t, block("x", `input = "x1"`)+block("y", `input = [terraform_data.x.input, "y1"]`)+bystander)
	second := first.branch()
	second.edit("y1", "y2")
	stale := second.plan().does("update y").reads("x")
	first.edit("x1", "x2")
	first.Apply()

	s := second.stock()
	s.plan("-target=terraform_data.y").does("update x", "update y")
	s.plan("-target=terraform_data.y", "-refresh=false").does("update x", "update y")
	s.plan("-exclude=terraform_data.x").does()

	winner := first.transaction("committed")
	stale.isRefused(winner + `.* has changed terraform_data\.x`)
	// Nobody holds x, so a new plan may put it back, but not in silence.
	stage.Matches(t, second.plan().text, `no part of your change:\s+terraform_data\.x [^\n]*last applied by [^\n]*`+winner)

	second.edit("x1", "x2")
	second.plan().does("update y").apply()
	second.settled()
}

func TestWhatABranchLacksIsNotDestroyed(t *testing.T) {
	first := newRoot(t, "tofu", block("own", `input = "own1"`)+bystander+`module "m" { source = "./m" }`)
	first.Write("m/main.tf", block("old", `input = "old1"`))
	first.Apply()
	unrelated, inModule := first.branch(), first.branch()
	unrelated.edit("own1", "own2")
	inModule.Edit("m/main.tf", "old1", "old2")
	disjoint, full, overlapping := unrelated.plan().does("update own"), unrelated.plan("--full"), inModule.plan()
	first.Write("new.tf", block("new"))
	first.Write("m/new.tf", block("new"))
	first.Apply()

	s := unrelated.stock()
	s.plan().does("update own", "destroy new", "destroy module.m.new")
	s.plan("-target=terraform_data.own").does("update own")
	s.plan("-target=module.m").does("destroy module.m.new")

	full.isRefused(`has changed .*terraform_data\.new`)
	overlapping.isRefused(`has changed module\.m`)
	disjoint.apply()
	first.edit("own1", "own2")
	first.settled()
	for _, p := range []plan{unrelated.plan(), unrelated.plan("--full")} {
		stage.Matches(t, p.text, `no part of your change:\s+module\.m [^\n]*last applied by .*terraform_data\.new [^\n]*last applied by`)
	}
}

func TestAPhantomDependentStopsThePlanThatMissedIt(t *testing.T) {
	first := applied(t, block("x", "triggers_replace = 1")+bystander)
	replacing, destroying := first.branch(), first.branch()
	replacing.edit("= 1", "= 2")
	destroying.Write("main.tf", bystander)
	replacement, destruction := replacing.plan().does("replace x"), destroying.plan().does("destroy x")
	x := first.stored().rows["x"]

	first.Write("y.tf", block("y", "input = terraform_data.x.id", stage.Gate("y")))
	adding := first.Start("stategraph", "apply", "--auto-approve")
	first.Reach("y")
	// The edge counts before y has a row.
	replacing.Refuses(`nothing was applied: .*both need terraform_data\.x`, "apply", replacement.file)
	first.Open("y")
	adding.Exits(0)
	verify.Equal(t, first.stored().rows["x"], x)

	replacing.stock().plan("-target=terraform_data.x").does("replace x")
	destroying.stock().plan("-target=terraform_data.x").does("destroy x")

	destruction.isRefused(`terraform_data\.x.* depends on that: terraform_data\.y`)
	replacement.isRefused(`terraform_data\.x.* depends on that: terraform_data\.y`)
	replacing.Write("y.tf", first.Read("y.tf"))
	replacing.plan().does("replace x", "update y").apply()
	replacing.settled()
}

func TestWriteSkewIsAConflict(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, shared, merged string }{
		"resource": {block("c", "input = terraform_data.a.input && terraform_data.b.input"), `terraform_data\.c`, "update c"},
		"local":    {"locals { c = terraform_data.a.input && terraform_data.b.input }\n" + block("d", "input = local.c"), `local\.c`, "update d"},
	} {
		t.Run(name, func(t *testing.T) {
			first := applied(t, block("a", "input = false # a")+block("b", "input = false # b")+c.config+bystander)
			second := first.branch()
			first.edit("false # a", "true")
			second.edit("false # b", "true")
			a, b := first.plan().does("update a"), second.plan().does("update b")
			a.apply()
			b.isRefused("has changed .*" + c.shared)

			second.edit("false # a", "true")
			second.plan().does("update b", c.merged).apply()
			second.settled()
		})
	}
}

func TestAnAddressThatDoesNotExistYetIsLocked(t *testing.T) {
	first := applied(t, bystander)
	second := first.branch()
	first.Write("new.tf", block("new", "input = 1"))
	second.Write("new.tf", block("new", "input = 2"))
	late := second.plan().does("create new")
	first.Apply()
	late.isRefused(`has changed terraform_data\.new`)
}

func TestWhatANoOpWritesIsKept(t *testing.T) {
	t.Parallel()
	const importing = "import {\n  to = terraform_data.new\n  id = \"abc\"\n}\n"
	chain := block("a") + block("b", "# more") + block("c", "input = terraform_data.b.id")
	for name, c := range map[string]struct {
		config, old, replacement string
		actions                  []string
	}{
		"move":                  {block("old"), block("old"), block("new") + moved("old", "new"), []string{"move old"}},
		"import":                {"# more\n", "# more", block("new") + importing, []string{"import new"}},
		"depends_on":            {chain, "# more", "depends_on = [terraform_data.a]", nil},
		"create_before_destroy": {chain, "# more", createBeforeDestroy, nil},
		"provider alias": {
			needsToy + "provider \"toy\" { alias = \"other\" }\nresource \"toy_thing\" \"a\" {\n  # more\n}\n", "# more", "provider = toy.other", nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := applied(t, c.config+bystander, toyMirror(t, "1.0.0"))
			before := r.stored()
			r.edit(c.old, c.replacement)

			s := r.stock()
			s.apply().does(c.actions...)
			if reflect.DeepEqual(s.stored().rows, before.rows) {
				t.Fatal("the engine wrote nothing")
			}

			r.plan().does(c.actions...).apply()
			verify.Equal(t, r.stored().rows, s.stored().rows)
		})
	}
}
