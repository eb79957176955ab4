package console

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"stategraph/internal/auth"
	"stategraph/internal/refusal"
)

const (
	// maxForm bounds a form, in bytes. The longest are SQL and an App's private key.
	maxForm = 2 << 20
	// formTime is how long one may take to arrive.
	formTime = time.Minute

	// policy ends with the targets of forms, to which a page may add.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
		"frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'; form-action 'self'"
	policyHeader = "Content-Security-Policy"
)

func (s *console) handler(r Route) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		s.setHeaders(w.Header())
		c := &Call{Writer: w, Request: req, site: s, menu: r.Menu}
		if err := c.serve(req.Context(), r); err != nil && req.Context().Err() == nil {
			c.fail(r, err)
		}
	}
}

func (s *console) setHeaders(h http.Header) {
	h.Set(policyHeader, policy)
	h.Set("Cache-Control", "no-store")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	h.Set("X-Robots-Tag", "noindex")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	// Not no-referrer, which would blank the Origin of the console's own forms.
	h.Set("Referrer-Policy", "same-origin")
	if s.secure() {
		// For a year, and not for subdomains, which may be other people's.
		h.Set("Strict-Transport-Security", "max-age=31536000")
	}
}

// serve takes a call through the checks that every route has.
func (c *Call) serve(ctx context.Context, r Route) error {
	if err := c.identify(ctx); err != nil && (r.Scope != Public || refusal.KindOf(err) != refusal.Unauthenticated) {
		return err
	}
	if err := c.readInput(); err != nil {
		return err
	}
	if err := c.checkForgery(r); err != nil {
		return err
	}
	if r.Scope != InTenant {
		return r.Handle(ctx, c)
	}
	if err := c.Enter(ctx, c.Param("tenant")); err != nil {
		return err
	}
	if err := c.Grant.Require(r.Needs); err != nil {
		return err
	}
	return c.site.Limits.InLane(ctx, c.Tenant(), r.Lane, func(ctx context.Context) error { return r.Handle(ctx, c) })
}

func (c *Call) identify(ctx context.Context) error {
	secret := c.Cookie(sessionCookie)
	if secret == "" {
		return refusal.Unauthenticated.Errorf("you are not signed in")
	}
	p, err := c.site.Auth.Session(ctx, secret)
	if err != nil {
		return err
	}
	c.Principal, c.session = p, secret
	return c.site.Limits.Admit(p.ID())
}

// Enter moves the call into the tenant with a name or an id. One that is not the visitor's looks like one that does not exist.
func (c *Call) Enter(ctx context.Context, tenant string) error {
	grant, err := c.site.Auth.Enter(ctx, c.Principal, tenant)
	if tenant == "" || refusal.KindOf(err) != "" {
		return ErrNotYours
	} else if err == nil {
		c.Grant = grant
	}
	return err
}

// ErrNotYours is for what does not exist or is another tenant's, which must not be told apart.
var ErrNotYours = refusal.NotFound.Errorf("this does not exist, or it belongs to a tenant of which you are not a member: ask one of its admins to add you")

// readInput leaves the handlers only text that PostgreSQL takes.
func (c *Call) readInput() error {
	req := c.Request
	if req.Method == http.MethodPost {
		_ = http.NewResponseController(c.Writer).SetReadDeadline(time.Now().Add(formTime)) // net/http's own writer supports it
		req.Body = http.MaxBytesReader(c.Writer, req.Body, maxForm)
	}
	err := req.ParseForm()
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return refusal.TooLarge.Errorf("the form is over %d MiB: go back, and shorten it", maxForm>>20)
	} else if err != nil {
		return refusal.Invalid.Errorf("the address or the form is not well formed: percent-encode its values")
	}
	texts := []string{req.URL.Path}
	for _, values := range req.Form {
		texts = append(texts, values...)
	}
	if slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) || strings.ContainsRune(s, 0) }) {
		return refusal.Invalid.Errorf("the address or the form holds something that is not UTF-8 text")
	}
	return nil
}

// checkForgery asks the browser where a form came from. The token stands in for browsers that do not say.
func (c *Call) checkForgery(r Route) error {
	if c.Request.Method != http.MethodPost {
		return nil
	}
	proven := r.Scope == Public || subtle.ConstantTimeCompare([]byte(c.Request.PostForm.Get(tokenField)), []byte(c.formToken())) == 1
	if !proven || c.site.origins.Check(c.Request) != nil {
		return refusal.Forbidden.Errorf("the form came from another site, or from before you last signed in: reload its page, and try again")
	}
	return nil
}

// AllowFormTo lets the page that is about to be shown send a form to another site.
func (c *Call) AllowFormTo(site *url.URL) {
	if !strings.ContainsAny(site.Host, " ;,'*") {
		c.Writer.Header().Set(policyHeader, policy+" "+site.Scheme+"://"+site.Host)
	}
}

// Can reports whether the visitor may do something throughout the tenant.
func (c *Call) Can(do auth.Capability) bool {
	return c.Grant.Capability != "" && c.Grant.RequireEverywhere(do) == nil
}
