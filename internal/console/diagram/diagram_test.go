package diagram_test

import (
	"image"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stategraph/internal/console/diagram"
	"stategraph/internal/testkit/seeded"
	"stategraph/internal/testkit/verify"
)

func TestMain(m *testing.M) {
	seeded.Rapid(200)
	m.Run()
}

const height = 40

// arrange lays out n nodes that are all 100 wide.
func arrange(n int, edges []diagram.Edge) diagram.Layout {
	return diagram.Arrange(slices.Repeat([]int{100}, n), height, edges)
}

// edges pairs its arguments.
func edges(ends ...int) (all []diagram.Edge) {
	for pair := range slices.Chunk(ends, 2) {
		all = append(all, diagram.Edge{From: pair[0], To: pair[1]})
	}
	return all
}

func TestAnyGraphIsDrawnWithNothingInTheWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		widths := rapid.SliceOfN(rapid.IntRange(50, 200), 1, 30).Draw(t, "widths")
		ends := rapid.SliceOfN(rapid.IntRange(0, len(widths)-1), 0, 120).Draw(t, "ends")
		given := edges(ends[:len(ends)/2*2]...)
		l := diagram.Arrange(widths, height, given)

		canvas := image.Rect(0, 0, l.Width, l.Height)
		var boxes []image.Rectangle
		for node, at := range l.Nodes {
			box := image.Rect(at.X, at.Y, at.X+at.Width, at.Y+at.Height)
			if at.Width < widths[node] || !box.In(canvas) || slices.ContainsFunc(boxes, box.Overlaps) {
				t.Fatalf("node %d is at %v, among %v in %v", node, box, boxes, canvas)
			}
			boxes = append(boxes, box)
		}

		drawn := map[diagram.Edge]bool{}
		for _, r := range l.Routes {
			drawn[r.Edge] = true
			if !touches(r.Points[0], boxes[r.From]) || !touches(r.Tip, boxes[r.To]) {
				t.Fatalf("%v does not join %v and %v", r, boxes[r.From], boxes[r.To])
			}
			for i, to := range r.Points[1:] {
				// A curve stays within the rectangle of its ends.
				span := image.Rect(r.Points[i].X, r.Points[i].Y, to.X, to.Y)
				if span.Max.Y++; !span.In(canvas) || slices.ContainsFunc(boxes, span.Overlaps) {
					t.Fatalf("%v runs through a node, or off the drawing", r)
				}
			}
		}
		for _, e := range given {
			if drawn[e] == (e.From == e.To) {
				t.Fatalf("%v is drawn: %t", e, drawn[e])
			}
		}

		if again := diagram.Arrange(widths, height, rapid.Permutation(given).Draw(t, "shuffled")); !reflect.DeepEqual(l, again) {
			t.Fatalf("the same graph got two layouts:\n%v\n%v", l, again)
		}
	})
}

func touches(p diagram.Point, box image.Rectangle) bool {
	return (p.X == box.Min.X || p.X == box.Max.X) && box.Min.Y < p.Y && p.Y < box.Max.Y
}

func TestATreeRunsRightwardsWithoutCrossings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.Permutation([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}).Draw(t, "names")
		var tree []diagram.Edge
		for child := 1; child < len(names); child++ {
			tree = append(tree, edges(names[rapid.IntRange(0, child-1).Draw(t, "parent")], names[child])...)
		}
		routes := arrange(len(names), tree).Routes
		for _, a := range routes {
			for _, b := range routes {
				if from := a.Points[0]; from.X >= a.Tip.X || from.X == b.Points[0].X && from.Y < b.Points[0].Y && a.Tip.Y > b.Tip.Y {
					t.Fatalf("%v runs backwards, or crosses %v", a, b)
				}
			}
		}
	})
}

func TestPlaces(t *testing.T) {
	for name, c := range map[string]struct {
		edges []diagram.Edge
		want  []diagram.Point
	}{
		"a chain is level":                       {edges(0, 1, 1, 2), []diagram.Point{{24, 24}, {176, 24}, {328, 24}}},
		"a parent is between its children":       {edges(0, 1, 0, 2), []diagram.Point{{24, 52}, {176, 24}, {176, 80}}},
		"a source stands beside what it feeds":   {edges(0, 1, 1, 2, 3, 2), []diagram.Point{{24, 24}, {176, 24}, {328, 52}, {176, 80}}},
		"nodes without edges are set in rows":    {nil, []diagram.Point{{24, 24}, {176, 24}, {328, 24}, {480, 24}, {24, 80}}},
		"the largest part comes before the rest": {edges(1, 2), []diagram.Point{{24, 92}, {24, 24}, {176, 24}}},
	} {
		t.Run(name, func(t *testing.T) {
			var corners []diagram.Point
			for _, box := range arrange(len(c.want), c.edges).Nodes {
				corners = append(corners, box.Point)
			}
			verify.Equal(t, corners, c.want)
		})
	}
}

func TestPaths(t *testing.T) {
	var paths []string
	for _, r := range arrange(3, edges(0, 1, 0, 2, 1, 0)).Routes {
		paths = append(paths, r.Line()+" "+r.Arrow())
	}
	verify.Equal(t, paths, []string{
		"M124 72C146 72 146 44 168 44 M176 44L168 40v8z",
		"M124 72C146 72 146 100 168 100 M176 100L168 96v8z",
		"M176 56C154 56 154 84 132 84 M124 84L132 80v8z",
	})
}

func BenchmarkArrangeEveryPairOfFortyNodes(b *testing.B) {
	var all []diagram.Edge
	for n := range 40 * 40 {
		all = append(all, edges(n/40, n%40)...)
	}
	for b.Loop() {
		arrange(40, all)
	}
}
