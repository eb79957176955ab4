package statemap

import (
	"slices"

	"stategraph/internal/console/diagram"
)

// maxSeeds is how many resources of a selection are drawn one by one.
const maxSeeds = 6

// side is one direction from the selection, and how much of it is drawn.
type side struct {
	role Role
	// Resources are drawn for some steps, up to a number at each step and in all. The rest go in folders.
	steps, atEachStep, resources, folders int
}

var (
	affectedSide = side{role: Affected, steps: 3, atEachStep: 8, resources: 18, folders: 6}
	neededSide   = side{role: Needed, steps: 2, atEachStep: 6, resources: 10, folders: 3}
)

// drawNeighbourhood draws the selection, and the nearest of what lies on each side of it.
func (s *sketch) drawNeighbourhood() {
	s.Neighbourhood = true
	if seeds := s.Selection.seeds; len(seeds) > maxSeeds {
		s.add(Node{Kind: Folder, Name: s.commonFolder(seeds), Count: len(seeds)}, seeds...)
	} else {
		for _, n := range seeds {
			s.addResource(n)
		}
	}
	s.drawNearest(affectedSide, s.downstream())
	s.drawNearest(neededSide, s.upstream())
	near := len(s.Nodes)
	s.drawRest(affectedSide)
	s.drawRest(neededSide)
	for n := near; n < len(s.Nodes); n++ {
		s.Nodes[n].Further = true
	}

	// What stands for many resources would seem to close cycles, so it is drawn only on the far side of the others.
	s.connect(func(e diagram.Edge) bool {
		switch s.RoleOf(e) {
		case Affected:
			return e.From < near || e.From < e.To
		case Needed:
			return e.To < near || e.To < e.From
		default:
			return s.Nodes[e.From].Role == Selected && s.Nodes[e.To].Role == Selected
		}
	})
}

// commonFolder is the innermost that holds all of some resources, which are in order.
func (s *sketch) commonFolder(resources []int) (common string) {
	last := s.folders(resources[len(resources)-1])
	for _, folder := range s.folders(resources[0]) {
		if slices.Contains(last, folder) {
			common = folder
		}
	}
	return common
}

func (s *sketch) drawNearest(of side, w *walker) {
	level, room := s.Selection.seeds, of.resources
	for range of.steps {
		level = slices.DeleteFunc(w.step(level), func(n int) bool { return s.Selection.markOf(n).role != of.role })
		level = level[:min(len(level), of.atEachStep, room)]
		for _, n := range level {
			s.addResource(n)
		}
		room -= len(level)
	}
}

func (s *sketch) drawRest(of side) {
	var rest []int
	for n := range s.Resources {
		if s.Selection.markOf(n).role == of.role {
			rest = append(rest, n)
		}
	}
	slices.SortStableFunc(rest, func(a, b int) int { return s.Selection.markOf(a).distance - s.Selection.markOf(b).distance })
	s.addGroups(s.groupBy(rest, func(n int) string { return s.folders(n)[0] }), of.folders, Listed)
}
