package source

import (
	"bytes"
	"slices"

	"stategraph/internal/scope"
)

// Prune returns the root module's configuration files that differ, by name, once all but some nodes are blanked.
// Every line keeps its number.
func (c *Config) Prune(keep func(address string) bool) map[string][]byte {
	pruned := map[string][]byte{}
	for _, f := range c.files {
		if text, changed := f.prune(keep); changed {
			pruned[f.name] = text
		}
	}
	return pruned
}

func (f *file) prune(keep func(string) bool) (out []byte, changed bool) {
	done := 0
	for b := range f.blocks() {
		start, end := b.chunk.start+b.start, b.chunk.start+b.end
		if start < done || b.isKept(keep) { // The first is true within what was just blanked.
			continue
		}
		out = append(out, f.src[done:start]...)
		if m := b.chunk.member; m != nil && !m.inArray && b.start == 0 {
			out = append(out, "null"...) // The engine refuses a label with nothing under it.
		}
		for range bytes.Count(f.src[start:end], []byte("\n")) {
			out = append(out, '\n')
		}
		done, changed = end, true
	}
	if !changed {
		return nil, false
	}
	if out = append(out, f.src[done:]...); f.isJSON() {
		out = dropStrayCommas(out)
	}
	return out, true
}

func (b *block) isKept(keep func(string) bool) bool {
	switch b.kind {
	case declaration:
		return isNeverPruned(b.name) || keep(b.name) || slices.ContainsFunc(b.with, keep)
	case localsBlock, companion:
		return slices.ContainsFunc(b.with, keep)
	default:
		return true
	}
}

func isNeverPruned(address string) bool {
	kind := scope.KindOf(address)
	return kind == scope.Variable || kind == scope.Provider || kind == scope.File
}
