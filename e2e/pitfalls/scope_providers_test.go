//go:build system

package pitfalls

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestProviderBlocksStayAndSeedTheirResources(t *testing.T) {
	r := newRoot(t, "tofu", needsToy+bystander+`resource "toy_thing" "home" {}`, toyMirror(t, "1.0.0"))
	r.Write("provider.tf", block("region", `input = "west"`)+`
provider "toy" {
  alias  = "away"
  region = "${terraform_data.region.input}-1"
}`)
	r.Write("away.tf", `
resource "toy_thing" "a" { provider = toy.away }
resource "toy_thing" "b" { provider = toy.away }`)
	r.Apply()

	r.Edit("provider.tf", "-1", "-2")
	r.plan().does("update toy_thing.a", "update toy_thing.b").apply()

	r.remove("away.tf")
	r.stock().without("provider.tf").fails("Provider configuration not present", "plan")
	r.plan().does("destroy toy_thing.a", "destroy toy_thing.b").apply()
	r.settled()
}

func TestAProviderUpgradeSeedsAllItsResources(t *testing.T) {
	mirror := toyMirror(t, "1.0.0")
	r := newRoot(t, "tofu", needsToy+bystander+`
resource "toy_thing" "a" { value = "one" }
resource "toy_thing" "b" {}`, mirror)
	r.lock()
	r.Apply()
	behind := r.branch()
	behind.edit(`"one"`, `"two"`)
	stale := behind.plan().does("update toy_thing.a")

	publish(t, mirror, "example.com/test/toy", "2.0.0")
	r.lock()
	s := r.stock()
	s.plan("-target=toy_thing.a", "-out=tfplan")
	s.fails(`schema version 1 for toy_thing\.b in state does not match version 2`, "show", "-json", "tfplan")

	r.plan().does().writes("provider.toy", "toy_thing.a", "toy_thing.b").apply()
	rows := r.stored().rows
	verify.Equal(t, []int{rows["toy_thing.a"].SchemaVersion, rows["toy_thing.b"].SchemaVersion}, []int{2, 2})

	stale.isRefused(`has changed .*toy_thing\.a`)
	behind.Refuses("managed by newer provider version", "plan")
	behind.Write(lockFile, r.Read(lockFile))
	behind.plan().does("update toy_thing.a").writes("toy_thing.a").apply()
	behind.settled()
}

func TestTheLockFileKeepsAProviderThatTheSliceDoesNotUse(t *testing.T) {
	// Only a provider that no terraform block names can lose its last user.
	mirror := t.TempDir()
	publish(t, mirror, "registry.opentofu.org/hashicorp/toy", "1.0.0")
	r := newRoot(t, "tofu", block("a", "input = 1")+bystander, mirror)
	r.Write("user.tf", `resource "toy_thing" "user" {}`)
	r.lock()
	r.Apply()
	locked := r.Read(lockFile)
	stage.Matches(t, locked, "hashicorp/toy")
	r.edit("= 1", "= 2")

	s := r.stock().without("user.tf")
	s.Write(stateFile, "")
	s.fails("Provider dependency changes detected", "init", "-lockfile=readonly")
	s.do("init")
	verify.Equal(t, strings.Contains(s.Read(lockFile), "hashicorp/toy"), false)

	r.with("TF_CLI_ARGS_init=-lockfile=readonly").plan().does("update a").apply()
	verify.Equal(t, r.Read(lockFile), locked)
	r.plan().does().writes()
}
