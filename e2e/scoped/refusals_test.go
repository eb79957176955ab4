package scoped

import (
	"strings"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestMistakesAreRefusedBeforeAnythingRuns(t *testing.T) {
	top := newWorld(t)
	top.refuses("no stategraph.json here.*import tf.*--all, --components", "plan")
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
		"plan -target=t.hunter2":       "unknown flag: --target",
		"plan --workspace ../prod":     "workspace name",
		"plan --workspace prod":        "states create --name NAME --workspace prod",
		"apply absent":                 "no such file",
		"apply main.tf":                "not a plan file",
	} {
		lacks(t, w.refuses(want, strings.Fields(line)...), "hunter2")
	}
	w.with("TF_CMD=tofu -chdir=x").refuses("TF_CMD is .* no such program", "plan")
	w.with("STATEGRAPH_AUTO_APPROVE=true").refuses("no answer", "apply")

	w.write("more.tf", "\nresource \"terraform_data\" \"b\" {\n  input = \n}\n")
	w.refuses(`more\.tf:3`, "plan")
	// What only the engine finds keeps its line too, though the blocks around it are pruned.
	w.edit("more.tf", "input = ", "inptu = 1")
	w.refuses(`on more\.tf line 3.*"inptu".*tofu plan failed`, "plan")
	verify.Equal(t, w.addresses(), nil)
	verify.Equal(t, w.slots(), nil)
}

func TestAPlanFileThatIsNotThisOneIsRefused(t *testing.T) {
	top := newWorld(t)
	w, other := top.root("app", pair), top.root("other", pair)
	w.sg("plan", "--var", "size=2", "--out", "tfplan")
	saved := w.read("tfplan")

	w.write("edited", strings.Replace(saved, "size=2", "size=3", 1))
	w.refuses("edited has been changed since it was written", "apply", "edited")
	w.write("cut", saved[:len(saved)/2])
	w.refuses("cut is cut short", "apply", "cut")
	other.run("tofu", "plan", "-out=stock")
	w.refuses("a plan of Terraform or OpenTofu itself", "apply", "../other/stock")
	other.refuses("the state of another directory", "apply", "../app/tfplan")
	w.refuses("has its variables already", "apply", "--var", "size=2", "tfplan")
	w.refuses(`for the workspace "default"`, "apply", "--workspace", "prod", "tfplan")
	w.with("TF_CMD=terraform").refuses("made by tofu", "apply", "tfplan")
	w.edit("main.tf", `"one"`, `"two"`)
	w.refuses("not the one that was planned, since terraform_data.apart has changed", "apply", "tfplan")
	verify.Equal(t, w.addresses(), nil)

	// None of that has used it up, and layout is no difference.
	w.edit("main.tf", `{ input = "two" }`, "{\n  input = \"one\" # again\n}")
	stage.Matches(t, w.sg("apply", "tfplan"), "3 added")
}
