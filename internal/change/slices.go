package change

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/lockmgr"
)

// Sliced is a plan of only a part of its dirspace.
type Sliced struct {
	// Commit is the tree that it was made on.
	Commit string
	Slice  lockmgr.Slice
	// Inputs are as much of the plan's as the server knows. The rest are the same for any tree.
	Inputs source.Inputs
}

// spare drops the triggers of a planned commit that cannot matter to the slices that were planned on it. files are
// those in which it differs from now.
func (s *selection) spare(ctx context.Context, triggers Triggers, planned, now string, files []string) {
	for key, plan := range s.Sliced {
		if plan.Commit != planned || triggers[key] == "" {
			continue
		}
		inputs := strings.Join(append([]string{plan.Inputs.Workspace}, plan.Inputs.Args...), "\x00")
		d, err := remember(s.differences, differenceKey{planned, now, key.Dir, inputs, plan.Inputs.Tofu}, func() (*difference, error) {
			return s.compareRoots(ctx, planned, now, key.Dir, plan.Inputs)
		})
		if err != nil || d.reaches(plan.Slice) {
			continue // A new plan will say what is wrong with a root that cannot be read.
		}
		if file := s.triggered(slices.DeleteFunc(slices.Clone(files), d.accountsFor))[key]; file != "" {
			triggers[key] = file
		} else {
			delete(triggers, key)
		}
	}
}

func (s *selection) compareRoots(ctx context.Context, then, now, dir string, in source.Inputs) (*difference, error) {
	var sides [2]fs.FS
	for i, commit := range []string{then, now} {
		tree, err := s.git.Tree(ctx, commit)
		if err != nil {
			return nil, err
		}
		sides[i] = tree.FS()
	}
	return compare(sides[0], sides[1], dir, in, &s.parses)
}

type differenceKey struct {
	then, now, dir, inputs string
	tofu                   bool
}

// difference is how a root module differs between two trees.
type difference struct {
	dir string
	// unknown is true if more may differ than the nodes say.
	unknown bool
	// nodes are those that differ, as they are now.
	nodes []scope.Node
	// files are hashed into nodes, and so is the configuration in and below dirs.
	files map[string]bool
	dirs  []string
}

func compare(then, now fs.FS, dir string, in source.Inputs, cache *source.Cache) (*difference, error) {
	a, err := source.Load(then, dir, in, cache)
	if err != nil {
		return nil, err
	}
	b, err := source.Load(now, dir, in, cache)
	if err != nil {
		return nil, err
	}
	d := &difference{
		dir: dir, files: map[string]bool{}, dirs: slices.Concat(a.Paths, b.Paths),
		unknown: len(a.Doubts)+len(b.Doubts) > 0 || a.Backend != b.Backend || a.Encrypted != b.Encrypted,
	}
	for address, node := range b.Nodes {
		if was, known := a.Nodes[address]; !known || was.Hash != node.Hash || !slices.Equal(was.Needs, node.Needs) {
			d.nodes = append(d.nodes, scope.Node{Address: address, Needs: node.Needs})
		}
		d.addFileNode(address)
	}
	for address := range a.Nodes {
		if _, still := b.Nodes[address]; !still {
			d.nodes = append(d.nodes, scope.Node{Address: address})
			d.addFileNode(address)
		}
	}
	for _, name := range varFiles(in.Args) {
		d.files[path.Join(dir, name)] = true
	}
	return d, nil
}

// addFileNode leaves out trees of files, which are guesses at what a block reads and may well hold a workflow's script.
func (d *difference) addFileNode(address string) {
	if name, ok := strings.CutPrefix(address, `file("`); ok {
		d.files[path.Join(d.dir, strings.TrimSuffix(name, `")`))] = true
	}
}

func varFiles(args []string) (names []string) {
	for i, arg := range args {
		switch flag, value, joined := strings.Cut(arg, "="); {
		case flag != "-var-file" && flag != "--var-file":
		case joined:
			names = append(names, value)
		case i+1 < len(args):
			names = append(names, args[i+1])
		}
	}
	return names
}

// reaches reports whether a plan of a slice would now be different, or have a different slice.
func (d *difference) reaches(s lockmgr.Slice) bool {
	addresses := s.Addresses()
	return d.unknown || s.Whole || slices.ContainsFunc(d.nodes, func(node scope.Node) bool {
		_, inSlice := slices.BinarySearch(addresses, node.Address)
		return inSlice || slices.ContainsFunc(node.Needs, s.Writes)
	})
}

// accountsFor reports whether the nodes show all that a change to a file does.
func (d *difference) accountsFor(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".json")
	own := path.Dir(file) == d.dir
	if ext := path.Ext(name); ext == ".tf" || ext == ".tofu" {
		return own || slices.ContainsFunc(d.dirs, func(dir string) bool { return strings.HasPrefix(file, dir+"/") })
	}
	return d.files[file] || own && (name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars"))
}
