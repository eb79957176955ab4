package model

import (
	"slices"
	"strings"
)

// The prefixes of sources' directories. The root calls either, an outer module calls inner ones, and those call none.
const (
	outer = "modules/outer"
	inner = "modules/inner"
)

// draft is a configuration that is being edited.
type draft struct {
	*Generator
	Config
	// focus holds the blocks to choose where there is a choice.
	focus map[key]bool
}

// edit makes one of some edits, by weight, and returns its name.
func (d *draft) edit(edits []edit) string {
	var urn []edit
	for _, e := range edits {
		urn = append(urn, slices.Repeat([]edit{e}, e.weight)...)
	}
	for {
		if e := oneOf(d.Generator, urn...); e.apply(d) {
			d.tidy()
			return e.name
		}
	}
}

// pick chooses a block that fits. Most often it is one of the root module, where the analysis is finest.
func (d *draft) pick(fits func(key, block) bool) (key, bool) {
	keys := slices.DeleteFunc(d.keys(), func(k key) bool { return !fits(k, d.blocks[k]) })
	if len(keys) == 0 {
		return key{}, false
	}
	keys = preferring(keys, func(k key) bool { return d.focus[k] })
	if !d.oneIn(3) {
		keys = preferring(keys, func(k key) bool { return k.dir == "" })
	}
	return oneOf(d.Generator, keys...), true
}

func preferring(keys []key, better func(key) bool) []key {
	if !slices.ContainsFunc(keys, better) {
		return keys
	}
	return slices.DeleteFunc(keys, func(k key) bool { return !better(k) })
}

func ofKind(kinds ...kind) func(key, block) bool {
	return func(k key, _ block) bool { return k.is(kinds...) }
}

// target chooses something for a block to refer to. It returns one reference, or none.
func (d *draft) target(from key, rank float64, kinds ...kind) []ref {
	to, found := d.pick(func(k key, b block) bool { return k.dir == from.dir && k.is(kinds...) && b.rank < rank })
	if !found {
		return nil
	}
	return []ref{d.refTo(to)}
}

func (d *draft) valueTarget(from key, rank float64) []ref {
	return d.target(from, rank, resource, call, local, variable)
}

func (d *draft) put(k key, b block) key {
	d.blocks[k], d.places[k] = b, d.place()
	return k
}

func (d *draft) newKey(dir string, k kind) key {
	return key{dir, id{k, d.fresh(string(k[:1]))}}
}

// add makes a block, which may refer to those that there are.
func (d *draft) add(dir string, of kind) key {
	k, b := d.newKey(dir, of), block{value: d.literal()}
	switch of {
	case variable, file:
		return d.put(k, b)
	case template:
		b.value.refs = []ref{d.refTo(d.add(dir, file))}
		return d.put(k, b)
	case call:
		b.source = d.sourceFor(dir)
	default:
	}
	if b.rank = d.rand.Float64(); of == output {
		b.rank = 1
	}
	if of != resource || !d.oneIn(3) {
		b.value.refs = d.valueTarget(k, b.rank)
	}
	return d.put(k, b)
}

// sourceFor returns a source that a module may call: a new one, or one that it then shares with another call.
func (d *draft) sourceFor(caller string) string {
	prefix := inner
	if caller == "" && d.oneIn(2) {
		prefix = outer
	}
	if k, found := d.pick(func(k key, _ block) bool { return strings.HasPrefix(k.dir, prefix) }); found && d.oneIn(2) {
		return k.dir
	}
	dir := d.fresh(prefix)
	previous := d.put(key{dir, inlet}, block{value: d.literal()})
	link := func(k key, b block) {
		b.value = expr{d.word(), []ref{d.refTo(previous)}}
		previous = d.put(k, b)
	}
	link(d.newKey(dir, resource), block{rank: 0.3})
	if prefix == outer {
		link(d.newKey(dir, call), block{rank: 0.6, source: d.sourceFor(dir)})
	}
	link(key{dir, outlet}, block{rank: 1})
	return dir
}

// addGatherer adds an output of three or more resources.
func (d *draft) addGatherer() bool {
	keys := slices.DeleteFunc(d.keys(), func(k key) bool { return k.dir != "" || !k.is(resource) })
	if len(keys) < 3 {
		return false
	}
	b := block{rank: 1, value: d.literal()}
	for _, i := range d.rand.Perm(len(keys))[:min(len(keys), 3+d.rand.IntN(3))] {
		b.value.refs = append(b.value.refs, d.refTo(keys[i]))
	}
	k := d.newKey("", output)
	if d.oneIn(2) {
		b.value.refs = append(b.value.refs, d.target(k, 1, call, local, variable)...)
	}
	d.put(k, b)
	return true
}
