package cli

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"stategraph/internal/api"
	"stategraph/internal/auth"
	"stategraph/internal/client"
	"stategraph/internal/tenant"
)

var grantColumns = columns[auth.Grant]{
	header: []string{"tenant", "tenant_id", "capability", "states"},
	cells: func(g auth.Grant) []string {
		return []string{g.Tenant.Name, g.Tenant.ID.String(), string(g.Capability), strings.Join(g.States, ", ")}
	},
}

func newInfoCommand() *cobra.Command {
	return calling(&cobra.Command{Use: "info", Short: "Show the server's version, and what the key may do"}, listFormats, func(r remote, _ []string) error {
		info, err := client.Do[api.Info](r.Context(), r.api, client.Call{Path: []string{"info"}, Tenantless: true})
		if err != nil {
			return err
		}
		return describe(r, info, fields(
			"API", r.api.URL(client.Call{Tenantless: true}), "Server", info.Version, "Client", version(), "User", info.User,
			"Key", info.Key.Name+" ("+info.Key.ID.String()+")", "Expires", cmp.Or(moment(info.Key.ExpiresAt), "never"), "Operator", strconv.FormatBool(info.Key.Operator),
		), grantColumns.of(info.Grants))
	})
}

var tenantColumns = columns[tenant.Tenant]{
	header: []string{"name", "id", "created_at"},
	cells:  func(t tenant.Tenant) []string { return []string{t.Name, t.ID.String(), moment(&t.CreatedAt)} },
}

func newTenantsCommand() *cobra.Command {
	tenants := client.Call{Path: []string{"tenants"}, Tenantless: true}
	create := &cobra.Command{Use: "create --name NAME", Short: "Make a tenant, with an operator's key"}
	name := requiredFlag(create, "name", "the tenant's `name`")
	calling(create, objectFormats, func(r remote, _ []string) error {
		t, err := client.Post[tenant.Tenant](r.Context(), r.api, tenants, api.TenantRequest{Name: *name})
		if err != nil {
			return err
		}
		defer r.notef("Its first key: stategraph keys create --tenant %s --name first --capability admin", t.Name)
		return report(r, t, "Made the tenant %s, with the id %s.", t.Name, t.ID)
	})
	list := calling(&cobra.Command{Use: "list", Short: "List the key's tenants, or for an operator all"}, listFormats, func(r remote, _ []string) error {
		return tenantColumns.list(r, tenants, 0)
	})
	return group("tenants", "Make and list tenants", create, list)
}

var memberColumns = columns[auth.Member]{
	header: []string{"name", "service_account", "role", "added_by", "added_at"},
	cells: func(m auth.Member) []string {
		return []string{m.Name, strconv.FormatBool(m.ServiceAccount), string(m.Role), m.AddedBy, moment(&m.AddedAt)}
	},
}

func newMembersCommand() *cobra.Command {
	members := client.Call{Path: []string{"members"}}
	add := &cobra.Command{Use: "add NAME --role ROLE", Short: "Add a person or a service account to the tenant, or change its role", Args: arguments(1)}
	role := requiredFlag(add, "role", "the most that its keys can do, as a `capability`: read, plan, apply or admin")
	service := add.Flags().Bool("service-account", false, "it is a program, and belongs to this tenant alone")
	calling(add, objectFormats, func(r remote, args []string) error {
		m, err := client.Post[auth.Member](r.Context(), r.api, members, auth.Membership{Name: args[0], ServiceAccount: *service, Role: auth.Capability(*role)})
		if err != nil {
			return err
		}
		return report(r, m, "%s has the role %s.", m.Name, m.Role)
	})
	list := calling(&cobra.Command{Use: "list", Short: "List the tenant's people and service accounts"}, listFormats, func(r remote, _ []string) error {
		return memberColumns.list(r, members, 0)
	})
	remove := &cobra.Command{Use: "remove NAME", Short: "Remove a member, and revoke its keys in this tenant", Args: arguments(1)}
	calling(remove, objectFormats, func(r remote, args []string) error {
		m, err := client.Do[auth.Member](r.Context(), r.api, client.Call{Method: http.MethodDelete, Path: []string{"members", args[0]}})
		if err != nil {
			return err
		}
		return report(r, m, "Removed %s, whose keys no longer work in this tenant.", m.Name)
	})
	return group("members", "Say who belongs to a tenant", add, list, remove)
}

var keyColumns = columns[auth.Key]{
	header: []string{"id", "name", "user", "capability", "states", "status", "expires_at", "used_at"},
	cells: func(k auth.Key) []string {
		return []string{k.ID.String(), k.Name, k.User, string(k.Capability), strings.Join(k.States, ", "), k.Status, moment(k.ExpiresAt), moment(k.UsedAt)}
	},
}

func newKeysCommand() *cobra.Command {
	list := calling(&cobra.Command{Use: "list", Short: "List the tenant's keys"}, listFormats, func(r remote, _ []string) error {
		return keyColumns.list(r, client.Call{Path: []string{"keys"}}, 0)
	})
	revoke := &cobra.Command{Use: "revoke ID_OR_NAME", Short: "Revoke a key in this tenant, at once", Args: arguments(1)}
	calling(revoke, objectFormats, func(r remote, args []string) error {
		if strings.HasPrefix(args[0], auth.KeyPrefix) {
			// A URL ends up in proxies' logs.
			return errors.New("that is the key itself: give its id, which `stategraph info` shows when run with it")
		}
		k, err := client.Do[auth.Key](r.Context(), r.api, client.Call{Method: http.MethodDelete, Path: []string{"keys", args[0]}})
		if err != nil {
			return err
		}
		return report(r, k, "Revoked %s, a key of %s.", k.Name, k.User)
	})
	return group("keys", "Make, list and revoke API keys", newKeysCreateCommand(), list, revoke)
}

func newKeysCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create --name NAME",
		Short: "Make an API key, and print it this once",
		Example: `  stategraph keys create --name dashboards
  stategraph keys create --name deploys --service-account ci --capability apply --state 'prod-*' --expires 30d`,
	}
	var request auth.KeyRequest
	name, f := requiredFlag(cmd, "name", "the key's `name`, which says what it is for"), cmd.Flags()
	f.StringVar((*string)(&request.Capability), "capability", string(auth.Read), "the key's `capability`: read, plan, apply or admin")
	f.StringArrayVar(&request.States, "state", nil, "a `state` that it may plan or apply, as NAME or NAME:WORKSPACE, with * for any text; repeat for more")
	f.StringVar(&request.Expires, "expires", auth.DefaultExpiry, "`when` it ends: 30d, 12h, a day such as 2030-01-31, or never")
	f.StringVar(&request.User, "user", "", "the `member` that it is for (default: you)")
	f.StringVar(&request.ServiceAccount, "service-account", "", "or the service `account`, which is made if it is new")
	f.StringArrayVar(&request.AlsoTenants, "also-tenant", nil, "another `tenant` that it works in; repeat for more")
	f.BoolVar(&request.Operator, "operator", false, "let it make tenants, and be an admin of any")
	return calling(cmd, objectFormats, func(r remote, _ []string) error {
		request.Name = *name
		k, err := client.Post[auth.NewKey](r.Context(), r.api, client.Call{Path: []string{"keys"}}, request)
		if err != nil {
			return err
		}
		// The key alone is the output, for $(...).
		r.notef("Made the key %s for %s, with the capability %s. Expires: %s. It is not shown again.", k.ID, k.User, k.Capability, cmp.Or(moment(k.ExpiresAt), "never"))
		return report(r, k, "%s", k.Secret)
	})
}
