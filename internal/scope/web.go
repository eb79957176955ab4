package scope

import (
	"maps"
	"slices"

	"stategraph/internal/sorted"
)

// web is a configuration and an outline taken together. Its edges are those of both: a block that is gone still has
// its dependents, and the state may hold dependents that this configuration has never heard of.
type web struct {
	config     Graph
	outline    Outline
	records    map[string]*Record
	dependents map[string][]string
	// destroyed is true if the state has had nodes, and has none left.
	destroyed bool
}

func weave(config Graph, outline Outline) *web {
	w := &web{config: config, outline: outline, records: make(map[string]*Record, len(outline.Records)), dependents: map[string][]string{}}
	w.destroyed = len(outline.Records) > 0 && !slices.ContainsFunc(outline.Records, Record.live)
	for i := range outline.Records {
		w.records[outline.Records[i].Address] = &outline.Records[i]
	}
	for address := range w.all {
		for _, need := range w.needs(address) {
			w.dependents[need] = append(w.dependents[need], address)
		}
	}
	return w
}

// all yields the nodes that are configured or live, in no order.
func (w *web) all(yield func(string) bool) {
	for address := range w.config.Nodes {
		if !yield(address) {
			return
		}
	}
	for address, r := range w.records {
		if !w.configured(address) && r.live() && !yield(address) {
			return
		}
	}
}

func (r Record) live() bool { return r.Hash != "" || r.Dirty || r.Resources > 0 }

func (w *web) configured(address string) bool {
	_, found := w.config.Nodes[address]
	return found
}

func (w *web) exists(address string) bool { return w.configured(address) || w.record(address).live() }

// record is the zero value for a node that was never applied.
func (w *web) record(address string) Record {
	if r := w.records[address]; r != nil {
		return *r
	}
	return Record{}
}

// applier is the zero value if nobody is known to have applied the node.
func (w *web) applier(address string) Party {
	if by := w.record(address).By; by > 0 && by <= len(w.outline.Appliers) {
		return w.outline.Appliers[by-1]
	}
	return Party{}
}

// edited reports whether a node's configuration is not the one last applied.
func (w *web) edited(address string) bool {
	return w.config.Nodes[address].Hash != w.record(address).Hash
}

// differs reports whether a plan might find anything to do in the node itself.
func (w *web) differs(address string) bool {
	r := w.record(address)
	return w.edited(address) || r.Dirty || w.config.Unproven[address] != "" || r.Resources > 0 && !w.configured(address)
}

func (w *web) needs(address string) []string {
	now, then := w.config.Nodes[address].Needs, w.record(address).Needs
	if len(then) == 0 || slices.Equal(now, then) {
		return now
	}
	return sorted.Union(now, then)
}

func (w *web) dependentsOf(address string) []string {
	slices.Sort(w.dependents[address]) // Few lists are ever walked, so they are put in order only then.
	return w.dependents[address]
}

// reach is a set of nodes, each with the one from which it was first reached. The starts have none.
type reach map[string]string

func (r reach) has(address string) bool {
	_, found := r[address]
	return found
}

func (r reach) sorted() []string { return slices.Sorted(maps.Keys(r)) }

// walk follows edges breadth first, so that each node is explained by a shortest path.
func (w *web) walk(starts []string, next func(string) []string) reach {
	found, queue := make(reach, len(starts)), slices.Clone(starts)
	for _, start := range starts {
		found[start] = ""
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, address := range next(queue[0]) {
			if !found.has(address) && w.exists(address) {
				found[address], queue = queue[0], append(queue, address)
			}
		}
	}
	return found
}

// Diff returns the nodes that differ between two configurations.
func Diff(before, after Graph) map[string]bool {
	changed := map[string]bool{}
	for _, nodes := range []map[string]Node{before.Nodes, after.Nodes} {
		for address := range nodes {
			if before.Nodes[address].Hash != after.Nodes[address].Hash {
				changed[address] = true
			}
		}
	}
	return changed
}
