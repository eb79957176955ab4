package statepages

import (
	"context"
	"regexp"
	"slices"

	"stategraph/internal/console"
	"stategraph/internal/graph"
	"stategraph/internal/page"
)

var (
	statesView    = newView[statesPage]("states.html")
	inventoryView = newView[inventoryPage]("inventory.html")
	outputsView   = newView[outputsPage]("outputs.html")
)

// statesPage has the states, or else what a search of them found.
type statesPage struct {
	States page.Page[state]
	Found  *listing
}

func (p Pages) states(ctx context.Context, c *console.Call) error {
	if text := c.Value("q"); text != "" {
		found, err := p.list(ctx, c, graph.InventoryFilter{Text: text})
		found.AcrossStates = true
		return statesView.ShowDespite(c, statesPage{Found: &found}, err)
	}
	states, err := p.Graph.List(ctx, c.Tenant(), c.Page())
	if err != nil {
		return statesView.ShowDespite(c, statesPage{}, err)
	}
	locked, err := p.Graph.PartlyLocked(ctx, states.Items...)
	rows := page.Page[state]{Next: states.Next}
	for _, st := range states.Items {
		rows.Items = append(rows.Items, state{State: st, PartlyLocked: locked[st.ID]})
	}
	return statesView.ShowDespite(c, statesPage{States: rows}, err)
}

type inventoryPage struct {
	State   state
	Choices graph.Choices
	Found   listing
}

func (p Pages) inventory(ctx context.Context, c *console.Call, st state) error {
	choices, err := p.Graph.Choices(ctx, st.State)
	if err != nil {
		return err
	}
	filter := graph.InventoryFilter{State: st.ID, Text: c.Value("q"), Type: c.Value("type"), Module: c.Value("module")}
	if filter.Type != "" && !slices.Contains(choices.Types, filter.Type) {
		choices.Types = append(choices.Types, filter.Type)
	}
	found, err := p.list(ctx, c, filter)
	return inventoryView.ShowDespite(c, inventoryPage{State: st.on("inventory"), Choices: choices, Found: found}, err)
}

// listing is a page of instances.
type listing struct {
	page.Page[graph.Entry]
	AcrossStates bool

	// sought is nil without a search.
	sought *regexp.Regexp
}

func (p Pages) list(ctx context.Context, c *console.Call, f graph.InventoryFilter) (l listing, err error) {
	if f.Text != "" {
		l.sought, _ = regexp.Compile("(?i)" + regexp.QuoteMeta(f.Text)) // What is too long to compile goes unmarked.
	}
	l.Page, err = p.Graph.Inventory(ctx, c.Tenant(), f, c.Page())
	return l, err
}

// excerpt is a text, split around what a search found in it.
type excerpt struct{ Before, Found, After string }

// Mark finds what was searched for in a text.
func (l listing) Mark(text string) excerpt {
	if l.sought != nil {
		if at := l.sought.FindStringIndex(text); at != nil {
			return excerpt{text[:at[0]], text[at[0]:at[1]], text[at[1]:]}
		}
	}
	return excerpt{Before: text}
}

type outputsPage struct {
	State   state
	Outputs []value
	Next    string
	Readers []graph.RemoteRead
}

func (p Pages) outputs(ctx context.Context, c *console.Call, st state) error {
	reads, err := p.Graph.RemoteReads(ctx, st.State)
	if err != nil {
		return err
	}
	outputs, err := p.Graph.Outputs(ctx, st.State, c.Page())
	shown := outputsPage{State: st.on("outputs"), Next: outputs.Next}
	for _, o := range outputs.Items {
		shown.Outputs = append(shown.Outputs, outputOf(o))
	}
	shown.Readers = slices.DeleteFunc(reads, func(r graph.RemoteRead) bool { return r.Source.ID != st.ID })
	return outputsView.ShowDespite(c, shown, err)
}
