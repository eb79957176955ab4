package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// The roles of what can be pressed, and of what takes a value, in Chromium's words.
var (
	pressed = []string{"link", "button", "DisclosureTriangle", "DisclosureTriangleGrouped", "checkbox", "radio", "switch", "tab", "menuitem"}
	fields  = []string{"textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider", "Date", "DateTime"}
	usable  = slices.Concat(pressed, fields)
)

// part is a node of the accessibility tree: the page as a screen reader has it, without what is hidden.
type part struct {
	role, name, value string
	focused           bool
	element           cdp.BackendNodeID
	parent            *part
	children          []*part
}

// outline is a page's parts, in reading order.
type outline []*part

func readOutline(ctx context.Context, t *chromedp.Target) (outline, error) {
	tree, err := cdp.Call(ctx, t, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	if err != nil || len(tree.Nodes) == 0 {
		return nil, err
	}
	nodes := map[accessibility.NodeID]*accessibility.Node{}
	for _, n := range tree.Nodes {
		nodes[n.NodeID] = n
	}
	var all outline
	var add func(*accessibility.Node, *part) *part
	add = func(n *accessibility.Node, parent *part) *part {
		p := &part{element: n.BackendDOMNodeID, parent: parent}
		if !n.Ignored {
			p.role, p.name, p.value = textOf(n.Role), squeeze(textOf(n.Name)), textOf(n.Value)
			p.focused = slices.ContainsFunc(n.Properties, func(p *accessibility.Property) bool { return p.Name == accessibility.PropertyNameFocused })
		}
		all = append(all, p)
		for _, id := range n.ChildIDs {
			if child := nodes[id]; child != nil {
				p.children = append(p.children, add(child, p))
			}
		}
		return p
	}
	add(tree.Nodes[0], nil)
	return all, nil
}

func textOf(v *accessibility.Value) (text string) {
	if v != nil && json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}

// squeeze makes each run of white space one space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func (o outline) withRole(roles []string) outline {
	return slices.DeleteFunc(slices.Clone(o), func(p *part) bool { return !slices.Contains(roles, p.role) })
}

func (o outline) names() (names []string) {
	for _, p := range o {
		names = append(names, p.name)
	}
	return names
}

// named returns the first part with a name, or else the first with that in its name. If near is a text, it chooses
// the one that is closest to that.
func (o outline) named(name, near string) (*part, error) {
	found := slices.DeleteFunc(slices.Clone(o), func(p *part) bool { return p.name != name })
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(o), func(p *part) bool { return !strings.Contains(p.name, name) })
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("nothing has that name among %q", o.names())
	}
	for around := slices.Clone(found); slices.ContainsFunc(around, func(p *part) bool { return p != nil }); {
		for i, p := range around {
			if p == nil {
				continue
			} else if p.holds(near) {
				return found[i], nil
			}
			around[i] = p.parent
		}
	}
	return nil, fmt.Errorf("the page does not show %q", near)
}

func (p *part) holds(text string) bool {
	return strings.Contains(p.name, text) || slices.ContainsFunc(p.children, func(c *part) bool { return c.holds(text) })
}
