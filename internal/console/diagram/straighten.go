package diagram

import (
	"math"
	"slices"
)

const (
	straightenRounds = 40
	// lanePull is how much harder two lanes pull on each other than other cells do, which keeps long edges straight.
	lanePull = 4
)

// straighten moves each cell level with those that it is joined to, as far as its column's order allows.
func (g *grid) straighten(nodeHeight int) {
	reach := func(c *cell) float64 {
		if c.isLane() {
			return laneGap / 2
		}
		return float64(nodeHeight+rowGap) / 2
	}
	for round := range straightenRounds {
		g.sweep(round, func(column []*cell) { settle(column, reach) })
	}

	top, bottom := math.Inf(1), math.Inf(-1)
	all := slices.Concat(g.columns...)
	for _, c := range all {
		half := max(0, reach(c)-rowGap/2)
		top, bottom = min(top, c.y-half), max(bottom, c.y+half)
	}
	for _, c := range all {
		c.y -= top
	}
	g.height = int(math.Ceil(bottom - top))
}

// pull is a weighted mean in the making.
type pull struct{ sum, weight float64 }

func (p pull) mean() float64 { return p.sum / p.weight }

func (c *cell) pull() (p pull) {
	for _, other := range slices.Concat(c.left, c.right) {
		weight := 1.0
		if c.isLane() && other.isLane() {
			weight = lanePull
		}
		p = pull{p.sum + weight*other.y, p.weight + weight}
	}
	return p
}

// settle puts a column's cells as near to where they are pulled as they can be without overlapping: cells that would
// collide form a block, which moves as one. That is isotonic regression, by pooling adjacent violators.
func settle(column []*cell, reach func(*cell) float64) {
	type block struct {
		pull
		first int
	}
	var blocks []block
	packed := make([]float64, len(column))
	for i, c := range column {
		if i > 0 {
			packed[i] = packed[i-1] + reach(column[i-1]) + reach(c)
		}
		b := block{pull: c.pull(), first: i}
		b.sum -= b.weight * packed[i]
		for len(blocks) > 0 && blocks[len(blocks)-1].mean() > b.mean() {
			above := blocks[len(blocks)-1]
			blocks, b = blocks[:len(blocks)-1], block{pull{above.sum + b.sum, above.weight + b.weight}, above.first}
		}
		blocks = append(blocks, b)
	}
	end := len(column)
	for _, b := range slices.Backward(blocks) {
		for i := b.first; i < end; i++ {
			column[i].y = b.mean() + packed[i]
		}
		end = b.first
	}
}
