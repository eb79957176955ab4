package diagram

import (
	"fmt"
	"slices"
	"strings"
)

const (
	arrowLength    = 8
	arrowHalfWidth = 4
	// turnedOffset keeps an edge that runs backwards apart from those that share its nodes.
	turnedOffset = 12
)

// Route is the way that an edge takes. It is level within a column and bends only between two, so it meets no node.
type Route struct {
	Edge
	// Points run from the side of one node to the base of the arrow, and Tip touches the other node.
	Points []Point
	Tip    Point
}

func (d *drawing) route(t track) Route {
	var points []Point
	for _, c := range t.cells {
		x, y := d.left(c.column), d.top+c.middle()
		if t.turned() && !c.isLane() {
			y += turnedOffset
		}
		points = append(points, Point{x, y}, Point{x + d.widths[c.column], y})
	}
	points, back := points[1:len(points)-1], -arrowLength
	if t.turned() {
		slices.Reverse(points)
		back = arrowLength
	}
	tip := points[len(points)-1]
	points[len(points)-1].X += back
	return Route{Edge: t.Edge, Points: points, Tip: tip}
}

// Line is the route as the data of an SVG path. Each curve starts and ends level, so the whole is smooth.
func (r Route) Line() string {
	var path strings.Builder
	fmt.Fprintf(&path, "M%d %d", r.Points[0].X, r.Points[0].Y)
	for i, to := range r.Points[1:] {
		if from := r.Points[i]; from.Y == to.Y {
			fmt.Fprintf(&path, "H%d", to.X)
		} else {
			fmt.Fprintf(&path, "C%[1]d %[2]d %[1]d %[4]d %[3]d %[4]d", (from.X+to.X)/2, from.Y, to.X, to.Y)
		}
	}
	return path.String()
}

// Arrow is its head, as the data of an SVG path. A marker would not take its line's colour in every browser.
func (r Route) Arrow() string {
	base := r.Points[len(r.Points)-1]
	return fmt.Sprintf("M%d %dL%d %dv%dz", r.Tip.X, r.Tip.Y, base.X, base.Y-arrowHalfWidth, 2*arrowHalfWidth)
}
