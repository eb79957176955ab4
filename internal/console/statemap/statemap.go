// Package statemap chooses what to draw of a state's graph: some dozens of nodes, however large the state is. It does
// no I/O.
//
// Resources lie in folders: a module, one instance of a module, and innermost their type within it, as in
// module.app, module.app["eu"] and module.app["eu"].aws_instance.*. A folder is drawn as one node until it is opened.
// Whatever is left out is counted in a node that leads to it.
package statemap

import (
	"cmp"
	"slices"
	"strings"

	"stategraph/internal/graph"
	"stategraph/internal/tfstate"
)

// anyName ends the folder of a type.
const anyName = ".*"

// Map is a state's graph. Resources are known by their places in its topology.
type Map struct {
	graph.Topology
	// needers lists, for each target, the resources that need it. answers lists, for each resource, its targets.
	needers, answers [][]int
	// modules holds the folders around each module's resources.
	modules map[string][]string
}

// New indexes a topology.
func New(t graph.Topology) *Map {
	m := &Map{Topology: t, needers: make([][]int, len(t.Targets)), answers: make([][]int, len(t.Resources)), modules: map[string][]string{"": nil}}
	for n, r := range t.Resources {
		for _, target := range r.Needs {
			m.needers[target] = append(m.needers[target], n)
		}
		if _, known := m.modules[r.Module]; !known {
			module, _ := tfstate.ParseAddress(r.Module) // The state would not have been stored.
			m.modules[r.Module] = module.Modules()
		}
	}
	for target, resources := range t.Targets {
		for _, n := range resources {
			m.answers[n] = append(m.answers[n], target)
		}
	}
	return m
}

// folders lists those that a resource lies in, the outermost first.
func (m *Map) folders(resource int) []string {
	r := m.Resources[resource]
	return append(slices.Clip(m.modules[r.Module]), r.Address[:strings.LastIndexByte(r.Address, '.')]+anyName)
}

// Trail lists the folders from the outermost down to one.
func Trail(folder string) []string {
	address, err := tfstate.ParseAddress(folder)
	if err != nil {
		return nil
	} else if IsType(folder) {
		return append(address.Modules(), folder)
	}
	return address.Modules()
}

// IsType tells the folder of a type from that of a module.
func IsType(folder string) bool { return strings.HasSuffix(folder, anyName) }

func (m *Map) place(address string) (int, bool) {
	return slices.BinarySearchFunc(m.Resources, address, func(r graph.Resource, address string) int { return cmp.Compare(r.Address, address) })
}

// Find returns the resource at an address, or else those whose addresses hold the text, in any letter case.
func (m *Map) Find(text string) (addresses []string) {
	if address, err := tfstate.ParseAddress(text); err == nil {
		if _, found := m.place(address.Resource()); found {
			return []string{address.Resource()}
		}
	}
	text = strings.ToLower(text)
	for _, r := range m.Resources {
		if strings.Contains(strings.ToLower(r.Address), text) {
			addresses = append(addresses, r.Address)
		}
	}
	return addresses
}

// walker follows dependencies one way, and meets each resource once. It also passes each target once, which keeps
// it linear where many resources each depend on many.
type walker struct {
	targetsOf    func(resource int) []int
	beyond       [][]int
	seen, passed []bool
}

func (m *Map) downstream() *walker {
	return m.walker(func(n int) []int { return m.answers[n] }, m.needers)
}

func (m *Map) upstream() *walker {
	return m.walker(func(n int) []int { return m.Resources[n].Needs }, m.Targets)
}

func (m *Map) walker(targetsOf func(int) []int, beyond [][]int) *walker {
	return &walker{targetsOf: targetsOf, beyond: beyond, seen: make([]bool, len(m.Resources)), passed: make([]bool, len(m.Targets))}
}

// meet returns those of the resources that are new to the walker.
func (w *walker) meet(resources ...int) (met []int) {
	for _, n := range resources {
		if !w.seen[n] {
			w.seen[n], met = true, append(met, n)
		}
	}
	return met
}

// step returns what is new one dependency away from some resources, by address.
func (w *walker) step(from []int) (next []int) {
	w.meet(from...)
	for _, n := range from {
		for _, target := range w.targetsOf(n) {
			if !w.passed[target] {
				w.passed[target], next = true, append(next, w.meet(w.beyond[target]...)...)
			}
		}
	}
	slices.Sort(next)
	return next
}
