package scoped

import (
	"fmt"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

func TestAnImportRecordsTheConfigurationThatWasApplied(t *testing.T) {
	w := newWorld(t).in("repo/app")
	w.Run("git", "init", "-q", "..")
	w.Run("git", "remote", "add", "origin", "https://me:hunter2@git.example/acme/infra.git")
	// A path that is worked out makes every file here an input, so those that are not copied must not count.
	w.Write("main.tf", pair+`resource "terraform_data" "note" { input = file("note${terraform_data.apart.output}.txt") }`)
	w.Write("noteone.txt", "text")
	w.Run("tofu", "apply", "-auto-approve", "-var", "size=2")
	imports := func(w *world, name string, flags ...string) string {
		_, notes := w.Exits(0, "stategraph", append([]string{"import", "tf", "--relink", "--name", name, "terraform.tfstate"}, flags...)...)
		lacks(t, notes, "hunter2")
		return notes
	}

	stage.Matches(t, imports(w, "app"), "states bind app --repo git.example/acme/infra --dir app\n", "has changes. The import stands")
	stage.Matches(t, w.SG("plan", "--var", "size=2"), "scope: 4 of 4 resources.*no configuration is on record")
	stage.Matches(t, imports(w.with("TF_CMD=absent"), "app"), "could not be checked.*--assume-applied")
	stage.Matches(t, imports(w, "app", "--var", "size=2"), "Recorded the configuration")
	stage.Matches(t, w.SG("plan", "--var", "size=2"), "scope: 0 of 4 resources")
	stage.Matches(t, w.SG("tx", "list"), "app +baseline +committed")
	verify.Equal(t, w.SG("states", "export", "--at", w.List("id", "tx", "list")[0]), w.SG("states", "export"))

	lacks(t, imports(w, "assumed", "--assume-applied", "--var", "size=2"), "Planning")
	stage.Matches(t, w.SG("plan"), "2 to change.*scope: 2 of 4 resources")
}

func TestAnImportRecordsNothingOverAnApplyThatLandsMeanwhile(t *testing.T) {
	w := newWorld(t).root("app", pair)
	w.SG("apply", "--auto-approve")
	w.Write("../exported.json", w.SG("states", "export"))
	other := w.clone("other")
	other.Edit("main.tf", `"one"`, `"two"`)
	other.SG("plan", "--out", "plan")

	// The import's engine has the other plan applied before it makes its own.
	w.Write("../meddler", fmt.Sprintf("#!/bin/sh\n[ $1 != plan ] || (cd %q && . ../key && TF_CMD=tofu %q apply plan) >&2\nexec tofu \"$@\"\n", other.Dir, stage.Binary(t)))
	w.Run("sh", "-c", `chmod +x ../meddler && echo export STATEGRAPH_API_BASE=$STATEGRAPH_API_BASE STATEGRAPH_API_KEY=$STATEGRAPH_API_KEY >../key`)
	_, notes := w.with("TF_CMD="+w.Path("../meddler")).Exits(0, "stategraph", "import", "tf", "--name", "app", "../exported.json")
	stage.Matches(t, notes, `has changed terraform_data\.apart`)
	stage.Matches(t, other.SG("plan"), "scope: 0 of 3 resources")
}
