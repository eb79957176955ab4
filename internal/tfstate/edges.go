package tfstate

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// Edge says that a resource depends on those that answer to Target.
type Edge struct {
	Target string
	// Direct is false if another of the resource's dependencies has this one too. The engines record the
	// dependencies of dependencies, so the state does not say whether the resource itself refers to such a one.
	Direct bool
}

// AnswersTo lists the targets that mean the resource: its address with the keys of none, some or all of its modules.
func (r *Resource) AnswersTo() []string {
	targets := make([]string, len(r.address.modules)+1)
	for n := range targets {
		targets[n] = r.address.keyedTo(n)
	}
	return slices.Compact(targets)
}

// Edges returns the dependencies of each resource, in the order of f.Resources.
func (f *File) Edges() [][]Edge {
	lists := make([][]string, len(f.Resources))
	ofBlock := map[string][]string{}
	for n := range f.Resources {
		r := &f.Resources[n]
		lists[n] = r.dependencies()
		ofBlock[r.address.keyedTo(0)] = lists[n]
	}

	edges := make([][]Edge, len(lists))
	implied := map[string]bool{}
	for n, list := range lists {
		// The longest list holds most of the others, which then need no look: a chain costs no more than its text.
		clear(implied)
		for _, block := range slices.SortedStableFunc(slices.Values(list), func(a, b string) int { return cmp.Compare(len(ofBlock[b]), len(ofBlock[a])) }) {
			if !implied[block] {
				for _, further := range ofBlock[block] {
					implied[further] = further != block
				}
			}
		}
		for _, block := range list {
			if on, err := ParseAddress(block); err == nil {
				edges[n] = append(edges[n], Edge{Target: f.Resources[n].address.target(on), Direct: !implied[block]})
			}
		}
	}
	return edges
}

// dependencies lists the blocks that any of the resource's instances depends on.
func (r *Resource) dependencies() []string {
	var blocks []string
	last := ""
	for _, i := range r.Instances {
		if i.dependencies == last {
			continue
		}
		last = i.dependencies
		for _, block := range gjson.Parse(last).ForEach {
			if block.Type == gjson.String {
				blocks = append(blocks, block.Str)
			}
		}
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

// target gives a block the keys of the modules that it shares with a, since one instance of a module cannot refer
// to another.
func (a Address) target(block Address) string {
	for i := range min(len(a.modules), len(block.modules)) {
		if a.modules[i].name != block.modules[i].name {
			break
		}
		block.modules[i].key = a.modules[i].key
	}
	return block.Resource()
}
