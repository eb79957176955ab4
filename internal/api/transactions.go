package api

import (
	"context"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/page"
	"stategraph/internal/throttle"
)

var (
	transactionParam = param{name: "transaction", doc: "The transaction's id, as `stategraph tx list` shows it.", isID: true}
	txStatusParam    = param{name: "status", doc: "Only those with this status.", choices: texts(graph.Statuses)}
)

func texts[S ~string](values []S) []string {
	var all []string
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

func (a *api) transactionRoutes() []route {
	one := []param{transactionParam}
	return []route{{
		method: http.MethodGet, path: "/transactions", id: "listTransactions", summary: "List the transactions, the newest first", needs: auth.Read,
		params: []param{withinParam, txStatusParam}, lane: throttle.Reads,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[graph.Transaction], error) {
			state, err := a.within(ctx, c)
			if err != nil {
				return page.Page[graph.Transaction]{}, err
			}
			return a.Graph.Transactions(ctx, c.tenant(), graph.TransactionFilter{State: state, Status: graph.Status(c.text(txStatusParam))}, p)
		}),
	}, {
		method: http.MethodGet, path: "/transactions/{transaction}", id: "getTransaction", summary: "Describe a transaction", needs: auth.Read, params: one,
		handler: answering(http.StatusOK, a.transaction),
	}, {
		method: http.MethodGet, path: "/transactions/{transaction}/changes", id: "listChanges", summary: "List what a transaction changed", needs: auth.Read,
		params: one, lane: throttle.Reads,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[graph.Change], error) {
			t, err := a.transaction(ctx, c)
			if err != nil {
				return page.Page[graph.Change]{}, err
			}
			return a.Graph.Changes(ctx, t, p)
		}),
	}, {
		method: http.MethodPost, path: "/transactions/{transaction}/abort", id: "abortTransaction", needs: auth.Apply, params: one,
		summary: "End a transaction and release its lock. What it wrote stays",
		handler: answering(http.StatusOK, a.abort),
	}}
}

func (a *api) transaction(ctx context.Context, c *call) (graph.Transaction, error) {
	return a.Graph.Transaction(ctx, c.tenant(), c.id(transactionParam))
}

func (a *api) abort(ctx context.Context, c *call) (graph.Transaction, error) {
	t, err := a.transaction(ctx, c)
	if err != nil {
		return t, err
	}
	for _, st := range t.States {
		if err := c.may(auth.Apply, st.Name); err != nil {
			return t, err
		}
	}
	return a.Graph.Abort(ctx, c.tenant(), t.ID, c.author())
}
