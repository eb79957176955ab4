package executor

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/run"
)

// Caps bounds the Jobs that are starting or working, over all servers.
type Caps struct {
	All int
	// The others are zero for no cap of their own.
	Tenant, Repository int
}

// load counts Jobs.
type load struct {
	runs         map[uuid.UUID]bool
	tenants      map[string]int
	repositories map[uuid.UUID]int
	pools        map[string]int
}

func (l load) add(d run.Demand) {
	l.runs[d.Run] = true
	l.tenants[d.Tenant]++
	l.repositories[d.Repository]++
	l.pools[d.Place.Pool]++
}

// choose picks the runs that get a Job now, from those that wait, oldest first. Each place goes to the tenant with
// the fewest Jobs, and there to the repository with the fewest, so a flood of runs delays only its own.
func (c Caps) choose(waiting []run.Demand, out []run.Ticket, poolCap func(pool string) int) (chosen []run.Demand) {
	l := load{map[uuid.UUID]bool{}, map[string]int{}, map[uuid.UUID]int{}, map[string]int{}}
	for _, t := range out {
		// A lost apply holds no place: it may wait days for an operator.
		if t.Stage == run.Unused || t.Stage == run.InUse {
			l.add(t.Demand)
		}
	}
	full := func(n, limit int) bool { return limit > 0 && n >= limit }
	for waiting = slices.Clone(waiting); len(l.runs) < c.All; {
		waiting = slices.DeleteFunc(waiting, func(d run.Demand) bool {
			return l.runs[d.Run] || full(l.tenants[d.Tenant], c.Tenant) || full(l.repositories[d.Repository], c.Repository) ||
				full(l.pools[d.Place.Pool], poolCap(d.Place.Pool))
		})
		if len(waiting) == 0 {
			break
		}
		first := slices.MinFunc(waiting, func(a, b run.Demand) int { return cmp.Compare(l.tenants[a.Tenant], l.tenants[b.Tenant]) })
		next := first
		for _, d := range waiting {
			if d.Tenant == first.Tenant && l.repositories[d.Repository] < l.repositories[next.Repository] {
				next = d
			}
		}
		l.add(next)
		chosen = append(chosen, next)
	}
	return chosen
}
