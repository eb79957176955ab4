package api

import (
	"context"
	"net/http"
	"reflect"

	"stategraph/internal/auth"
	"stategraph/internal/graph"
	"stategraph/internal/scope"
	"stategraph/internal/throttle"
	"stategraph/internal/txn"
)

// planRoutes are the calls of [txn.Store].
func (a *api) planRoutes() []route {
	return []route{{
		method: http.MethodGet, path: "/states/{state}/outline", id: "outlineState", needs: auth.Plan, params: []param{stateParam}, lane: throttle.Files,
		summary: "List a state's nodes as they were last applied, and the resource locks on it",
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (scope.Outline, error) {
			st, err := a.state(ctx, c, auth.Plan)
			if err != nil {
				return scope.Outline{}, err
			}
			return a.Graph.Outline(ctx, st)
		}),
	}, {
		method: http.MethodPost, path: "/snapshots", id: "snapshotState", needs: auth.Plan, lane: throttle.Files,
		summary: "Get some nodes of a state as a state file, secrets included",
		handler: handler{handle: a.snapshot, body: reflect.TypeFor[txn.Selection](), answers: map[int]reflect.Type{http.StatusOK: reflect.TypeFor[stateFile]()}},
	}, {
		method: http.MethodPost, path: "/plans", id: "proposePlan", needs: auth.Plan,
		summary: "Record a plan as a scoped transaction. It locks nothing",
		handler: accepting(graph.MaxProposal, func(ctx context.Context, c *call, p txn.Proposal) error {
			return a.Graph.Propose(ctx, c.caller(auth.Plan), p)
		}),
	}, {
		method: http.MethodPost, path: "/admissions", id: "admitPlan", needs: auth.Apply,
		summary: "Take a plan's resource locks, and mark it used",
		handler: accepting(maxMessage, func(ctx context.Context, c *call, admission txn.Admission) error {
			return a.Graph.Admit(ctx, c.caller(auth.Apply), admission)
		}),
	}, {
		method: http.MethodPost, path: "/deliveries", id: "deliverStates", needs: auth.Apply, lane: throttle.Files,
		summary: "Merge what an apply has written and, with an outcome, end its transaction",
		handler: accepting(graph.MaxDelivery, func(ctx context.Context, c *call, d txn.Delivery) error {
			return a.Graph.Deliver(ctx, c.caller(auth.Apply), d)
		}),
	}}
}

// caller lets the call work on the states on which its key has a capability.
func (c *call) caller(do auth.Capability) graph.Caller {
	return graph.Caller{Author: c.author(), Tenant: c.tenant(), May: func(st graph.State) error { return c.may(do, st.Name) }}
}

func (a *api) snapshot(ctx context.Context, c *call) error {
	selection, err := decode[txn.Selection](c, graph.MaxProposal)
	if err != nil {
		return err
	}
	data, err := a.Graph.Snapshot(ctx, c.caller(auth.Plan), selection)
	if err == nil {
		c.sendState(data)
	}
	return err
}
