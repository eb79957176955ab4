package settings

import (
	"context"
	"fmt"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/page"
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
	m, err := p.Auth.PutMember(ctx, c.Tenant(), wanted, c.Principal)
	if err != nil {
		return p.membersDespite(ctx, c, err)
	}
	return c.Done(c.Here(), fmt.Sprintf("%s has the role %s.", m.Name, m.Role))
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
