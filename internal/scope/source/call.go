package source

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"stategraph/internal/diag"
	"stategraph/internal/scope"
)

// summary is what a call depends on in a module, and in all that it calls.
type summary struct {
	hash digest
	// sources holds the hashes of the local directories, its own among them.
	sources map[string]digest
	// providers holds the sources of the providers that it uses.
	providers map[string]bool
	// opaque is true if some of it cannot be read, so that it may use any provider.
	opaque bool
	// uses holds its paths, expanded.
	uses map[use]bool
	// unproven says why it can change while its hash stays, if it can.
	unproven string
}

// follow reads the module that a call names.
func (l *loader) follow(caller *module, call *decl, depth int) *summary {
	sourceText, at, ok := lastSetting(call.blocks, setSource)
	if !ok {
		return &summary{} // Only a companion names it, or the engine will refuse it.
	}
	versionText, _, _ := lastSetting(call.blocks, setVersion)
	sourcePattern := l.expand(caller, pattern(sourceText))
	source, constant := sourcePattern.known()
	version, constantVersion := l.expand(caller, pattern(versionText)).known()
	if !constant || !constantVersion || strings.Contains(string(sourcePattern), madeAbsolute) {
		return unprovenModule("the source or version of %s at %s is not a constant", call.address, at.pos(at.start))
	}
	dir, local := localSource(caller.dir, source)
	if !local {
		var r record
		r.text(source)
		r.text(version)
		return &summary{hash: r.sum(), opaque: true}
	}
	m, err := l.localModule(dir)
	switch {
	case err != nil && l.in.Host && isAbsent(err):
		l.refuseCall(at, "check its source", "there is no directory %s for %s", diag.Quote(dir), call.address)
	case err != nil:
		return unprovenModule("the module in %s cannot be read: %v", diag.Quote(dir), cause(err))
	case m.summary != nil:
		return m.summary
	case slices.Contains(l.calling, m):
		l.refuseCall(at, "check its source", "%s calls a module that it is in", call.address)
	case depth >= maxModuleDepth:
		l.refuseCall(at, "nest them less", "modules are nested more than %d deep", maxModuleDepth)
	case len(l.modules) > maxModules:
		l.refuseCall(at, "split the root module", "there are more than %d local modules", maxModules)
	default:
		l.calling = append(l.calling, m)
		m.summary = l.summarize(m, depth+1)
		l.calling = l.calling[:len(l.calling)-1]
		return m.summary
	}
	return &summary{}
}

func unprovenModule(format string, args ...any) *summary {
	return &summary{opaque: true, unproven: fmt.Sprintf(format, args...)}
}

func (l *loader) refuseCall(at placed, hint, format string, args ...any) {
	if len(l.mistakes) < maxMistakes {
		l.mistakes = append(l.mistakes, diag.Errorf(at.pos(at.start), format, args...).WithHint(hint))
	}
}

// localSource gives the directory of a source that is one.
func localSource(from, source string) (string, bool) {
	source = strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(source, "file::"), "file://"), `\`, "/")
	switch first, _, _ := strings.Cut(source, "/"); {
	case first == "." || first == "..":
		return path.Join(from, source), true
	case path.IsAbs(source):
		return path.Clean(source), true
	default:
		return "", false
	}
}

// localModule reads a directory once. Like the engine it follows links first, which decides where ".." leads.
func (l *loader) localModule(dir string) (*module, error) {
	if m := l.reached[dir]; m != nil {
		return m, nil
	}
	located, err := l.disk.locate(dir)
	if err != nil {
		return nil, err
	}
	l.disk.visit(dir)
	if located, err = l.disk.followLinks(located); err != nil {
		return nil, err
	}
	name := l.disk.nameOf(located)
	if path.IsAbs(dir) {
		name = path.Join("/", located)
	}
	if l.modules[name] == nil {
		entries, err := l.disk.list(name)
		if err != nil {
			return nil, err
		}
		l.modules[name] = l.readModule(name, entries)
	}
	l.reached[dir] = l.modules[name]
	return l.modules[name], nil
}

func (l *loader) summarize(m *module, depth int) *summary {
	s := &summary{sources: map[string]digest{}, providers: map[string]bool{}, uses: map[use]bool{}}
	var r record
	for _, d := range slices.SortedFunc(slices.Values(m.decls), func(a, b *decl) int { return cmp.Compare(a.address, b.address) }) {
		r.text(d.address)
		r.digest(d.hash())
		for _, config := range d.providers() {
			name, _, _ := strings.Cut(config, ".")
			s.providers[m.providerSource(name)] = true
		}
		for _, u := range l.usesOf(m, d) {
			s.uses[u] = true
		}
		if scope.KindOf(d.address) == scope.Module {
			called := l.follow(m, d, depth)
			r.digest(called.hash)
			maps.Copy(s.sources, called.sources)
			maps.Copy(s.providers, called.providers)
			maps.Copy(s.uses, called.uses)
			s.opaque = s.opaque || called.opaque
			s.unproven = cmp.Or(s.unproven, called.unproven)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.requirements)) {
		s.providers[m.providerSource(name)] = true
		r.text(name)
		r.text(m.providerSource(name))
		r.unordered(m.requirements[name])
	}
	if len(m.unknown) > 0 {
		s.opaque, s.unproven = true, notUnderstood(m.unknown[0])
	}
	s.hash = r.sum()
	s.sources[m.dir] = s.hash
	return s
}

func notUnderstood(b placed) string {
	return fmt.Sprintf("the %s block at %s is not understood", diag.Quote(b.name), b.pos(b.start))
}

// usesOf lists a declaration's paths, expanded, but for the many strings that can name nothing.
func (l *loader) usesOf(m *module, d *decl) []use {
	var uses []use
	kind := scope.KindOf(d.address)
	labels := (kind == scope.Local || kind == scope.Variable) && holdsLabels(d.address)
	for _, b := range d.all() {
		for _, u := range b.uses {
			if u.path = l.expand(m, u.path); u.how != mentioned || !labels && l.mayBePath(u.path) {
				uses = append(uses, u)
			}
		}
	}
	return uses
}

func (l *loader) mayBePath(p pattern) bool {
	return strings.ContainsAny(string(p), "/"+anchor) || p != "" && l.disk.exists(string(p))
}
