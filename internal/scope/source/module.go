package source

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"

	"stategraph/internal/diag"
	"stategraph/internal/scope"
)

// module is the configuration in one directory.
type module struct {
	dir   string
	files []*file
	// decls are in the order of the source.
	decls     []*decl
	byAddress map[string]*decl
	// settings holds the terraform blocks, and requirements their parts by provider, each with overrides last.
	settings     []placed
	requirements map[string][]placed
	// unknown lists the blocks that are not understood.
	unknown []placed
	// values remembers the values of symbols.
	values map[string]pattern
	// summary is set once all the modules that it calls are read.
	summary *summary
}

// decl is all that a module says of one address.
type decl struct {
	address string
	// blocks holds the declaration and then its overrides. It is empty if only companions name the address.
	blocks     []placed
	companions []placed
}

func (l *loader) readModule(dir string, entries []fs.DirEntry) *module {
	before := len(l.mistakes)
	m := &module{dir: dir, files: l.readFiles(dir, entries), requirements: map[string][]placed{}, values: map[string]pattern{}}
	parsed := len(l.mistakes) == before
	size := 0
	for _, f := range m.files {
		size += len(f.chunks)
	}
	m.byAddress = make(map[string]*decl, size)
	for _, overrides := range []bool{false, true} {
		for _, f := range m.files {
			if f.isOverride() == overrides {
				for b := range f.blocks() {
					l.place(m, b, overrides)
				}
			}
		}
	}
	if parsed { // Otherwise what seems undeclared may be in the broken file.
		l.checkReferences(m)
	}
	return m
}

func (l *loader) place(m *module, b placed, override bool) {
	switch b.kind {
	case declaration:
		d := m.declare(b.name)
		if len(d.blocks) > 0 && !override && len(l.mistakes) < maxMistakes {
			first := d.blocks[0]
			l.mistakes = append(l.mistakes, diag.Errorf(b.pos(b.start), "%s is already declared at %s", b.name, first.pos(first.start)).
				WithHint("remove or rename one"))
		}
		d.blocks = append(d.blocks, b)
	case companion:
		for _, address := range slices.Compact(slices.Clone(b.with)) {
			d := m.declare(address)
			d.companions = append(d.companions, b)
		}
	case terraformBlock:
		m.settings = append(m.settings, b)
	case requirement:
		m.requirements[b.name] = append(m.requirements[b.name], b)
	case unknownBlock:
		m.unknown = append(m.unknown, b)
	case localsBlock:
	}
}

func (m *module) declare(address string) *decl {
	d := m.byAddress[address]
	if d == nil {
		d = &decl{address: address}
		m.byAddress[address] = d
		m.decls = append(m.decls, d)
	}
	return d
}

func (m *module) declares(address string) bool {
	d := m.byAddress[address]
	return d != nil && len(d.blocks) > 0
}

func (l *loader) checkReferences(m *module) {
	if len(m.unknown) > 0 {
		return // Such a block may declare anything.
	}
	for _, d := range m.decls {
		// An override may replace the argument that has the reference, so only the last block is certain.
		for _, blocks := range [][]placed{d.blocks[max(0, len(d.blocks)-1):], d.companions} {
			for _, b := range blocks {
				for _, r := range b.refs {
					if r.sure && !m.declares(r.address) && len(l.mistakes) < maxMistakes {
						l.mistakes = append(l.mistakes, diag.Errorf(b.pos(r.at), "%s is not declared", r.address).WithHint(m.remedy(r.address)))
					}
				}
			}
		}
	}
}

func (m *module) remedy(undeclared string) string {
	var alike []string
	for _, d := range m.decls {
		if len(d.blocks) > 0 && scope.KindOf(d.address) == scope.KindOf(undeclared) {
			alike = append(alike, d.address)
		}
	}
	if near, ok := diag.Suggest(undeclared, alike); ok {
		return fmt.Sprintf("did you mean %s?", near)
	}
	return "declare it, or remove the reference"
}

// all lists the blocks and the companions.
func (d *decl) all() []placed {
	if len(d.companions) == 0 {
		return d.blocks
	}
	return slices.Concat(d.blocks, d.companions)
}

func (d *decl) hash() digest {
	if len(d.blocks) == 1 && len(d.companions) == 0 {
		return d.blocks[0].hash
	}
	var r record
	writeList(&r, d.blocks, func(b placed) { r.digest(b.hash) })
	r.unordered(d.companions)
	return r.sum()
}

// unordered records blocks whose order does not matter.
func (r *record) unordered(blocks []placed) {
	sorted := slices.SortedFunc(slices.Values(blocks), func(a, b placed) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	writeList(r, sorted, func(b placed) { r.digest(b.hash) })
}

// lastSetting finds the setting that is in force after overrides, and the block that has it.
func lastSetting(blocks []placed, key settingKey) (string, placed, bool) {
	for _, b := range slices.Backward(blocks) {
		if value, ok := b.setting(key); ok {
			return value, b, true
		}
	}
	return "", placed{}, false
}

// expand fills in a pattern with what is constant in a module.
func (l *loader) expand(m *module, p pattern) pattern { return l.expandAt(m, p, 0) }

func (l *loader) expandAt(m *module, p pattern, depth int) pattern {
	return p.expand(func(symbol string) pattern {
		switch symbol {
		case "path.module":
			return anchor + literalPattern(m.dir)
		case "terraform.workspace":
			return literalPattern(l.in.Workspace)
		}
		value, ok := m.values[symbol]
		if ok {
			return value
		}
		value, m.values[symbol] = anything, anything // This also ends a cycle.
		if d := m.byAddress[symbol]; d != nil && depth < maxNesting {
			if text, _, ok := lastSetting(d.blocks, setValue); ok {
				value = l.expandAt(m, pattern(text), depth+1)
			}
		}
		m.values[symbol] = value
		return value
	})
}
