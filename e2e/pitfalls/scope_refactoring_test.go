//go:build system

package pitfalls

import (
	"fmt"
	"testing"

	"stategraph/internal/testkit/verify"
)

func moved(from, to string) string {
	return fmt.Sprintf("moved {\n  from = terraform_data.%s\n  to   = terraform_data.%s\n}\n", from, to)
}

func TestDeletedBlocksAreDestroyedAndNothingElse(t *testing.T) {
	r := newRoot(t, "tofu", block("kept", "input = [terraform_data.base.id, 1]"))
	r.Write("rest.tf", block("base")+bystander)
	r.Write("deleted.tf", block("parent", "input = terraform_data.base.id")+block("child", "input = terraform_data.parent.id"))
	r.Apply()
	r.remove("deleted.tf")
	r.edit(", 1]", ", 2]")

	s := r.stock()
	s.plan("-target=terraform_data.parent").does("destroy parent")
	// The configuration is pruned and the state is not, and then the state is pruned too far.
	s.Write("rest.tf", block("base"))
	s.plan().does("update kept", "destroy parent", "destroy child", "destroy bystander")
	s.forgetting("terraform_data.base", "terraform_data.bystander").plan().does("update kept", "destroy parent", "destroy child", "create base")

	r.plan().does("update kept", "destroy parent", "destroy child").reads("base").apply()
	verify.Equal(t, r.stored().objects(), []string{"base", "bystander", "kept"})
	r.settled()
}

func TestMovedRemovedAndImportTravelWithTheirAddresses(t *testing.T) {
	onBothEngines(t, func(t *testing.T, engine string) {
		r := newRoot(t, engine, block("old")+block("forgotten")+block("other", "input = 1")+bystander)
		r.Apply()
		id := r.stored().rows["old"].Attributes["id"]
		rival := r.branch()
		rival.Write("new.tf", block("new"))
		taken := rival.plan().does("create new")

		r.Write("main.tf", block("new")+block("adopted")+block("other", "input = 1")+bystander)
		r.Write("history.tf", moved("old", "new")+`
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
import {
  to = terraform_data.adopted
  id = "abc"
}`)
		s := r.stock()
		s.fails("Moved resource instances excluded by targeting", "plan", "-target=terraform_data.other")
		s.without("history.tf").plan().does("destroy old", "create new", "destroy forgotten", "create adopted")

		r.plan().does("move old", "forget forgotten", "import adopted").writes("old", "new", "forgotten", "adopted").apply()
		verify.Equal(t, r.stored().objects(), []string{"adopted", "bystander", "new", "other"})
		verify.Equal(t, r.stored().rows["new"].Attributes["id"], id)
		taken.isRefused(`has changed terraform_data\.new`)

		// The blocks stay in the configuration, and an import without its resource would be an error.
		r.edit("= 1", "= 2")
		r.plan().does("update other").writes("other").reads().apply()
		r.settled()
	})
}

func TestTheMoveThatCountImpliesBlocksNoOtherChange(t *testing.T) {
	r := applied(t, block("a", "# count")+block("other", "input = 10")+bystander)
	other := r.branch()
	other.edit("10", "20")
	unrelated := other.plan().does("update other")
	r.edit("# count", "count = 1")

	r.stock().fails("Moved resource instances excluded by targeting", "plan", "-target=terraform_data.other")

	r.plan().does("move a").apply()
	unrelated.apply()
	r.edit("10", "20")
	r.settled()
}

func TestCountToForEachPlansTheWholeBlock(t *testing.T) {
	r := applied(t, block("a", "count = 2")+bystander)
	r.edit("count = 2", `for_each = toset(["k"])`)

	r.stock().plan(`-target=terraform_data.a["k"]`).does(`create a["k"]`)

	r.plan().does(`create a["k"]`, "destroy a[0]", "destroy a[1]").apply()
	verify.Equal(t, r.stored().objects(), []string{`a["k"]`, "bystander"})
	r.settled()
}
