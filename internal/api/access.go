package api

import (
	"context"
	"encoding/json"
	"net/http"

	"stategraph/internal/auth"
	"stategraph/internal/page"
	"stategraph/internal/tenant"
)

// Info describes the server, and the key that asks.
type Info struct {
	Version string `json:"version"`
	auth.Principal
}

// TenantRequest asks for a new tenant.
type TenantRequest struct {
	Name string `json:"name"`
}

// SignInLink signs one browser in to the console, with what the key that asked for it may do.
type SignInLink struct {
	URL string `json:"url" jsonschema_description:"It works once, within an hour."`
}

var (
	memberParam = param{name: "member", doc: "The member's name."}
	keyParam    = param{name: "key", doc: "The key's id, or its name if no other has it."}
)

func (a *api) accessRoutes() []route {
	return []route{{
		method: http.MethodGet, path: "/openapi.json", id: "describe", summary: "This description", needs: anyKey,
		handler: answering(http.StatusOK, func(context.Context, *call) (json.RawMessage, error) { return Description() }),
	}, {
		method: http.MethodGet, path: "/info", id: "getInfo", summary: "The server's version, and what the key may do", needs: anyKey,
		handler: answering(http.StatusOK, func(_ context.Context, c *call) (Info, error) {
			return Info{Version: a.Version, Principal: c.principal}, nil
		}),
	}, {
		method: http.MethodPost, path: "/sign-in-links", id: "createSignInLink", summary: "Make a one-time link to the console", needs: anyKey,
		handler: answering(http.StatusCreated, func(ctx context.Context, c *call) (SignInLink, error) {
			secret, err := a.Auth.NewLink(ctx, c.principal)
			return SignInLink{URL: a.LinkURL(secret)}, err
		}),
	}, {
		method: http.MethodGet, path: "/tenants", id: "listTenants", summary: "List the key's tenants, or for an operator all", needs: anyKey,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[tenant.Tenant], error) {
			all, err := a.Auth.Tenants(ctx, c.principal)
			if err != nil {
				return page.Page[tenant.Tenant]{}, err
			}
			return page.Slice(p, all)
		}),
	}, {
		method: http.MethodPost, path: "/tenants", id: "createTenant", summary: "Make a tenant, with an operator's key", needs: anyKey,
		handler: taking(http.StatusCreated, func(ctx context.Context, c *call, r TenantRequest) (tenant.Tenant, error) {
			return a.Auth.CreateTenant(ctx, c.principal, r.Name)
		}),
	}, {
		method: http.MethodGet, path: "/members", id: "listMembers", summary: "List the tenant's people and service accounts", needs: auth.Admin,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[auth.Member], error) {
			return a.Auth.Members(ctx, c.tenant(), p)
		}),
	}, {
		method: http.MethodPost, path: "/members", id: "putMember", summary: "Add a member, or change its role", needs: auth.Admin,
		handler: taking(http.StatusOK, func(ctx context.Context, c *call, m auth.Membership) (auth.Member, error) {
			return a.Auth.PutMember(ctx, c.tenant(), m, c.principal)
		}),
	}, {
		method: http.MethodDelete, path: "/members/{member}", id: "removeMember", summary: "Remove a member, and revoke its keys", needs: auth.Admin,
		params: []param{memberParam},
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (auth.Member, error) {
			return a.Auth.RemoveMember(ctx, c.tenant(), c.text(memberParam), c.principal)
		}),
	}, {
		method: http.MethodGet, path: "/keys", id: "listKeys", summary: "List the tenant's keys", needs: auth.Admin,
		handler: listing(func(ctx context.Context, c *call, p page.Request) (page.Page[auth.Key], error) {
			return a.Auth.Keys(ctx, c.tenant(), p)
		}),
	}, {
		method: http.MethodPost, path: "/keys", id: "createKey", summary: "Make a key. Its secret is in this answer alone", needs: auth.Admin,
		handler: taking(http.StatusCreated, a.createKey),
	}, {
		method: http.MethodDelete, path: "/keys/{key}", id: "revokeKey", summary: "Revoke a key in this tenant", needs: auth.Admin,
		params: []param{keyParam},
		handler: answering(http.StatusOK, func(ctx context.Context, c *call) (auth.Key, error) {
			return a.Auth.RevokeKey(ctx, c.tenant(), c.text(keyParam), c.principal)
		}),
	}}
}

func (a *api) createKey(ctx context.Context, c *call, r auth.KeyRequest) (auth.NewKey, error) {
	// A key holds names, and no state can be named like an id.
	for i, ref := range r.States {
		if isID(ref) {
			st, err := a.Graph.Find(ctx, c.tenant(), ref)
			if err != nil {
				return auth.NewKey{}, err
			}
			r.States[i] = st.Name.Name + ":" + st.Workspace
		}
	}
	return a.Auth.CreateKey(ctx, c.grant.Tenant, r, c.principal)
}
