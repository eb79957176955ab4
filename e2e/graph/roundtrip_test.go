package graph

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

const everything = `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
variable "secret" {
  default   = "correct-horse"
  sensitive = true
}
variable "generation" { default = 1 }

resource "terraform_data" "base" { input = { secret = var.secret, big = 123456789012345678901234567890, text = "é <&> \u2028" } }
resource "terraform_data" "copy" { input = terraform_data.base.output.secret }
resource "terraform_data" "counted" {
  count = 11
  input = terraform_data.copy.id
}
module "each" {
  source   = "./m"
  for_each = toset(["a.b", "$${c} \"d\""])
  in       = terraform_data.base.id
}
resource "local_sensitive_file" "file" {
  filename = "key.txt"
  content  = "battery-staple"
}
data "local_file" "source" { filename = "m/main.tf" }

resource "terraform_data" "fragile" {
  triggers_replace = var.generation
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "test ${var.generation} = 1" }
}
check "fine" {
  assert {
    condition     = terraform_data.base.id != ""
    error_message = "No id."
  }
}
output "secret" {
  value     = var.secret
  sensitive = true
}
output "ids" { value = terraform_data.counted[*].id }
`

const module = `
variable "in" {}
resource "terraform_data" "keyed" {
  for_each = toset(["x\n", "y"])
  input    = var.in
}`

func TestAnEnginesStateComesBackEqualAndPlansNoChanges(t *testing.T) {
	eachEngine(t, func(w *world, engine string) {
		t := w.T
		w.Write("main.tf", everything)
		w.in("m").Write("main.tf", module)
		w.Run(engine, "init")
		w.Run(engine, "apply", "-auto-approve")
		clean := w.read("terraform.tfstate")
		stage.Matches(t, w.Run("stategraph", "import", "tf", "--name", "app", "terraform.tfstate"), `Imported app at serial \d+.* 20 added`)
		verify.Equal(t, must.Get(tfstate.Parse(clean)).Order(), nil)

		// A replacement that fails leaves a tainted object and a deposed one. PowerShell saves that state.
		w.Exits(1, engine, "apply", "-auto-approve", "-var", "generation=2")
		broken := w.read("terraform.tfstate")
		stage.Matches(t, string(broken), `"status": ?"tainted"`, `"deposed": ?"`)
		saved := utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(string(broken), "\n", "\r\n")))
		w.Write("saved.tfstate", string(must.Get(binary.Append(nil, binary.LittleEndian, saved))))
		w.Run("stategraph", "import", "tf", "--name", "app", "saved.tfstate")
		verify.Equal(t, tf.Decode([]byte(w.Run("stategraph", "states", "export", "--state", "app"))), tf.Decode(broken))
		verify.Equal(t, w.List("tainted deposed", "query", "SELECT tainted, deposed <> '' AS deposed FROM instances WHERE address ~ 'fragile' ORDER BY 1"),
			[]string{"false true", "true false"})

		history := w.List("id", "tx", "list", "--state", "app")
		first := history[len(history)-1]
		w.fails("must be a new file", "stategraph", "states", "export", "--at", first, "--out", "terraform.tfstate")
		must.Do(os.Remove(filepath.Join(w.Dir, "terraform.tfstate")))
		w.Run("stategraph", "states", "export", "--at", first, "--out", "terraform.tfstate")
		verify.Equal(t, tf.Decode(w.read("terraform.tfstate")), tf.Decode(clean))
		stage.Matches(t, w.Run(engine, "plan", "-detailed-exitcode"), "No changes")
		w.fails("terraform.tfstate was not imported: .* older", "stategraph", "import", "tf", "--name", "app", "terraform.tfstate")

		// The graph knows each instance by the engine's own address.
		known := w.List("address", "query", `SELECT DISTINCT address FROM instances`)
		verify.Equal(t, slices.Sorted(slices.Values(known)), slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(w.Run(engine, "state", "list")), "\n"))))
		radius := w.List("distance address", "blast-radius", "terraform_data.base")
		verify.Equal(t, []string{radius[0], radius[4], radius[5], fmt.Sprint(len(radius))},
			[]string{`1 module.each["$${c} \"d\""].terraform_data.keyed["x\n"]`, "1 terraform_data.copy", "2 terraform_data.counted[0]", "16"})

		visible := w.Run("stategraph", "query", "SELECT attributes FROM instances WHERE address !~ '^data' UNION ALL SELECT value FROM outputs") + string(must.Get(os.ReadFile(w.log)))
		if strings.Contains(visible, "correct-horse") || strings.Contains(visible, "battery-staple") || !strings.Contains(visible, "key.txt") {
			t.Errorf("a secret shows, or nothing does:\n%s", visible)
		}
	})
}

func TestAnImportKeepsItsWorkspace(t *testing.T) {
	w := newWorld(t)
	w.Write("main.tf", `resource "terraform_data" "a" {}`)
	for _, workspace := range []string{"prod", "staging"} {
		w.Run("tofu", "workspace", "new", workspace)
		w.Run("tofu", "apply", "-auto-approve")
	}
	w.Run("sh", "-c", `tofu state pull | "$0" import tf --name app -`, stage.Binary(t))
	w.Run("stategraph", "import", "tf", "--name", "app", "terraform.tfstate.d/prod/terraform.tfstate")
	verify.Equal(t, w.List("name workspace instances", "states", "list"), []string{"app prod 1", "app staging 1"})
}

func TestImportedRootsAreLinkedByTheirRemoteState(t *testing.T) {
	w := newWorld(t)
	network, app := w.in("network"), w.in("app")
	network.Write("main.tf", `
resource "terraform_data" "vpc" {}
output "id" { value = terraform_data.vpc.id }
output "key" {
  value     = "correct-horse"
  sensitive = true
}`)
	app.Write("main.tf", `
data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}
resource "terraform_data" "vm" { input = data.terraform_remote_state.network.outputs }`)
	for _, root := range []*world{network, app} {
		root.Run("tofu", "apply", "-auto-approve")
	}
	// The outputs no longer tell which state the app reads.
	network.Write("more.tf", `output "more" { value = 1 }`)
	network.Run("tofu", "apply", "-auto-approve")

	app.Run("stategraph", "import", "tf", "--name", "app", "terraform.tfstate")
	w.Run("stategraph", "import", "tf", "--name", "network", "network/terraform.tfstate")
	verify.Equal(t, w.List("state address distance", "blast-radius", "terraform_data.vpc", "--state", "network"),
		[]string{"app data.terraform_remote_state.network 1", "app terraform_data.vm 2"})
	verify.Equal(t, w.List("address", "search", network.Run("tofu", "output", "-raw", "id")),
		[]string{"data.terraform_remote_state.network", "terraform_data.vm", "terraform_data.vpc"})
	verify.Equal(t, w.List("address", "search", "correct-horse"), nil)
}
