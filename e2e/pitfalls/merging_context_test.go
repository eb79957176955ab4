//go:build system

package pitfalls

import (
	"fmt"
	"os"
	"testing"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// lookup is a data source that reads a file.
func lookup(path string) string {
	return fmt.Sprintf("data \"local_file\" \"setting\" {\n  filename = %q\n}\n", path)
}

// readers are two resources that read one value. Only the first is ever edited.
func readers(value string) string {
	return block("edited", `input = [`+value+`, "v1"]`) + block("other", "input = "+value) + bystander
}

func TestAChangedDataSourcePromotesTheContextThatReadsIt(t *testing.T) {
	r := newRoot(t, "tofu", "")
	r.Write("main.tf", needsLocal+lookup(r.writeOutside("setting", "one"))+
		block("context", "input = data.local_file.setting.content")+readers("terraform_data.context.output"))
	r.Apply()
	r.writeOutside("setting", "two")
	r.edit("v1", "v2")

	r.stock().forgetting("data.local_file.setting").plan("-target=terraform_data.edited").does("update context", "update edited")

	r.plan().does("update context", "update edited", "update other").apply()
	verify.Equal(t, r.stored().rows["data.local_file.setting"].Attributes["content"], "two")
	r.settled()
}

func TestDriftInContextPromotesIt(t *testing.T) {
	r := newRoot(t, "tofu", "")
	file := func(name string) string {
		return fmt.Sprintf("resource \"local_file\" %q {\n  filename = %q\n  content  = \"\"\n}\n", name, r.outside(name))
	}
	r.Write("main.tf", needsLocal+file("context")+file("unrelated")+readers("local_file.context.id"))
	r.Apply()
	must.Do(os.Remove(r.outside("context")))
	must.Do(os.Remove(r.outside("unrelated")))
	r.edit("v1", "v2")

	s := r.stock()
	s.plan("-target=terraform_data.edited").does("create local_file.context", "update edited")
	s.plan("-target=terraform_data.edited", "-refresh=false").does("update edited")

	r.plan().does("create local_file.context", "update edited", "update other").apply()
	// Only a full plan sees the rest.
	full := r.plan("--full")
	full.printed.does("create local_file.unrelated")
	full.apply()
	r.settled()
}

func TestDeposedAndTaintedObjectsAreKeptAndMended(t *testing.T) {
	r := applied(t, block("base", "triggers_replace = 1", createBeforeDestroy, `provisioner "local-exec" { command = "test ! -e $GATES/broken" }`)+
		readers("terraform_data.base.id"))
	broken := r.writeOutside("broken", "")
	r.edit("= 1", "= 2")
	r.Exits(1, "stategraph", "apply", "--auto-approve")
	verify.Equal(t, r.stored().objects(), []string{"base tainted", "base deposed", "bystander", "edited", "other"})
	must.Do(os.Remove(broken))
	mending := []string{"replace base", "destroy deposed base", "update edited", "update other"}
	// Neither the text that failed nor the one before it counts as applied.
	r.plan().does(mending...)
	r.edit("= 2", "= 1")
	stage.Matches(t, r.plan().does(mending...).text, `terraform_data\.base +(has changed|may not match the state)`)

	r.edit("v1", "v2")
	r.stock().plan("-target=terraform_data.edited").does("replace base", "update edited")

	r.plan().does(mending...).apply()
	verify.Equal(t, r.stored().objects(), []string{"base", "bystander", "edited", "other"})
	r.settled()
}

func TestTaintedContextIsPromoted(t *testing.T) {
	r := newRoot(t, "tofu", block("base")+readers("terraform_data.base.id"))
	s := r.stock()
	s.apply()
	s.do("taint", "terraform_data.base")
	r.adopt(s.Read(stateFile))
	r.edit("v1", "v2")

	p := r.plan().does("replace base", "update edited", "update other")
	stage.Matches(t, p.text, `terraform_data\.base +was only context`)
	p.apply()
	r.settled()
}
