package api

import (
	"context"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/page"
	"stategraph/internal/query"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
	"stategraph/internal/throttle"
)

// QueryRequest is SQL to run.
type QueryRequest struct {
	SQL   string `json:"sql"`
	Limit int    `json:"limit,omitempty" jsonschema_description:"The most rows to return: 10,000 if left out, and up to 100,000."`
}

var (
	addressParam = param{name: "address", doc: "The address of an instance, a resource or a module.", required: true}
	textParam    = param{name: "text", doc: "Part of an address or of a value.", required: true}
)

func (a *api) graphRoutes() []route {
	return []route{{
		method: http.MethodPost, path: "/query", id: "query", summary: "Run read-only SQL", needs: auth.Read, lane: throttle.Unlimited,
		handler: taking(http.StatusOK, func(ctx context.Context, c *call, r QueryRequest) (query.Result, error) {
			return a.Query.Run(ctx, c.tenant(), r.SQL, r.Limit)
		}),
	}, {
		method: http.MethodGet, path: "/sql/schema", id: "listViews", summary: "List the views that SQL can read", needs: anyKey,
		handler: listing(func(ctx context.Context, _ *call, p page.Request) (page.Page[query.View], error) {
			views, err := a.Query.Schema(ctx)
			if err != nil {
				return page.Page[query.View]{}, err
			}
			return page.Slice(p, views)
		}),
	}, {
		method: http.MethodGet, path: "/search", id: "search", summary: "Find instances by address or attribute", needs: auth.Read,
		params: []param{textParam, withinParam}, lane: throttle.Reads,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[graph.Match], error) {
			state, err := a.within(ctx, c)
			if err != nil {
				return page.Page[graph.Match]{}, err
			}
			return a.Graph.Search(ctx, c.tenant(), state, c.text(textParam), p)
		}),
	}, {
		method: http.MethodGet, path: "/states/{state}/blast-radius", id: "blastRadius", needs: auth.Read,
		summary: "List every instance that depends on an address, the nearest first", params: []param{stateParam, addressParam}, lane: throttle.Reads,
		handler: listing(a.blastRadius),
	}}
}

func (a *api) blastRadius(ctx context.Context, c *call, p page.Request) (none page.Page[graph.Dependent], _ error) {
	st, err := a.state(ctx, c, auth.Read)
	if err != nil {
		return none, err
	}
	address, err := tfstate.ParseAddress(c.text(addressParam))
	if err != nil {
		return none, refusal.Invalid.Errorf("%v", err)
	}
	dependents, err := a.Graph.BlastRadius(ctx, st, graph.AcrossStates, address)
	if err != nil {
		return none, err
	}
	return page.Slice(p, dependents)
}
