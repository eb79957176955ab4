package settings

import (
	"context"
	"slices"

	"stategraph/internal/console"
	"stategraph/internal/placement"
	"stategraph/internal/workers"
)

// pool is one of a tenant's, with its workers.
type pool struct {
	placement.Offer
	Workers []workers.Worker
	Alive   int
}

// byPool leaves out the workers of a pool that the bindings no longer have, since they can get no work.
func byPool(offers []placement.Offer, all []workers.Worker) []pool {
	pools := make([]pool, len(offers))
	for i, offer := range offers {
		pools[i].Offer = offer
		for _, w := range all {
			if w.Pool != offer.Name {
				continue
			}
			if pools[i].Workers = append(pools[i].Workers, w); w.Alive {
				pools[i].Alive++
			}
		}
	}
	return pools
}

type workersData struct {
	Pools     []pool
	PublicURL string
}

// HasDefault is false if runs that ask for no pool are refused.
func (d workersData) HasDefault() bool {
	return slices.ContainsFunc(d.Pools, func(p pool) bool { return p.Default })
}

var workersView = newView[workersData]("workers.html")

func (p Pages) listWorkers(ctx context.Context, c *console.Call) error {
	all, err := workers.List(ctx, p.Pool, c.Tenant())
	if err != nil {
		return err
	}
	return workersView.Show(c, workersData{Pools: byPool(p.Pools(c.Grant.Tenant.Name), all), PublicURL: p.Desk.PublicURL})
}
