// Package auditpages is the console's view of a tenant's audit record.
package auditpages

import (
	"context"
	"embed"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

var listView = console.NewView[listing](files, "list.html")

// Pages lists the record.
type Pages struct {
	Pool   *pgxpool.Pool
	Limits *throttle.Limits
	Log    *slog.Logger
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/audit", Needs: auth.Read, Menu: console.Audit, Lane: throttle.Reads, Handle: p.list},
		{Method: http.MethodGet, Path: "/audit.csv", Needs: auth.Read, Menu: console.Audit, Lane: throttle.Unlimited, Handle: p.download},
	}
}

// filters are the names of the form's fields.
var filters = []string{"repository", "pull", "actor", "action", "outcome", "from", "to"}

type listing struct {
	Entries  []entry
	Next     string
	Filtered bool
	// FromType and ToType are those of the dates' fields.
	FromType, ToType string
	Download         console.Link
	// Actions are suggestions, since any word may be searched for.
	Actions  []string
	Outcomes []audit.Outcome
}

func (p Pages) list(ctx context.Context, c *console.Call) error {
	found, err := p.read(ctx, c, c.Page())
	return show(c, found, err)
}

func show(c *console.Call, found page.Page[audit.Record], err error) error {
	l := listing{Next: found.Next, Download: c.Link("audit.csv"), Actions: actions(), Outcomes: audit.Outcomes}
	l.FromType, l.ToType = dateField(c.Value("from")), dateField(c.Value("to"))
	l.Filtered = slices.ContainsFunc(filters, func(name string) bool { return c.Value(name) != "" })
	for _, name := range filters {
		l.Download = l.Download.With(name, c.Value(name))
	}
	for _, r := range found.Items {
		l.Entries = append(l.Entries, newEntry(r))
	}
	return listView.ShowDespite(c, l, err)
}

// dateField picks a field's type. A browser blanks a date field that holds a moment, or a mistake.
func dateField(value string) string {
	if _, err := time.Parse(time.DateOnly, value); err != nil && value != "" {
		return "text"
	}
	return "date"
}

// read returns a page of the entries that the address asks for.
func (p Pages) read(ctx context.Context, c *console.Call, request page.Request) (page.Page[audit.Record], error) {
	search := audit.Search{
		Repository: c.Value("repository"), Actor: c.Value("actor"), Action: c.Value("action"), Outcome: audit.Outcome(c.Value("outcome")),
		From: c.Value("from"), To: c.Value("to"),
	}
	if text := c.Value("pull"); text != "" {
		var err error
		if search.Pull, err = strconv.Atoi(strings.TrimLeft(text, "#!")); err != nil || search.Pull < 1 {
			return page.Page[audit.Record]{}, refusal.Invalid.Errorf("%s is not the number of a pull request: give one such as 12", diag.Quote(text))
		}
	}
	return audit.List(ctx, p.Pool, audit.Reader{Tenant: c.Tenant(), Admin: c.Can(auth.Admin)}, search, request)
}
