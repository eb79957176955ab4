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

// LinkURL is the one-time link with a secret from [auth.Service.NewLink].
func LinkURL(publicURL, secret string) string { return publicURL + "/sign-in/link?token=" + secret }

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	return []console.Route{
		{Method: http.MethodGet, Path: "/sign-in", Scope: console.Public, Handle: p.choose},
		{Method: http.MethodGet, Path: "/sign-in/link", Scope: console.Public, Handle: p.redeem},
	}
}

func (Pages) choose(_ context.Context, c *console.Call) error { return choice.Show(c, struct{}{}) }

func (p Pages) redeem(ctx context.Context, c *console.Call) error {
	session, err := p.Auth.Redeem(ctx, c.Value("token"))
	if err != nil {
		return choice.ShowDespite(c, struct{}{}, err)
	}
	if err := c.SwitchSession(ctx, session); err != nil {
		return err
	}
	return c.Redirect(c.Local(c.Value("next")))
}
