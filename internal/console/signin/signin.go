// Package signin is the console's pages for signing in: with an identity provider, or with a one-time link.
package signin

import (
	"context"
	"embed"
	"log/slog"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/idp"
)

//go:embed *.html
var files embed.FS

// choices is what the sign-in page offers.
type choices struct {
	Providers []idp.Provider
	SignUp    bool
	// Next is where the visitor was going, or "".
	Next console.Link
	// Stranger is the name of an account that has proved itself, and is no member.
	Stranger string
	// User is whom the browser is signed in as already, or "".
	User string
}

var choice = console.NewView[choices](files, "signin.html")

// Pages signs people in.
type Pages struct {
	Auth      auth.Service
	Providers []idp.Provider
	// SignUp gives an account that is no member a tenant of its own.
	SignUp bool
	Log    *slog.Logger
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	routes := []console.Route{
		{Method: http.MethodGet, Path: "/sign-in", Scope: console.Public, Handle: p.choose},
		{Method: http.MethodGet, Path: "/sign-in/link", Scope: console.Public, Handle: p.openLink},
		{Method: http.MethodPost, Path: "/sign-in/link", Scope: console.Public, Handle: p.redeem},
	}
	for _, provider := range p.Providers {
		t, path := p.tripTo(provider), "/sign-in/"+provider.ID()
		routes = append(routes,
			// A link rather than a form, since the policy would keep a form from being sent on to another site.
			console.Route{Method: http.MethodGet, Path: path, Scope: console.Public, Handle: t.leave},
			console.Route{Method: http.MethodGet, Path: path + "/callback", Scope: console.Public, Handle: t.comeBack})
	}
	return routes
}

func (p Pages) choose(_ context.Context, c *console.Call) error {
	// Someone who opened several links at once signs in on one tab, and reloads the others.
	if c.SignedIn() && c.Value("next") != "" {
		return c.Redirect(c.Local(c.Value("next")))
	}
	return choice.Show(c, p.choices(c, c.Value("next")))
}

func (p Pages) choices(c *console.Call, next string) choices {
	all := choices{Providers: p.Providers, SignUp: p.SignUp, User: c.Principal.User}
	if to := c.Local(next); to != c.Root() {
		all.Next = to
	}
	return all
}
