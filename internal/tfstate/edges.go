package tfstate

import (
	"cmp"
	"slices"
	"strings"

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
//
// A state names them without module keys. Within a module that has several instances, one is taken to be in the
// resource's own, or every change would seem to reach them all. Another instance's counts if the resource holds its
// id. That suits a blast radius, but is a guess: nothing that must be safe may rest on it.
func (f *File) Edges() [][]Edge {
	var (
		lists   = make([]*needs, len(f.Resources))
		byText  = map[string]*needs{}
		ofBlock = map[string]*needs{}
	)
	for n := range f.Resources {
		blocks := f.Resources[n].Dependencies()
		text := strings.Join(blocks, "\n")
		if byText[text] == nil {
			byText[text] = &needs{blocks: blocks}
		}
		lists[n], ofBlock[f.Resources[n].Block()] = byText[text], byText[text]
	}
	for _, list := range byText {
		list.resolve(ofBlock)
	}

	edges, owners := make([][]Edge, len(lists)), f.keyedOwners()
	for n, list := range lists {
		r, narrowed := &f.Resources[n], map[string]string{}
		for _, on := range list.resolved {
			target := r.address.target(on.address)
			if edges[n] = append(edges[n], Edge{Target: target, Direct: on.direct}); target != on.block {
				narrowed[on.block] = target
			}
		}
		if len(narrowed) > 0 {
			edges[n] = append(edges[n], r.edgesToSiblings(narrowed, owners)...)
		}
	}
	return edges
}

// needs is a list of dependencies, shared by all the resources that have it. depends_on between modules makes many
// long lists that are the same.
type needs struct {
	blocks   []string
	resolved []need
}

type need struct {
	block   string
	address Address
	direct  bool
}

func (list *needs) resolve(ofBlock map[string]*needs) {
	further := func(block string) []string {
		if theirs := ofBlock[block]; theirs != nil {
			return theirs.blocks
		}
		return nil
	}
	// The longest list holds most of the others, which then need no look: a chain costs no more than its text.
	implied, seen := map[string]bool{}, map[*needs]bool{}
	for _, block := range slices.SortedStableFunc(slices.Values(list.blocks), func(a, b string) int { return cmp.Compare(len(further(b)), len(further(a))) }) {
		if !implied[block] && !seen[ofBlock[block]] {
			seen[ofBlock[block]] = true
			for _, other := range further(block) {
				implied[other] = other != block
			}
		}
	}
	for _, block := range list.blocks {
		if address, err := ParseAddress(block); err == nil {
			list.resolved = append(list.resolved, need{block: block, address: address, direct: !implied[block]})
		}
	}
}

// Dependencies lists the blocks that any of the resource's instances depends on.
func (r *Resource) Dependencies() []string {
	var blocks []string
	last := ""
	for _, i := range r.Instances {
		if i.dependencies == last {
			continue
		}
		last = i.dependencies
		blocks = append(blocks, i.Dependencies()...)
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

// target gives a block the keys of the modules that it shares with a.
func (a Address) target(block Address) string {
	block.modules = slices.Clone(block.modules)
	for i := range min(len(a.modules), len(block.modules)) {
		if a.modules[i].name != block.modules[i].name {
			break
		}
		block.modules[i].key = a.modules[i].key
	}
	return block.Resource()
}

// keyedOwners finds, by their ids, the resources in modules that have keys. An id that several have names none.
func (f *File) keyedOwners() map[string]*Resource {
	owners := map[string]*Resource{}
	for n := range f.Resources {
		r := &f.Resources[n]
		if !strings.Contains(r.Module, "[") {
			continue
		}
		for _, i := range r.Instances {
			for _, id := range gjson.GetMany(i.attributes, "id", "arn", "self_link") {
				if owner, taken := owners[id.Str]; taken && owner != r {
					owners[id.Str] = nil
				} else if id.Str != "" {
					owners[id.Str] = r
				}
			}
		}
	}
	return owners
}

// edgesToSiblings finds the dependencies that lie in other instances of the resource's modules. narrowed holds the
// target that each block has been given.
func (r *Resource) edgesToSiblings(narrowed map[string]string, owners map[string]*Resource) []Edge {
	var edges []Edge
	for _, i := range r.Instances {
		eachString(gjson.Parse(i.attributes), "", func(_, text string) {
			if owner := owners[text]; owner != nil && owner != r {
				if target, needed := narrowed[owner.Block()]; needed && !slices.Contains(owner.AnswersTo(), target) {
					edges = append(edges, Edge{Target: owner.Address(), Direct: true})
				}
			}
		})
	}
	slices.SortFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Target, b.Target) })
	return slices.Compact(edges)
}
