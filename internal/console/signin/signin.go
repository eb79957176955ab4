// Package signin is the console's pages for signing in.
package signin

import (
	"context"
	"embed"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/console"
)

//go:embed *.html
var files embed.FS

var choice = console.NewView[struct{}](files, "signin.html")

// Pages signs people in.
type Pages struct{ Auth auth.Service }

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/sign-in", Scope: console.Public, Handle: p.choose},
		{Method: http.MethodGet, Path: "/sign-in/link", Scope: console.Public, Handle: p.openLink},
		{Method: http.MethodPost, Path: "/sign-in/link", Scope: console.Public, Handle: p.redeem},
	}
}

func (Pages) choose(_ context.Context, c *console.Call) error { return choice.Show(c, struct{}{}) }
