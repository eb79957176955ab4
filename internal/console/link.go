package console

import (
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// Link is an address in the console, from the root of its host.
type Link string

// With sets a parameter of the query, or removes it if the value is empty.
func (l Link) With(name, value string) Link {
	base, raw, _ := strings.Cut(string(l), "?")
	query, _ := url.ParseQuery(raw) // What does not parse is left out.
	if query.Set(name, value); value == "" {
		query.Del(name)
	}
	return Link(strings.TrimSuffix(base+"?"+query.Encode(), "?"))
}

// Root links to a path outside any tenant. Text that could be "." or ".." belongs in the query instead.
func (c *Call) Root(segments ...string) Link {
	escaped := make([]string, len(segments))
	for i, s := range segments {
		escaped[i] = url.PathEscape(s)
	}
	return Link(c.site.public.EscapedPath() + "/" + strings.Join(escaped, "/"))
}

// Link links to a path in the call's tenant.
func (c *Call) Link(segments ...string) Link {
	return c.Root(append([]string{"t", c.Grant.Tenant.Name}, segments...)...)
}

// PullLink links to a pull request. Its repository is a path, or INSTALLATION:PATH.
func (c *Call) PullLink(repository string, number int) Link {
	return c.Link("pulls", strconv.Itoa(number)).With("repository", repository)
}

// Here is the address that was asked for.
func (c *Call) Here() Link { return Link(c.site.public.EscapedPath() + c.Request.URL.RequestURI()) }

// signInLink leads through the sign-in page and back. A form cannot be sent again from there, so its visitor is told
// that nothing was done, and returns to the page that had it.
func (c *Call) signInLink(r Route) Link {
	to, back := c.Root("sign-in"), c.Here()
	switch {
	case r.Method == http.MethodGet:
	case r.Scope == InTenant:
		to, back = to.With("unsent", "true"), c.Local(strings.TrimPrefix(c.Request.Referer(), c.Absolute("")))
	default: // signing out
		return to
	}
	if back == c.Root() {
		return to
	}
	return to.With("next", string(back))
}

// Absolute is a link as another site must have it.
func (c *Call) Absolute(l Link) string {
	return c.site.public.Scheme + "://" + c.site.public.Host + string(l)
}

// Local returns an address that a visitor gave if it is within the console, and otherwise the console's first page.
func (c *Call) Local(address string) Link {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return c.Root()
	}
	// Written anew, since browsers read a backslash as a slash and drop tabs.
	local := url.URL{Path: path.Clean(u.Path), RawQuery: u.RawQuery}
	if !strings.HasPrefix(local.EscapedPath(), string(c.Root())) {
		return c.Root()
	}
	return Link(local.RequestURI())
}
