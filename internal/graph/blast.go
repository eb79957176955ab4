package graph

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
	"stategraph/internal/tfstate"
)

// Dependent is an instance within a blast radius.
type Dependent struct {
	State    string `json:"state"`
	Address  string `json:"address"`
	Distance int    `json:"distance" jsonschema_description:"How many dependencies away it is."`

	StateID uuid.UUID `json:"-"`
	// Resource is the address without the instance's key.
	Resource string `json:"-"`
}

// Reach says how far a blast radius is followed.
type Reach bool

// The reaches.
const (
	WithinState Reach = false
	// AcrossStates takes any resource to affect its state's outputs, as a state does not record which ones do.
	AcrossStates Reach = true
)

// BlastRadius returns every instance that depends on any at the addresses, the nearest first. It is refused if the
// state has none of them.
func (s *Store) BlastRadius(ctx context.Context, st State, reach Reach, addresses ...tfstate.Address) (dependents []Dependent, err error) {
	if st.DeletedAt != nil {
		return nil, st.deleted()
	}
	err = s.atOneMoment(ctx, func(tx pgx.Tx) error {
		seeds, err := findSeeds(ctx, tx, st, addresses)
		if err != nil {
			return err
		}
		w := walk{tx: tx, atlas: newAtlas(tx), reach: reach, distance: map[id]int{}, implied: map[id]int{}, asked: map[id]bool{}, entered: map[id]bool{}, readers: map[id][]string{}}
		if err := w.run(ctx, seeds); err != nil {
			return err
		}
		dependents, err = w.instances(ctx)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("find a blast radius: %w", err)
	}
	return dependents, nil
}

// findSeeds returns the resources that have an instance at one of the addresses.
func findSeeds(ctx context.Context, tx pgx.Tx, st State, addresses []tfstate.Address) ([]id, error) {
	byID := map[id][]tfstate.Address{}
	for _, a := range addresses {
		key := resourceID(st.ID, a.Resource())
		byID[key] = append(byID[key], a)
	}
	seeds := map[id]bool{}
	search := func(among func(id) []tfstate.Address, where string, args ...any) error {
		var (
			resource id
			address  string
		)
		rows, _ := tx.Query(ctx, `SELECT resource_id, address FROM instances WHERE until IS NULL AND `+where, args...)
		_, err := pgx.ForEachRow(rows, []any{&resource, &address}, func() error {
			if !seeds[resource] {
				at, err := tfstate.ParseAddress(address)
				if err == nil && slices.ContainsFunc(among(resource), func(a tfstate.Address) bool { return a.Covers(at) }) {
					seeds[resource] = true
				}
			}
			return nil
		})
		return err
	}
	if err := search(func(resource id) []tfstate.Address { return byID[resource] }, `resource_id = ANY($1)`, slices.Collect(maps.Keys(byID))); err != nil {
		return nil, err
	}
	// What is left is a module, or a block without its modules' keys.
	var loose []tfstate.Address
	for key, at := range byID {
		if !seeds[key] {
			loose = append(loose, at...)
		}
	}
	if len(loose) > 0 {
		if err := search(func(id) []tfstate.Address { return loose }, `state_id = $1 AND starts_with(address, 'module.')`, st.ID); err != nil {
			return nil, err
		}
	}
	if len(seeds) == 0 && len(addresses) > 0 {
		return nil, refusal.NotFound.Errorf("%s has no instance at %s; `stategraph search TEXT` finds addresses", st, diag.Quote(addresses[0].String()))
	}
	return slices.Collect(maps.Keys(seeds)), nil
}

// walk is a breadth-first search over resources. A recursive query would visit one once for each length of path to
// it, and never end in a cycle.
type walk struct {
	tx    pgx.Tx
	atlas *atlas
	reach Reach
	// distance counts only direct edges.
	distance map[id]int
	// implied holds what indirect edges lead to. Nearly always a direct path leads there too, but not through a
	// resource that some instance of a module lacks.
	implied map[id]int
	// asked holds targets, and entered states.
	asked, entered map[id]bool
	// readers lists, for a terraform_remote_state that was reached from another state, the instances that read one.
	readers map[id][]string
}

func (w *walk) run(ctx context.Context, frontier []id) error {
	for _, seed := range frontier {
		w.distance[seed] = 0
	}
	for len(frontier) > 0 {
		next, err := w.step(ctx, frontier)
		if err != nil {
			return err
		}
		if frontier = next; len(next) == 0 {
			for resource, distance := range w.implied {
				frontier = w.arrive(frontier, resource, distance)
			}
			clear(w.implied)
		}
	}
	return nil
}

func (w *walk) arrive(frontier []id, resource id, distance int) []id {
	if _, seen := w.distance[resource]; seen {
		return frontier
	}
	w.distance[resource] = distance
	return append(frontier, resource)
}

// step returns what depends directly on the frontier, and has not been reached.
func (w *walk) step(ctx context.Context, frontier []id) (next []id, err error) {
	if err := w.atlas.learnResources(ctx, frontier); err != nil {
		return nil, err
	}
	targets, states := map[id]int{}, map[id]int{}
	for _, resource := range frontier {
		r := w.atlas.resources[resource]
		for _, target := range r.answersTo {
			if !w.asked[target] {
				w.asked[target], targets[target] = true, w.distance[resource]+1
			}
		}
		if w.reach == AcrossStates && !w.entered[r.state] {
			w.entered[r.state], states[r.state] = true, w.distance[resource]+1
		}
	}

	nearestFirst := slices.SortedFunc(maps.Keys(targets), func(a, b id) int { return cmp.Compare(targets[a], targets[b]) })
	if err := w.atlas.learnEdges(ctx, nearestFirst); err != nil {
		return nil, err
	}
	for _, target := range nearestFirst {
		for _, e := range w.atlas.edges[target] {
			if _, known := w.implied[e.dependent]; !e.direct && !known {
				w.implied[e.dependent] = targets[target]
			}
			if e.direct {
				next = w.arrive(next, e.dependent, targets[target])
			}
			delete(w.readers, e.dependent) // All of its instances depend on this.
		}
	}
	if len(states) == 0 {
		return next, nil
	}

	var (
		from, resource id
		address        string
	)
	rows, _ := w.tx.Query(ctx, `
		SELECT source_id, resource_id, address FROM remote_reads
		WHERE source_id = ANY($1) AND EXISTS (SELECT FROM outputs WHERE state_id = source_id AND until IS NULL)`, slices.Collect(maps.Keys(states)))
	_, err = pgx.ForEachRow(rows, []any{&from, &resource, &address}, func() error {
		if _, seen := w.distance[resource]; !seen || w.readers[resource] != nil {
			w.readers[resource] = append(w.readers[resource], address)
		}
		next = w.arrive(next, resource, states[from])
		return nil
	})
	return next, err
}

func (w *walk) instances(ctx context.Context) ([]Dependent, error) {
	maps.DeleteFunc(w.distance, func(_ id, distance int) bool { return distance == 0 })
	var (
		dependents []Dependent
		resource   id
		state      Name
		d          Dependent
	)
	rows, _ := w.tx.Query(ctx, `
		SELECT i.resource_id, s.id, s.name, s.workspace, i.resource_address, i.address FROM instances i JOIN states s ON s.id = i.state_id
		WHERE i.resource_id = ANY($1) AND i.until IS NULL`, slices.Collect(maps.Keys(w.distance)))
	_, err := pgx.ForEachRow(rows, []any{&resource, (*id)(&d.StateID), &state.Name, &state.Workspace, &d.Resource, &d.Address}, func() error {
		if only := w.readers[resource]; only == nil || slices.Contains(only, d.Address) {
			d.State, d.Distance = state.String(), w.distance[resource]
			dependents = append(dependents, d)
		}
		return nil
	})
	slices.SortFunc(dependents, func(a, b Dependent) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.State, b.State), cmp.Compare(a.Address, b.Address))
	})
	// A deposed object shares its address with the current one.
	return slices.Compact(dependents), err
}
