package diagram

import (
	"cmp"
	"slices"
)

// untangleRounds is enough for the order to settle, with dozens of nodes.
const untangleRounds = 12

// untangle orders each column so that few edges cross. A round can make things worse, so the best order is kept.
func (g *grid) untangle() {
	best, fewest := g.order(), g.crossings()
	for round := 0; round < untangleRounds && fewest > 0; round++ {
		g.sweep(round, func(column []*cell) { sortByNeighbours(column, round%2 == 0) })
		g.sweep(round, swapNeighbours)
		if n := g.crossings(); n < fewest {
			best, fewest = g.order(), n
		}
	}
	g.columns = best
	for _, column := range best {
		number(column)
	}
}

func (g *grid) order() [][]*cell {
	columns := make([][]*cell, len(g.columns))
	for i, column := range g.columns {
		columns[i] = slices.Clone(column)
	}
	return columns
}

func number(column []*cell) {
	for row, c := range column {
		c.row = row
	}
}

// sortByNeighbours orders cells by the mean row of what they are joined to on one side. Those with nothing there stay.
func sortByNeighbours(column []*cell, onLeft bool) {
	var (
		moving []*cell
		rows   []int
		mean   = map[*cell]float64{}
	)
	for _, c := range column {
		side := c.right
		if onLeft {
			side = c.left
		}
		sum := 0
		for _, other := range side {
			sum += other.row
		}
		if len(side) > 0 {
			moving, rows, mean[c] = append(moving, c), append(rows, c.row), float64(sum)/float64(len(side))
		}
	}
	slices.SortStableFunc(moving, func(a, b *cell) int { return cmp.Compare(mean[a], mean[b]) })
	for i, c := range moving {
		column[rows[i]] = c
	}
	number(column)
}

// swapNeighbours moves each cell up for as long as that saves crossings.
func swapNeighbours(column []*cell) {
	cost := func(upper, lower *cell) int {
		return crossed(upper.left, lower.left) + crossed(upper.right, lower.right)
	}
	for start := range column {
		for i := start; i > 0 && cost(column[i], column[i-1]) < cost(column[i-1], column[i]); i-- {
			column[i-1], column[i] = column[i], column[i-1]
		}
	}
	number(column)
}

// crossed counts the crossings between the edges of two cells, given where those lead.
func crossed(ofUpper, ofLower []*cell) (n int) {
	for _, a := range ofUpper {
		for _, b := range ofLower {
			if a.row > b.row {
				n++
			}
		}
	}
	return n
}

func (g *grid) crossings() (n int) {
	for _, column := range g.columns {
		for i, upper := range column {
			for _, lower := range column[i+1:] {
				n += crossed(upper.right, lower.right)
			}
		}
	}
	return n
}
