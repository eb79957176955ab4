// Package settings is the console's pages for a tenant's installations, deliveries, workers, members and keys, and
// for the tenants themselves.
package settings

import (
	"context"
	"embed"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/installation"
	"stategraph/internal/placement"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

func newView[T any](name string) console.View[T] {
	return console.NewView[T](files, "parts.html", name)
}

// Pages shows and changes a tenant's settings.
type Pages struct {
	Pool *pgxpool.Pool
	Auth auth.Service
	Desk installation.Desk
	// Pools lists those of the tenant with a name.
	Pools func(tenant string) []placement.Offer
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	const get, post = http.MethodGet, http.MethodPost
	routes := []console.Route{
		{Method: get, Path: "", Needs: auth.Read, Handle: open},
		{Method: get, Path: "/installations", Needs: auth.Read, Handle: p.listInstallations},
		{Method: get, Path: "/installations/{name}", Needs: auth.Read, Handle: p.showInstallation},
		{Method: post, Path: "/installations/{name}", Needs: auth.Admin, Handle: p.replaceCredentials, Lane: throttle.Unlimited},
		{Method: get, Path: "/installations/{name}/remove", Needs: auth.Admin, Handle: p.removeInstallation},
		{Method: post, Path: "/installations/{name}/remove", Needs: auth.Admin, Handle: p.removeInstallation},
		{Method: get, Path: "/deliveries", Needs: auth.Read, Handle: p.listDeliveries},
		{Method: get, Path: "/workers", Needs: auth.Read, Handle: p.listWorkers},
		{Method: get, Path: "/members", Needs: auth.Admin, Handle: p.listMembers},
		{Method: post, Path: "/members", Needs: auth.Admin, Handle: p.putMember},
		{Method: get, Path: "/members/remove", Needs: auth.Admin, Handle: p.removeMember},
		{Method: post, Path: "/members/remove", Needs: auth.Admin, Handle: p.removeMember},
		{Method: get, Path: "/keys", Needs: auth.Admin, Handle: p.listKeys},
		{Method: post, Path: "/keys", Needs: auth.Admin, Handle: p.createKey},
		{Method: get, Path: "/keys/{id}/revoke", Needs: auth.Admin, Handle: p.revokeKey},
		{Method: post, Path: "/keys/{id}/revoke", Needs: auth.Admin, Handle: p.revokeKey},
		{Method: get, Path: "/tenants", Needs: auth.Read, Handle: p.listTenants},
		{Method: post, Path: "/tenants", Needs: auth.Admin, Handle: p.createTenant},
	}
	for i := range routes {
		routes[i].Path, routes[i].Menu = "/settings"+routes[i].Path, console.Settings
	}
	return routes
}

// open leads to the first tab, which every member may see.
func open(_ context.Context, c *console.Call) error {
	return c.Redirect(c.Link("settings", "installations"))
}

// confirm asks a question on a GET, and on a POST acts and goes back with a notice.
func confirm(c *console.Call, q console.Confirmation, notice string, act func() error) error {
	if c.Request.Method == http.MethodGet {
		return c.Confirm(q, nil)
	}
	if err := act(); err != nil {
		return c.Confirm(q, err)
	}
	return c.Done(q.Back, notice)
}
