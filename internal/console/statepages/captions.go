package statepages

import (
	"slices"
	"strings"

	"stategraph/internal/console"
	"stategraph/internal/console/statemap"
	"stategraph/internal/tfstate"
)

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
	case n.Further:
		return "+" + console.Number(n.Count) + " more"
	case n.Outside:
		return console.Plural(n.Count, "neighbour")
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

// address is shown on two lines in a narrow list.
type address string

// Module is the part that names a module, with the dot after it.
func (a address) Module() string {
	parsed, _ := tfstate.ParseAddress(string(a)) // What does not parse has no module.
	if module, _, _, _ := parsed.Split(); module != "" {
		return module + "."
	}
	return ""
}

// Rest is what follows the module.
func (a address) Rest() string { return strings.TrimPrefix(string(a), a.Module()) }
