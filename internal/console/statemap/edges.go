package statemap

import (
	"slices"

	"stategraph/internal/console/diagram"
)

// crowd is more edges than anyone can follow.
const crowd = 80

// connect draws the dependencies between the nodes, if they are wanted.
func (s *sketch) connect(wanted func(diagram.Edge) bool) {
	answering := make([][]int, len(s.Targets))
	for target, resources := range s.Targets {
		for _, n := range resources {
			if node := s.nodeOf[n]; node != undrawn && !slices.Contains(answering[target], node) {
				answering[target] = append(answering[target], node)
			}
		}
	}
	met := map[diagram.Edge]bool{}
	for n, node := range s.nodeOf {
		if node == undrawn {
			continue
		}
		for _, target := range s.Resources[n].Needs {
			for _, from := range answering[target] {
				if e := (diagram.Edge{From: from, To: node}); from != node && !met[e] {
					if met[e] = true; wanted(e) {
						s.Edges = append(s.Edges, e)
					}
				}
			}
		}
	}
}

// thin drops, from a crowd of edges, those that a longer path repeats. What leads to what stays the same.
func (s *sketch) thin() {
	if len(s.Edges) <= crowd {
		return
	}
	next := make([][]int, len(s.Nodes))
	for _, e := range s.Edges {
		next[e.From] = append(next[e.From], e.To)
	}
	s.Edges = slices.DeleteFunc(s.Edges, func(e diagram.Edge) bool {
		next[e.From] = slices.DeleteFunc(next[e.From], func(to int) bool { return to == e.To })
		if leads(next, e) {
			return true
		}
		next[e.From] = append(next[e.From], e.To)
		return false
	})
}

// leads reports whether a path joins the ends of an edge.
func leads(next [][]int, e diagram.Edge) bool {
	seen := make([]bool, len(next))
	for queue := []int{e.From}; len(queue) > 0 && !seen[e.To]; queue = queue[1:] {
		for _, to := range next[queue[0]] {
			if !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return seen[e.To]
}
