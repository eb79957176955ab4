// Package pullpages is the console's pages for pull requests, and for what a member can do to them and their runs. They
// show what the last decision found, and never call the forge.
package pullpages

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/orchestrator"
	"stategraph/internal/page"
	"stategraph/internal/pull"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
	"stategraph/internal/vcs"
)

//go:embed *.html
var files embed.FS

var listView = console.NewView[listing](files, "list.html", "parts.html")

// Pages shows pull requests.
type Pages struct {
	Pool *pgxpool.Pool
	Desk orchestrator.Desk
}

// URL makes the links that statuses have, from a [pull.Ref.ID]. They hold whatever is renamed.
func URL(publicURL string) func(id int64) string {
	return func(id int64) string { return publicURL + "/pulls/" + strconv.FormatInt(id, 10) }
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	routes := []console.Route{
		{Method: http.MethodGet, Path: "/pulls", Needs: auth.Read, Menu: console.Pulls, Lane: throttle.Reads, Handle: p.list},
		{Method: http.MethodGet, Path: "/pulls/{number}", Needs: auth.Read, Menu: console.Pulls, Handle: p.show},
		{Method: http.MethodPost, Path: "/pulls/{number}/check", Needs: auth.Plan, Menu: console.Pulls, Handle: p.check},
		{Method: http.MethodGet, Path: "/pulls/{id}", Scope: console.SignedIn, Handle: p.follow},
	}
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		routes = append(routes,
			console.Route{Method: method, Path: "/pulls/{number}/unlock", Needs: auth.Apply, Menu: console.Locks, Handle: p.unlock},
			console.Route{Method: method, Path: "/runs/{run}/cancel", Needs: auth.Plan, Menu: console.Runs, Handle: p.actingOnRun(pull.Cancel, cancelQuestion)},
			console.Route{Method: method, Path: "/runs/{run}/replan", Needs: auth.Plan, Menu: console.Runs, Handle: p.actingOnRun(pull.Replan, replanQuestion)},
		)
	}
	return routes
}

type listing struct {
	page.Page[pull.Overview]
	States   []vcs.PullState
	Filtered bool
}

func (p Pages) list(ctx context.Context, c *console.Call) (err error) {
	f := pull.Filter{Repository: c.Value("repository"), State: vcs.PullState(c.Value("state")), Author: c.Value("author")}
	l := listing{States: []vcs.PullState{vcs.Open, vcs.Merged, vcs.Closed}, Filtered: f != pull.Filter{}}
	if f.State != "" && !slices.Contains(l.States, f.State) {
		err = refusal.Invalid.Errorf("%s is not a state: use open, merged or closed", diag.Quote(string(f.State)))
	} else {
		l.Page, err = pull.List(ctx, p.Pool, c.Tenant(), f, c.Page())
	}
	return listView.ShowDespite(c, l, err)
}

// find returns the pull request that the address names. A path names the newest repository to have had it, so the locks
// of one that was deleted are reached by id.
func (p Pages) find(ctx context.Context, c *console.Call) (pull.Record, error) {
	number, err := strconv.Atoi(c.Param("number"))
	if err != nil || c.Value("repository") == "" {
		return pull.Record{}, refusal.NotFound.Errorf("a pull request's address needs its number and its repository, as in `pulls/7?repository=acme/infra`")
	}
	if c.Value("id") == "" {
		return pull.Named(ctx, p.Pool, c.Tenant(), c.Value("repository"), number)
	}
	record, err := p.withID(ctx, c.Value("id"))
	if err == nil && (record.Repo.Tenant != c.Tenant() || record.Number != number) {
		return pull.Record{}, console.ErrNotYours
	}
	return record, err
}

// withID returns a pull request of any tenant.
func (p Pages) withID(ctx context.Context, text string) (pull.Record, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return pull.Record{}, console.ErrNotYours
	}
	record, err := pull.Get(ctx, p.Pool, id)
	if errors.Is(err, pgx.ErrNoRows) {
		return record, console.ErrNotYours
	}
	return record, err
}

// follow takes a status's link into the pull request's tenant.
func (p Pages) follow(ctx context.Context, c *console.Call) error {
	record, err := p.withID(ctx, c.Param("id"))
	if err != nil {
		return err
	}
	if err := c.Enter(ctx, record.Repo.Tenant.String()); err != nil {
		return err
	}
	d, err := pull.Describe(ctx, p.Pool, record.ID)
	if err != nil {
		return err
	}
	return c.Redirect(c.PullLink(d.Repository, d.Number))
}
