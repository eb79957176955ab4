package settings

import (
	"context"
	"fmt"

	"stategraph/internal/console"
	"stategraph/internal/inbox"
	"stategraph/internal/installation"
	"stategraph/internal/page"
	"stategraph/internal/repo"
)

// listed is an installation with how it fares.
type listed struct {
	installation.Summary
	Repositories int
	// Unverified is true while its webhooks are being turned away for their signature.
	Unverified bool
}

// Health is its worst trouble, or the lack of any.
func (l listed) Health() console.Badge {
	switch {
	case l.Failure != "":
		return console.Badge{Text: "credentials refused", Tone: "bad"}
	case l.Unverified:
		return console.Badge{Text: "wrong webhook secret", Tone: "warning"}
	case l.Unlisted:
		return console.Badge{Text: "outside the allowlist", Tone: "warning"}
	case l.Repositories == 0:
		return console.Badge{Text: "no events yet"}
	}
	return console.Badge{Text: "connected", Tone: "good"}
}

func (p Pages) withHealth(ctx context.Context, c *console.Call, summaries ...installation.Summary) ([]listed, error) {
	counts, err := repo.Counts(ctx, p.Pool, c.Tenant())
	if err != nil {
		return nil, err
	}
	unverified, err := inbox.UnverifiedOf(ctx, p.Pool, c.Tenant())
	if err != nil {
		return nil, err
	}
	turnedAway := map[string]bool{}
	for _, u := range unverified {
		turnedAway[u.Installation] = !u.Mended
	}
	list := make([]listed, len(summaries))
	for i, s := range summaries {
		list[i] = listed{Summary: s, Repositories: counts[s.Name], Unverified: turnedAway[s.Name]}
	}
	return list, nil
}

var installationsView = newView[[]listed]("installations.html")

func (p Pages) listInstallations(ctx context.Context, c *console.Call) error {
	summaries, err := p.Desk.List(ctx, c.Grant.Tenant)
	if err != nil {
		return err
	}
	list, err := p.withHealth(ctx, c, summaries...)
	if err != nil {
		return err
	}
	return installationsView.Show(c, list)
}

type installationData struct {
	In    listed
	Repos page.Page[repo.Repository]
}

var installationView = newView[installationData]("installation.html")

func (p Pages) showInstallation(ctx context.Context, c *console.Call) error {
	return p.installationDespite(ctx, c, nil)
}

func (p Pages) installationDespite(ctx context.Context, c *console.Call, problem error) error {
	summary, err := p.Desk.Find(ctx, c.Grant.Tenant, c.Param("name"))
	if err != nil {
		return err
	}
	list, err := p.withHealth(ctx, c, summary)
	if err != nil {
		return err
	}
	repos, err := repo.Page(ctx, p.Pool, c.Tenant(), summary.Name, c.Page())
	if err != nil {
		return err
	}
	return installationView.ShowDespite(c, installationData{list[0], repos}, problem)
}

func (p Pages) replaceCredentials(ctx context.Context, c *console.Call) error {
	name := c.Param("name")
	if err := p.Desk.Replace(ctx, installation.AdminOf(c.Principal, c.Grant), name, c.Value("secret")); err != nil {
		return p.installationDespite(ctx, c, err)
	}
	return c.Done(c.Link("settings", "installations", name), "The credentials are replaced, and any work that waited goes on.")
}

func (p Pages) removeInstallation(ctx context.Context, c *console.Call) error {
	in, err := p.Desk.Find(ctx, c.Grant.Tenant, c.Param("name"))
	if err != nil {
		return err
	}
	return confirm(c, console.Confirmation{
		Question: "Remove the installation " + in.Name + "?",
		Details: []string{
			fmt.Sprintf("Stategraph forgets its credentials, and stops planning, applying and commenting for %s on %s.", in.Owner, in.Host),
			"Its repositories' runs, locks and states stay, and are taken up again if this tenant connects them anew.",
		},
		Button: "Remove it", Back: c.Link("settings", "installations"),
	}, fmt.Sprintf("`%s` is removed. On %s, delete its App, or its token and its webhooks.", in.Name, in.Forge.Title()), func() error {
		return p.Desk.Remove(ctx, installation.AdminOf(c.Principal, c.Grant), in.Name)
	})
}
