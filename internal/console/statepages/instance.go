package statepages

import (
	"context"
	"regexp"

	"stategraph/internal/console"
	"stategraph/internal/graph"
	"stategraph/internal/page"
)

const (
	neighboursShown = 12
	revisionsShown  = 10
)

var instanceView = newView[instancePage]("instance.html")

type instancePage struct {
	State state
	graph.Instance
	Values attributes
	// Sides are what it depends on, and what depends on it.
	Sides []neighbours
	// Reads is set for a terraform_remote_state.
	Reads   []graph.StateRef
	History page.Page[revision]
}

var providerBrackets = regexp.MustCompile(`provider\["([^"]*)"\]`)

// ProviderName leaves out the brackets in which a state writes it.
func (p instancePage) ProviderName() string {
	return providerBrackets.ReplaceAllString(p.Provider, "$1")
}

type neighbours struct {
	Heading string
	graph.Sample
	// List is the one beside the graph that has them all.
	List string
}

// Shown are the first of them.
func (n neighbours) Shown() (all []address) {
	for _, a := range n.Addresses {
		all = append(all, address(a))
	}
	return all
}

// More counts those that are not shown.
func (n neighbours) More() int { return n.Total - len(n.Addresses) }

type revision struct {
	diff
	Transaction graph.Transaction
}

func (p Pages) instance(ctx context.Context, c *console.Call, st state) error {
	i, err := p.Graph.Instance(ctx, st.State, c.Value("address"), c.Value("deposed"))
	if err != nil {
		return err
	}
	shown := instancePage{State: st, Instance: i, Values: attributesOf(i.Attributes)}

	near, err := p.Graph.Neighbours(ctx, i, neighboursShown)
	if err != nil {
		return err
	}
	shown.Sides = []neighbours{{"Depends on", near.Dependencies, needsList}, {"Depended on by", near.Dependents, ""}}
	reads, err := p.Graph.RemoteReads(ctx, st.State)
	if err != nil {
		return err
	}
	for _, r := range reads {
		if r.Reader.ID == st.ID && r.Address == i.Address {
			shown.Reads = append(shown.Reads, r.Source)
		}
	}

	history, err := p.Graph.History(ctx, i, page.Request{Size: revisionsShown, After: c.Page().After})
	shown.History.Next = history.Next
	for _, r := range history.Items {
		shown.History.Items = append(shown.History.Items, revision{diffOf(r.Diff), r.Transaction})
	}
	return instanceView.ShowDespite(c, shown, err)
}
