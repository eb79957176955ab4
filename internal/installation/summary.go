package installation

import (
	"context"
	"net/url"
	"time"

	"stategraph/internal/tenant"
)

// Summary is what any member of its tenant may know of an installation.
type Summary struct {
	Name  string
	Forge Kind
	// Host is the forge's. Owner is a path, and empty for one from the server's settings.
	Host, Owner   string
	Stored, App   bool
	CentralConfig string
	WebhookURL    string
	// InstallURL is where an App's repositories are chosen, if that is known.
	InstallURL string
	// Unlisted is true if the allowlist has no pattern for it.
	Unlisted bool
	// Failure is why its work waits, since FailedAt.
	Failure  string
	FailedAt time.Time
}

// Title is the forge's name in prose.
func (k Kind) Title() string { return kinds[k].title }

// List returns a tenant's installations by name.
func (d Desk) List(ctx context.Context, of tenant.Tenant) ([]Summary, error) {
	list, err := d.Service.Of(ctx, of.ID)
	summaries := make([]Summary, len(list))
	for i, in := range list {
		summaries[i] = d.summarize(in)
	}
	return summaries, err
}

// Find returns one of a tenant's installations.
func (d Desk) Find(ctx context.Context, of tenant.Tenant, name string) (Summary, error) {
	in, err := d.own(ctx, of, name)
	return d.summarize(in), err
}

func (d Desk) summarize(in Installation) Summary {
	return Summary{
		Name: in.Name, Forge: in.Forge, Host: in.host(), Owner: in.OwnerPath, Stored: in.Stored(), App: in.Credentials.AppID != 0,
		CentralConfig: in.CentralConfig, WebhookURL: d.webhookURL(in), InstallURL: in.InstallURL, Unlisted: d.Allowlist.Shuts(in.Name),
		Failure: in.Mask(in.Failure), FailedAt: in.FailedAt,
	}
}

// webhookURL tells a GitLab group's webhook from others to this server, and whose it is when its token is wrong.
func (d Desk) webhookURL(in Installation) string {
	if in.Forge == GitLab && in.Stored() {
		return d.PublicURL + in.WebhookPath() + "?" + url.Values{nameParam: {in.Name}}.Encode()
	}
	return d.PublicURL + in.WebhookPath()
}
