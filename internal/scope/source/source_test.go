package source_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/seeded"
)

func TestMain(m *testing.M) {
	seeded.Rapid(100)
	os.Exit(m.Run())
}

// tree holds files by their names from the root module. A text that starts with "-> " makes a symbolic link.
type tree map[string]string

const rootDir = "repo/root"

func (files tree) fs(dir string) fstest.MapFS {
	fsys := fstest.MapFS{dir: {Mode: fs.ModeDir}}
	for name, text := range files {
		if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		file := &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			file = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
		fsys[path.Join(".", name)] = file
	}
	return fsys
}

// with returns a copy with some files replaced. An empty text removes one.
func (files tree) with(edits tree) tree {
	edited := tree{}
	for _, layer := range []tree{files, edits} {
		for name, text := range layer {
			if edited[name] = text; text == "" {
				delete(edited, name)
			}
		}
	}
	return edited
}

func (files tree) pruned(c *source.Config, keep ...string) tree {
	pruned := files.with(nil)
	for name, text := range c.Prune(func(address string) bool { return slices.Contains(keep, address) }) {
		pruned[name] = string(text)
	}
	return pruned
}

var host = source.Inputs{Tofu: true, Host: true}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func load(t failer, files tree, in source.Inputs) *source.Config {
	t.Helper()
	c, err := source.Load(files.fs(rootDir), rootDir, in, nil)
	if err != nil {
		t.Fatalf("Load: %v", err)
	}
	return c
}

// changed lists the nodes whose hashes differ, or that only one side has.
func changed(a, b *source.Config) string {
	var addresses []string
	for _, side := range []*source.Config{a, b} {
		for address := range side.Nodes {
			if a.Nodes[address].Hash != b.Nodes[address].Hash {
				addresses = append(addresses, address)
			}
		}
	}
	slices.Sort(addresses)
	return strings.Join(slices.Compact(addresses), " ")
}

// closure lists some nodes, what is pinned, and all that those need.
func closure(c *source.Config, addresses ...string) []string {
	all := slices.Concat(addresses, c.Pinned)
	for i := 0; i < len(all); i++ {
		for _, need := range c.Nodes[all[i]].Needs {
			if !slices.Contains(all, need) {
				all = append(all, need)
			}
		}
	}
	return all
}

// resource is terraform_data.x with a body.
func resource(body string) string { return "resource \"terraform_data\" \"x\" {\n" + body + "\n}\n" }
