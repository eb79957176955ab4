package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
)

// TenantName is the name of a tenant, as the bindings give it. The file cannot hold ids, since it may be written
// before its tenants exist. Empty stands for the operator's.
type TenantName string

func (n TenantName) String() string { return cmp.Or(string(n), tenant.OperatorName) }

// pool returns a tenant's pool. Another tenant's is the zero Pool, as one that does not exist is.
func (b Bindings) pool(of, name string) (Pool, bool) {
	if p, ok := b.Pools[name]; ok && p.Tenant.String() == of {
		return p, true
	}
	return Pool{}, false
}

// environment is to environments what pool is to pools.
func (b Bindings) environment(of, name string) Environment {
	if env := b.Environments[name]; env.Tenant.String() == of {
		return env
	}
	return Environment{}
}

// DefaultPool names the pool for a tenant's runs that ask for none. It is empty if the tenant has none, and for the
// operator's, whose default pool has no name.
func (b Bindings) DefaultPool(of string) string {
	for name, p := range b.Pools {
		if p.Default && p.Tenant.String() == of {
			return name
		}
	}
	return ""
}

// Offer is what a tenant's members may know of one of its pools.
type Offer struct {
	// Name is empty for the operator's default pool.
	Name    string
	Default bool
	Labels  []string
	// Jobs is true if each run gets a Kubernetes Job, so that no worker need be alive.
	Jobs bool
}

// PoolsOf lists a tenant's pools by name.
func (b Bindings) PoolsOf(of string) (pools []Offer) {
	if of == tenant.OperatorName {
		pools = append(pools, Offer{Default: true, Jobs: b.HasJobs("")})
	}
	for _, name := range slices.Sorted(maps.Keys(b.Pools)) {
		if p, ok := b.pool(of, name); ok {
			pools = append(pools, Offer{Name: name, Default: p.Default, Labels: p.Labels, Jobs: b.HasJobs(name)})
		}
	}
	return pools
}

// CheckBuild says why a builder's script may not run in its tenant's default pool, or returns nil. It runs the same
// unreviewed code as a plan, in the repository's root, and so is judged as a plan of that directory.
func (b Bindings) CheckBuild(use Use) error {
	use.Dir = "."
	return b.Check(Place{Pool: b.DefaultPool(use.Tenant)}, protocol.Plan, use)
}

func noDefaultPool(of string) error {
	return fmt.Errorf("the tenant %q has no default pool; the server's operator must add a pool to the bindings file, with tenant: %s and default: true", of, of)
}

// Missing lists, in order, the tenants that the bindings name and that do not exist.
func (b Bindings) Missing(existing []tenant.Tenant) []string {
	named := map[string]bool{}
	for _, p := range b.Pools {
		named[p.Tenant.String()] = true
	}
	for _, env := range b.Environments {
		named[env.Tenant.String()] = true
	}
	for _, t := range existing {
		delete(named, t.Name)
	}
	return slices.Sorted(maps.Keys(named))
}
