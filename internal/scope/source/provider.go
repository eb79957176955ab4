package source

import (
	"maps"
	"slices"
	"strings"

	"stategraph/internal/scope"
)

const (
	lockFile        = ".terraform.lock.hcl"
	builtinProvider = "builtin/terraform"
	providerPrefix  = string(scope.Provider) + "."
)

// providers lists the provider configurations that a declaration is or uses, as NAME or NAME.ALIAS.
func (d *decl) providers() []string {
	var configs []string
	for _, b := range d.all() {
		for _, r := range b.refs {
			if config, ok := strings.CutPrefix(r.address, providerPrefix); ok {
				configs = append(configs, config)
			}
		}
	}
	switch kind := scope.KindOf(d.address); kind {
	case scope.Provider:
		configs = append(configs, strings.TrimPrefix(d.address, providerPrefix))
	case scope.Resource, scope.Data, scope.Ephemeral:
		if _, _, explicit := lastSetting(d.blocks, setProvider); !explicit && len(d.blocks) > 0 {
			name := d.address[:strings.LastIndexByte(d.address, '.')]
			name, _, _ = strings.Cut(name[strings.IndexByte(name, '.')+1:], "_")
			configs = append(configs, name)
		}
	default:
	}
	return configs
}

// providerSource gives the NAMESPACE/TYPE of a local name.
func (m *module) providerSource(name string) string {
	source, _, _ := lastSetting(m.requirements[name], setSource)
	switch {
	case source != "":
		return withoutHost(source)
	case name == "terraform":
		return builtinProvider
	default:
		return withoutHost(name)
	}
}

// withoutHost drops the registry, which differs between the engines.
func withoutHost(source string) string {
	parts := append([]string{"hashicorp"}, strings.Split(strings.ToLower(source), "/")...)
	return strings.Join(parts[len(parts)-2:], "/")
}

// providerSet names the root module's provider nodes. The engine matches providers by source, not by local name.
type providerSet struct {
	root *module
	// names holds the local names that the root module declares, and locked the lock file's versions, by source.
	names, locked map[string][]string
	// sources holds the source of each node that is needed, by address.
	sources map[string]string
}

func (l *loader) readProviders(root *module) *providerSet {
	p := &providerSet{root: root, names: map[string][]string{}, locked: l.readLockFile(), sources: map[string]string{}}
	configs := slices.Collect(maps.Keys(root.requirements))
	for _, d := range root.decls {
		if config, ok := strings.CutPrefix(d.address, providerPrefix); ok {
			configs = append(configs, config)
		}
	}
	for _, config := range configs {
		name, _, _ := strings.Cut(config, ".")
		if source := root.providerSource(name); !slices.Contains(p.names[source], name) {
			p.names[source] = append(p.names[source], name)
		}
	}
	for _, config := range configs {
		p.configured(config)
	}
	return p
}

func (l *loader) readLockFile() map[string][]string {
	f := &file{name: lockFile}
	var err error
	if f.src, err = l.disk.read(lockFile, maxBlockBytes); err != nil {
		if !isAbsent(err) {
			l.unreadable(lockFile, err)
		}
		return nil
	}
	body, diags := parseBody(f.src)
	if diags.HasErrors() {
		l.syntaxErrors(f, 0, diags)
		return nil
	}
	locked := map[string][]string{}
	for _, b := range body.Blocks {
		if attr := b.Body.Attributes["version"]; b.Type == "provider" && len(b.Labels) == 1 && attr != nil {
			version, _ := constantString(attr.Expr)
			source := withoutHost(b.Labels[0])
			locked[source] = sortedSet(append(locked[source], version))
		}
	}
	return locked
}

// configured lists the nodes for the root module's NAME or NAME.ALIAS.
func (p *providerSet) configured(config string) []string {
	name, _, _ := strings.Cut(config, ".")
	source := p.root.providerSource(name)
	if source == builtinProvider {
		return nil
	}
	addresses := []string{p.need(config, source)}
	for _, other := range p.names[source] {
		if other != name && p.root.declares(providerPrefix+other+config[len(name):]) {
			addresses = append(addresses, p.need(other+config[len(name):], source))
		}
	}
	return addresses
}

// inherited lists the nodes for the default configurations that a called module can use.
func (p *providerSet) inherited(called *summary) []string {
	sources := slices.Collect(maps.Keys(called.providers))
	if called.opaque {
		sources = slices.AppendSeq(slices.AppendSeq(sources, maps.Keys(p.names)), maps.Keys(p.locked))
	}
	var addresses []string
	for _, source := range sources {
		if source == builtinProvider {
			continue
		}
		names := p.names[source]
		if len(names) == 0 {
			// The source stands in for a local name, unless the name that it implies means the same.
			if _, name, _ := strings.Cut(source, "/"); p.root.providerSource(name) == source {
				names = []string{name}
			} else {
				names = []string{source}
			}
		}
		for _, name := range names {
			addresses = append(addresses, p.need(name, source))
		}
	}
	return addresses
}

func (p *providerSet) need(config, source string) string {
	address := providerPrefix + config
	p.sources[address] = source
	return address
}

// hash covers a provider's blocks, its requirements and its locked version.
func (p *providerSet) hash(address string) digest {
	var r record
	if d := p.root.byAddress[address]; d != nil {
		r.digest(d.hash())
	}
	source := p.sources[address]
	name, _, _ := strings.Cut(strings.TrimPrefix(address, providerPrefix), ".")
	r.text(source)
	r.unordered(p.root.requirements[name])
	writeList(&r, p.locked[source], r.text)
	return r.sum()
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}
