package connect

import (
	"context"

	"stategraph/internal/console"
	"stategraph/internal/installation"
	"stategraph/internal/vcs/gitlab"
)

// hooksData is how far GitLab let a group's webhooks be registered.
type hooksData struct {
	installation.Summary
	gitlab.Hooked
	// Secret is set only on the page that follows its making.
	Secret string
}

// Done counts the projects that have the webhook.
func (d hooksData) Done() int { return len(d.Projects) - len(d.Failed()) }

// Failed lists those that do not.
func (d hooksData) Failed() (failed []gitlab.HookedProject) {
	for _, p := range d.Projects {
		if p.Err != nil {
			failed = append(failed, p)
		}
	}
	return failed
}

// Complete is true if nothing is left to do by hand.
func (d hooksData) Complete() bool { return d.Group || d.Done() > 0 && d.Failed() == nil && !d.More }

var hooksView = console.NewView[hooksData](files, "hooks.html")

func (p Pages) addGroup(ctx context.Context, c *console.Call) error {
	group, err := p.Desk.AddGroup(ctx, adminOf(c), installation.GroupRequest{
		Address: c.Value("address"), Group: c.Value("group"), Token: c.Value("token"), Name: c.Value("name"),
	})
	if err != nil {
		return p.showForm(c, installation.GitLab, err)
	}
	return p.register(ctx, c, group.Name, group.WebhookSecret)
}

func (p Pages) registerAgain(ctx context.Context, c *console.Call) error {
	return p.register(ctx, c, c.Param("name"), "")
}

func (p Pages) register(ctx context.Context, c *console.Call, name, secret string) error {
	summary, err := p.Desk.Find(ctx, c.Grant.Tenant, name)
	if err != nil {
		return err
	}
	hooked, err := p.Desk.RegisterWebhooks(ctx, adminOf(c), name)
	return hooksView.ShowDespite(c, hooksData{Summary: summary, Hooked: hooked, Secret: secret}, err)
}
