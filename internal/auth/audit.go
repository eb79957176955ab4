package auth

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
	"stategraph/internal/tenant"
)

// createTenant makes a tenant, and begins its audit record.
func createTenant(ctx context.Context, tx pgx.Tx, name, by string) (tenant.Tenant, error) {
	t, err := tenant.Create(ctx, tx, name)
	if err != nil {
		return t, err
	}
	return t, audit.Change{Tenant: t.ID, Actor: by, Act: audit.TenantMade, Subject: t.Name}.Append(ctx, tx)
}

// auditMember records a change of role. An empty role is that of no member.
func auditMember(ctx context.Context, tx pgx.Tx, tenantID uuid.UUID, name string, from, to Capability, by string) error {
	act, note := audit.MemberChanged, fmt.Sprintf("The role was %s, and is %s.", from, to)
	switch {
	case from == to:
		return nil
	case from == "":
		act, note = audit.MemberAdded, fmt.Sprintf("The role is %s.", to)
	case to == "":
		act, note = audit.MemberRemoved, fmt.Sprintf("The role was %s.", from)
	}
	return audit.Change{Tenant: tenantID, Actor: by, Act: act, Subject: name, Notes: []string{note}}.Append(ctx, tx)
}

// auditKey records a new key in each of its tenants. It takes a [Key], which has no secret.
func auditKey(ctx context.Context, tx pgx.Tx, tenants []uuid.UUID, k Key) error {
	power, life := "It may "+string(k.Capability), "It never expires."
	if k.Operator {
		power = "It is an operator's"
	} else if k.Capability == Plan || k.Capability == Apply {
		power += " the states `" + strings.Join(k.States, "`, `") + "`"
	}
	if k.ExpiresAt != nil {
		life = "It expires at " + k.ExpiresAt.UTC().Format(time.RFC3339) + "."
	}
	for _, id := range tenants {
		change := audit.Change{Tenant: id, Actor: k.CreatedBy, Act: audit.KeyMade, Subject: k.Name, Notes: []string{whoseKey(k.ID, k.User), power + ". " + life}}
		if err := change.Append(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

func whoseKey(id uuid.UUID, user string) string { return fmt.Sprintf("The key `%s` of %s.", id, user) }

// revoke ends, and records, the grants g of the keys k that meet a condition. Its arguments start at $2.
func revoke(ctx context.Context, tx pgx.Tx, by, condition string, args ...any) error {
	rows, _ := tx.Query(ctx, `
		UPDATE key_grants g SET revoked_at = now(), revoked_by = $1 FROM api_keys k JOIN users u ON u.id = k.user_id
		WHERE k.id = g.key_id AND g.revoked_at IS NULL AND `+condition+` RETURNING g.tenant_id, k.name, k.id, u.name`, append([]any{by}, args...)...)
	changes, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (audit.Change, error) {
		var (
			change = audit.Change{Actor: by, Act: audit.KeyRevoked}
			id     uuid.UUID
			user   string
		)
		err := row.Scan(&change.Tenant, &change.Subject, &id, &user)
		change.Notes = []string{whoseKey(id, user)}
		return change, err
	})
	for i := 0; err == nil && i < len(changes); i++ {
		err = changes[i].Append(ctx, tx)
	}
	return err
}
