// Package source reads a root module's files into a graph, and prunes them to a slice of it. It reads only through
// the file system that it is given.
package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"stategraph/internal/diag"
	"stategraph/internal/scope"
)

// Inputs is what a plan depends on besides its files.
type Inputs struct {
	// Tofu is true if the engine reads .tofu files.
	Tofu      bool
	Workspace string
	// Args are the arguments of the engine's plan, in order. Only -var and -var-file matter.
	Args []string
	// Environ is the engine's environment, as from os.Environ. Only TF_VAR_, TF_CLI_ARGS and HOME matter.
	Environ []string
	// Host is true if the file system's root is the machine's, so that absolute paths can be read.
	Host bool
}

// Config is a root module that has been read.
type Config struct {
	scope.Graph
	Variables
	// Backend is the type of its backend, "cloud" for a cloud block, or empty.
	Backend string
	// Encrypted is true if it has an encryption block.
	Encrypted bool
	// Ephemeral names its ephemeral variables, in order.
	Ephemeral []string
	// Paths lists the files and directories outside the root module's own that it is known to read, such as local
	// modules and variable files, as paths of the file system. Those that it names by absolute paths are left out.
	Paths []string

	files []*file
}

// Load reads the root module in dir. The error for an invalid one is a [diag.List] with the position of each mistake.
// cache may be nil. If fsys has symbolic links it should be an [fs.ReadLinkFS], or modules behind them are unproven.
func Load(fsys fs.FS, dir string, in Inputs, cache *Cache) (*Config, error) {
	if cache == nil {
		cache = &Cache{}
	}
	in.Workspace = cmp.Or(in.Workspace, "default")
	l := &loader{
		in: in, cache: cache, disk: newDisk(fsys, path.Join(".", dir), in.Host),
		modules: map[string]*module{}, reached: map[string]*module{},
		variables: Variables{Values: map[string]cty.Value{}, Assigned: map[string]bool{}},
	}
	entries, err := l.disk.list(".")
	if err != nil {
		return nil, fmt.Errorf("reading the root module: %w", err)
	}
	root := l.readModule(".", entries)
	l.modules["."], l.calling = root, []*module{root}
	graph := l.build(root)
	if len(l.mistakes) > 0 {
		return nil, l.mistakes[:min(len(l.mistakes), maxMistakes)].Sorted()
	}
	c := &Config{Graph: graph, Variables: l.variables, Paths: l.disk.paths(), files: root.files}
	for _, d := range root.decls {
		if name, isVariable := strings.CutPrefix(d.address, scope.Variable.Address("")); isVariable && d.is(setEphemeral) {
			c.Ephemeral = append(c.Ephemeral, name)
		}
	}
	c.Backend, _, _ = lastSetting(root.settings, setBackend)
	_, _, c.Encrypted = lastSetting(root.settings, setEncryption)
	return c, nil
}

// loader is the state of one load.
type loader struct {
	in    Inputs
	cache *Cache
	disk  *disk
	// modules holds the modules by their directories, and reached by the names that calls give them.
	modules, reached map[string]*module
	// calling lists the modules whose calls are being followed.
	calling   []*module
	variables Variables
	mistakes  diag.List
}

func (l *loader) getenv(name string) string {
	for _, entry := range slices.Backward(l.in.Environ) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return ""
}

// Digest is the same for configurations with the same nodes and hashes.
func (c *Config) Digest() string {
	var r record
	for _, address := range slices.Sorted(maps.Keys(c.Nodes)) {
		r.text(address)
		r.text(c.Nodes[address].Hash)
	}
	return r.sum().String()
}

// PlanMagic starts a plan file of the CLI. Such a file is no input of the configuration beside it.
const PlanMagic = "stategraph plan "

// SliceDir holds the state of a slice, within a root module that is being planned or applied. It is no input either.
const SliceDir = ".stategraph-slice"
