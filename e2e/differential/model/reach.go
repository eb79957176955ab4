package model

import "maps"

// link leads from a block to one that it reads. A call reads all of its source.
type link struct{ reader, read key }

func (c Config) links() (links []link) {
	for k, b := range c.blocks {
		for _, r := range b.edges() {
			links = append(links, link{k, key{k.dir, r.id}})
		}
		for in := range c.blocks {
			if b.source != "" && in.dir == b.source {
				links = append(links, link{k, in})
			}
		}
	}
	return links
}

// around returns some blocks with their neighbours, up to a number of links away in either direction.
func (c Config) around(start map[key]bool, steps int) map[key]bool {
	near, links := start, c.links()
	for range steps {
		next := maps.Clone(near)
		for _, l := range links {
			if near[l.reader] || near[l.read] {
				next[l.reader], next[l.read] = true, true
			}
		}
		near = next
	}
	return near
}

// meet reports whether anything but an output reads from both of two sets of blocks. That is the usual conflict.
func (c Config) meet(first, second map[key]bool) bool {
	first, second, links := maps.Clone(first), maps.Clone(second), c.links()
	for size := -1; size != len(first)+len(second); {
		size = len(first) + len(second)
		for _, l := range links {
			for _, reached := range []map[key]bool{first, second} {
				if reached[l.read] {
					reached[l.reader] = true
				}
			}
		}
	}
	for k := range first {
		if second[k] && !k.is(output) {
			return true
		}
	}
	return false
}
