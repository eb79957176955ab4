package settings

import (
	"context"
	"fmt"
	"strings"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/page"
)

type keysData struct {
	page.Page[auth.Key]
	Capabilities  []auth.Capability
	DefaultExpiry string
}

type newKeyData struct {
	auth.NewKey
	PublicURL string
}

var (
	keysView   = newView[keysData]("keys.html")
	newKeyView = newView[newKeyData]("key.html")
)

func (p Pages) listKeys(ctx context.Context, c *console.Call) error {
	return p.keysDespite(ctx, c, nil)
}

func (p Pages) keysDespite(ctx context.Context, c *console.Call, problem error) error {
	keys, err := p.Auth.Keys(ctx, c.Tenant(), c.Page())
	if err != nil {
		return err
	}
	return keysView.ShowDespite(c, keysData{Page: keys, Capabilities: auth.Capabilities, DefaultExpiry: auth.DefaultExpiry}, problem)
}

// createKey answers with the secret itself, since a redirect would have to carry it in an address or a cookie.
func (p Pages) createKey(ctx context.Context, c *console.Call) error {
	key, err := p.Auth.CreateKey(ctx, c.Grant.Tenant, auth.KeyRequest{
		Name: c.Value("name"), Capability: auth.Capability(c.Value("capability")), States: splitList(c.Value("states")),
		User: c.Value("user"), ServiceAccount: c.Value("service_account"), Expires: c.Value("expires"),
	}, c.Principal)
	if err != nil {
		return p.keysDespite(ctx, c, err)
	}
	return newKeyView.Show(c, newKeyData{key, p.Desk.PublicURL})
}

func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (p Pages) revokeKey(ctx context.Context, c *console.Call) error {
	id, err := c.ID("id")
	if err != nil {
		return err
	}
	key, err := p.Auth.Key(ctx, c.Tenant(), id)
	if err != nil {
		return err
	}
	details := []string{fmt.Sprintf("It belongs to %s. Whatever uses it loses its access to this tenant at once, and that cannot be undone.", key.User)}
	if id == c.Principal.Key.ID {
		details = append(details, "You signed in with this key, so you lose yours too.")
	}
	if key.Operator {
		details = append(details, "If no operator's key is left, only `stategraph admin reset-key` on the server's machine can make another.")
	}
	return confirm(c, console.Confirmation{
		Question: "Revoke the key " + key.Name + "?", Details: details, Button: "Revoke the key", Back: c.Link("settings", "keys"),
	}, "The key "+key.Name+" is revoked.", func() error {
		_, err := p.Auth.RevokeKey(ctx, c.Tenant(), id.String(), c.Principal)
		return err
	})
}
