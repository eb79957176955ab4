package statemap

import (
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/graph"
	"stategraph/internal/tfstate"
)

// Role is how a node or an edge stands to the selection.
type Role string

// The roles. Without a selection, nothing has one.
const (
	Selected Role = "selected"
	// Affected is within the blast radius.
	Affected Role = "affected"
	// Needed is what the selection depends on.
	Needed    Role = "needed"
	Unrelated Role = "unrelated"
)

// precedence says which role a node takes of those of its resources.
var precedence = []Role{Selected, Affected, Needed, Unrelated}

// Selection is an address, with what lies on either side of it.
type Selection struct {
	Address string
	// Radius is the store's blast radius, and Needs the resources that it depends on. Both have the nearest first.
	Radius, Needs []graph.Dependent

	state uuid.UUID
	seeds []int
	marks map[int]mark
}

type mark struct {
	role     Role
	distance int
}

// Select takes the blast radius of an address in the map's state, and adds what the address depends on.
func (m *Map) Select(st graph.State, address tfstate.Address, radius []graph.Dependent) *Selection {
	s := &Selection{Address: address.String(), Radius: radius, state: st.ID, marks: map[int]mark{}}
	for _, d := range radius {
		if n, found := m.place(d.Resource); found && d.StateID == st.ID {
			s.marks[n] = mark{Affected, d.Distance}
		}
	}
	for _, n := range m.covered(address) {
		if _, affected := s.marks[n]; !affected {
			s.seeds, s.marks[n] = append(s.seeds, n), mark{role: Selected}
		}
	}
	up := m.upstream()
	for level, distance := up.step(s.seeds), 1; len(level) > 0; level, distance = up.step(level), distance+1 {
		for _, n := range level {
			at := m.Resources[n].Address
			s.Needs = append(s.Needs, graph.Dependent{State: st.String(), StateID: st.ID, Address: at, Resource: at, Distance: distance})
			// In a cycle it is affected too, which matters more.
			if _, marked := s.marks[n]; !marked {
				s.marks[n] = mark{Needed, distance}
			}
		}
	}
	return s
}

// covered lists the resources at, or within, an address.
func (m *Map) covered(address tfstate.Address) (resources []int) {
	if n, found := m.place(address.Resource()); found {
		return []int{n}
	}
	modules := address.Modules()
	keyless, _ := tfstate.ParseAddress(address.Resource()) // It has just been parsed.
	for n, r := range m.Resources {
		if len(modules) == 0 || !strings.HasPrefix(r.Address, modules[0]) {
			continue
		}
		if at, err := tfstate.ParseAddress(r.Address); err == nil && keyless.Covers(at) {
			resources = append(resources, n)
		}
	}
	return resources
}

func (s *Selection) markOf(resource int) mark {
	if s == nil {
		return mark{}
	} else if found, marked := s.marks[resource]; marked {
		return found
	}
	return mark{role: Unrelated}
}

// Abroad counts the instances of the blast radius that are in other states.
func (s *Selection) Abroad() (instances int) {
	for _, share := range s.Elsewhere() {
		instances += share.Instances
	}
	return instances
}

// Share is the part of a blast radius that lies in one state.
type Share struct {
	// Nearest is the first of its instances.
	Nearest   graph.Dependent
	Instances int
}

// Elsewhere lists the other states that the blast radius reaches, the nearest first.
func (s *Selection) Elsewhere() (shares []Share) {
	place := map[uuid.UUID]int{}
	for _, d := range s.Radius {
		if d.StateID == s.state {
			continue
		}
		if _, met := place[d.StateID]; !met {
			place[d.StateID], shares = len(shares), append(shares, Share{Nearest: d})
		}
		shares[place[d.StateID]].Instances++
	}
	return shares
}
