package statemap

import (
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/console/diagram"
	"stategraph/internal/graph"
)

// PageSize is how many nodes of a folder are drawn at once. A state with no more resources is always drawn whole.
const PageSize = 36

// View says what to draw.
type View struct {
	// Folder is the one that is open, or empty for the state. Skip is how many of its nodes earlier pages have had.
	Folder string
	Skip   int
	// Selection may be nil. With no folder open, a large state shows only its neighbourhood.
	Selection *Selection
	// State is the map's own, and Reads link it to others.
	State uuid.UUID
	Reads []graph.RemoteRead
}

// Kind is what a node stands for.
type Kind string

// The kinds of node. The last three count what is left out.
const (
	Resource Kind = "resource"
	Folder   Kind = "folder"
	State    Kind = "state"
	// NextPage is the rest of the open folder.
	NextPage Kind = "next"
	// Beyond is further neighbours of the open folder.
	Beyond Kind = "beyond"
	// Listed is the rest of one side of the selection.
	Listed Kind = "listed"
)

// Node is a resource, or stands for several.
type Node struct {
	Kind Kind
	// Name is an address, a folder or a state's name.
	Name string
	// Count is a resource's instances, those that are affected in a state, and otherwise resources.
	Count int
	// Outside is true for a neighbour of the open folder.
	Outside bool
	// Further is true for what lies past the nearest of a neighbourhood.
	Further bool

	Role Role
	// Distance is from the selection to the nearest of its resources, and Marked how many of them have its role.
	Distance, Marked int

	// State is another state's id, and Entry the resource at which a blast radius enters it.
	State uuid.UUID
	Entry string
}

// Picture is what to draw. An edge leads from a node to one that depends on it.
type Picture struct {
	Nodes []Node
	Edges []diagram.Edge
	// Neighbourhood is true if it has only what is related to the selection.
	Neighbourhood bool
}

// RoleOf tells whether an edge is on a path from the selection, or on one to it.
func (p Picture) RoleOf(e diagram.Edge) Role {
	switch from, to := p.Nodes[e.From].Role, p.Nodes[e.To].Role; {
	case from == "":
		return ""
	case to == Affected && (from == Selected || from == Affected):
		return Affected
	case from == Needed && (to == Selected || to == Needed):
		return Needed
	}
	return Unrelated
}

// Draw chooses the nodes of a view. It is refused if there is no such folder.
func (m *Map) Draw(v View) (Picture, error) {
	s := &sketch{Map: m, View: v, nodeOf: slices.Repeat([]int{undrawn}, len(m.Resources))}
	if v.Selection != nil && v.Folder == "" && len(m.Resources) > PageSize {
		s.drawNeighbourhood()
	} else if err := s.drawFolder(); err != nil {
		return Picture{}, err
	}
	s.thin()
	s.drawSources()
	s.drawReaders()
	return s.Picture, nil
}

const undrawn = -1

// sketch is a picture in the making.
type sketch struct {
	*Map
	View
	Picture
	// nodeOf gives each resource's node.
	nodeOf []int
}

// group is resources that would be drawn as one node.
type group struct {
	folder    string
	resources []int
}

// groupBy gathers the resources that are not drawn yet, in their order. One with no folder stays alone.
func (s *sketch) groupBy(resources []int, folderOf func(int) string) (groups []group) {
	place := map[string]int{}
	for _, n := range resources {
		if s.nodeOf[n] != undrawn {
			continue
		}
		folder := folderOf(n)
		at, met := place[folder]
		if !met || folder == "" {
			at, groups = len(groups), append(groups, group{folder: folder})
			place[folder] = at
		}
		groups[at].resources = append(groups[at].resources, n)
	}
	return groups
}

// addGroups draws up to limit groups, and counts the resources of the others in a node of the kind rest.
func (s *sketch) addGroups(groups []group, limit int, rest Kind) {
	var others []int
	for i, g := range groups {
		switch {
		case i >= limit:
			others = append(others, g.resources...)
		case len(g.resources) == 1:
			s.addResource(g.resources[0])
		default:
			s.add(Node{Kind: Folder, Name: g.folder, Count: len(g.resources)}, g.resources...)
		}
	}
	if len(others) > 0 {
		s.add(Node{Kind: rest, Count: len(others)}, others...)
	}
}

func (s *sketch) addResource(n int) {
	s.add(Node{Kind: Resource, Name: s.Resources[n].Address, Count: s.Resources[n].Instances}, n)
}

// add draws a node for some resources, and returns its number.
func (s *sketch) add(node Node, resources ...int) int {
	for i, n := range resources {
		s.nodeOf[n] = len(s.Nodes)
		switch m := s.Selection.markOf(n); {
		case i == 0 || slices.Index(precedence, m.role) < slices.Index(precedence, node.Role):
			node.Role, node.Distance, node.Marked = m.role, m.distance, 1
		case m.role == node.Role:
			node.Distance, node.Marked = min(node.Distance, m.distance), node.Marked+1
		}
	}
	s.Nodes = append(s.Nodes, node)
	return len(s.Nodes) - 1
}
