package diagram

import (
	"math"
	"slices"
)

// grid is one connected part of a graph, in which only cells of neighbouring columns are joined.
type grid struct {
	// columns list their cells from the top.
	columns [][]*cell
	tracks  []track
	// height is known once the grid is straightened.
	height int
}

// cell is a node, or a lane that edges take through a column.
type cell struct {
	node        int
	column, row int
	// y is that of its middle.
	y           float64
	left, right []*cell
}

// lane is the node of a cell that is none.
const lane = -1

func (c *cell) isLane() bool { return c.node == lane }

func (c *cell) middle() int { return int(math.Round(c.y)) }

// track is the cells of an arc, from left to right.
type track struct {
	arc
	cells []*cell
}

func newGrid(members []int, arcs []arc, columnOf []int) *grid {
	g, cells := &grid{}, map[int]*cell{}
	for _, node := range members {
		cells[node] = g.add(node, columnOf[node])
	}
	// The edges that leave a node share their lanes, so that a node that much depends on has one trunk.
	type trunk struct {
		after  *cell
		turned bool
	}
	lanes := map[trunk]*cell{}
	for _, a := range arcs {
		at, end := cells[a.left], cells[a.right]
		if at == nil {
			continue
		}
		t := track{arc: a, cells: []*cell{at}}
		for at.column+1 < end.column {
			key := trunk{at, a.turned()}
			if lanes[key] == nil {
				lanes[key] = g.add(lane, at.column+1)
				join(at, lanes[key])
			}
			at = lanes[key]
			t.cells = append(t.cells, at)
		}
		join(at, end)
		t.cells = append(t.cells, end)
		g.tracks = append(g.tracks, t)
	}
	return g
}

func (g *grid) add(node, column int) *cell {
	for len(g.columns) <= column {
		g.columns = append(g.columns, nil)
	}
	c := &cell{node: node, column: column, row: len(g.columns[column])}
	g.columns[column] = append(g.columns[column], c)
	return c
}

func join(left, right *cell) {
	if !slices.Contains(left.right, right) {
		left.right, right.left = append(left.right, right), append(right.left, left)
	}
}

// sweep visits the columns from the left on even rounds, and from the right on odd ones.
func (g *grid) sweep(round int, visit func(column []*cell)) {
	columns := slices.All(g.columns)
	if round%2 == 1 {
		columns = slices.Backward(g.columns)
	}
	for _, column := range columns {
		visit(column)
	}
}
