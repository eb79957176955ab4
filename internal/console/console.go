// Package console is the frame of the web console: it routes requests, checks sessions, forgery and capabilities, and
// puts pages in the layout. The pages are in the packages below it, each a [Section] with templates of its own.
//
// Pages are whole HTML from the server, and their forms work without scripts. The policy allows no inline script or
// style, so both go in static/, where every stylesheet applies to every page.
package console

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"stategraph/internal/auth"
	"stategraph/internal/refusal"
	"stategraph/internal/throttle"
)

// Section is a group of pages.
type Section interface{ Routes() []Route }

// Scope says who can reach a route.
type Scope int

// The scopes.
const (
	// InTenant routes are below /t/TENANT, for its members.
	InTenant Scope = iota
	// SignedIn routes concern no one tenant, or find theirs with [Call.Enter].
	SignedIn
	// Public routes are those that sign people in.
	Public
)

// Route is one page, or one action. Only a POST may change anything.
type Route struct {
	Method, Path string
	Scope        Scope
	// Needs is checked before Handle is called. A route in a tenant must have one.
	Needs auth.Capability
	// Menu is the entry that is marked while the page shows.
	Menu Menu
	Lane throttle.Lane
	// Handle answers, or returns an error to be shown as a page of its own.
	Handle func(context.Context, *Call) error
}

// Options is what the frame needs.
type Options struct {
	// PublicURL is where people reach the server. If it is https, so must the cookies travel.
	PublicURL string
	Auth      auth.Service
	Limits    *throttle.Limits
	Log       *slog.Logger
}

type console struct {
	Options
	public  *url.URL
	origins *http.CrossOriginProtection
}

// New returns the handler for every path that the server's other parts do not take.
func New(opts Options, sections ...Section) (http.Handler, error) {
	public, err := url.Parse(strings.TrimRight(opts.PublicURL, "/"))
	if err != nil {
		return nil, err
	}
	s := &console{Options: opts, public: public, origins: http.NewCrossOriginProtection()}
	// A proxy may rewrite Host, which is what an Origin is otherwise compared with.
	if err := s.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host); err != nil {
		return nil, err
	}

	router := chi.NewRouter()
	router.Get("/"+assetDir+"/{version}/{name}", serveAsset)
	for _, section := range append([]Section{home{}}, sections...) {
		for _, r := range section.Routes() {
			if r.Scope == InTenant {
				if r.Path = "/t/{tenant}" + r.Path; r.Needs == "" {
					return nil, fmt.Errorf("the route %s %s names no capability", r.Method, r.Path)
				}
			}
			router.Method(r.Method, r.Path, s.handler(r))
		}
	}
	unknown := s.handler(Route{Scope: Public, Handle: func(context.Context, *Call) error {
		return refusal.NotFound.Errorf("there is no page at this address")
	}})
	router.NotFound(unknown)
	router.MethodNotAllowed(unknown)
	return router, nil
}
