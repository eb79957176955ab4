//go:build system

package pitfalls

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

const createBeforeDestroy = "lifecycle { create_before_destroy = true }"

func TestEdgesThatNeitherStateNorPlanHoldsAreFollowed(t *testing.T) {
	r := applied(t, `locals { hidden = "one" }`+"\n"+block("a", "input = local.hidden")+
		block("b", "lifecycle { replace_triggered_by = [terraform_data.a] }")+bystander)

	s := r.stock()
	s.plan("-out=tfplan")
	_, configuration, _ := strings.Cut(s.do("show", "-json", "tfplan"), `"configuration":`)
	stage.Matches(t, configuration, `terraform_data\.b`)
	for _, missing := range []string{`"one"`, "replace_triggered_by"} {
		verify.Equal(t, strings.Contains(configuration, missing), false)
	}
	verify.Equal(t, s.stored().rows["a"].Dependencies, nil)

	r.edit(`"one"`, `"two"`)
	r.plan().does("update a", "replace b").apply()
	r.settled()
}

func TestEveryKindOfInputSeedsItsReaders(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, input, file string }{
		"local":            {`locals { v = "one" }`, "local.v", "main.tf"},
		"default":          {`variable "v" { default = "one" }`, "var.v", "main.tf"},
		"tfvars":           {`variable "v" {}`, "var.v", "terraform.tfvars"},
		"file":             {"", `file("${path.module}/data/one.txt")`, "data/one.txt"},
		"computed path":    {block("name", `input = "one"`), `file("data/${terraform_data.name.output}.txt")`, "data/one.txt"},
		"file in template": {"", `templatefile("outer.tftpl", {})`, "data/one.txt"},
		"module's source":  {`module "m" { source = "./m" }`, "module.m.v", "m/main.tf"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoot(t, "tofu", c.config+"\n"+block("reader", "input = "+c.input)+bystander)
			r.Write("outer.tftpl", `${file("data/one.txt")}`)
			r.Write("data/one.txt", `"one"`)
			r.Write("m/main.tf", `output "v" { value = "one" }`)
			if c.file == "terraform.tfvars" {
				r.Write(c.file, `v = "one"`)
			}
			r.Apply()
			r.Edit(c.file, `"one"`, `"two"`)
			r.plan().does("update reader").apply()
			r.settled()
		})
	}
}

func TestAVariableOutsideTheSliceCanStillBeGiven(t *testing.T) {
	r := newRoot(t, "tofu", block("a", "input = 1"))
	r.Write("other.tf", `variable "v" {}`+"\n"+block("bystander", "input = var.v"))
	r.Apply("--var", "v=one")
	r.edit("= 1", "= 2")

	r.stock().without("other.tf").fails("Value for undeclared variable", "plan", "-var", "v=one")

	r.plan("--var", "v=one").does("update a").apply()
	r.settled("-var", "v=one")
}

func TestReplaceTriggeredByIsAnEdge(t *testing.T) {
	r := applied(t, block("trigger", "input = 1")+block("follower", "lifecycle { replace_triggered_by = [terraform_data.trigger] }")+bystander)
	r.edit("= 1", "= 2")

	s := r.stock()
	s.apply("-target=terraform_data.trigger").does("update trigger")
	s.settled() // The replacement is lost for good.

	r.plan().does("update trigger", "replace follower").apply()
	r.settled()
}

func TestDependsOnAModuleReachesAllThatIsInIt(t *testing.T) {
	r := newRoot(t, "tofu", needsLocal+bystander+`
module "first" { source = "./first" }
module "second" {
  source     = "./second"
  depends_on = [module.first]
}`)
	r.Write("first/main.tf", block("a", "input = 1")+block("b"))
	r.Write("second/main.tf", needsLocal+lookup(r.writeOutside("setting", "one"))+block("reader", "input = data.local_file.setting.content")+block("plain"))
	r.Apply()
	rows := r.stored().rows
	verify.Equal(t, rows["module.second.plain"].Dependencies, []string{"module.first.terraform_data.a", "module.first.terraform_data.b"})
	verify.Equal(t, rows["module.second.data.local_file.setting"].Dependencies, nil)

	r.Edit("first/main.tf", "= 1", "= 2")
	actions := []string{"update module.first.a", "read module.second.data.local_file.setting", "update module.second.reader"}
	r.stock().plan().does(actions...)
	r.plan().does(actions...).apply()
	r.settled()
}

func TestCreateBeforeDestroyComesFromDependents(t *testing.T) {
	r := newRoot(t, "tofu", block("base", "triggers_replace = 1")+block("sibling", "input = [terraform_data.base.input, 10]")+bystander)
	r.Write("flagged.tf", block("flagged", "depends_on = [terraform_data.base]", "# flag"))
	r.Apply()
	flagged := func(s state) bool { return s.rows["base"].CreateBeforeDestroy }

	// Context gains the flag.
	r.Edit("flagged.tf", "# flag", createBeforeDestroy)
	r.plan().does().reads("base").apply()
	verify.Equal(t, flagged(r.stored()), true)

	// It keeps the flag through a plan that lacks the reason for it.
	r.edit("10", "20")
	s := r.stock().without("flagged.tf").forgetting("terraform_data.flagged")
	s.apply().does("update sibling")
	verify.Equal(t, flagged(s.stored()), false)
	r.plan().does("update sibling").writes("sibling").apply()
	verify.Equal(t, flagged(r.stored()), true)

	r.edit("= 1", "= 2")
	s.Edit("main.tf", "= 1", "= 2")
	stage.Matches(t, s.plan().text, `-/\+ resource "terraform_data" "base"`)
	replacement := r.plan().does("replace base")
	stage.Matches(t, replacement.text, `\+/- resource "terraform_data" "base"`)
	stage.Matches(t, replacement.apply(), `base: Creation complete.*base \(deposed object \w+\): Destroying`)

	// It loses the flag with that reason.
	r.Edit("flagged.tf", createBeforeDestroy, "")
	r.plan().does().apply()
	verify.Equal(t, flagged(r.stored()), false)
	r.settled()
}
