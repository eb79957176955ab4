package installation

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"stategraph/internal/refusal"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/github"
)

// AppDraft is a GitHub App that is about to be made. Whoever keeps it meanwhile must keep it from being changed.
type AppDraft struct{ Name, APIURL string }

// DraftApp settles on which GitHub an App is to be made, and the name of its installation. It calls no forge.
func (d Desk) DraftApp(ctx context.Context, by Admin, address, name string) (draft AppDraft, web *url.URL, err error) {
	if web, err = d.Addresses.Choose(GitHub, address, by); err != nil {
		return draft, nil, err
	}
	name, err = d.name(ctx, by, name)
	return AppDraft{Name: name, APIURL: github.APIOf(web)}, web, err
}

func (a AppDraft) installation() Installation {
	return Installation{Name: a.Name, Forge: GitHub, APIURL: a.APIURL}
}

// WebhookPath is where the App is to send its webhooks.
func (a AppDraft) WebhookPath() string { return a.installation().WebhookPath() }

// AddApp stores the App that GitHub made, for the account that owns it. Only an owner of that account can make one.
func (d Desk) AddApp(ctx context.Context, by Admin, draft AppDraft, code string) error {
	// GitHub tells the key once, so a browser that leaves must not lose it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), forgeTime)
	defer cancel()
	app, err := github.Convert(ctx, draft.APIURL, code)
	if err != nil {
		return orphaned(unstored(err))
	}
	in := draft.installation()
	in.Owner, in.OwnerPath, in.InstallURL = strings.ToLower(app.Owner.Login), app.Owner.Login, app.InstallURL()
	in.Credentials = Credentials{AppID: app.ID, AppKey: app.Key, WebhookSecret: app.WebhookSecret}
	if _, err := in.open(); err != nil {
		return orphaned(err)
	}
	return orphaned(d.add(ctx, by, in))
}

// orphaned adds to a refusal what to do with the App that is left behind.
func orphaned(err error) error {
	if kind := refusal.KindOf(err); kind != "" {
		return kind.Errorf("%v. If GitHub made the App, delete it there, under Settings → Developer settings", err)
	}
	return err
}

// Installed asks GitHub whether the owner has installed an App.
func (d Desk) Installed(ctx context.Context, by Admin, name string) (bool, error) {
	in, err := d.own(ctx, by.Tenant, name)
	if err != nil {
		return false, err
	}
	client, err := in.open()
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, forgeTime)
	defer cancel()
	if _, err = client.Owner(ctx, in.Owner); err != nil && !errors.Is(err, vcs.ErrNotFound) {
		return false, refusal.Unavailable.Errorf("GitHub could not be asked: %v", err)
	}
	return err == nil, nil
}
