package scoped

import (
	"fmt"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

// held has a resource whose creation waits at a gate of the same name.
func held(name, body string) string {
	return fmt.Sprintf("\nresource \"terraform_data\" %q {\n  %s\n  %s\n}\n", name, body, gate(name))
}

// applying returns the id of the only transaction that is.
func (w *world) applying() string {
	w.t.Helper()
	ids := w.list("id", "tx", "list", "--status", "applying")
	if len(ids) != 1 {
		w.t.Fatalf("the transactions that are applying: %q", ids)
	}
	return ids[0]
}

func TestAnOverlappingApplyIsRejectedAndADisjointOneGoesAhead(t *testing.T) {
	w := newWorld(t).root("app", pair)
	w.apply()
	w.sg("members", "add", "carol", "--role", "apply")
	carol := w.clone("carol").as(w.sg("keys", "create", "--name", "laptop", "--user", "carol", "--capability", "apply", "--state", "*"))
	carol.write("slow.tf", held("slow", "input = terraform_data.base.id"))
	w.sg("plan", "--var", "size=2", "--out", "overlapping")
	w.edit("main.tf", `"one"`, `"two"`)
	w.sg("plan", "--out", "disjoint")

	slow := carol.start("stategraph", "apply", "--auto-approve")
	w.reach("slow")
	stage.Matches(t, w.sg("apply", "disjoint"), "1 changed")
	w.edit("main.tf", `"two"`, `"one"`)
	stage.Matches(t, w.refuses("nothing was applied", "apply", "overlapping"), "carol", w.applying(), `terraform_data\.base`, "Plan again")
	// A plan in the very directory that is applying takes another copy.
	carol.sg("plan")

	w.open("slow")
	slow.exits(0)
	carol.edit("main.tf", `"one"`, `"two"`)
	carol.clean()
	verify.Equal(t, w.slots(), nil)
}

func TestTheHTTPBackendsLockAndResourceLocksExcludeEachOther(t *testing.T) {
	w := newWorld(t).root("app", held("first", ""))
	stock := w.clone("stock")
	stock.write("backend.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
  }
}`, w.url+"/api/v1/states/app/backend"))
	stock.run("tofu", "init")

	scoped := w.start("stategraph", "apply", "--auto-approve")
	w.reach("first")
	_, said := stock.exits(1, "tofu", "apply", "-auto-approve", "-no-color")
	stage.Matches(t, said, "Error acquiring the state lock")
	w.open("first")
	scoped.exits(0)

	stock.write("more.tf", held("second", ""))
	whole := stock.start("tofu", "apply", "-auto-approve")
	w.reach("second")
	w.write("third.tf", `resource "terraform_data" "third" {}`)
	w.refuses("nothing was applied: .*locked .*"+w.applying(), "apply", "--auto-approve")
	w.open("second")
	whole.exits(0)
	verify.Equal(t, w.addresses(), []string{"terraform_data.first", "terraform_data.second"})
}
