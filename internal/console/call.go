package console

import (
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"stategraph/internal/auth"
	"stategraph/internal/page"
	"stategraph/internal/pull"
)

// PageSize is how many rows a listing shows at once.
const PageSize = 50

// afterParam holds a listing's cursor.
const afterParam = "after"

// Call is a request that has passed its route's checks.
type Call struct {
	Writer  http.ResponseWriter
	Request *http.Request
	// Principal is zero for a stranger, and Grant outside a tenant.
	Principal auth.Principal
	Grant     auth.Grant

	site    *console
	menu    Menu
	session string
}

// SignedIn is false only on a public route.
func (c *Call) SignedIn() bool { return c.session != "" }

// Tenant is the id of the tenant that the call is in.
func (c *Call) Tenant() uuid.UUID { return c.Grant.Tenant.ID }

// Caller is the visitor, for an action on a pull request or a drift schedule.
func (c *Call) Caller() pull.Caller {
	return pull.Caller{Member: pull.Member{Name: c.Principal.User, Door: pull.Console}, Grant: c.Grant}
}

// Param returns a part of the path.
func (c *Call) Param(name string) string {
	value := chi.URLParam(c.Request, name)
	// chi matches the escaped path only if that differs from the plain one.
	if c.Request.URL.RawPath != "" {
		value, _ = url.PathUnescape(value) // The server has parsed it.
	}
	return value
}

// ID returns a part of the path that is an id.
func (c *Call) ID(name string) (uuid.UUID, error) {
	id, err := uuid.Parse(c.Param(name))
	if err != nil {
		return id, ErrNotYours
	}
	return id, nil
}

// Value returns a field of the form or the query, without the space that pasting leaves around it.
func (c *Call) Value(name string) string { return strings.TrimSpace(c.Request.Form.Get(name)) }

// Page is the page of a listing that the address asks for.
func (c *Call) Page() page.Request { return page.Request{Size: PageSize, After: c.Value(afterParam)} }

// Redirect sends the browser on.
func (c *Call) Redirect(to Link) error {
	http.Redirect(c.Writer, c.Request, string(to), http.StatusSeeOther)
	return nil
}

// Done ends an action: it sends the browser on to a page, which says what was done.
func (c *Call) Done(to Link, notice string) error {
	c.keepNotice(notice)
	return c.Redirect(to)
}

// Download makes what is written next a file to save.
func (c *Call) Download(name, contentType string) {
	c.Writer.Header().Set("Content-Type", contentType)
	c.Writer.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
