package graph

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func (w *world) useBackend(state string) {
	w.Write("backend.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
  }
}`, w.url+"/api/v1/states/"+state+"/backend"))
}

func (w *world) timeline() []string { return w.List("actor kind status added removed", "tx", "list") }

func TestAStockEngineMovesItsStateInAndOut(t *testing.T) {
	eachEngine(t, func(w *world, engine string) {
		t := w.T
		const one = `resource "terraform_data" "a" {}` + "\n" + `output "id" { value = terraform_data.a.id }`
		w.Write("main.tf", one)
		id := func() string { return w.Run(engine, "output", "-raw", "id") }
		w.Run(engine, "apply", "-auto-approve")
		made := id()

		key := func(args ...string) *world {
			return w.as(w.Run("stategraph", append([]string{"keys", "create", "--name", "k", "--state", "net", "--service-account"}, args...)...))
		}
		ci, planner := key("ci", "--capability", "apply"), key("planner", "--capability", "plan")
		w.useBackend("net")
		ci.Run(engine, "init", "-migrate-state", "-force-copy")
		stage.Matches(t, planner.Run(engine, "plan", "-detailed-exitcode"), "No changes")

		// A key that cannot write is stopped before the engine makes anything.
		w.Write("more.tf", `resource "terraform_data" "b" {
  provisioner "local-exec" { command = "touch made" }
}`)
		planner.fails("Error acquiring the state lock", engine, "apply", "-auto-approve")
		if _, err := os.Stat(filepath.Join(w.Dir, "made")); err == nil {
			t.Error("the refused apply made something")
		}
		ci.Run(engine, "apply", "-auto-approve")
		w.Write("old.tfstate", w.Run("stategraph", "states", "export", "--state", "net"))
		ci.Run(engine, "state", "rm", "terraform_data.b")
		ci.Exits(1, engine, "state", "push", "-force", "old.tfstate")
		verify.Equal(t, w.timeline(), []string{
			"ci backend failed 0 0", "ci backend committed 0 1", "ci backend committed 1 0", "ci backend committed 1 0", "ci create committed 0 0",
		})
		stage.Matches(t, w.Run("stategraph", "tx", "show", w.List("id", "tx", "list", "--status", "failed")[0]), `Note: .*serial`)

		app := w.in("app")
		app.useBackend("app")
		app.Write("main.tf", `
data "terraform_remote_state" "net" {
  backend = "http"
  config  = { address = "`+w.url+`/api/v1/states/net/backend" }
}
resource "terraform_data" "vm" { input = data.terraform_remote_state.net.outputs.id }`)
		app.Run(engine, "init")
		ci.in("app").fails("Error", engine, "plan")
		app.Run(engine, "apply", "-auto-approve")
		verify.Equal(t, w.List("state address", "blast-radius", "terraform_data.a", "--state", "net"), []string{"app data.terraform_remote_state.net", "app terraform_data.vm"})

		must.Do(os.Remove(filepath.Join(w.Dir, "backend.tf")))
		w.Run(engine, "init", "-migrate-state", "-force-copy")
		verify.Equal(t, id(), made)
	})
}

func TestAnApplyKeepsOthersOutUntilItEndsOrIsUnlocked(t *testing.T) {
	eachEngine(t, func(w *world, engine string) {
		t := w.T
		stage.Matches(t, w.Run("stategraph", "states", "create", "--name", "app"), "backend is at "+w.url)
		w.useBackend(w.List("id", "states", "list")[0])
		w.Write("main.tf", `resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "touch started; cat gate" }
}`)
		w.Run("mkfifo", "gate")
		w.Run(engine, "init")
		apply := w.command(engine, "apply", "-auto-approve")
		must.Do(apply.Start())
		must.Do(stage.Until(func(context.Context) (bool, error) {
			_, err := os.Stat(filepath.Join(w.Dir, "started"))
			return err == nil, nil
		}))

		verify.Equal(t, w.List("kind state holder", "locks", "list"), []string{"state app admin"})
		held := w.List("id", "tx", "list", "--status", "applying")[0]
		w.fails("Error acquiring the state lock", engine, "plan")
		w.Write("empty.tfstate", `{"version": 4}`)
		w.fails("locked by admin.*tx abort "+held, "stategraph", "import", "tf", "--name", "app", "empty.tfstate")
		w.Write("gate", "go")
		must.Do(apply.Wait())
		verify.Equal(t, w.timeline()[0], "admin backend committed 1 0")

		// What a killed engine leaves.
		abandon := func() {
			req := must.Get(http.NewRequestWithContext(t.Context(), "LOCK", w.url+"/api/v1/states/app/backend", strings.NewReader(`{"ID": "dead", "Operation": "OperationTypeApply"}`)))
			req.SetBasicAuth("", string(must.Get(os.ReadFile(filepath.Join(w.dataDir, "admin.key")))))
			must.Do(must.Get(http.DefaultClient.Do(req)).Body.Close()) //nolint:bodyclose // It is, at once.
			verify.Equal(t, len(w.List("kind", "locks", "list")), 1)
		}
		abandon()
		w.Run(engine, "force-unlock", "-force", "dead")
		abandon()
		w.Run("stategraph", "tx", "abort", w.List("transaction_id", "locks", "list")[0])
		verify.Equal(t, w.List("note", "tx", "list", "--status", "aborted"), []string{"aborted by admin", "force-unlocked by admin"})
		stage.Matches(t, w.Run(engine, "plan"), "No changes")

		w.Run("stategraph", "states", "delete", "--state", "app", "--force")
		w.fails(`state\s+app\s+was\s+deleted`, engine, "plan")
		w.fails("was deleted; `stategraph tx list --state ", "stategraph", "tx", "list", "--state", "app")
	})
}
