package installation

import (
	"context"
	"crypto/rand"
	"strings"

	"stategraph/internal/refusal"
	"stategraph/internal/vcs/gitlab"
)

// GroupRequest asks for a GitLab group to be connected. Address and Name may be empty.
type GroupRequest struct{ Address, Group, Token, Name string }

// NewGroup is a group that was just connected. Its secret is for showing once.
type NewGroup struct {
	Name, WebhookSecret string
}

// AddGroup stores a group whose token has the api scope and at least the role Maintainer there.
func (d Desk) AddGroup(ctx context.Context, by Admin, r GroupRequest) (NewGroup, error) {
	web, err := d.Addresses.Choose(GitLab, r.Address, by)
	if err != nil {
		return NewGroup{}, err
	}
	in := Installation{
		// People paste the address of the group's page.
		Forge: GitLab, APIURL: web.String() + "/api/v4", Owner: strings.Trim(strings.TrimPrefix(r.Group, web.String()), "/"),
		Credentials: Credentials{Token: r.Token, WebhookSecret: rand.Text() + rand.Text()},
	}
	if in.Name, err = d.name(ctx, by, r.Name); err != nil {
		return NewGroup{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, forgeTime)
	defer cancel()
	if in, err = verifyControl(ctx, in); err != nil {
		return NewGroup{}, err
	}
	return NewGroup{Name: in.Name, WebhookSecret: in.Credentials.WebhookSecret}, d.add(ctx, by, in)
}

// RegisterWebhooks has GitLab send a stored group's events here. Doing it again mends them, and takes in new projects.
func (d Desk) RegisterWebhooks(ctx context.Context, by Admin, name string) (gitlab.Hooked, error) {
	in, err := d.own(ctx, by.Tenant, name)
	if err != nil {
		return gitlab.Hooked{}, err
	} else if in.Forge != GitLab || !in.Stored() {
		return gitlab.Hooked{}, refusal.Invalid.Errorf("only the webhooks of a stored GitLab group can be registered from here")
	}
	ctx, cancel := context.WithTimeout(ctx, forgeTime)
	defer cancel()
	hooked, err := register(ctx, in, d.webhookURL(in))
	if err != nil {
		return hooked, refusal.Unavailable.Errorf("no webhook was registered: %v", err)
	}
	return hooked, nil
}

func register(ctx context.Context, in Installation, url string) (gitlab.Hooked, error) {
	client, err := gitlab.New(gitlab.Options{APIURL: in.APIURL, Token: in.Credentials.Token})
	if err != nil {
		return gitlab.Hooked{}, err
	}
	// The group may have been renamed.
	group, err := client.Owner(ctx, in.Owner)
	if err != nil {
		return gitlab.Hooked{}, err
	}
	return client.RegisterWebhook(ctx, group, url, in.Credentials.WebhookSecret)
}
