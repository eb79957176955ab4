package statemap

import (
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/console/diagram"
)

// maxStates is how many other states are drawn on each side.
const maxStates = 5

// drawSources adds the states that the picture's terraform_remote_state resources read. Each of those names its own
// on its page, so any that are left out need no count.
func (s *sketch) drawSources() {
	nodes := map[uuid.UUID]int{}
	for _, read := range s.Reads {
		n, found := s.place(read.Resource)
		if !found || read.Reader.ID != s.State || s.nodeOf[n] == undrawn || s.Nodes[s.nodeOf[n]].Kind != Resource {
			continue
		}
		source, drawn := nodes[read.Source.ID]
		if !drawn {
			if len(nodes) == maxStates {
				continue
			}
			source = s.add(Node{Kind: State, Name: read.Source.String(), State: read.Source.ID})
			nodes[read.Source.ID] = source
		}
		if m := s.Selection.markOf(n); m.role == Selected || m.role == Needed {
			s.Nodes[source].Role = Needed
		} else if s.Selection != nil && !drawn {
			s.Nodes[source].Role = Unrelated
		}
		s.Edges = append(s.Edges, diagram.Edge{From: source, To: s.nodeOf[n]})
	}
}

// drawReaders adds the other states in the blast radius. A state does not say which resources its outputs use, so
// those that read this one hang on the selection itself.
func (s *sketch) drawReaders() {
	selected := slices.IndexFunc(s.Nodes, func(n Node) bool { return n.Role == Selected })
	if selected < 0 {
		return
	}
	nodes, rest := map[uuid.UUID]int{s.State: selected}, undrawn
	for i, share := range s.Selection.Elsewhere() {
		d := share.Nearest
		if i < maxStates {
			nodes[d.StateID] = s.add(Node{Kind: State, Name: d.State, State: d.StateID, Entry: d.Resource, Count: share.Instances, Role: Affected, Distance: d.Distance})
			continue
		}
		if rest == undrawn {
			rest = s.add(Node{Kind: Listed, Role: Affected, Outside: true})
		}
		nodes[d.StateID] = rest
		s.Nodes[rest].Count++
	}
	for _, read := range s.Reads {
		from, fromDrawn := nodes[read.Source.ID]
		if to, toDrawn := nodes[read.Reader.ID]; fromDrawn && toDrawn && to != selected && from != rest {
			s.Edges = append(s.Edges, diagram.Edge{From: from, To: to})
		}
	}
}
