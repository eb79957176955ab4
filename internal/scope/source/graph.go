package source

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"stategraph/internal/scope"
)

// builder makes the graph of a root module.
type builder struct {
	*loader
	scope.Graph
	root      *module
	providers *providerSet
	// uses holds the paths of each node that has any.
	uses map[string][]use
}

func (l *loader) build(root *module) scope.Graph {
	b := builder{loader: l, root: root, providers: l.readProviders(root), uses: map[string][]use{}}
	b.Graph = scope.Graph{Nodes: make(map[string]scope.Node, len(root.decls)), Given: map[string]bool{}, Unproven: map[string]string{}}
	b.Guards = map[string]bool{}
	b.addVariables() // First, since paths and sources may use their values.
	for _, d := range root.decls {
		if scope.KindOf(d.address) != scope.Variable {
			b.addDeclaration(d, d.hash())
		}
	}
	if len(l.mistakes) > 0 {
		return scope.Graph{}
	}
	for address := range b.providers.sources {
		b.Nodes[address] = scope.Node{Address: address, Hash: b.providers.hash(address).String(), Needs: b.Nodes[address].Needs}
	}
	b.addFiles()
	b.pin()
	for _, unknown := range root.unknown[:min(len(root.unknown), maxMistakes)] {
		b.Doubts = append(b.Doubts, notUnderstood(unknown))
	}
	b.Doubts = sortedSet(b.Doubts)
	return b.Graph
}

func (b *builder) addVariables() {
	assigned := b.readAssignments()
	var variables []*decl
	hashes := map[*decl]digest{}
	for _, d := range b.root.decls {
		if scope.KindOf(d.address) != scope.Variable {
			continue
		}
		v := assigned.evaluate(d)
		variables, hashes[d] = append(variables, d), v.hash
		b.variables.add(d, v)
		if v.given {
			b.Given[d.address] = true
		}
		if assigned.unproven != "" {
			b.Unproven[d.address] = assigned.unproven
		}
		// A path is shown in its node's address, so it is never made of a secret.
		if d.is(setSensitive) {
			continue
		}
		if !holdsLabels(d.address) {
			b.use(d.address, b.mentions(v.value))
		}
		if text, ok := stringOf(v.value); ok {
			b.root.values[d.address] = literalPattern(text)
		}
	}
	for _, d := range variables {
		b.addDeclaration(d, hashes[d])
	}
}

func (b *builder) addDeclaration(d *decl, hash digest) {
	needs := b.references(d.all())
	for _, config := range d.providers() {
		needs = append(needs, b.providers.configured(config)...)
	}
	switch scope.KindOf(d.address) {
	case scope.Provider:
		if b.providers.sources[d.address] == "" { // The built-in one.
			return
		}
	case scope.Module:
		called := b.follow(b.root, d, 0)
		var r record
		r.digest(hash)
		r.digest(called.hash)
		hash = r.sum()
		needs = slices.Concat(needs, b.providers.inherited(called), b.addSources(called))
		b.use(d.address, slices.Collect(maps.Keys(called.uses)))
		if called.unproven != "" {
			b.Unproven[d.address] = called.unproven
		}
	case scope.Output:
		if d.is(setGuard) {
			b.Guards[d.address] = true
		}
	default:
	}
	b.use(d.address, b.usesOf(b.root, d))
	b.Nodes[d.address] = scope.Node{Address: d.address, Hash: hash.String(), Needs: edges(d.address, needs)}
}

// addSources gives each directory that a call reads a node, which is all that an edit of the directory and a new call
// of it have in common. It returns their addresses.
func (b *builder) addSources(called *summary) (addresses []string) {
	for dir, hash := range called.sources {
		address := contentAddress("source", dir)
		b.Nodes[address], addresses = scope.Node{Address: address, Hash: hash.String()}, append(addresses, address)
	}
	return addresses
}

// references lists the declared nodes that some blocks refer to, and those that they are kept with.
func (b *builder) references(blocks []placed) []string {
	var needs []string
	for _, block := range blocks {
		needs = append(needs, block.with...)
		for _, r := range block.refs {
			if scope.KindOf(r.address) != scope.Provider && b.root.declares(r.address) {
				needs = append(needs, r.address)
			}
		}
	}
	return needs
}

func (b *builder) use(address string, uses []use) {
	if len(uses) > 0 {
		b.uses[address] = append(b.uses[address], uses...)
	}
}

func edges(from string, to []string) []string {
	if to = slices.DeleteFunc(sortedSet(to), func(address string) bool { return address == from }); len(to) == 0 {
		return nil
	}
	return to
}

func (b *builder) addFiles() {
	k := b.newLinker(b.root, b.uses)
	for _, address := range slices.Sorted(maps.Keys(b.uses)) {
		uses := b.uses[address]
		slices.SortFunc(uses, func(a, b use) int { return cmp.Or(cmp.Compare(a.how, b.how), cmp.Compare(a.path, b.path)) })
		found := links{node: address}
		for _, u := range uses {
			k.link(&found, u)
		}
		if found.open {
			b.linkAbsolute(k, &found, address, map[string]bool{})
		}
		b.addLinks(found)
	}
	for address, c := range k.contents {
		b.Nodes[address] = scope.Node{Address: address, Hash: c.hash.String(), Needs: slices.Concat(c.writers, k.within(c))}
		c.nested.node, c.nested.unproven = address, cmp.Or(c.unproven, c.nested.unproven)
		b.addLinks(c.nested)
	}
}

// linkAbsolute links the absolute paths that can reach a read through locals and variables. No tree holds them.
func (b *builder) linkAbsolute(k *linker, to *links, address string, seen map[string]bool) {
	seen[address] = true
	for _, u := range b.uses[address] {
		if name, exact := k.name(u.path); u.how == mentioned && exact && path.IsAbs(name) {
			if info, err := b.disk.stat(name); err == nil && info.Mode().IsRegular() {
				k.need(to, k.file(name), true)
			}
		}
	}
	for _, need := range b.Nodes[address].Needs {
		if kind := scope.KindOf(need); !seen[need] && (kind == scope.Local || kind == scope.Variable) {
			b.linkAbsolute(k, to, need, seen)
		}
	}
}

func (b *builder) addLinks(found links) {
	node := b.Nodes[found.node]
	node.Needs = edges(found.node, append(node.Needs, found.needs...))
	b.Nodes[found.node] = node
	if found.unproven != "" && b.Unproven[found.node] == "" {
		b.Unproven[found.node] = found.unproven
	}
	if found.doubt != "" {
		b.Doubts = append(b.Doubts, found.doubt)
	}
}

// pin lists what the blocks that are never pruned refer to, but for what is there anyway and needs nothing that is not.
func (b *builder) pin() {
	referred := b.references(b.root.settings)
	for _, d := range b.root.decls {
		if isNeverPruned(d.address) {
			needs := b.Nodes[d.address].Needs
			// The files that a variable's value names are read, if at all, by the blocks that use it.
			if _, isNode := b.Nodes[d.address]; !isNode || scope.KindOf(d.address) == scope.Variable {
				needs = b.references(d.blocks)
			}
			referred = append(referred, needs...)
		}
	}
	for _, address := range sortedSet(referred) {
		if !isNeverPruned(address) || slices.ContainsFunc(b.Nodes[address].Needs, func(need string) bool { return !isNeverPruned(need) }) {
			b.Pinned = append(b.Pinned, address)
		}
	}
}
