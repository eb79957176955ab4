// Package connect is the console's first run: a tenant's first page, and the pages that connect a forge.
package connect

import (
	"context"
	"embed"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/installation"
	"stategraph/internal/keyring"
	"stategraph/internal/placement"
	"stategraph/internal/throttle"
)

//go:embed *.html
var files embed.FS

// Pages leads from an empty tenant to a first plan.
type Pages struct {
	Pool *pgxpool.Pool
	Keys *keyring.Keyring
	Auth auth.Service
	Desk installation.Desk
	// Pools lists those of the tenant with a name.
	Pools func(tenant string) []placement.Offer
	// Now is the clock by which the making of an App expires. Nil means time.Now.
	Now func() time.Time
}

// Routes lists the pages.
func (p Pages) Routes() []console.Route {
	// These wait for a forge, and hold no connection to the database meanwhile.
	admin := func(method, path string, handle func(context.Context, *console.Call) error) console.Route {
		return console.Route{Method: method, Path: "/connect" + path, Needs: auth.Admin, Menu: console.Settings, Lane: throttle.Unlimited, Handle: handle}
	}
	return []console.Route{
		{Method: http.MethodGet, Path: "", Needs: auth.Read, Handle: p.start},
		{Method: http.MethodGet, Path: "/", Needs: auth.Read, Handle: p.start},
		admin(http.MethodGet, "", p.form(installation.GitHub)),
		admin(http.MethodGet, "/github", p.form(installation.GitHub)),
		admin(http.MethodPost, "/github", p.draftApp),
		admin(http.MethodGet, "/github/created", p.addApp),
		admin(http.MethodGet, "/github/apps/{name}", p.awaitInstall),
		admin(http.MethodGet, "/gitlab", p.form(installation.GitLab)),
		admin(http.MethodPost, "/gitlab", p.addGroup),
		admin(http.MethodPost, "/gitlab/groups/{name}/webhooks", p.registerAgain),
	}
}

func adminOf(c *console.Call) installation.Admin { return installation.AdminOf(c.Principal, c.Grant) }

type formData struct {
	Forge installation.Kind
	// Addresses are those that may be chosen. An operator may type any.
	Addresses []string
	PublicURL string
	Private   bool
}

var formView = console.NewView[formData](files, "form.html")

func (p Pages) form(forge installation.Kind) func(context.Context, *console.Call) error {
	return func(_ context.Context, c *console.Call) error { return p.showForm(c, forge, nil) }
}

func (p Pages) showForm(c *console.Call, forge installation.Kind, err error) error {
	return formView.ShowDespite(c, formData{
		Forge: forge, Addresses: p.Desk.Addresses.For(forge), PublicURL: p.Desk.PublicURL, Private: isPrivate(p.Desk.PublicURL),
	}, err)
}
