// Package model generates small root modules of terraform_data, and changes to them. It shares no code with the scope
// analysis that it is there to test.
//
// Every block has a string as its value, made of the values of all that it refers to. So a change shows in each block
// downstream, and an edge that the analysis misses shows as a difference between two plans.
package model

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// Config is a root module, with the sources of the modules that it calls. A change makes a new one.
type Config struct {
	blocks map[key]block
	places map[key]place
}

// key names a block. The root module's dir is empty.
type key struct {
	dir string
	id
}

// id names a block within its module.
type id struct {
	kind kind
	name string
}

// kind is a sort of block. Those that can be referred to are the first word of their addresses.
type kind string

const (
	resource kind = "terraform_data"
	call     kind = "module"
	local    kind = "local"
	variable kind = "var"
	output   kind = "output"
	file     kind = "file"
	template kind = "template"
	moved    kind = "moved"
	removed  kind = "removed"
)

func (i id) address() string { return string(i.kind) + "." + i.name }

func (i id) is(kinds ...kind) bool { return slices.Contains(kinds, i.kind) }

// Every module has this variable, and every one that is called has this output.
var (
	inlet  = id{variable, "in"}
	outlet = id{output, "out"}
)

// block has the fields of every kind. Its slices are shared between configurations, so they are never written to.
type block struct {
	// rank keeps references from forming a cycle, even in a merge: they lead only to lower ranks.
	rank float64
	// value is a resource's input, a call's argument, a variable's default or a file's text.
	value expr
	// override takes the place of value, from an override file.
	override expr
	repeat   repeat

	// dependsOn and replaceTriggeredBy have at most one reference each.
	dependsOn           []ref
	replaceTriggeredBy  []ref
	triggersReplace     expr
	createBeforeDestroy bool

	// source is the directory that a call names.
	source string
	// tfvars and flag are a variable's values from a file and from the command line, if it has them.
	tfvars, flag string
	// from and to are the addresses in a moved or a removed block.
	from, to string
}

// expr is a word followed by the values of some blocks. Without a word it is absent.
type expr struct {
	word string
	refs []ref
}

func (e expr) present() bool { return e.word != "" }

// ref is a reference. Its form chooses among the ways to write it.
type ref struct {
	id
	form int
}

// repeat is a count or a for_each.
type repeat struct {
	argument string
	// size is the number of instances, unless by names a variable whose length gives it.
	size int
	by   []ref
}

// The arguments that repeat a block.
const (
	count   = "count"
	forEach = "for_each"
)

func (r repeat) mayBeEmpty() bool { return r.argument != "" && (r.size == 0 || len(r.by) > 0) }

// place is where and how a block is written.
type place struct {
	file string
	// loose adds comments and spaces.
	loose bool
}

// effective returns the expression that gives the block its value.
func (b *block) effective() *expr {
	if b.override.present() {
		return &b.override
	}
	return &b.value
}

// edges lists the references that take effect.
func (b *block) edges() []ref {
	return slices.Concat(b.effective().refs, b.triggersReplace.refs, b.repeat.by, b.dependsOn, b.replaceTriggeredBy)
}

// rewrite replaces each reference by what f returns, or drops it.
func (b *block) rewrite(f func(ref) (ref, bool)) {
	for _, list := range []*[]ref{&b.value.refs, &b.override.refs, &b.triggersReplace.refs, &b.repeat.by, &b.dependsOn, &b.replaceTriggeredBy} {
		*list = rewritten(*list, f)
	}
}

func rewritten(refs []ref, f func(ref) (ref, bool)) (kept []ref) {
	for _, r := range refs {
		if r, keep := f(r); keep {
			kept = append(kept, r)
		}
	}
	return kept
}

func (c Config) clone() Config { return Config{maps.Clone(c.blocks), maps.Clone(c.places)} }

func (c Config) has(k key) bool {
	_, found := c.blocks[k]
	return found
}

// keys lists the blocks in an order that is the same on every run.
func (c Config) keys() []key {
	return slices.SortedFunc(maps.Keys(c.blocks), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind))
	})
}

// diff returns the blocks that differ in more than their place.
func (c Config) diff(other Config) map[key]bool {
	differing := map[key]bool{}
	for _, k := range slices.Concat(c.keys(), other.keys()) {
		if !reflect.DeepEqual(c.blocks[k], other.blocks[k]) {
			differing[k] = true
		}
	}
	return differing
}

// merge joins two changes to c, unless both touch one block. The result need not be valid.
func (c Config) merge(first, second Config) (merged Config, ok bool) {
	merged, taken := first.clone(), c.diff(first)
	for k := range c.diff(second) {
		if taken[k] {
			return Config{}, false
		}
		if merged.blocks[k] = second.blocks[k]; !second.has(k) {
			delete(merged.blocks, k)
		}
	}
	for k, p := range second.places {
		if p != c.places[k] {
			merged.places[k] = p
		}
	}
	merged.dropUnused()
	return merged, true
}
