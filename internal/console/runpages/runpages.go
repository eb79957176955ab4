// Package runpages is the console's list of runs, and a run's own page with its plans and logs.
package runpages

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/placement"
	"stategraph/internal/refusal"
	"stategraph/internal/run"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

// Pages shows runs.
type Pages struct {
	Pool     *pgxpool.Pool
	Bindings placement.Bindings
	Log      *slog.Logger
}

// URL returns the maker of the links in statuses and comments. They name no tenant, since outsiders may see them.
func URL(publicURL string) func(run uuid.UUID) string {
	return func(id uuid.UUID) string { return publicURL + "/runs/" + id.String() }
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	reading := func(path string, lane throttle.Lane, handle func(context.Context, *console.Call) error) console.Route {
		return console.Route{Method: http.MethodGet, Path: path, Needs: auth.Read, Menu: console.Runs, Lane: lane, Handle: handle}
	}
	return []console.Route{
		reading("/runs", throttle.Reads, p.list),
		reading("/runs/{run}", throttle.Brief, p.show),
		reading("/runs/{run}/plans/{task}", throttle.Reads, p.plan),
		reading("/runs/{run}/steps/{attempt}/{step}", throttle.Brief, p.step),
		reading("/runs/{run}/steps/{attempt}/{step}/window", throttle.Brief, p.window),
		reading("/runs/{run}/log", throttle.Unlimited, p.download),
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
	if err != nil {
		return hidden(err)
	}
	if err := c.Enter(ctx, tenant.String()); err != nil {
		return err
	}
	return c.Redirect(c.Link("runs", id.String()))
}

// hidden words what does not exist as the frame words what is another tenant's.
func hidden(err error) error {
	if errors.Is(err, run.ErrNotFound) || refusal.KindOf(err) == refusal.NotFound {
		return console.ErrNotYours
	}
	return err
}

// natural reads a place or a count. It returns -1 for anything else.
func natural(text string) int {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}
