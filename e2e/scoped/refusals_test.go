package scoped

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestMistakesAreRefusedBeforeAnythingRuns(t *testing.T) {
	top := newWorld(t)
	top.Refuses("no stategraph.json here.*import tf.*--all, --components", "plan")
	w := top.root("app", pair)
	for line, want := range map[string]string{
		"plan app":                     "takes no arguments",
		"apply a b":                    "one plan file",
		"plan --all --out tfplan":      "--out is for one root module and --all for a bulk run",
		"plan --out=":                  "--out is empty",
		"plan --out main.tf":           "name of a configuration or state file",
		"plan --out terraform.tfstate": "name of a configuration or state file",
		"plan --out absent/tfplan":     "no directory absent",
		"plan -var hunter2":            "not of the form NAME=VALUE",
		"plan -var-file=absent.tfvars": "absent.tfvars: no such file",
		"plan -target=t.hunter2":       "unknown flag: --target; a plan already covers",
		"apply -replace=t.hunter2":     "TF_CLI_ARGS_plan=-replace=ADDRESS",
		"plan --absent":                "see `stategraph plan --help`",
		"plan -C absent":               "there is no directory absent",
		"plan --workspace ../prod":     "workspace name",
		"plan --workspace prod":        "states create --name NAME --workspace prod",
		"apply absent":                 "no such file",
		"apply main.tf":                "not a plan file",
	} {
		lacks(t, w.Refuses(want, strings.Fields(line)...), "hunter2")
	}
	w.with("TF_CMD=tofu -chdir=x").Refuses("TF_CMD is .* no such program", "plan")
	w.with("TF_CMD=./main.tf").Refuses("not executable", "plan")
	w.with("PATH="+t.TempDir()).Refuses("is not on PATH: install it, or set TF_CMD", "plan")
	w.with("STATEGRAPH_AUTO_APPROVE=true").Refuses("no answer", "apply")

	w.Write("more.tf", "\nresource \"terraform_data\" \"b\" {\n  input = \n}\n")
	w.Refuses(`more\.tf:3`, "plan")
	// What only the engine finds keeps its line too, though the blocks around it are pruned.
	w.Edit("more.tf", "input = ", "inptu = 1")
	w.Refuses(`on more\.tf line 3.*"inptu".*tofu plan failed`, "plan")
	verify.Equal(t, w.addresses(), nil)
	verify.Equal(t, w.slots(), nil)
}

func TestAPlanFileThatIsNotThisOneIsRefused(t *testing.T) {
	top := newWorld(t)
	w, other := top.root("app", pair), top.root("other", pair)
	w.SG("plan", "--var", "size=2", "--out", "tfplan")
	saved := w.Read("tfplan")

	w.Write("edited", strings.Replace(saved, "size=2", "size=3", 1))
	w.Refuses("edited has been changed since it was written", "apply", "edited")
	w.Write("cut", saved[:len(saved)/2])
	w.Refuses("cut is cut short", "apply", "cut")
	other.Run("tofu", "plan", "-out=stock")
	w.Refuses("a plan of Terraform or OpenTofu itself", "apply", "../other/stock")
	other.Refuses("the state of another directory", "apply", "../app/tfplan")
	w.Refuses("has its variables already", "apply", "--var", "size=2", "tfplan")
	w.Refuses(`for the workspace "default"`, "apply", "--workspace", "prod", "tfplan")
	w.with("TF_CMD=terraform").Refuses("made by tofu", "apply", "tfplan")
	w.Edit("main.tf", `"one"`, `"two"`)
	w.Refuses("not the one that was planned, since terraform_data.apart has changed", "apply", "tfplan")
	verify.Equal(t, w.addresses(), nil)

	// None of that has used it up, and layout is no difference.
	w.Edit("main.tf", `{ input = "two" }`, "{\n  input = \"one\" # again\n}")
	stage.Matches(t, w.SG("apply", "tfplan"), "3 added")
}
