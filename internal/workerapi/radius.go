package workerapi

import (
	"context"
	"slices"
	"time"

	"stategraph/dirspace"
	"stategraph/internal/graph"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
	"stategraph/internal/tfstate"
)

const (
	// radiusTime is how long a blast radius may hold up a plan's result.
	radiusTime = 2 * time.Second
	// maxNearest is how many dependents are kept by name, and maxAddress the length of the longest.
	maxNearest = 5
	maxAddress = 300
)

// radius returns the blast radius of a pull request's plan, or nil if it has none or that cannot be found soon.
func (api *API) radius(ctx context.Context, a run.Attempt, task int, result protocol.Result) *protocol.Radius {
	if a.Kind != protocol.Plan || a.PullID == 0 || result.Outcome != protocol.Succeeded {
		return nil
	}
	var lost []tfstate.Address
	for _, text := range slices.Concat(result.Changes.Replace, result.Changes.Destroy) {
		// What is no address here has been masked, or is another engine's.
		if address, err := tfstate.ParseAddress(text); err == nil {
			lost = append(lost, address)
		}
	}
	if lost == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, radiusTime)
	defer cancel()
	radius, err := api.findRadius(ctx, a, task, result, lost)
	if err != nil && refusal.KindOf(err) != refusal.NotFound {
		api.Log.Warn("a plan goes without its blast radius", "run", a.Run, "task", task, "error", err)
	}
	return radius
}

func (api *API) findRadius(ctx context.Context, a run.Attempt, task int, result protocol.Result, lost []tfstate.Address) (*protocol.Radius, error) {
	subject, err := api.Queue.Subject(ctx, a, task)
	if err != nil {
		return nil, err
	}
	var basis protocol.Basis
	if result.Basis != nil {
		basis = *result.Basis
	}
	own, found, err := api.Graph.StateAt(ctx, api.Graph.Pool, placeOf(subject, basis.Backend), basis.Lineage)
	// A mirror that is no longer kept up would mislead.
	if !found || own.Mirror && api.NoMirror {
		return nil, err
	}
	reach := graph.WithinState
	if result.ChangesOutputs {
		reach = graph.AcrossStates
	}
	dependents, err := api.Graph.BlastRadius(ctx, own, reach, lost...)
	if err != nil || len(dependents) == 0 {
		return nil, err
	}
	dirspaces, err := api.Graph.DirspacesOf(ctx, subject.Repo)
	if err != nil {
		return nil, err
	}
	return summarize(own, dirspaces, dependents), nil
}

// summarize names only what is in the plan's own state and its repository's others: a comment may be public, or be
// read by people who have no access to the tenant's other repositories.
func summarize(own graph.State, dirspaces map[string]dirspace.Key, dependents []graph.Dependent) *protocol.Radius {
	radius := &protocol.Radius{State: own.String(), Instances: len(dependents)}
	_, unique := dirspaces[own.String()]
	if unique = unique || !own.Mirror; !unique {
		radius.State = own.ID.String()
	}
	states := map[string]bool{}
	for _, d := range dependents {
		states[d.State] = true
		key, known := dirspaces[d.State]
		if d.State == own.String() {
			key, known = dirspace.Key{}, unique
		}
		if known && len(radius.Nearest) < maxNearest && len(d.Address) <= maxAddress {
			radius.Nearest = append(radius.Nearest, protocol.Dependent{Dir: key.Dir, Workspace: key.Workspace, Address: d.Address})
		}
	}
	radius.States = len(states)
	return radius
}
