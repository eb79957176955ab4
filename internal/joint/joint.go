// Package joint makes several root modules into one that calls each of them, so that an engine plans them together,
// and takes the state of that apart again. It reads only through the file system that it is given.
//
// The engine runs in the first root's directory. Whatever would then mean something else than it does in a plan of
// its own root is rewritten, or refused with its position.
package joint

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"stategraph/internal/tfstate"
)

// Dir holds the roots' configurations, within the directory that the engine runs in.
const Dir = ".stategraph-roots"

// separator stands between a root's name, which never holds it, and that of one of its variables or outputs.
const separator = "__"

// Site is where the engine runs.
type Site struct {
	FS fs.FS
	// Dir is the working directory, as a path of FS.
	Dir       string
	Workspace string
	// Tofu is true if the engine reads .tofu files.
	Tofu bool
}

func (s Site) path(name string) string { return path.Join(s.Dir, name) }

// Root is a root module, and its state.
type Root struct {
	// Name is that of its module call, as from [Names]. Label is what the person called its directory.
	Name, Label string
	// Dir is its path from the working directory, and Origin the absolute path of which that is a copy.
	Dir, Origin string
	Workspace   string
	State       uuid.UUID
	// Places are what a terraform_remote_state may know the state by.
	Places []tfstate.Location
	// Values holds what its variables come to, and Assigned those of them that do not take their defaults.
	Values   map[string]cty.Value
	Assigned map[string]bool
}

// atHome reports whether relative paths mean what they do in a plan of the root alone.
func (r *Root) atHome() bool { return r.Dir == "." }

// Joint is root modules that can be planned together.
type Joint struct {
	// Reads lists the terraform_remote_state blocks by which one reads another.
	Reads []Read
	// Order has the roots' indices, each after those that it reads.
	Order []int

	site    Site
	modules []*module
	lock    []byte
	emptied map[string][]byte
}

// Open reads some root modules whole.
func Open(site Site, roots []Root) (j *Joint, err error) {
	j = &Joint{site: site}
	for n := range roots {
		root := &roots[n]
		if first := slices.IndexFunc(roots, func(r Root) bool { return r.State == root.State }); first < n {
			return nil, fmt.Errorf("%s and %s have the same state, which a plan can hold only once: leave one of them out", roots[first].Label, root.Label)
		}
		m, err := readModule(site, root, root.Dir)
		if err != nil {
			return nil, err
		}
		j.modules = append(j.modules, m)
	}
	if j.lock, err = mergeLocks(site, roots); err != nil {
		return nil, err
	}
	if j.emptied, err = emptiedHome(site); err != nil {
		return nil, err
	}
	if err := j.link(); err != nil {
		return nil, err
	}
	return j, j.sort()
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9-]+`)

// Names gives each of some absolute paths a name for its module call: as much of it as tells it from the others.
func Names(dirs []string) []string {
	common := path.Dir(dirs[0])
	for common != "/" && slices.ContainsFunc(dirs, func(dir string) bool { return !strings.HasPrefix(dir, common+"/") }) {
		common = path.Dir(common)
	}
	var names []string
	for _, dir := range dirs {
		stem := strings.Trim(notInName.ReplaceAllString(strings.TrimPrefix(dir, common), "_"), "_-")
		if stem == "" || stem[0] <= '9' {
			stem = "dir" + stem
		}
		name := stem
		for n := 2; slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); n++ {
			name = stem + "_" + strconv.Itoa(n)
		}
		names = append(names, name)
	}
	return names
}

// Within takes the address of a joined resource apart.
func Within(address string) (root, own string) {
	root, own, _ = strings.Cut(strings.TrimPrefix(address, "module."), ".")
	return root, own
}

// OutputWithin takes the name of a joined output apart.
func OutputWithin(name string) (root, own string) {
	root, own, _ = strings.Cut(name, separator)
	return root, own
}

// refuse words what cannot be joined.
func refuse(at hcl.Range, format string, args ...any) error {
	return fmt.Errorf("%s:%d:%d: %s", at.Filename, at.Start.Line, at.Start.Column, fmt.Sprintf(format, args...))
}
