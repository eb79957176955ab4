package doctor

import (
	"fmt"
	"slices"

	"stategraph/internal/installation"
	"stategraph/internal/placement"
	"stategraph/internal/tenant"
	"stategraph/internal/vcs"
)

// judgeTenants compares the tenants that the bindings name with those that the database has.
func judgeTenants(b placement.Bindings, r records) (findings []vcs.Finding) {
	if r.tenants == nil {
		return nil
	}
	for _, name := range b.Missing(r.tenants) {
		findings = append(findings, vcs.Doubt("tenants", "the bindings name "+name+", which does not exist",
			"Mend the name, or make the tenant with `stategraph tenants create`."))
	}
	for _, t := range r.tenants {
		connected := slices.ContainsFunc(r.installations, func(in installation.Installation) bool { return in.Tenant == t.ID })
		if connected && t.Name != tenant.OperatorName && b.DefaultPool(t.Name) == "" {
			findings = append(findings, vcs.Doubt("tenants", t.Name+" has no default pool, so its builders and the runs that ask for no pool are refused",
				fmt.Sprintf("Add a pool with `tenant: %s` and `default: true` to the --bindings file, and restart the server.", t.Name)))
		}
	}
	return findings
}
