package connect

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"stategraph/internal/console"
	"stategraph/internal/diag"
	"stategraph/internal/installation"
	"stategraph/internal/refusal"
	"stategraph/internal/vcs/github"
)

// flowLife is as long as GitHub allows for making an App.
const flowLife = time.Hour

// flow is what travels through GitHub as the state. It is sealed, so that no admin can change the name or the address.
type flow struct {
	installation.AppDraft
	Until int64
}

// sealedFor keeps a state to one session and one tenant, so that nobody can be led to connect another's App.
func sealedFor(c *console.Call) string {
	return fmt.Sprintf("GitHub App for %s in session %x", c.Tenant(), c.SessionID())
}

func (p Pages) seal(c *console.Call, draft installation.AppDraft) string {
	plain, _ := json.Marshal(flow{draft, p.now().Add(flowLife).Unix()}) // Strings and numbers always encode.
	return base64.RawURLEncoding.EncodeToString(p.Keys.Seal(plain, sealedFor(c)))
}

func (p Pages) unseal(c *console.Call, state string) (installation.AppDraft, error) {
	var f flow
	sealed, _ := base64.RawURLEncoding.DecodeString(state) // What is not ours does not unseal.
	if plain, err := p.Keys.Unseal(sealed, sealedFor(c)); err != nil || json.Unmarshal(plain, &f) != nil || p.now().Unix() > f.Until {
		return installation.AppDraft{}, refusal.Forbidden.Errorf(
			"this App was not started here within the last hour, or you have signed in again since: delete it on GitHub, and start over")
	}
	return f.AppDraft, nil
}

func (p Pages) now() time.Time {
	if p.Now == nil {
		return time.Now()
	}
	return p.Now()
}

// handover is the form that takes a browser to GitHub.
type handover struct {
	Action, Manifest               string
	Host, Organization, WebhookURL string
}

var (
	handoverView = console.NewView[handover](files, "handover.html")
	login        = regexp.MustCompile(`^[\w-]{0,39}$`)
)

func (p Pages) draftApp(ctx context.Context, c *console.Call) error {
	organization := c.Value("organization")
	draft, web, err := p.Desk.DraftApp(ctx, adminOf(c), c.Value("address"), c.Value("name"))
	if err == nil && !login.MatchString(organization) {
		err = refusal.Invalid.Errorf("%s is not an organization's login: give it as in the address of its page, such as acme", diag.Quote(organization))
	}
	if err != nil {
		return p.showForm(c, installation.GitHub, err)
	}
	manifest := github.Manifest{
		// GitHub allows 34 characters, and no two Apps of one name.
		Name: fmt.Sprintf("%.34s", "Stategraph "+cmp.Or(organization, draft.Name)), HomeURL: p.Desk.PublicURL, WebhookURL: p.Desk.PublicURL + draft.WebhookPath(),
		CreatedURL: c.Absolute(c.Link("connect", "github", "created")), InstalledURL: c.Absolute(appLink(c, draft.Name)),
	}
	c.AllowFormTo(web)
	return handoverView.Show(c, handover{
		Action: github.ManifestForm(web, organization, p.seal(c, draft)), Manifest: manifest.JSON(),
		Host: web.Host, Organization: organization, WebhookURL: manifest.WebhookURL,
	})
}

func appLink(c *console.Call, name string) console.Link {
	return c.Link("connect", "github", "apps", name)
}

// addApp changes something on a GET, since that is how GitHub comes back. The state stands in for the form's token.
func (p Pages) addApp(ctx context.Context, c *console.Call) error {
	draft, err := p.unseal(c, c.Value("state"))
	if err == nil {
		err = p.Desk.AddApp(ctx, adminOf(c), draft, c.Value("code"))
	}
	if err != nil {
		return p.showForm(c, installation.GitHub, err)
	}
	return c.Redirect(appLink(c, draft.Name))
}

var installView = console.NewView[installation.Summary](files, "install.html")

// awaitInstall asks GitHub, since anyone can write the installation_id with which a browser comes back.
func (p Pages) awaitInstall(ctx context.Context, c *console.Call) error {
	app, err := p.Desk.Find(ctx, c.Grant.Tenant, c.Param("name"))
	if err != nil {
		return err
	} else if app.InstallURL == "" {
		return c.Redirect(c.Link("settings", "installations", app.Name))
	}
	installed, err := p.Desk.Installed(ctx, adminOf(c), app.Name)
	if !installed {
		return installView.ShowDespite(c, app, err)
	}
	return c.Done(c.Link(), fmt.Sprintf("%s is connected, as `%s`. Open a pull request there to get a plan.", app.Owner, app.Name))
}
