package statepages

import (
	"slices"
	"strings"

	"stategraph/internal/console"
	"stategraph/internal/console/diagram"
	"stategraph/internal/console/statemap"
	"stategraph/internal/tfstate"
)

// A node's text is monospaced, so that the server can tell how wide it is. These go with page-states.css.
const (
	smallCharacter = 6.3
	largeCharacter = 7.5
	padding        = 12
	lineHeight     = 15

	minNodeWidth = 132
	maxNodeWidth = 204
	// maxFitted is the widest drawing that is still legible once it has been shrunk to its card.
	maxFitted = 1180
)

// drawing is a picture, laid out.
type drawing struct {
	diagram.Size
	Node  diagram.Size
	Boxes []box
	Wires []wire
}

// Fits reports whether the drawing may shrink, rather than scroll.
func (d drawing) Fits() bool { return d.Width <= maxFitted }

// Halo is the size of the ring around a node that is selected or has the focus.
func (d drawing) Halo() diagram.Size {
	const gap = 4
	return diagram.Size{Width: d.Node.Width + 2*gap, Height: d.Node.Height + 2*gap}
}

// Has reports whether the legend must explain a kind of node.
func (d drawing) Has(kind statemap.Kind) bool {
	return slices.ContainsFunc(d.Boxes, func(b box) bool { return b.Kind == kind })
}

type box struct {
	statemap.Node
	diagram.Point
	Number int
	Link   console.Link
	// Title says in full what the captions may have shortened.
	Title    string
	Captions []caption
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
	d := drawing{Node: diagram.Size{Width: minNodeWidth}}
	for number, n := range p.Nodes {
		b := box{Node: n, Number: number, Link: links.from(n), Title: titleOf(n), Captions: captionsOf(n, links.view.Folder)}
		for _, c := range b.Captions {
			d.Node.Width = max(d.Node.Width, min(maxNodeWidth, 2*padding+int(float64(len([]rune(c.Text)))*c.characterWidth())+1))
		}
		d.Node.Height, d.Boxes = max(d.Node.Height, (len(b.Captions)+1)*lineHeight), append(d.Boxes, b)
	}

	layout := diagram.Arrange(len(p.Nodes), d.Node, p.Edges)
	d.Size = layout.Size
	for n := range d.Boxes {
		d.Boxes[n].Point = layout.Nodes[n]
		d.Boxes[n].fit(d.Node)
	}
	for _, r := range layout.Routes {
		d.Wires = append(d.Wires, wire{r, p.RoleOf(r.Edge)})
	}
	// The Tab key goes column by column, and what is highlighted lies on top.
	slices.SortStableFunc(d.Wires, func(a, b wire) int { return -strings.Compare(string(a.Role), string(b.Role)) })
	slices.SortStableFunc(d.Boxes, func(a, b box) int { return (a.X-b.X)*d.Height + a.Y - b.Y })
	return d
}

// fit centres the captions in a node, and shortens those that are too wide.
func (b *box) fit(node diagram.Size) {
	const baseline = 11
	top := (node.Height - len(b.Captions)*lineHeight) / 2
	for n, c := range b.Captions {
		c.Text, c.Y = elide(c.Text, int(float64(node.Width-2*padding)/c.characterWidth())), top+n*lineHeight+baseline
		b.Captions[n] = c
	}
}

// elide shortens a text in its middle, since names tend to differ at their ends.
func elide(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:(limit-1)/2]) + "…" + string(runes[len(runes)-limit/2:])
}

// captionsOf names a node, without the modules that the open folder has named already.
func captionsOf(n statemap.Node, open string) []caption {
	var above, name, below string
	address, _ := tfstate.ParseAddress(n.Name) // Only a resource's and a folder's are used.
	module, mode, resourceType, block := address.Split()
	if mode != tfstate.Managed {
		resourceType = mode + "." + resourceType
	}
	switch {
	case n.Kind == statemap.Resource:
		if name, above = block, resourceType; n.Count > 1 {
			name += " ×" + console.Number(n.Count)
		}
		below = relative(module, open)
	case n.Kind == statemap.Folder && statemap.IsType(n.Name):
		above, name, below = relative(module, open), resourceType, amountOf(n)
	case n.Kind == statemap.Folder:
		name, below = relative(module, open), amountOf(n)
		if name == "" {
			name = relative(module, "")
		}
	case n.Kind == statemap.State:
		above, name, below = "state", n.Name, amountOf(n)
	default:
		name, below = "+"+console.Number(n.Count)+" more", restOf(n)
	}
	return slices.DeleteFunc([]caption{{Text: above}, {Text: name, Large: true}, {Text: below}}, func(c caption) bool { return c.Text == "" })
}

// relative is a module's address from within the open folder.
func relative(module, open string) string {
	for _, outer := range slices.Backward(statemap.Trail(open)) {
		if rest, within := strings.CutPrefix(module+".", outer+"."); within {
			return strings.TrimSuffix(rest, ".")
		}
	}
	return module
}

// amountOf counts what a folder or a state stands for.
func amountOf(n statemap.Node) string {
	switch {
	case n.Count == 0:
		return ""
	case n.Kind == statemap.State:
		return console.Plural(n.Count, "instance")
	case n.Marked < n.Count && n.Role != statemap.Unrelated:
		return console.Number(n.Marked) + " of " + console.Plural(n.Count, "resource")
	}
	return console.Plural(n.Count, "resource")
}

// restOf says what a node that counts leaves out.
func restOf(n statemap.Node) string {
	switch {
	case n.Kind == statemap.NextPage:
		return "on the next pages"
	case n.Kind == statemap.Beyond:
		return "neighbours"
	case n.Outside:
		return "states"
	}
	return "in the list"
}

func titleOf(n statemap.Node) string {
	var title string
	switch n.Kind {
	case statemap.Resource:
		if title = n.Name; n.Count > 1 {
			title += ", " + console.Plural(n.Count, "instance")
		}
	case statemap.Folder:
		title = n.Name + ", folded: " + amountOf(n)
	case statemap.State:
		title = "The state " + n.Name
	default:
		return console.Number(n.Count) + " more " + restOf(n)
	}
	switch n.Role {
	case statemap.Selected:
		return title + ", selected"
	case statemap.Affected:
		return title + ", in the blast radius, " + console.Plural(n.Distance, "step") + " away"
	case statemap.Needed:
		return title + ", which the selection depends on"
	default:
		return title
	}
}
