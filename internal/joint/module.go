package joint

import (
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"stategraph/internal/scope"
)

var configName = regexp.MustCompile(`^([^.].*)\.(tf|tofu)(\.json)?$`)

// topLevel lists the blocks that may hold anything to rewrite or to refuse.
var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "terraform"}, {Type: "locals"}, {Type: "import"}, {Type: "removed"},
	{Type: "variable", LabelNames: []string{"name"}}, {Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}}, {Type: "provider", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}}, {Type: "action", LabelNames: []string{"type", "name"}},
}}

// module is a root module, or one that it calls.
type module struct {
	site Site
	root *Root
	// dir is its path from the working directory.
	dir string
	// names and blocks have those of override files last.
	names  []string
	files  map[string]*text
	blocks []block
	// nodes holds the addresses of its blocks.
	nodes  map[string]bool
	locals hcl.Attributes
	listed []expression
	// resolved holds the addresses of the reads whose settings are overridden.
	resolved []string
	// values holds the variables and the locals that have been worked out, by address.
	values map[string]cty.Value
}

// readModule reads the files that the engine would.
func readModule(site Site, root *Root, dir string) (*module, error) {
	names, err := configFiles(site, dir)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, name := range names {
		if sources[name], err = fs.ReadFile(site.FS, site.path(path.Join(dir, name))); err != nil {
			return nil, err
		}
	}
	return (&module{site: site, root: root, dir: dir, names: names}).with(sources)
}

// with returns the module with other texts for some of its files. It reads nothing, since an earlier layout may by now
// lie over them.
func (m *module) with(sources map[string][]byte) (*module, error) {
	was := m.files
	m = &module{
		site: m.site, root: m.root, dir: m.dir, names: m.names,
		files: map[string]*text{}, nodes: map[string]bool{}, locals: hcl.Attributes{}, values: map[string]cty.Value{},
	}
	for _, name := range m.names {
		src, given := sources[name]
		if !given {
			src = was[name].src
		}
		if err := m.parse(name, src); err != nil {
			return nil, err
		}
	}
	for b := range m.each("locals") {
		locals, _ := b.Body.JustAttributes() // The engine reports what else there is.
		maps.Copy(m.locals, locals)
	}
	if m.isRoot() {
		m.learnVariables()
	}
	return m, nil
}

func (m *module) isRoot() bool { return m.dir == m.root.Dir }

// ownDir is the module's path from its root.
func (m *module) ownDir() string {
	rel, _ := filepath.Rel("/"+m.site.path(m.root.Dir), "/"+m.site.path(m.dir)) // Both are absolute.
	return rel
}

// configFiles lists a directory's configuration, with the override files last.
func configFiles(site Site, dir string) ([]string, error) {
	entries, err := fs.ReadDir(site.FS, site.path(dir))
	var primary, overrides []string
	for _, entry := range entries {
		parts := configName.FindStringSubmatch(entry.Name())
		if parts == nil || entry.IsDir() {
			continue
		}
		stem, isTofu := parts[1], parts[2] == "tofu"
		shadows := func(e fs.DirEntry) bool { return e.Name() == stem+".tofu"+parts[3] }
		switch {
		case isTofu && !site.Tofu, !isTofu && site.Tofu && slices.ContainsFunc(entries, shadows):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, entry.Name())
		default:
			primary = append(primary, entry.Name())
		}
	}
	return append(primary, overrides...), err
}

func (m *module) parse(name string, src []byte) error {
	var (
		file  *hcl.File
		diags hcl.Diagnostics
		t     = &text{src: src, json: strings.HasSuffix(name, ".json")}
		shown = path.Join(m.root.Label, m.ownDir(), name)
	)
	if m.isDownloaded() {
		shown = path.Join(m.dir, name)
	}
	if m.files[name] = t; t.json {
		file, diags = hcljson.Parse(src, shown)
	} else {
		file, diags = hclsyntax.ParseConfig(src, shown, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return fmt.Errorf("%s: %s", diags[0].Subject, diags[0].Summary) // Its detail may quote a secret.
	}
	for _, b := range blocksIn(file.Body, topLevel, t) {
		m.blocks = append(m.blocks, b)
		m.nodes[scope.Kind(b.Type).Address(strings.Join(b.Labels, "."))] = true
	}
	return nil
}

func (m *module) declares(address string) bool { return m.nodes[address] }

func (m *module) isDownloaded() bool { return strings.HasPrefix(m.dir, ".terraform/") }

// each yields the blocks of a type.
func (m *module) each(blockType string) iter.Seq[block] {
	return func(yield func(block) bool) {
		for _, b := range m.blocks {
			if b.Type == blockType && !yield(b) {
				return
			}
		}
	}
}

// declared returns the declarations of a type, in order.
func (m *module) declared(blockType string) (all []declaration) {
	places := map[string]int{}
	for b := range m.each(blockType) {
		name := strings.Join(b.Labels, ".")
		if _, seen := places[name]; !seen {
			places[name], all = len(all), append(all, nil)
		}
		all[places[name]] = append(all[places[name]], b)
	}
	return all
}
