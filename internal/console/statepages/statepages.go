// Package statepages is the console's pages for states: their inventories, instances, graphs and transactions. They
// only read, and see nothing but masked values.
package statepages

import (
	"context"
	"embed"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

func newView[T any](name string) console.View[T] {
	return console.NewView[T](files, "parts.html", name)
}

// Pages shows a tenant's states.
type Pages struct{ Graph *graph.Store }

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	get := func(path string, handle func(context.Context, *console.Call) error) console.Route {
		return console.Route{Method: http.MethodGet, Path: path, Needs: auth.Read, Menu: console.States, Lane: throttle.Reads, Handle: handle}
	}
	return []console.Route{
		get("/states", p.states),
		get("/states/{state}", p.inState(p.inventory)),
		get("/states/{state}/outputs", p.inState(p.outputs)),
		get("/states/{state}/graph", p.inState(p.graph)),
		get("/states/{state}/transactions", p.inState(p.stateTimeline)),
		get("/states/{state}/instance", p.inState(p.instance)),
		get("/transactions", p.tenantTimeline),
		get("/transactions/{transaction}", p.transaction),
	}
}

// state is a state as the head of its pages, or a row of the list, shows it.
type state struct {
	graph.State
	PartlyLocked bool
	// Tab is the one that is open.
	Tab string
}

func (st state) on(tab string) state {
	st.Tab = tab
	return st
}

// inState finds the state that the path names.
func (p Pages) inState(handle func(context.Context, *console.Call, state) error) func(context.Context, *console.Call) error {
	return func(ctx context.Context, c *console.Call) error {
		id, err := c.ID("state")
		if err != nil {
			return err
		}
		st, err := p.Graph.Find(ctx, c.Tenant(), id.String())
		if err != nil {
			return notYours(err)
		}
		locked, err := p.Graph.PartlyLocked(ctx, st)
		if err != nil {
			return err
		}
		return handle(ctx, c, state{State: st, PartlyLocked: locked[st.ID]})
	}
}

// notYours replaces the store's hints, which are for the command line.
func notYours(err error) error {
	if refusal.KindOf(err) == refusal.NotFound {
		return console.ErrNotYours
	}
	return err
}
