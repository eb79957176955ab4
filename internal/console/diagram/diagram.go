// Package diagram lays a directed graph out in columns, so that its edges run from left to right. It does no I/O, and
// the same graph always gets the same layout.
//
// It follows Sugiyama's method: turn the edges that close cycles, give each node a column, give each long edge a lane
// in the columns that it passes, order the columns for few crossings, and then straighten the edges. It is meant for
// dozens of nodes.
package diagram

import (
	"cmp"
	"slices"
)

// The spaces of a drawing, in pixels.
const (
	margin    = 24
	columnGap = 52
	rowGap    = 16
	// laneGap is kept around an edge that passes through a column.
	laneGap = 12
	// partGap is between parts of the graph that no edge joins.
	partGap = 28
)

// minShelf is the fewest columns over which the nodes without edges are spread.
const minShelf = 4

// Point is a position, from the top left corner.
type Point struct{ X, Y int }

// Size is a width and a height.
type Size struct{ Width, Height int }

// Edge joins two nodes, given by their numbers.
type Edge struct{ From, To int }

// Layout is where everything goes.
type Layout struct {
	Size
	// Nodes are the top left corners, by number.
	Nodes []Point
	// Routes has one for each distinct edge between two different nodes.
	Routes []Route
}

// Arrange lays out n nodes of one size, numbered from zero. Where the edges leave a choice, lower numbers come first.
func Arrange(n int, node Size, edges []Edge) Layout {
	edges = slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return e.From == e.To })
	slices.SortFunc(edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	arcs, sorted := orient(n, slices.Compact(edges))
	columnOf := assignColumns(arcs, sorted)

	d := drawing{Layout: Layout{Nodes: make([]Point, n)}, node: node, top: margin}
	var loose []int
	for _, members := range parts(n, arcs) {
		if len(members) == 1 {
			loose = append(loose, members[0])
			continue
		}
		g := newGrid(members, arcs, columnOf)
		g.untangle()
		g.straighten(node.Height)
		d.addGrid(g)
	}
	d.addShelves(loose)
	return d.Layout
}

// drawing is a layout that grows downwards.
type drawing struct {
	Layout
	node Size
	// top is where the next part starts.
	top     int
	columns int
}

func (d *drawing) left(column int) int { return margin + column*(d.node.Width+columnGap) }

// extend makes room for a part.
func (d *drawing) extend(columns, height int) {
	d.columns = max(d.columns, columns)
	d.Size = Size{Width: d.left(d.columns) - columnGap + margin, Height: d.top + height + margin}
	d.top += height + partGap
}

func (d *drawing) addGrid(g *grid) {
	for _, column := range g.columns {
		for _, c := range column {
			if !c.isLane() {
				d.Nodes[c.node] = Point{d.left(c.column), d.top + c.middle() - d.node.Height/2}
			}
		}
	}
	for _, t := range g.tracks {
		d.Routes = append(d.Routes, d.route(t))
	}
	d.extend(len(g.columns), g.height)
}

// addShelves sets the nodes without edges in rows, which are far shorter than the one column that they would share.
func (d *drawing) addShelves(nodes []int) {
	if len(nodes) == 0 {
		return
	}
	across, pitch := max(d.columns, minShelf), d.node.Height+rowGap
	for i, node := range nodes {
		d.Nodes[node] = Point{d.left(i % across), d.top + i/across*pitch}
	}
	d.extend(min(across, len(nodes)), (len(nodes)+across-1)/across*pitch-rowGap)
}
