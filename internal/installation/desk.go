package installation

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/tenant"
	"stategraph/internal/vcs"
)

// forgeTime bounds the calls to a forge for which a person waits, to less than proxies commonly allow.
const forgeTime = 45 * time.Second

// Desk is the part of [Service] that is safe in the hands of a tenant's admin. It keeps to that tenant, calls only
// the forges that the operator allows, and returns no stored credentials. What an admin can mend comes as a refusal.
type Desk struct {
	Service   Service
	Addresses Addresses
	Allowlist repo.Allowlist
	// PublicURL is where forges reach this server, with no slash at its end.
	PublicURL string
}

// Admin is someone who manages a tenant.
type Admin struct {
	Tenant   tenant.Tenant
	User     string
	Operator bool
}

// AdminOf is a caller in a tenant, whose right to manage it has been checked.
func AdminOf(p auth.Principal, in auth.Grant) Admin {
	return Admin{Tenant: in.Tenant, User: p.User, Operator: p.Key.Operator}
}

func (d Desk) service(by Admin) Service {
	d.Service.Actor = by.User
	return d.Service
}

// own finds one of the tenant's installations. Another's looks like one that does not exist.
func (d Desk) own(ctx context.Context, of tenant.Tenant, name string) (Installation, error) {
	list, err := d.Service.Of(ctx, of.ID)
	if err != nil {
		return Installation{}, err
	}
	i := slices.IndexFunc(list, func(in Installation) bool { return in.Name == name })
	if i < 0 {
		return Installation{}, refusal.NotFound.Errorf("the tenant %s has no installation %s", of.Name, diag.Quote(name))
	}
	return list[i], nil
}

// name settles a new installation's name. The allowlist, the bindings and clouds' trust policies may grant things to
// a name before it is in use, so only an operator chooses one. Any other is one that nobody could have foreseen.
func (d Desk) name(ctx context.Context, by Admin, wanted string) (string, error) {
	switch {
	case wanted == "":
		return fmt.Sprintf("%.31s-%.8s", by.Tenant.Name, strings.ToLower(rand.Text())), nil
	case !by.Operator:
		return "", refusal.Forbidden.Errorf("only an operator can choose an installation's name: leave it empty")
	}
	if err := checkName(wanted); err != nil {
		return "", refusal.Invalid.Errorf("%v", err)
	}
	var taken bool
	err := d.Service.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM installations WHERE name = $1 AND (NOT removed OR tenant_id <> $2))`,
		wanted, by.Tenant.ID).Scan(&taken)
	if taken {
		return "", nameTaken(wanted)
	}
	return wanted, err
}

// add stores an installation whose owner the admin has been shown to control, unless another tenant has any of it.
func (d Desk) add(ctx context.Context, by Admin, in Installation) error {
	in.Tenant, in.TenantName = by.Tenant.ID, by.Tenant.Name
	s := d.service(by)
	return s.change(ctx, func(tx pgx.Tx) error {
		if err := checkUnclaimed(ctx, tx, in); err != nil {
			return err
		}
		return s.insert(ctx, tx, in)
	})
}

func checkUnclaimed(ctx context.Context, db postgres.Querier, in Installation) error {
	var claimed bool
	err := db.QueryRow(ctx, `
		SELECT EXISTS (
			SELECT FROM installations, lower(owner_path || '/') theirs WHERE tenant_id <> $1 AND site = $2 AND NOT removed
				AND (owner = $3 OR starts_with(theirs, lower($4)) OR starts_with(lower($4), theirs)))
		OR EXISTS (SELECT FROM repositories WHERE tenant_id <> $1 AND forge = $2 AND starts_with(lower(path), lower($4)))`,
		in.Tenant, in.Site(), in.Owner, in.OwnerPath+"/").Scan(&claimed)
	if claimed {
		return refusal.Conflict.Errorf("%s cannot be connected to this tenant, since some of it is in use elsewhere on this server: ask its operator", in.OwnerPath)
	}
	return err
}

// Replace gives an installation a new token, or an App a new private key, once the forge has taken it.
func (d Desk) Replace(ctx context.Context, by Admin, name, secret string) error {
	in, err := d.own(ctx, by.Tenant, name)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, forgeTime)
	defer cancel()
	_, err = d.service(by).update(ctx, in.Name, func(in *Installation) {
		if in.Credentials.AppID != 0 {
			in.Credentials.AppKey = secret
		} else {
			in.Credentials.Token = secret
		}
	}, verifyControl)
	return err
}

// Remove is [Service.Remove] for one of the tenant's own.
func (d Desk) Remove(ctx context.Context, by Admin, name string) error {
	if _, err := d.own(ctx, by.Tenant, name); err != nil {
		return err
	}
	return d.service(by).Remove(ctx, name)
}

// roleReader is a forge on which finding an owner does not show that the credentials have any say there.
type roleReader interface {
	OwnRole(context.Context, vcs.Owner) (vcs.Role, error)
}

// verifyControl is [verify], and also requires credentials that can do the work and that only the owner could give.
func verifyControl(ctx context.Context, in Installation) (Installation, error) {
	in, err := verify(ctx, in)
	if err != nil {
		return in, err
	}
	client, err := in.Connect()
	if err != nil {
		return in, err
	}
	findings, err := client.InspectCredentials(ctx)
	if err != nil {
		return in, unstored(err)
	}
	if i := slices.IndexFunc(findings, func(f vcs.Finding) bool { return f.Verdict == vcs.Broken }); i >= 0 {
		return in, unstored(errors.New(findings[i].Detail + ". " + findings[i].Remedy))
	}
	if forge, ok := client.(roleReader); ok {
		if role, err := forge.OwnRole(ctx, in.owner()); err != nil {
			return in, unstored(err)
		} else if role < vcs.RoleMaintain {
			return in, unstored(fmt.Errorf("the token needs the role Maintainer or Owner in the group %s", in.OwnerPath))
		}
	}
	return in, nil
}
