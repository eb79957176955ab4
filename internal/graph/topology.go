package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
	"weak"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Topology is the resources of a state that have instances, and the direct dependencies between them. It is linear
// in the size of the state, since a dependency names a target that many resources may answer to.
type Topology struct {
	// Resources are sorted by address.
	Resources []Resource
	// Targets each list the resources that answer to them, by their places in Resources.
	Targets [][]int
}

// Resource is one block within one instance of a module.
type Resource struct {
	Address, Module string
	Instances       int
	// Needs are places in [Topology.Targets], in order.
	Needs []int
}

// Someone who explores a graph asks for it at every click, so one that is slow to read is kept for a while.
const (
	slowTopology = 2000
	exploredFor  = 5 * time.Minute
)

type explored struct {
	Topology
	state   uuid.UUID
	version int64
}

// Topology returns a state's whole graph, without any attributes. The caller must not change it.
func (s *Store) Topology(ctx context.Context, st State) (Topology, error) {
	if kept := s.explored.Load(); kept != nil && kept.state == st.ID && kept.version == st.version {
		return kept.Topology, nil
	}
	t, err := s.readTopology(ctx, st)
	if err == nil && len(t.Resources) >= slowTopology {
		kept := &explored{t, st.ID, st.version}
		s.explored.Store(kept)
		// The timer must not keep alive one that has been replaced.
		last := weak.Make(kept)
		time.AfterFunc(exploredFor, func() { s.explored.CompareAndSwap(last.Value(), nil) })
	}
	return t, err
}

func (s *Store) readTopology(ctx context.Context, st State) (t Topology, err error) {
	err = s.atOneMoment(ctx, func(tx pgx.Tx) error {
		resources, err := selectResources(ctx, tx, st)
		if err != nil {
			return err
		}
		place, answering := make(map[id]int, len(resources)), make(map[id][]int, len(resources))
		for n, r := range resources {
			t.Resources, place[r.id] = append(t.Resources, r.Resource), n
			for _, target := range r.answersTo {
				answering[target] = append(answering[target], n)
			}
		}
		var target, dependent id
		numbers := map[id]int{}
		// The order numbers the targets, so that a state always has the same topology.
		rows, _ := tx.Query(ctx, `
			SELECT target, dependent FROM edges WHERE direct AND dependent IN (SELECT id FROM resources WHERE state_id = $1 AND until IS NULL)
			ORDER BY target`, st.ID)
		_, err = pgx.ForEachRow(rows, []any{&target, &dependent}, func() error {
			n, listed := place[dependent]
			if !listed || answering[target] == nil {
				return nil
			}
			if _, numbered := numbers[target]; !numbered {
				numbers[target], t.Targets = len(t.Targets), append(t.Targets, answering[target])
			}
			t.Resources[n].Needs = append(t.Resources[n].Needs, numbers[target])
			return nil
		})
		return err
	})
	if err != nil {
		return t, fmt.Errorf("read the graph of %s: %w", st, err)
	}
	return t, nil
}

type resourceRow struct {
	Resource
	id        id
	answersTo []id
}

func selectResources(ctx context.Context, tx pgx.Tx, st State) ([]resourceRow, error) {
	rows, _ := tx.Query(ctx, `
		SELECT r.id, r.address, r.module, r.answers_to, i.count FROM resources r JOIN (
			SELECT resource_id, count(*) FILTER (WHERE deposed = '') FROM instances WHERE state_id = $1 AND until IS NULL GROUP BY 1) i ON i.resource_id = r.id
		WHERE r.state_id = $1 AND r.until IS NULL`, st.ID)
	resources, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (r resourceRow, err error) {
		err = row.Scan(&r.id, &r.Address, &r.Module, &r.answersTo, &r.Instances)
		return r, err
	})
	slices.SortFunc(resources, func(a, b resourceRow) int { return cmp.Compare(a.Address, b.Address) })
	return resources, err
}
