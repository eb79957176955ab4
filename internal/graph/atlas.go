package graph

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
)

// longWalk is after how many steps a walk reads whole states. Each step costs round trips, and a chain has a step
// for each of its resources.
const longWalk = 100

// atlas holds the resources and edges that a walk has read.
type atlas struct {
	tx        pgx.Tx
	resources map[id]charted
	// edges are by their targets. A target without any has an entry too, once that is known.
	edges map[id][]inbound
	// steps counts those that had to read, and partial holds the states of which only some has been read.
	steps   int
	partial map[id]bool
}

type charted struct {
	state     id
	answersTo []id
}

type inbound struct {
	dependent id
	direct    bool
}

func newAtlas(tx pgx.Tx) *atlas {
	return &atlas{tx: tx, resources: map[id]charted{}, edges: map[id][]inbound{}, partial: map[id]bool{}}
}

func (a *atlas) learnResources(ctx context.Context, resources []id) error {
	if resources = missing(a.resources, resources); len(resources) == 0 {
		return nil
	}
	if err := a.readResources(ctx, `id`, resources); err != nil {
		return err
	}
	if a.steps++; a.steps < longWalk {
		return nil
	}
	states := slices.Collect(maps.Keys(a.partial))
	if err := a.readResources(ctx, `state_id`, states); err != nil {
		return err
	}
	clear(a.partial)
	var targets []id
	for _, r := range a.resources {
		targets = append(targets, r.answersTo...)
	}
	return a.learnEdges(ctx, targets)
}

// readResources reads those that have one of the ids in a column.
func (a *atlas) readResources(ctx context.Context, column string, ids []id) error {
	var (
		resource id
		r        charted
	)
	rows, _ := a.tx.Query(ctx, `SELECT id, state_id, answers_to FROM resources WHERE `+column+` = ANY($1) AND until IS NULL`, ids)
	_, err := pgx.ForEachRow(rows, []any{&resource, &r.state, &r.answersTo}, func() error {
		a.resources[resource], a.partial[r.state] = r, true
		return nil
	})
	return err
}

func (a *atlas) learnEdges(ctx context.Context, targets []id) error {
	if targets = missing(a.edges, targets); len(targets) == 0 {
		return nil
	}
	for _, target := range targets {
		a.edges[target] = nil
	}
	var (
		target id
		e      inbound
	)
	rows, _ := a.tx.Query(ctx, `SELECT target, dependent, direct FROM edges WHERE target = ANY($1)`, targets)
	_, err := pgx.ForEachRow(rows, []any{&target, &e.dependent, &e.direct}, func() error {
		a.edges[target] = append(a.edges[target], e)
		return nil
	})
	return err
}

// missing returns the ids that a map lacks.
func missing[V any](known map[id]V, ids []id) []id {
	return slices.DeleteFunc(slices.Clone(ids), func(key id) bool { _, has := known[key]; return has })
}
