package change

import (
	"maps"
	"testing"
	"testing/fstest"

	"stategraph/internal/scope/source"
	"stategraph/lockmgr"
)

func TestWhatMattersToASlice(t *testing.T) {
	type files map[string]string
	block := func(name, input string) string {
		return `resource "terraform_data" "` + name + `" { input = ` + input + " }\n"
	}
	planned := files{
		"app/ours.tf":       block("ours", `[terraform_data.base.id, var.ours, file("ours.txt")]`),
		"app/base.tf":       block("base", "1"),
		"app/theirs.tf":     block("theirs", `[var.theirs, file("theirs.txt")]`) + `module "m" { source = "../m" }`,
		"app/variables.tf":  `variable "ours" {}` + "\n" + `variable "theirs" {}` + "\n" + `variable "from_the_worker" {}`,
		"app/a.auto.tfvars": "ours = 1\ntheirs = 1",
		"app/given.tfvars":  "",
		"app/ours.txt":      "1",
		"app/theirs.txt":    "1",
		"m/main.tf":         block("inner", "1"),
	}
	slice := lockmgr.Slice{Scope: []string{"terraform_data.ours"}, Context: []string{`file("ours.txt")`, "terraform_data.base", "var.ours"}}
	tree := func(edits files) fstest.MapFS {
		all, fsys := maps.Clone(planned), fstest.MapFS{}
		maps.Copy(all, edits)
		for name, text := range all {
			fsys[name] = &fstest.MapFile{Data: []byte(text)}
		}
		return fsys
	}

	for name, c := range map[string]struct {
		file, text string
		stale      bool
	}{
		"a new block":                    {"app/new.tf", block("new", "1"), false},
		"a new reader of the context":    {"app/new.tf", block("new", "terraform_data.base.id"), false},
		"a comment in the scope":         {"app/ours.tf", "# note\n" + planned["app/ours.tf"], false},
		"another variable":               {"app/a.auto.tfvars", "ours = 1\ntheirs = 2", false},
		"the same in a file of the plan": {"app/given.tfvars", "theirs = 2", false},
		"another block's file":           {"app/theirs.txt", "2", false},
		"a module outside the slice":     {"m/main.tf", block("inner", "2"), false},

		"the context":                 {"app/base.tf", block("base", "2"), true},
		"a new reader of the scope":   {"app/new.tf", block("new", "terraform_data.ours.id"), true},
		"its variable":                {"app/given.tfvars", "ours = 2", true},
		"its file":                    {"app/ours.txt", "2", true},
		"an unknown variable file":    {"app/prod.tfvars", "ours = 2", true},
		"a script":                    {"app/setup.sh", "true", true},
		"another root":                {"other/main.tf", block("other", "1"), true},
		"a root that cannot be read":  {"app/new.tf", "resource {", true},
		"a backend that it never had": {"app/new.tf", "terraform {\n backend \"s3\" {}\n}", true},
	} {
		t.Run(name, func(t *testing.T) {
			in := source.Inputs{Workspace: "default", Args: []string{"-var-file=given.tfvars"}}
			d, err := compare(tree(nil), tree(files{c.file: c.text}), "app", in, nil)
			if stale := err != nil || d.reaches(slice) || !d.accountsFor(c.file); stale != c.stale {
				t.Errorf("stale = %t: %+v, %v", stale, d, err)
			}
		})
	}
}
