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

// Box is where a node is.
type Box struct {
	Point
	Size
}

// Edge joins two nodes, given by their numbers.
type Edge struct{ From, To int }

// Layout is where everything goes.
type Layout struct {
	Size
	// Nodes are by number.
	Nodes []Box
	// Routes has one for each distinct edge between two different nodes.
	Routes []Route
}

// Arrange lays out nodes of one height, each at least as wide as it asks: those of a column get one width. They are
// numbered from zero, and where the edges leave a choice, lower numbers come first.
func Arrange(widths []int, height int, edges []Edge) Layout {
	edges = slices.DeleteFunc(slices.Clone(edges), func(e Edge) bool { return e.From == e.To })
	slices.SortFunc(edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	arcs, sorted := orient(len(widths), slices.Compact(edges))
	columnOf := assignColumns(arcs, sorted)
	joined, loose := parts(len(widths), arcs)

	d := drawing{Layout: Layout{Nodes: make([]Box, len(widths))}, nodeHeight: height, top: margin}
	for _, node := range slices.Concat(joined...) {
		d.widen(columnOf[node], widths[node])
	}
	// The nodes without edges are set in rows, which are far shorter than the one column that they would share.
	across := max(len(d.widths), minShelf)
	for i, node := range loose {
		d.widen(i%across, widths[node])
	}

	for _, members := range joined {
		g := newGrid(members, arcs, columnOf)
		g.untangle()
		g.straighten(height)
		d.addGrid(g)
	}
	for shelf := range slices.Chunk(loose, across) {
		for column, node := range shelf {
			d.Nodes[node] = d.box(column, d.top)
		}
		d.extend(height, rowGap)
	}
	return d.Layout
}

// drawing is a layout that grows downwards.
type drawing struct {
	Layout
	nodeHeight int
	// widths are the columns'.
	widths []int
	// top is where the next part starts.
	top int
}

func (d *drawing) widen(column, width int) {
	for len(d.widths) <= column {
		d.widths = append(d.widths, 0)
	}
	d.widths[column] = max(d.widths[column], width)
}

func (d *drawing) left(column int) int {
	x := margin
	for _, width := range d.widths[:column] {
		x += width + columnGap
	}
	return x
}

func (d *drawing) box(column, y int) Box {
	return Box{Point{d.left(column), y}, Size{d.widths[column], d.nodeHeight}}
}

// extend makes room for what has been added at the top, and a gap below it.
func (d *drawing) extend(height, gap int) {
	d.Size = Size{Width: d.left(len(d.widths)) - columnGap + margin, Height: d.top + height + margin}
	d.top += height + gap
}

func (d *drawing) addGrid(g *grid) {
	for _, c := range slices.Concat(g.columns...) {
		if !c.isLane() {
			d.Nodes[c.node] = d.box(c.column, d.top+c.middle()-d.nodeHeight/2)
		}
	}
	for _, t := range g.tracks {
		d.Routes = append(d.Routes, d.route(t))
	}
	d.extend(g.height, partGap)
}
