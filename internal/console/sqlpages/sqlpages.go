// Package sqlpages is the console's SQL editor.
//
// Only a POST runs a query. An address fills the editor and no more, so a link from elsewhere cannot put the server to work.
package sqlpages

import (
	"context"
	"embed"
	"net/http"
	"strings"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/query"
	"stategraph/internal/refusal"
	"stategraph/internal/table"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

var editorView = console.NewView[editor](files, "editor.html", "result.html")

const (
	sqlField = "q"
	// maxLink keeps an address within the 8 KiB that proxies commonly allow for a request's first line.
	maxLink = 6000
)

// Pages runs queries.
type Pages struct{ Query *query.Service }

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/sql", Needs: auth.Read, Menu: console.SQL, Handle: p.edit},
		{Method: http.MethodPost, Path: "/sql", Needs: auth.Read, Menu: console.SQL, Lane: throttle.Unlimited, Handle: p.run},
	}
}

type editor struct {
	SQL string
	// Share opens the editor with this query. It is empty if that would be too long.
	Share    console.Link
	Views    []query.View
	Examples []example
	// Result is nil unless the query has run, and Mistake unless it was refused at some place.
	Result  *result
	Mistake *mistake
}

func newEditor(c *console.Call) editor {
	// A browser sends each line break as CRLF, which would change a string that has one.
	e := editor{SQL: strings.ReplaceAll(c.Request.Form.Get(sqlField), "\r\n", "\n"), Examples: examples}
	if link := c.Link("sql").With(sqlField, e.SQL); len(link) <= maxLink {
		e.Share = link
	}
	return e
}

func (p Pages) edit(ctx context.Context, c *console.Call) error {
	return p.show(ctx, c, newEditor(c), nil)
}

func (p Pages) run(ctx context.Context, c *console.Call) error {
	e := newEditor(c)
	if c.Value("format") == "csv" {
		return p.download(ctx, c, e)
	}
	start := time.Now()
	found, err := p.Query.Run(ctx, c.Tenant(), e.SQL, query.DefaultRows)
	if err == nil {
		e.Result = newResult(found, time.Since(start))
	}
	return p.show(ctx, c, e, err)
}

// download refuses a result that was cut, since a file could not say that it is not whole.
func (p Pages) download(ctx context.Context, c *console.Call, e editor) error {
	found, err := p.Query.Run(ctx, c.Tenant(), e.SQL, query.MaxRows)
	if err == nil && found.Cut != "" {
		err = refusal.TooLarge.Errorf("nothing was downloaded, as the file would not be whole. %s", found.Cut)
	}
	if err != nil {
		return p.show(ctx, c, e, err)
	}
	c.Download("query.csv", table.CSVType)
	_ = found.Table().WriteCSV(c.Writer) // It fails only for a browser that has gone.
	return nil
}

func (p Pages) show(ctx context.Context, c *console.Call, e editor, failure error) (err error) {
	if place, ok := query.PlaceOf(failure); ok {
		e.Mistake = newMistake(e.SQL, place)
	}
	if e.Views, err = p.Query.Schema(ctx); err != nil {
		return err
	}
	return editorView.ShowDespite(c, e, failure)
}
