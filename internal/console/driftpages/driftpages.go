// Package driftpages is the console's pages of drift schedules and their findings.
package driftpages

import (
	"context"
	"embed"
	"net/http"
	"strconv"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/drift"
	"stategraph/internal/page"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

var (
	listView     = console.NewView[listing](files, "list.html", "parts.html")
	scheduleView = console.NewView[schedule](files, "schedule.html", "parts.html")
)

// The list refreshes itself, and reads findings for each of its schedules, so it keeps to few of both.
const (
	listedSchedules = 20
	listedFindings  = 5
	listedTroubles  = 10
)

// Pages shows schedules, runs them and cancels their runs.
type Pages struct{ Pool *pgxpool.Pool }

// Routes lists the pages. An action needs more than its route says if it can apply, which package drift checks.
func (p Pages) Routes() []console.Route {
	const run, cancel = "/drift/schedules/{schedule}/run", "/drift/runs/{run}/cancel"
	return []console.Route{
		{Method: http.MethodGet, Path: "/drift", Needs: auth.Read, Menu: console.Drift, Lane: throttle.Reads, Handle: p.list},
		{Method: http.MethodGet, Path: "/drift/schedules/{schedule}", Needs: auth.Read, Menu: console.Drift, Lane: throttle.Reads, Handle: p.show},
		{Method: http.MethodGet, Path: run, Needs: auth.Plan, Menu: console.Drift, Handle: p.askToRun},
		{Method: http.MethodPost, Path: run, Needs: auth.Plan, Menu: console.Drift, Handle: p.run},
		{Method: http.MethodGet, Path: cancel, Needs: auth.Plan, Menu: console.Drift, Handle: p.askToCancel},
		{Method: http.MethodPost, Path: cancel, Needs: auth.Plan, Menu: console.Drift, Handle: p.cancel},
	}
}

type listing struct {
	Troubles     []drift.Trouble
	MoreTroubles bool
	Schedules    []schedule
	Next         string
}

func (p Pages) list(ctx context.Context, c *console.Call) error {
	request := c.Page()
	request.Size = listedSchedules
	found, err := drift.Overviews(ctx, p.Pool, c.Tenant(), request)
	if err != nil {
		return err
	}
	troubles, err := drift.Troubles(ctx, p.Pool, c.Tenant(), listedTroubles+1)
	if err != nil {
		return err
	}
	l := listing{Troubles: troubles[:min(len(troubles), listedTroubles)], MoreTroubles: len(troubles) > listedTroubles, Next: found.Next}
	for _, o := range found.Items {
		var findings page.Page[drift.Listed]
		if n := min(o.Findings.Notable(), listedFindings); n > 0 {
			if findings, err = o.List(ctx, p.Pool, page.Request{Size: n}); err != nil {
				return err
			}
		}
		l.Schedules = append(l.Schedules, newSchedule(o, findings))
	}
	return listView.Show(c, l)
}

func (p Pages) show(ctx context.Context, c *console.Call) error {
	o, err := p.describe(ctx, c)
	if err != nil {
		return err
	}
	findings, err := o.List(ctx, p.Pool, c.Page())
	if err != nil {
		return err
	}
	return scheduleView.Show(c, newSchedule(o, findings))
}

// describe finds the schedule that the address names.
func (p Pages) describe(ctx context.Context, c *console.Call) (drift.Overview, error) {
	id, err := strconv.ParseInt(c.Param("schedule"), 10, 64)
	if err != nil {
		return drift.Overview{}, console.ErrNotYours
	}
	return drift.Describe(ctx, p.Pool, c.Tenant(), id)
}
