package statemap

import (
	"cmp"
	"slices"

	"stategraph/internal/console/diagram"
	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// maxOutside is how many neighbours are drawn around a folder.
const maxOutside = 8

// drawFolder draws a page of the open folder, and what that touches outside it.
func (s *sketch) drawFolder() error {
	var members []int
	inside := make([]bool, len(s.Resources))
	for n := range s.Resources {
		if inside[n] = s.Folder == "" || slices.Contains(s.folders(n), s.Folder); inside[n] {
			members = append(members, n)
		}
	}
	if len(members) == 0 && s.Folder != "" {
		return refusal.NotFound.Errorf("the state has nothing in %s", diag.Quote(s.Folder))
	}
	groups := s.fold(s.inReadingOrder(members, inside), len(Trail(s.Folder)))
	if s.Selection != nil && len(groups) > PageSize {
		groups = s.relatedFirst(groups)
	}
	if s.Skip < 0 || s.Skip > 0 && s.Skip >= len(groups) {
		return refusal.NotFound.Errorf("the graph has no such page")
	}
	s.addGroups(groups[s.Skip:], PageSize, NextPage)
	s.drawOutside(groups[s.Skip:min(len(groups), s.Skip+PageSize)], inside)
	return nil
}

// inReadingOrder starts with what most depends on, and follows each resource with its dependents, so that one page
// of a long list hangs together.
func (s *sketch) inReadingOrder(members []int, inside []bool) (ordered []int) {
	weight := make([]int, len(s.Resources))
	for _, n := range members {
		for _, target := range s.answers[n] {
			if len(s.Resources[n].Needs) == 0 {
				weight[n] += len(s.needers[target])
			}
		}
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(weight[b], weight[a]) })
	down := s.downstream()
	for _, start := range members {
		for level := down.meet(start); len(level) > 0; level = down.step(level) {
			level = slices.DeleteFunc(level, func(n int) bool { return !inside[n] })
			ordered = append(ordered, level...)
		}
	}
	return ordered
}

// relatedFirst brings what the selection marks to the first pages, since that is what the folder was opened to see.
func (s *sketch) relatedFirst(groups []group) []group {
	byRole := make([][]group, len(precedence))
	for _, g := range groups {
		first := len(precedence) - 1
		for _, n := range g.resources {
			first = min(first, slices.Index(precedence, s.Selection.markOf(n).role))
		}
		byRole[first] = append(byRole[first], g)
	}
	return slices.Concat(byRole...)
}

// fold groups the resources of a folder, which lies at a depth, as little as will fit a page: not at all, by module,
// or by type as well.
func (s *sketch) fold(members []int, depth int) (groups []group) {
	// A folder shares the picture with its neighbours, so the modules within it are folded sooner.
	if len(members) <= PageSize/2 || depth == 0 && len(members) <= PageSize {
		return s.groupBy(members, func(int) string { return "" })
	}
	for _, byType := range []bool{false, true} {
		groups = s.groupBy(members, func(n int) string {
			if folders := s.folders(n); depth < len(folders) && (byType || !IsType(folders[depth])) {
				return folders[depth]
			}
			return ""
		})
		if len(groups) <= PageSize {
			break
		}
	}
	// A picture of one node would only be in the way.
	if len(groups) == 1 {
		return s.fold(members, depth+1)
	}
	return groups
}

// drawOutside adds the neighbours of a page. Of its own folder's earlier pages, it adds only what the page depends on.
func (s *sketch) drawOutside(page []group, inside []bool) {
	var drawn []int
	for _, g := range page {
		drawn = append(drawn, g.resources...)
	}
	neighbours := append(s.upstream().step(drawn), slices.DeleteFunc(s.downstream().step(drawn), func(n int) bool { return inside[n] })...)
	slices.Sort(neighbours)

	first, trail := len(s.Nodes), Trail(s.Folder)
	s.addGroups(s.groupBy(slices.Compact(neighbours), func(n int) string {
		// It is folded where its path leaves that of the open folder.
		for depth, folder := range s.modules[s.Resources[n].Module] {
			if depth >= len(trail) || folder != trail[depth] {
				return folder
			}
		}
		return ""
	}), maxOutside, Beyond)
	for n := first; n < len(s.Nodes); n++ {
		s.Nodes[n].Outside = true
	}
	s.connect(func(e diagram.Edge) bool { return min(e.From, e.To) < len(page) })
}
