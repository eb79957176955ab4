//go:build system

package pitfalls

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestRootOutputsAreMergedOneByOne(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, block("a", `input = "a1"`)+block("b", `input = "b1"`)+bystander+`
output "both" { value = "${terraform_data.a.output} ${terraform_data.b.output}" }
output "constant" { value = "old" }
output "deleted" { value = "old" }`)
		r.Write("apart.tf", `output "apart" { value = "kept" }`)
		r.Apply()
		r.edit("a1", "a2")
		r.edit(`"constant" { value = "old" }`, `"constant" { value = "new" }`)
		r.edit(`output "deleted" { value = "old" }`, "")

		s := r.stock()
		s.apply("-target=terraform_data.a")
		both := map[string]string{"tofu": "a2 b1", "terraform": "a1 b1"}[engine]
		verify.Equal(t, s.stored().outputs, map[string]any{"apart": "kept", "both": both, "constant": "old", "deleted": "old"})
		s.without("apart.tf").apply()
		verify.Equal(t, s.stored().outputs["apart"], nil)
		if engine == "tofu" {
			s = r.stock().forgetting("terraform_data.b")
			s.apply("-target=terraform_data.a")
			verify.Equal(t, s.stored().outputs["both"], nil)
		}

		r.plan().does("update a").writes("a", "output.both", "output.constant", "output.deleted").reads("b").apply()
		verify.Equal(t, r.stored().outputs, map[string]any{"apart": "kept", "both": "a2 b1", "constant": "new"})
		r.settled()
	})
}

func TestAnOutputThatGathersResourcesJoinsNoChanges(t *testing.T) {
	first := applied(t, block("a", `input = "a1"`)+block("b", `input = "b1"`)+block("bystander", `input = "c1"`)+
		`output "all" { value = join(" ", [terraform_data.a.output, terraform_data.b.output, terraform_data.bystander.output]) }`)
	second := first.branch()
	first.edit("a1", "a2")
	second.edit("b1", "b2")
	a, b := first.plan().does("update a"), second.plan().does("update b")
	a.apply()
	b.apply()
	verify.Equal(t, first.stored().outputs, map[string]any{"all": "a2 b2 c1"})

	// The flags of the change's plan do not reach the one that works the output out.
	first.edit("b1", "b2")
	first.edit("a2", "a3")
	first.with("TF_CLI_ARGS_plan=-replace=terraform_data.a").Apply()
	verify.Equal(t, first.stored().outputs, map[string]any{"all": "a3 b2 c1"})
	first.settled()
}

func TestChecksAreDependentsAndTheirResultsAreNotServed(t *testing.T) {
	r := applied(t, block("a", "input = 1")+block("b", "input = 10")+bystander+`
check "ordered" {
  assert {
    condition     = terraform_data.a.input < terraform_data.b.input
    error_message = "a has passed b"
  }
}`)
	verify.Equal(t, r.stored().checks, nil)
	s := r.stock()
	s.apply().does()
	verify.Equal(t, s.stored().checks, []checkResult{{"check.ordered", "pass"}})

	s.Edit("main.tf", "= 1\n", "= 20\n")
	verify.Equal(t, strings.Contains(s.apply("-target=terraform_data.a").text, "a has passed b"), false)
	verify.Equal(t, s.stored().checks, []checkResult{{"check.ordered", "unknown"}})

	r.edit("= 1\n", "= 20\n")
	p := r.plan().does("update a").writes("a", "check.ordered").reads("b")
	stage.Matches(t, p.text, "a has passed b")
	stage.Matches(t, p.apply(), "a has passed b")
	verify.Equal(t, r.stored().checks, nil)
	r.settled()
}
