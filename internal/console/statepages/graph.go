package statepages

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"stategraph/internal/console"
	"stategraph/internal/console/statemap"
	"stategraph/internal/diag"
	"stategraph/internal/graph"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

// The graph's parameters.
const (
	selectionParam = "at"
	folderParam    = "in"
	skipParam      = "skip"
	listParam      = "list"

	// needsList is the list of what the selection depends on. The other is its blast radius.
	needsList = "needs"
)

// candidatesShown is how many resources are offered when a search finds several.
const candidatesShown = 20

var graphView = newView[graphPage]("graph.html")

type graphPage struct {
	State   state
	Drawing drawing
	// Around leads to the selection's neighbourhood, and Trail to the open folder.
	Around console.Link
	Trail  []crumb
	// Previous is the page of the folder before this one.
	Previous console.Link
	// Module is the open folder, if it is one.
	Module string

	Selection *statemap.Selection
	// Details leads to the selection's instance, or to the list of them.
	Details console.Link
	// List is a page of one side of the selection.
	List page.Page[graph.Dependent]
	// Candidates are the first of what a search found.
	Candidates graph.Sample
}

// Split prepares an address for the list.
func (graphPage) Split(text string) address { return address(text) }

func (p Pages) graph(ctx context.Context, c *console.Call, st state) error {
	topology, err := p.Graph.Topology(ctx, st.State)
	if err != nil {
		return err
	}
	m, shown := statemap.New(topology), graphPage{State: st.on("graph")}
	links := graphLinks{of: func(id uuid.UUID) console.Link { return c.Link("states", id.String(), "graph") }}

	var problem error
	if text := c.Value("find"); text != "" {
		switch found := m.Find(text); len(found) {
		case 0:
			problem = refusal.NotFound.Errorf("no resource has %s in its address: the inventory searches values too", diag.Quote(text))
		case 1:
			return c.Redirect(links.of(st.ID).With(selectionParam, found[0]) + pictureAnchor)
		default:
			shown.Candidates = graph.Sample{Addresses: found[:min(len(found), candidatesShown)], Total: len(found)}
		}
	}

	view, err := p.viewOf(ctx, c, st.State, m)
	if refusal.KindOf(err) == "" && err != nil {
		return err
	}
	picture, refused := m.Draw(view)
	if refused != nil {
		view.Folder, view.Skip = "", 0
		picture, _ = m.Draw(view) // Every state has a first page.
	}
	links.view = view
	shown.show(picture, links)
	if view.Selection != nil {
		if shown.Details, err = p.details(ctx, c, st.State, view.Selection.Address); err != nil {
			return err
		}
	}
	return graphView.ShowDespite(c, shown, cmp.Or(problem, err, refused, shown.list(c)))
}

// viewOf reads what the address asks for. If it refuses the selection, the rest of the view is still good.
func (p Pages) viewOf(ctx context.Context, c *console.Call, st graph.State, m *statemap.Map) (v statemap.View, err error) {
	v = statemap.View{State: st.ID, Folder: c.Value(folderParam)}
	v.Skip, _ = strconv.Atoi(c.Value(skipParam)) // Anything else means the first page.

	var reached []uuid.UUID
	if text := c.Value(selectionParam); text != "" {
		if v.Selection, err = p.choose(ctx, st, m, text); err != nil {
			return v, err
		}
		for _, share := range v.Selection.Elsewhere() {
			reached = append(reached, share.Nearest.StateID)
		}
	}
	v.Reads, err = p.Graph.RemoteReads(ctx, st, reached...)
	return v, err
}

func (p Pages) choose(ctx context.Context, st graph.State, m *statemap.Map, text string) (*statemap.Selection, error) {
	address, err := tfstate.ParseAddress(text)
	if err != nil {
		return nil, refusal.Invalid.Errorf("%s is not an address: choose a node, or search for one", diag.Quote(text))
	}
	radius, err := p.Graph.BlastRadius(ctx, st, graph.AcrossStates, address)
	if refusal.KindOf(err) == refusal.NotFound {
		return nil, refusal.NotFound.Errorf("the state has nothing at %s: choose a node, or search for one", diag.Quote(text))
	} else if err != nil {
		return nil, err
	}
	return m.Select(st, address, radius), nil
}

// details finds the best page for an address that may be an instance's, a resource's or a module's.
func (p Pages) details(ctx context.Context, c *console.Call, st graph.State, address string) (console.Link, error) {
	if slices.Contains(statemap.Trail(address), address) {
		return c.Link("states", st.ID.String()).With("module", address), nil
	}
	i, err := p.Graph.Instance(ctx, st, address, "")
	if err == nil && !i.Removed {
		return c.Link("states", st.ID.String(), "instance").With("address", address), nil
	} else if err != nil && refusal.KindOf(err) != refusal.NotFound {
		return "", err
	}
	return c.Link("states", st.ID.String()).With("q", address), nil
}

func (g *graphPage) show(picture statemap.Picture, links graphLinks) {
	view := links.view
	g.Drawing, g.Selection, g.Trail = draw(picture, links), view.Selection, links.trail()
	if view.Selection != nil && (picture.Neighbourhood || view.Folder != "") {
		g.Around = links.within("") + pictureAnchor
	}
	if view.Skip > 0 {
		g.Previous = links.page(view.Skip - statemap.PageSize)
	}
	if !statemap.IsType(view.Folder) {
		g.Module = view.Folder
	}
}

// list takes the page of the list that the address asks for.
func (g *graphPage) list(c *console.Call) (err error) {
	if g.Selection == nil {
		return nil
	}
	side := g.Selection.Radius
	if c.Value(listParam) == needsList {
		side = g.Selection.Needs
	}
	g.List, err = page.Slice(c.Page(), side)
	return err
}
