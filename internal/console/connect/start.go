package connect

import (
	"context"
	"slices"

	"stategraph/internal/console"
	"stategraph/internal/inbox"
	"stategraph/internal/installation"
	"stategraph/internal/placement"
	"stategraph/internal/tenant"
	"stategraph/internal/workers"
)

// checklist is how far a tenant has come towards its first plan.
type checklist struct {
	tenant.Contents
	Installations []installation.Summary
	// HasPool is false while the operator has given the tenant no default pool, and Workers counts those alive in it.
	HasPool bool
	Workers int
	// Jobs is true if that pool needs no workers.
	Jobs bool
	// Unverified is true while webhooks are being turned away for their signature.
	Unverified bool
	Admins     []string
	PublicURL  string
}

var startView = console.NewView[checklist](files, "start.html")

func (p Pages) start(ctx context.Context, c *console.Call) error {
	has, err := tenant.ContentsOf(ctx, p.Pool, c.Tenant())
	if err != nil {
		return err
	}
	// A checklist that is open refreshes itself, and shows its last step done.
	arriving := c.Request.Header.Get("Sec-Fetch-Dest") != "empty"
	if arriving && has.Runs {
		return c.Redirect(c.Link("runs"))
	}
	list, err := p.checklist(ctx, c.Grant.Tenant, has)
	if err != nil {
		return err
	}
	// A tenant that has connected a forge is on its way to a first plan, whatever states it has.
	if arriving && has.States && len(list.Installations) == 0 {
		return c.Redirect(c.Link("states"))
	}
	return startView.Show(c, list)
}

func (p Pages) checklist(ctx context.Context, of tenant.Tenant, has tenant.Contents) (list checklist, err error) {
	list = checklist{Contents: has, PublicURL: p.Desk.PublicURL}
	if list.Installations, err = p.Desk.List(ctx, of); err != nil {
		return list, err
	}
	pools := p.Pools(of.Name)
	if i := slices.IndexFunc(pools, func(o placement.Offer) bool { return o.Default }); i >= 0 {
		list.HasPool, list.Jobs = true, pools[i].Jobs
		if list.Workers, err = workers.Alive(ctx, p.Pool, of.ID, pools[i].Name); err != nil {
			return list, err
		}
	}
	unverified, err := inbox.UnverifiedOf(ctx, p.Pool, of.ID)
	if err != nil {
		return list, err
	}
	list.Unverified = slices.ContainsFunc(unverified, func(u inbox.Unverified) bool { return !u.Mended })
	list.Admins, err = p.Auth.Admins(ctx, of.ID)
	return list, err
}
