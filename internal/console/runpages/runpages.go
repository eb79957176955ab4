// Package runpages is the console's list of runs, and a run's own page with its plans and logs.
package runpages

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/console"
	"stategraph/internal/run"
)

// Pages shows runs.
type Pages struct{ Pool *pgxpool.Pool }

// URL returns the maker of the links in statuses and comments. They name no tenant, since outsiders may see them.
func URL(publicURL string) func(run uuid.UUID) string {
	return func(id uuid.UUID) string { return publicURL + "/runs/" + id.String() }
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/runs/{run}", Scope: console.SignedIn, Handle: p.find},
	}
}

// find follows a status link into the run's tenant.
func (p Pages) find(ctx context.Context, c *console.Call) error {
	id, err := c.ID("run")
	if err != nil {
		return err
	}
	tenant, err := run.TenantOf(ctx, p.Pool, id)
	if errors.Is(err, run.ErrNotFound) {
		return console.ErrNotYours
	} else if err != nil {
		return err
	}
	if err := c.Enter(ctx, tenant.String()); err != nil {
		return err
	}
	return c.Redirect(c.Link("runs", id.String()))
}
