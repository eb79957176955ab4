package scoped

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

// staged makes one resource, and then waits at the gate "slow" with the next.
var staged = `
resource "terraform_data" "quick" {
  provisioner "local-exec" { command = "echo > quick.txt" }
}` + held("slow", "input = terraform_data.quick.id")

var deliverCommand = regexp.MustCompile(`stategraph (tx deliver \S+ \S+)`)

// deliver runs the command that a message gives.
func (w *world) deliver(message string) {
	w.T.Helper()
	stage.Matches(w.T, message, deliverCommand.String())
	w.SG(strings.Fields(deliverCommand.FindStringSubmatch(message)[1])...)
}

// stuck starts an apply of staged, and returns once it is at the gate.
func stuck(t *testing.T) (*world, *stage.Running) {
	w := newWorld(t).root("app", staged)
	apply := w.Start("stategraph", "apply", "--auto-approve")
	w.Reach("slow")
	return w, apply
}

// orphaned kills the command of an apply, lets its engine finish, and returns what the next command says of that.
func orphaned(t *testing.T) (w *world, notice string) {
	w, apply := stuck(t)
	apply.Signal(syscall.SIGKILL)
	apply.Exits(-1)
	// This fails just after the notice, and so runs no engine.
	next := func() string { return w.Refuses("NAME=VALUE", "plan", "--var", "x") }
	stage.Matches(t, next(), "its engine is still running")
	w.Open("slow")
	w.Until("the engine has ended", func() bool {
		notice = next()
		return strings.Contains(notice, "still locked")
	})
	return w, notice
}

func TestAFailedApplyKeepsWhatItMade(t *testing.T) {
	w := newWorld(t).root("app", `
resource "terraform_data" "good" {}
resource "terraform_data" "bad" {
  input = terraform_data.good.id
  provisioner "local-exec" { command = "false" }
}`)
	stdout, stderr := w.Exits(1, "stategraph", "apply", "--auto-approve")
	stage.Matches(t, stdout, "local-exec provisioner error")
	stage.Matches(t, stderr, "^stategraph: tofu apply failed .*plan again")
	lacks(t, stdout, "tofu apply failed")

	w.Edit("main.tf", "false", "true")
	stage.Matches(t, w.Apply(), "terraform_data.bad is tainted.*1 added, 0 changed, 1 destroyed")
	verify.Equal(t, w.slots(), nil)
}

func TestAnInterruptedApplyKeepsWhatItMade(t *testing.T) {
	w, apply := stuck(t)
	apply.Signal(syscall.SIGINT)
	_, stderr := apply.Exits(1)
	stage.Matches(t, stderr, "Interrupted.*plan again")
	verify.Equal(t, w.List("id", "tx", "list", "--status", "applying"), nil)
	stage.Matches(t, w.SG("plan"), "terraform_data.slow is tainted.*1 to add, 0 to change, 1 to destroy")
}

func TestTheStateOfAKilledCommandIsFoundAndDelivered(t *testing.T) {
	w, notice := orphaned(t)
	w.Refuses("nothing was applied: .*"+w.applying(), "apply", "--auto-approve")
	verify.Equal(t, w.List("id", "tx", "list", "--status", "planned"), nil)
	w.deliver(notice)
	_, notes := w.Exits(0, "stategraph", "plan", "--detailed-exitcode")
	stage.Matches(t, notes, "has ended.*delete the copy", "An earlier apply here wrote quick.txt in a copy")
	verify.Equal(t, w.addresses(), []string{"terraform_data.quick", "terraform_data.slow"})
	verify.Equal(t, w.slots(), nil)
}

func TestAnOperatorResolvesADeadTransaction(t *testing.T) {
	w, _ := orphaned(t)
	id := w.applying()
	stage.Matches(t, w.SG("tx", "show", id), "applying", `terraform_data\.slow`, `\.stategraph-slice/default/terraform\.tfstate`)
	w.SG("tx", "abort", id)
	verify.Equal(t, w.List("id", "tx", "list", "--status", "applying"), nil)

	// The abort has lost nothing: the file is kept, and is still taken.
	_, notes := w.Exits(2, "stategraph", "plan", "--detailed-exitcode")
	w.deliver(notes)
	w.SG("plan", "--detailed-exitcode")
}

func TestAStateThatTheServerMissedIsLeftInAFile(t *testing.T) {
	w, apply := stuck(t)
	w.stopServer()
	w.Open("slow")
	_, stderr := apply.Exits(1)
	stage.Matches(t, stderr, "could not be delivered .* safe at .*/undelivered/")
	verify.Equal(t, w.slots(), nil)
	lacks(t, stderr, "plan again")

	w.startServer()
	_, notes := w.Exits(0, "stategraph", "plan")
	stage.Matches(t, notes, "never delivered.*"+regexp.QuoteMeta(deliverCommand.FindString(stderr)))
	w.deliver(stderr)
	verify.Equal(t, w.addresses(), []string{"terraform_data.quick", "terraform_data.slow"})
	w.SG("plan", "--detailed-exitcode")
}
