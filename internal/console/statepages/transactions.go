package statepages

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/graph"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
)

// diffsShown is fewer than a listing's rows, as each can fill a screen.
const diffsShown = 25

var (
	timelineView    = newView[timelinePage]("timeline.html")
	transactionView = newView[transactionPage]("transaction.html")
)

type timelinePage struct {
	// State is nil for the tenant's.
	State *state
	page.Page[graph.Transaction]
}

// Statuses are what the timeline can be filtered by.
func (timelinePage) Statuses() []graph.Status { return graph.Statuses }

func (p Pages) tenantTimeline(ctx context.Context, c *console.Call) error {
	found, err := p.timeline(ctx, c, uuid.Nil)
	return timelineView.ShowDespite(c, timelinePage{Page: found}, err)
}

func (p Pages) stateTimeline(ctx context.Context, c *console.Call, st state) error {
	found, err := p.timeline(ctx, c, st.ID)
	return timelineView.ShowDespite(c, timelinePage{State: new(st.on("transactions")), Page: found}, err)
}

func (p Pages) timeline(ctx context.Context, c *console.Call, state uuid.UUID) (none page.Page[graph.Transaction], _ error) {
	status := graph.Status(c.Value("status"))
	if status != "" && !slices.Contains(graph.Statuses, status) {
		return none, refusal.Invalid.Errorf("%s is not a status of a transaction: choose one of those above", diag.Quote(string(status)))
	}
	return p.Graph.Transactions(ctx, c.Tenant(), graph.TransactionFilter{State: state, Status: status}, c.Page())
}

type transactionPage struct {
	graph.Transaction
	Diffs page.Page[diff]
}

func (p Pages) transaction(ctx context.Context, c *console.Call) error {
	id, err := c.ID("transaction")
	if err != nil {
		return err
	}
	t, err := p.Graph.Transaction(ctx, c.Tenant(), id)
	if err != nil {
		return notYours(err)
	}
	diffs, err := p.Graph.Diffs(ctx, t, page.Request{Size: diffsShown, After: c.Page().After})
	shown := transactionPage{Transaction: t, Diffs: page.Page[diff]{Next: diffs.Next}}
	for _, d := range diffs.Items {
		shown.Diffs.Items = append(shown.Diffs.Items, diffOf(d))
	}
	return transactionView.ShowDespite(c, shown, err)
}
