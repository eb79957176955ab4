package scoped

import (
	"fmt"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

// held has a resource whose creation waits at a gate of the same name.
func held(name, body string) string {
	return fmt.Sprintf("\nresource \"terraform_data\" %q {\n  %s\n  %s\n}\n", name, body, stage.Gate(name))
}

// applying returns the id of the only transaction that is.
func (w *world) applying() string {
	w.T.Helper()
	ids := w.List("id", "tx", "list", "--status", "applying")
	if len(ids) != 1 {
		w.T.Fatalf("the transactions that are applying: %q", ids)
	}
	return ids[0]
}

func TestAnOverlappingApplyIsRejectedAndADisjointOneGoesAhead(t *testing.T) {
	w := newWorld(t).root("app", pair)
	w.Apply()
	w.SG("members", "add", "carol", "--role", "apply")
	carol := w.clone("carol").as(w.SG("keys", "create", "--name", "laptop", "--user", "carol", "--capability", "apply", "--state", "*"))
	carol.Write("slow.tf", held("slow", "input = terraform_data.base.id"))
	w.SG("plan", "--var", "size=2", "--out", "overlapping")
	w.Edit("main.tf", `"one"`, `"two"`)
	w.SG("plan", "--out", "disjoint")

	slow := carol.Start("stategraph", "apply", "--auto-approve")
	w.Reach("slow")
	stage.Matches(t, w.SG("apply", "disjoint"), "1 changed")
	w.Edit("main.tf", `"two"`, `"one"`)
	stage.Matches(t, w.Refuses("nothing was applied", "apply", "overlapping"), "carol", w.applying(), `terraform_data\.base`, "Plan again")
	// A plan in the very directory that is applying takes another copy.
	carol.SG("plan")

	w.Open("slow")
	slow.Exits(0)
	carol.Edit("main.tf", `"one"`, `"two"`)
	carol.clean()
	verify.Equal(t, w.slots(), nil)
}

func TestTheHTTPBackendsLockAndResourceLocksExcludeEachOther(t *testing.T) {
	w := newWorld(t).root("app", held("first", ""))
	stock := w.clone("stock")
	stock.Write("backend.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
  }
}`, w.url+"/api/v1/states/app/backend"))
	stock.Run("tofu", "init")

	scoped := w.Start("stategraph", "apply", "--auto-approve")
	w.Reach("first")
	_, said := stock.Exits(1, "tofu", "apply", "-auto-approve", "-no-color")
	stage.Matches(t, said, "Error acquiring the state lock")
	w.Open("first")
	scoped.Exits(0)

	stock.Write("more.tf", held("second", ""))
	whole := stock.Start("tofu", "apply", "-auto-approve")
	w.Reach("second")
	w.Write("third.tf", `resource "terraform_data" "third" {}`)
	w.Refuses("nothing was applied: .*locked .*"+w.applying(), "apply", "--auto-approve")
	w.Open("second")
	whole.Exits(0)
	verify.Equal(t, w.addresses(), []string{"terraform_data.first", "terraform_data.second"})
}
