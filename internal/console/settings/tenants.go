package settings

import (
	"context"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/page"
	"stategraph/internal/tenant"
)

type tenantsData struct {
	page.Page[tenant.Tenant]
	// Roles are the visitor's, by tenant. An operator needs none.
	Roles map[string]auth.Capability
}

var tenantsView = newView[tenantsData]("tenants.html")

func (p Pages) listTenants(ctx context.Context, c *console.Call) error {
	return p.tenantsDespite(ctx, c, nil)
}

func (p Pages) tenantsDespite(ctx context.Context, c *console.Call, problem error) error {
	all, err := p.Auth.Tenants(ctx, c.Principal)
	if err != nil {
		return err
	}
	data := tenantsData{Roles: map[string]auth.Capability{}}
	if data.Page, err = page.Slice(c.Page(), all); err != nil {
		return err
	}
	for _, g := range c.Principal.Grants {
		data.Roles[g.Tenant.Name] = g.Capability
	}
	return tenantsView.ShowDespite(c, data, problem)
}

func (p Pages) createTenant(ctx context.Context, c *console.Call) error {
	t, err := p.Auth.CreateTenant(ctx, c.Principal, c.Value("name"))
	if err != nil {
		return p.tenantsDespite(ctx, c, err)
	}
	return c.Done(c.Root("t", t.Name, "settings", "members"), "The tenant "+t.Name+" is made. Add its members here.")
}
