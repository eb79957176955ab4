package statepages

import (
	"strconv"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/console"
	"stategraph/internal/console/statemap"
)

// A link within the graph's page leads past its head, for the eye and for the keyboard.
const (
	pictureAnchor = "#picture"
	listAnchor    = "#list"
)

// graphLinks makes the links that lead on from one view of a graph.
type graphLinks struct {
	// of is the graph of a state.
	of   func(uuid.UUID) console.Link
	view statemap.View
}

// within opens a folder, and keeps the selection.
func (l graphLinks) within(folder string) console.Link {
	link := l.of(l.view.State).With(folderParam, folder)
	if l.view.Selection != nil {
		return link.With(selectionParam, l.view.Selection.Address)
	}
	return link
}

func (l graphLinks) page(skip int) console.Link {
	link := l.within(l.view.Folder)
	if skip > 0 {
		link = link.With(skipParam, strconv.Itoa(skip))
	}
	return link + pictureAnchor
}

// from is where a node leads.
func (l graphLinks) from(n statemap.Node) console.Link {
	switch n.Kind {
	case statemap.Resource:
		return l.of(l.view.State).With(selectionParam, n.Name) + pictureAnchor
	case statemap.Folder:
		return l.within(n.Name) + pictureAnchor
	case statemap.State:
		return l.of(n.State).With(selectionParam, n.Entry) + pictureAnchor
	case statemap.NextPage:
		return l.page(l.view.Skip + statemap.PageSize)
	case statemap.Beyond:
		return l.beyond()
	default:
		if n.Role == statemap.Needed {
			return l.within(l.view.Folder).With(listParam, needsList) + listAnchor
		}
		return l.within(l.view.Folder) + listAnchor
	}
}

// beyond leads to the other neighbours of the open folder: a module's are in its lists, and a type's one folder up.
func (l graphLinks) beyond() console.Link {
	trail := statemap.Trail(l.view.Folder)
	switch {
	case len(trail) > 0 && !statemap.IsType(l.view.Folder):
		return l.of(l.view.State).With(selectionParam, l.view.Folder) + pictureAnchor
	case len(trail) > 1:
		return l.within(trail[len(trail)-2]) + pictureAnchor
	}
	return l.of(l.view.State) + pictureAnchor
}

// crumb is one folder on the way to the open one.
type crumb struct {
	Name string
	Link console.Link
}

func (l graphLinks) trail() (crumbs []crumb) {
	outer := ""
	for _, folder := range statemap.Trail(l.view.Folder) {
		crumbs = append(crumbs, crumb{Name: strings.TrimPrefix(strings.TrimPrefix(folder, outer), "."), Link: l.within(folder) + pictureAnchor})
		outer = folder
	}
	return crumbs
}
