package statepages

import (
	"cmp"
	"iter"
	"slices"

	"golang.org/x/text/width"

	"stategraph/internal/console"
	"stategraph/internal/console/diagram"
	"stategraph/internal/console/statemap"
)

// A node's text is monospaced, so that the server can tell how wide it is. These go with page-states.css.
const (
	smallCharacter = 6.3
	largeCharacter = 7.5
	padding        = 12
	lineHeight     = 15

	minNodeWidth = 104
	maxNodeWidth = 216
)

// drawing is a picture, laid out.
type drawing struct {
	diagram.Size
	Boxes []box
	Wires []wire
}

// Has reports whether the legend must explain a kind of node.
func (d drawing) Has(kind statemap.Kind) bool {
	return slices.ContainsFunc(d.Boxes, func(b box) bool { return b.Kind == kind })
}

// HasOutsiders is Has, for the neighbours of a folder.
func (d drawing) HasOutsiders() bool {
	return slices.ContainsFunc(d.Boxes, func(b box) bool { return b.Outside && b.Role == "" })
}

type box struct {
	statemap.Node
	diagram.Box
	Number int
	Link   console.Link
	// Title says in full what the captions may have shortened.
	Title    string
	Captions []caption
}

// Halo is the size of the ring around a node that is selected or has the focus.
func (b box) Halo() diagram.Size {
	const gap = 4
	return diagram.Size{Width: b.Width + 2*gap, Height: b.Height + 2*gap}
}

// caption is a line of a node's text.
type caption struct {
	Text  string
	Large bool
	// Y is that of its baseline.
	Y int
}

func (c caption) characterWidth() float64 {
	if c.Large {
		return largeCharacter
	}
	return smallCharacter
}

type wire struct {
	diagram.Route
	Role statemap.Role
}

func draw(p statemap.Picture, links graphLinks) drawing {
	var d drawing
	widths, height := slices.Repeat([]int{minNodeWidth}, len(p.Nodes)), 0
	for number, n := range p.Nodes {
		b := box{Node: n, Number: number, Link: links.from(n), Title: titleOf(n), Captions: captionsOf(n, links.view.Folder)}
		for _, c := range b.Captions {
			widths[number] = max(widths[number], min(maxNodeWidth, 2*padding+int(float64(columns(c.Text))*c.characterWidth())+1))
		}
		height, d.Boxes = max(height, (len(b.Captions)+1)*lineHeight), append(d.Boxes, b)
	}

	layout := diagram.Arrange(widths, height, p.Edges)
	d.Size = layout.Size
	for n := range d.Boxes {
		d.Boxes[n].fit(layout.Nodes[n])
	}
	for _, r := range layout.Routes {
		d.Wires = append(d.Wires, wire{r, p.RoleOf(r.Edge)})
	}
	// What is highlighted lies on top, and the Tab key goes column by column.
	layers := []statemap.Role{statemap.Needed, statemap.Affected}
	slices.SortStableFunc(d.Wires, func(a, b wire) int { return slices.Index(layers, a.Role) - slices.Index(layers, b.Role) })
	slices.SortStableFunc(d.Boxes, func(a, b box) int { return cmp.Or(a.X-b.X, a.Y-b.Y) })
	return d
}

// fit places a node, centres its captions, and shortens those that are too wide.
func (b *box) fit(node diagram.Box) {
	const baseline = 11
	b.Box = node
	top := (node.Height - len(b.Captions)*lineHeight) / 2
	for n, c := range b.Captions {
		c.Text, c.Y = elide(c.Text, int(float64(node.Width-2*padding)/c.characterWidth())), top+n*lineHeight+baseline
		b.Captions[n] = c
	}
}

// elide shortens a text to some columns. It cuts the middle, since names tend to differ at their ends.
func elide(text string, limit int) string {
	if columns(text) <= limit {
		return text
	}
	runes := []rune(text)
	head, tail := fitting(slices.All(runes), (limit-1)/2), fitting(slices.Backward(runes), limit/2)
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}

// fitting counts the characters that fit in some columns.
func fitting(characters iter.Seq2[int, rune], room int) (count int) {
	for _, r := range characters {
		if room -= columns(string(r)); room < 0 {
			break
		}
		count++
	}
	return count
}

// columns measures monospaced text, in which East Asian characters and emoji take two.
func columns(text string) (n int) {
	for _, r := range text {
		n++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
	}
	return n
}
