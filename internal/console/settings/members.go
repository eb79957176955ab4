package settings

import (
	"context"
	"fmt"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/page"
	"stategraph/internal/refusal"
)

type membersData struct {
	page.Page[auth.Member]
	Roles []auth.Capability
	// Self is the visitor's own name.
	Self string
}

var membersView = newView[membersData]("members.html")

func (p Pages) listMembers(ctx context.Context, c *console.Call) error {
	return p.membersDespite(ctx, c, nil)
}

func (p Pages) membersDespite(ctx context.Context, c *console.Call, problem error) error {
	members, err := p.Auth.Members(ctx, c.Tenant(), c.Page())
	if err != nil {
		return err
	}
	return membersView.ShowDespite(c, membersData{Page: members, Roles: auth.Capabilities, Self: c.Principal.User}, problem)
}

func (p Pages) putMember(ctx context.Context, c *console.Call) error {
	wanted := auth.Membership{Name: c.Value("name"), Role: auth.Capability(c.Value("role")), ServiceAccount: c.Value("service_account") != ""}
	if err := p.checkIntent(ctx, c, wanted); err != nil {
		return p.membersDespite(ctx, c, err)
	}
	m, err := p.Auth.PutMember(ctx, c.Tenant(), wanted, c.Principal)
	if err != nil {
		return p.membersDespite(ctx, c, err)
	}
	return c.Done(c.Here(), fmt.Sprintf("%s has the role %s.", m.Name, m.Role))
}

// checkIntent tells the two forms apart, which the service does not. Adding must not change a member's role, nor may a
// role that is saved in an old tab bring back someone who was removed.
func (p Pages) checkIntent(ctx context.Context, c *console.Call, wanted auth.Membership) error {
	known, err := p.Auth.Member(ctx, c.Tenant(), wanted.Name)
	switch adding := c.Value("listed") == ""; {
	case adding && refusal.KindOf(err) == refusal.NotFound:
		return nil
	case adding && err == nil && known.Role != wanted.Role:
		return refusal.Conflict.Errorf("%s is a member already, with the role %s: change that in the list below", known.Name, known.Role)
	}
	return err
}

func (p Pages) removeMember(ctx context.Context, c *console.Call) error {
	m, err := p.Auth.Member(ctx, c.Tenant(), c.Value("name"))
	if err != nil {
		return err
	}
	return confirm(c, console.Confirmation{
		Question: fmt.Sprintf("Remove %s from %s?", m.Name, c.Grant.Tenant.Name),
		Details:  []string{"Their access ends at once, and their API keys for this tenant are revoked for good."},
		Button:   "Remove the member", Back: c.Link("settings", "members"),
	}, m.Name+" is no longer a member.", func() error {
		_, err := p.Auth.RemoveMember(ctx, c.Tenant(), m.Name, c.Principal)
		return err
	})
}
