package scoped

import (
	"regexp"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/verify"
)

var moveCommand = regexp.MustCompile(`cp -R .*`)

func TestFilesThatAnApplyWritesAreKeptAndNamed(t *testing.T) {
	w := newWorld(t).in("my infra/app")
	w.Write("same.txt", "same\n")
	w.Write("old.txt", "")
	w.Write("main.tf", `
resource "terraform_data" "a" {
  provisioner "local-exec" { command = "mkdir out; echo key > out/key; echo > ../up.txt; echo > made.tf; echo same > same.txt; rm old.txt; false" }
}`)
	w.SG("states", "create", "--name", "app")
	before := w.in("..").files()
	_, notes := w.Exits(1, "stategraph", "apply", "--auto-approve")
	stage.Matches(t, notes, `The apply wrote made.tf, out/key and \.\./up.txt in a copy`, "removed old.txt only")
	verify.Equal(t, w.in("..").files(), before)
	verify.Equal(t, w.slots(), nil)

	w.Run("sh", "-c", moveCommand.FindString(notes))
	verify.Equal(t, w.Read("out/key")+w.Read("../up.txt"), "key\n\n")

	w.Write("main.tf", pair)
	_, notes = w.Exits(0, "stategraph", "apply", "--auto-approve")
	verify.Equal(t, notes, "")
}
