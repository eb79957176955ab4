package source_test

import (
	"testing"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/lockmgr"
)

// Applied together, these would leave the new reader with what the files said before the edit.
func TestAnEditConflictsWithANewReaderOfTheSameFiles(t *testing.T) {
	const (
		ofFile    = `input = file("d/e/f")`
		ofTree    = `input = file("d/${var.v}")`
		ofSubtree = `input = file("d/e/${var.v}")`
	)
	base := tree{"v.tf": `variable "v" {}`, "d/e/f": "1", "inner/m.tf": "locals { l = 1 }", "outer/m.tf": `module "m" { source = "../inner" }`}
	edit := tree{"d/e/f": "2", "inner/m.tf": "locals { l = 2 }"}
	for _, tc := range []struct{ name, kind, old, added string }{
		{"a file, then its tree", `resource "terraform_data"`, ofFile, ofTree},
		{"a tree, then a file in it", `resource "terraform_data"`, ofTree, ofFile},
		{"a tree, then one around it", `resource "terraform_data"`, ofSubtree, ofTree},
		{"a tree, then one within it", `resource "terraform_data"`, ofTree, ofSubtree},
		{"one source", "module", `source = "./inner"`, `source = "./inner"`},
		{"a source, then its caller", "module", `source = "./inner"`, `source = "./outer"`},
		{"a source, then one that it calls", "module", `source = "./outer"`, `source = "./inner"`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			applied := base.with(tree{"old.tf": tc.kind + ` "old" { ` + tc.old + " }"})
			var outline scope.Outline
			for _, node := range load(t, applied, host).Nodes {
				outline.Records = append(outline.Records, scope.Record{Node: node})
			}
			slice := func(change tree) lockmgr.Slice {
				return must.Get(scope.Choose(scope.Request{Config: load(t, applied.with(change), host).Graph, Outline: outline})).Summary().Slice
			}
			if a, b := slice(edit), slice(tree{"new.tf": tc.kind + ` "new" { ` + tc.added + " }"}); len(a.Conflicts(b)) == 0 {
				t.Errorf("%+v and %+v can be applied together", a, b)
			}
		})
	}
}
