package scoped

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

const mtxNetwork = `
resource "terraform_data" "vpc" { triggers_replace = "v1" }
resource "terraform_data" "dns" {}
output "vpc" { value = terraform_data.vpc.id }
output "zones" { value = toset(["a", "b"]) }
`

// reading is a terraform_remote_state with the name of the state that it reads.
func (w *world) reading(state string) string {
	return fmt.Sprintf(`data "terraform_remote_state" %[1]q {
  backend = "http"
  config  = { address = "%[2]s/api/v1/states/%[1]s/backend" }
}
`, state, w.url)
}

// pair makes two empty states, of which the second reads the first.
func (w *world) pair() (network, app *world) {
	return w.root("network", mtxNetwork), w.root("app", w.reading("network")+`
resource "terraform_data" "web" { input = [data.terraform_remote_state.network.outputs.vpc, data.terraform_remote_state.network.outputs.zones] }
resource "terraform_data" "logs" {}
`)
}

// together plans and applies directories as one transaction, and returns the plan.
func (w *world) together(args ...string) string {
	w.T.Helper()
	plan := w.SG(append([]string{"tf", "mtx", "--out", "tfplan"}, args...)...)
	w.SG("apply", "tfplan")
	return plan
}

func (w *world) exported(state string) gjson.Result {
	return gjson.Parse(w.SG("states", "export", "--state", state))
}

func TestSeveralStatesInOneTransaction(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	w.together("network", "app")

	network.Edit("main.tf", "v1", "v2")
	before := len(w.List("id", "tx", "list"))
	plan := w.together("app", "network")
	for _, want := range []string{
		`module.network.terraform_data.vpc must be replaced`, `module.app.terraform_data.web will be updated in-place`, `1 to add, 1 to change, 1 to destroy`,
		`app \(module.app\) scope: 1 of 2 resources`, `network \(module.network\) scope: 1 of 2 resources`,
	} {
		stage.Matches(t, plan, want)
	}
	stage.Matches(t, w.SG("tf", "show", "--why", "tfplan"), `data.terraform_remote_state.network +reads output.vpc of network`)
	statuses := w.List("status", "tx", "list")
	verify.Equal(t, statuses[:len(statuses)-before], []string{"committed"})
	w.Refuses("already been used", "apply", "tfplan")

	state := w.exported("app")
	read := state.Get(`resources.#(mode=="data").instances.0.attributes`)
	verify.Equal(t, read.Get("outputs.value.vpc").Str, w.exported("network").Get("outputs.vpc.value").Str)
	verify.Equal(t, read.Get("config.value.address").Str, w.url+"/api/v1/states/network/backend")
	verify.Equal(t, state.Get(`resources.#(name=="web").instances.0.dependencies|@ugly`).Raw, `["data.terraform_remote_state.network"]`)
	verify.Equal(t, regexp.MustCompile(`module|stategraph-roots`).FindString(state.Raw), "")
	stage.Matches(t, app.SG("plan", "--detailed-exitcode"), "scope: 0 of 2")
	network.clean()
	app.clean()
}

func TestAConflictInOneStateRejectsAll(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	w.together("network", "app")

	// Only the output that app reads ties this plan to the network.
	app.Edit("main.tf", "input = [", `input = ["new", `)
	w.SG("tf", "mtx", "--out", "reader", "network", "app")
	network.Edit("main.tf", `"dns" {}`, `"dns" { input = 1 }`)
	w.SG("tf", "mtx", "--out", "both", "network", "app")

	other := network.clone("other")
	other.Edit("main.tf", `"b"`, `"c"`)
	other.Apply()
	stored := w.exported("app").Raw
	w.Refuses(`nothing was applied.* has changed .*in network`, "apply", "both")
	network.Edit("main.tf", `{ input = 1 }`, `{}`)
	w.Refuses(`nothing was applied.* has changed output.zones in network`, "apply", "reader")
	verify.Equal(t, w.exported("app").Raw, stored)
}

func TestAFailedApplyIsRecordedInEveryState(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	app.Edit("main.tf", `"logs" {}`, `"logs" {
  depends_on = [terraform_data.web]
  provisioner "local-exec" { command = "test -e $GATES/mended" }
}`)
	w.SG("tf", "mtx", "--out", "tfplan", "network", "app")
	w.Exits(1, "stategraph", "apply", "tfplan")
	verify.Equal(t, w.List("status", "tx", "list")[0], "failed")
	verify.Equal(t, strings.Join(w.addresses(), " "), "data.terraform_remote_state.network terraform_data.dns terraform_data.logs terraform_data.vpc terraform_data.web")

	w.Run("touch", w.Home+"/mended")
	stage.Matches(t, w.together("network", "app"), `(?s)logs is tainted.*1 to add, 0 to change, 1 to destroy`)
	network.clean()
}

// TestEachRootMeansWhatItDoesAlone has both roots hold files of the same names.
func TestEachRootMeansWhatItDoesAlone(t *testing.T) {
	for _, engine := range []string{"tofu", "terraform"} {
		t.Run(engine, func(t *testing.T) {
			w := newWorld(t).with("TF_CMD="+engine, "TF_VAR_token=hunter2-token")
			const common = `
variable "name" {}
variable "token" { sensitive = true }
module "m" { source = "./m" }
resource "terraform_data" "paths" {
  input = [var.name, var.token, path.module, path.root, terraform.workspace, file("${path.module}/note"), file("note"), module.m.note]
  provisioner "local-exec" { command = "grep ${var.name} ${path.module}/note" }
}
`
			network := w.root("network", common+`
output "key" {
  value     = "key-of-${var.name}"
  sensitive = true
}
output "none" { value = null }
resource "terraform_data" "old" {}
resource "terraform_data" "forgotten" {}
`)
			app := w.root("app", common+w.reading("network")+`
locals { network = data.terraform_remote_state.network.outputs }
resource "terraform_data" "web" { input = [local.network.key, try(local.network.none, "fallback")] }
import {
  for_each = toset([var.name])
  to       = terraform_data.found[each.key]
  id       = "id-${each.key}"
}
resource "terraform_data" "found" { for_each = toset([var.name]) }
check "named" {
  assert {
    condition     = var.name == "app"
    error_message = "Another root's value."
  }
}
`)
			app.Write("more.tf.json", `{"resource": {"terraform_data": {"json": {"input": ["${file(\"note\")}", "${data.terraform_remote_state.network.outputs.key}"]}}}}`)
			app.Write("override.tf", `resource "terraform_data" "json" { triggers_replace = path.module }`)
			for name, root := range map[string]*world{"network": network, "app": app} {
				root.Write("note", name)
				root.Write("terraform.tfvars", fmt.Sprintf("name = %q", name))
				root.Write("m/main.tf", `output "note" { value = file("${path.module}/../note") }`)
			}
			plan := w.together("network", "app")
			verify.Equal(t, regexp.MustCompile(`hunter2|key-of|Warning`).FindString(plan), "")
			app.clean()

			network.Edit("main.tf", `"old" {}`, "\"new\" {}\nmoved {\n  from = terraform_data.old\n  to = terraform_data.new\n}")
			network.Edit("main.tf", `resource "terraform_data" "forgotten" {}`, "removed {\n  from = terraform_data.forgotten\n  lifecycle { destroy = false }\n}")
			stage.Matches(t, w.together("--full", "app", "network"), `0 to add, 0 to change, 0 to destroy`)
			network.clean()
		})
	}
}

func TestWhatCannotBeJoinedIsRefused(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	network.clone("copy")
	w.in("plain")
	w.Refuses("network and network are the same directory", "tf", "mtx", "network", "./network/")
	w.Refuses("network and copy have the same state", "tf", "mtx", "network", "copy")
	w.Refuses("plain: there is no stategraph.json", "tf", "mtx", "network", "plain")
	w.Refuses(`"typo", which none of the directories declares`, "tf", "mtx", "--var", "typo=1", "network", "app")

	app.Write("m/main.tf", `output "where" { value = path.module }`)
	app.Write("call.tf", `module "m" { source = "./m" }`)
	w.Refuses(`app/m/main.tf:1:26: path.module would be another path.*name app first`, "tf", "mtx", "network", "app")
	network.Write("back.tf", w.reading("app"))
	w.Refuses(`(?s)in a circle.*network/back.tf:1:1.*app/main.tf:1:1`, "tf", "mtx", "network", "app")
}

func TestAKilledApplyOfSeveralStatesIsDelivered(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	app.Edit("main.tf", `"logs" {}`, "\"logs\" {\n"+stage.Gate("logs")+"\n}")
	w.SG("tf", "mtx", "--out", "tfplan", "network", "app")
	apply := w.Start("stategraph", "apply", "tfplan")
	w.Reach("logs")
	apply.Signal(syscall.SIGKILL)
	apply.Exits(-1)
	w.Open("logs")

	var command []string
	w.Until("the engine has ended", func() bool {
		_, said := network.Exits(0, "stategraph", "plan")
		command = regexp.MustCompile(`Deliver it with: stategraph (.*)`).FindStringSubmatch(said)
		return command != nil
	})
	w.SG(strings.Fields(command[1])...)
	stage.Matches(t, w.SG("tf", "mtx", "--detailed-exitcode", "network", "app"), "No changes")
}

// TestProvidersAndGatheringOutputsAcrossStates removes resources, whose providers only the state names.
func TestProvidersAndGatheringOutputsAcrossStates(t *testing.T) {
	w := newWorld(t)
	const common = `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
variable "size" {
  type    = number
  default = 1
}
resource "terraform_data" "a" { input = var.size }
resource "terraform_data" "b" {}
resource "terraform_data" "c" {}
output "all" { value = [terraform_data.a.output, terraform_data.b.id, terraform_data.c.id] }
`
	file := func(name, more string) string {
		return fmt.Sprintf("resource \"local_file\" %q {\n  filename = %q\n  content = \"x\"\n  %s\n}\n", name, w.Path(name), more)
	}
	network, app := w.root("network", common+`provider "local" {}`), w.root("app", common+`provider "local" { alias = "other" }`)
	network.Write("files.tf", file("plain", ""))
	app.Write("files.tf", file("aliased", "provider = local.other")+file("implied", ""))
	w.together("network", "app")
	verify.Equal(t, w.exported("app").Get(`resources.#(name=="aliased").provider`).Str, `provider["registry.terraform.io/hashicorp/local"].other`)

	network.Write("files.tf", "")
	app.Write("files.tf", "")
	w.Write("all.tfvars", "size = 3")
	stage.Matches(t, w.together("--var-file", "all.tfvars", "--var", "size=2", "network", "app"), `(?s)2 to change, 3 to destroy.*Worked out after the apply`)
	stage.Matches(t, w.SG("tx", "list"), "app +outputs +committed", "app, network +scoped +committed")
	for _, state := range []string{"network", "app"} {
		verify.Equal(t, w.exported(state).Get("outputs.all.value.0").Int(), 2)
	}
}

func TestAReaderIsDestroyedBeforeWhatItRead(t *testing.T) {
	w := newWorld(t)
	network, app := w.pair()
	w.together("network", "app")
	network.Write("main.tf", "locals {}\n")
	app.Write("main.tf", "locals {}\n")
	w.SG("tf", "mtx", "--out", "tfplan", "network", "app")
	stage.Matches(t, w.SG("apply", "tfplan"), `(?s)web: Destruction complete.*vpc: Destroying`)
	verify.Equal(t, len(w.addresses()), 0)
}
