package joint

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/hcl/v2"

	"stategraph/internal/tfstate"
)

const (
	rootFile   = "stategraph_roots.tf"
	valuesFile = "stategraph_roots.auto.tfvars"
	// Within a root's copy, addedFile declares what it is passed. overrideFile sorts last, since the last override wins.
	addedFile    = "~_stategraph.tf"
	overrideFile = "~_stategraph_override.tf"
)

// Slice is a root's share of a plan.
type Slice struct {
	// Absent leaves the root out. Others can still read its Stored outputs.
	Absent bool
	// Files are those of its configuration that have been pruned, and State is the snapshot that goes with them.
	Files map[string][]byte
	State []byte
	// Planned names the outputs that its readers take from the plan. They take the rest from Stored.
	Planned []string
	Stored  []tfstate.Output
}

// Layout is a root module that calls the others.
type Layout struct {
	// Files are by their paths from the working directory.
	Files map[string][]byte
	State []byte
	// Rows is for [Split].
	Rows []Row
}

// joiner builds a layout.
type joiner struct {
	*Joint
	Layout
	slices []Slice
	// pruned is nil for a root that is absent.
	pruned       []*module
	root, values strings.Builder
}

// Join lays out one slice of each root, for the plan with an id.
func (j *Joint) Join(plan uuid.UUID, parts []Slice) (_ Layout, err error) {
	b := &joiner{Joint: j, slices: parts, Layout: Layout{Files: maps.Clone(j.emptied)}, pruned: make([]*module, len(parts))}
	for n, whole := range j.modules {
		if parts[n].Absent {
			continue
		}
		if b.pruned[n], err = whole.with(parts[n].Files); err != nil {
			return Layout{}, err
		}
		if err := b.add(n); err != nil {
			return Layout{}, err
		}
	}
	b.Files[rootFile], b.Files[valuesFile], b.Files[lockFile] = []byte(b.root.String()), []byte(b.values.String()+"\n"), j.lock
	b.State, err = b.joinStates(plan)
	return b.Layout, err
}

// emptiedHome returns files with nothing in them, for those that the working directory holds for its own root.
func emptiedHome(site Site) (map[string][]byte, error) {
	files := map[string][]byte{}
	entries, err := fs.ReadDir(site.FS, site.Dir)
	for _, entry := range entries {
		plain, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !entry.IsDir() && (configName.MatchString(entry.Name()) || plain == "terraform.tfvars" || strings.HasSuffix(plain, ".auto.tfvars")) {
			if files[entry.Name()] = []byte("\n"); isJSON {
				files[entry.Name()] = []byte("{}\n")
			}
		}
	}
	return files, err
}

// call is what a root's module call is made of, and what its copy gains.
type call struct{ arguments, added, overrides strings.Builder }

func (b *joiner) add(n int) error {
	var (
		m   = b.pruned[n]
		dir = path.Join(Dir, m.root.Name)
		c   call
	)
	for _, r := range b.Reads {
		if r.Consumer == n {
			m.resolved = append(m.resolved, r.Address)
		}
	}
	for t := range m.each("terraform") {
		for _, backend := range slices.Concat(t.inner("backend", "type"), t.inner("cloud")) {
			backend.remove()
		}
	}
	if err := cmp.Or(m.refuseLeaks(), m.relocate(), m.redirectCalls(dir, &c), b.passVariables(m, &c), b.passOutputs(n, &c), m.hoistImports(&b.root)); err != nil {
		return err
	}
	fmt.Fprintf(&b.root, "module %q {\n  source = %q\n%s}\n", m.root.Name, "./"+dir, &c.arguments)
	for _, d := range m.declared("output") {
		fmt.Fprintf(&b.root, "output %q {\n  value = module.%s.%s\n  sensitive = %t\n}\n", m.root.Name+separator+d.name(), m.root.Name, d.name(), d.is("sensitive"))
	}
	for name, file := range m.files {
		b.Files[path.Join(dir, name)] = append(file.render(), '\n')
	}
	b.Files[path.Join(dir, addedFile)], b.Files[path.Join(dir, overrideFile)] = []byte(c.added.String()+"\n"), []byte(c.overrides.String()+"\n")
	return nil
}

// redirectCalls has a root's copy, in dir, call its local modules where they are.
func (m *module) redirectCalls(dir string, c *call) error {
	for _, d := range m.declared("module") {
		called, err := m.localSource(d)
		if err != nil {
			return err
		} else if called != "" {
			source, _ := filepath.Rel("/"+m.site.path(dir), "/"+m.site.path(called)) // Both are absolute.
			fmt.Fprintf(&c.overrides, "module %q {\n  source = %s\n}\n", d.name(), quote(source+"/"))
		}
	}
	return nil
}

// passVariables gives a root the values that it would have alone. They go through a variable file, which no error
// about the configuration quotes.
func (b *joiner) passVariables(m *module, c *call) error {
	for _, d := range m.declared("variable") {
		name, at := d.name(), d[0].DefRange
		value, known := m.root.Values[name]
		switch {
		case !m.root.Assigned[name] && d.attribute("default") == nil:
			return refuse(at, "var.%s has no value: give it one in that directory's terraform.tfvars, with TF_VAR_%[1]s or with --var", name)
		case !m.root.Assigned[name]:
			continue
		case d.is("ephemeral"):
			return refuse(at, "var.%s is ephemeral, and a plan of several states would have to save its value: apply %s on its own", name, m.root.Label)
		case !known:
			return refuse(at, "the value that var.%s is given is not a constant: write it out", name)
		}
		joined := m.root.Name + separator + name
		fmt.Fprintf(&b.root, "variable %q {\n  sensitive = %t\n}\n", joined, d.is("sensitive"))
		fmt.Fprintf(&b.values, "%s = %s\n", joined, literal(value))
		fmt.Fprintf(&c.arguments, "  %s = var.%s\n", name, joined)
	}
	return nil
}

// passOutputs resolves a root's reads. Each stays a data source, so that states go on recording who depends on it,
// but reads a file of the producer's stored outputs. Where it is used, the planned ones are laid over those.
func (b *joiner) passOutputs(consumer int, c *call) error {
	m := b.pruned[consumer]
	for _, r := range b.Reads {
		if r.Consumer != consumer || !m.declares(r.Address) {
			continue
		}
		producer, variable := b.modules[r.Producer].root, "stategraph_planned_"+r.name()
		stored := path.Join(Dir, producer.Name+".outputs")
		state, err := tfstate.Compose(producer.State.String(), 0, "", b.slices[r.Producer].Stored, nil).Encode()
		if err != nil {
			return err
		}
		b.Files[stored], b.Rows = state, append(b.Rows, r.row(m.root, producer))
		fmt.Fprintf(&c.overrides, "data %q %q {\n  backend = \"local\"\n  workspace = \"default\"\n  config = { path = %q }\n}\n", remoteState, r.name(), stored)
		fmt.Fprintf(&c.added, "variable %q {}\n", variable)
		fmt.Fprintf(&c.arguments, "  %s = {\n%s  }\n", variable, b.plannedOutputs(r))
		if err := m.eachUse(r, func(e expression, t hcl.Traversal, outputs int) {
			used := t[:outputs+1].SourceRange()
			e.text.replace(used, fmt.Sprintf("merge(%s, var.%s)", used.SliceBytes(e.text.src), variable))
		}); err != nil {
			return err
		}
	}
	return nil
}

func (b *joiner) plannedOutputs(r Read) string {
	producer, values := b.modules[r.Producer], map[string]string{}
	for _, d := range producer.declared("output") {
		if name := d.name(); r.Uses(name) && slices.Contains(b.slices[r.Producer].Planned, name) {
			// A terraform_remote_state drops the mark, so keeping it would be a change to every resource that gets it.
			if values[name] = "module." + producer.root.Name + "." + name; d.is("sensitive") {
				values[name] = "nonsensitive(sensitive(" + values[name] + "))"
			}
		}
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&lines, "    %q = %s\n", name, values[name])
	}
	return lines.String()
}
