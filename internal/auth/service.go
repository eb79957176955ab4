package auth

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

// Service is the users and keys of all tenants.
type Service struct{ Pool *pgxpool.Pool }

// A key is 130 random bits, so a fast hash leaves nothing to guess.
func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Authenticate finds who has a key. Nothing is cached, so a revocation holds at once on every server.
func (s Service) Authenticate(ctx context.Context, secret string) (Principal, error) {
	return s.holderOf(ctx, hashOf(secret))
}

func (s Service) holderOf(ctx context.Context, keyHash []byte) (Principal, error) {
	var (
		p                       Principal
		g                       Grant
		role                    *Capability
		found, expired, revoked bool
	)
	rows, _ := s.Pool.Query(ctx, `
		WITH used AS (UPDATE api_keys SET used_at = now() WHERE hash = $1 AND (used_at IS NULL OR used_at < now() - interval '1 minute')
			AND (expires_at IS NULL OR expires_at > now()) AND id IN (SELECT key_id FROM key_grants WHERE key_id = id AND revoked_at IS NULL))
		SELECT u.id, u.name, u.tenant_id IS NOT NULL, k.id, k.name, k.operator, k.expires_at, coalesce(k.expires_at <= now(), false),
			t.id, t.name, t.created_at, g.capability, g.states, g.revoked_at IS NOT NULL, m.role
		FROM api_keys k JOIN users u ON u.id = k.user_id JOIN key_grants g ON g.key_id = k.id JOIN tenants t ON t.id = g.tenant_id
			LEFT JOIN memberships m ON (m.tenant_id, m.user_id) = (t.id, u.id)
		WHERE k.hash = $1 ORDER BY t.name`, keyHash)
	_, err := pgx.ForEachRow(rows, []any{&p.userID, &p.User, &p.ServiceAccount, &p.Key.ID, &p.Key.Name, &p.Key.Operator, &p.Key.ExpiresAt, &expired,
		&g.Tenant.ID, &g.Tenant.Name, &g.Tenant.CreatedAt, &g.Capability, &g.States, &revoked, &role}, func() error {
		if found = true; !revoked && role != nil {
			if !role.Includes(g.Capability) {
				g.Capability = *role
			}
			p.Grants = append(p.Grants, g)
		}
		return nil
	})
	switch {
	case err != nil:
		return Principal{}, fmt.Errorf("look up a key: %w", err)
	case !found:
		return Principal{}, refusal.Unauthenticated.Errorf("this server knows no such API key; its first is in admin.key in its data directory")
	case len(p.Grants) == 0:
		return Principal{}, refusal.Unauthenticated.Errorf("the API key has been revoked: ask an admin for another")
	case expired:
		return Principal{}, refusal.Unauthenticated.Errorf("the API key expired at %s: ask an admin for another", p.Key.ExpiresAt.UTC().Format(time.RFC3339))
	}
	p.Key.Operator = p.Key.Operator && slices.ContainsFunc(p.Grants, Grant.runsServer)
	return p, nil
}

func (g Grant) runsServer() bool {
	return g.Tenant.Name == tenant.OperatorName && g.Capability == Admin
}

// Enter returns what a caller may do in the tenant with a name or an id, or in its only one if ref is empty. An
// operator is an admin of any tenant that it names.
func (s Service) Enter(ctx context.Context, p Principal, ref string) (Grant, error) {
	if !p.Key.Operator || ref == "" {
		return p.grantFor(ref)
	}
	t, err := tenant.Find(ctx, s.Pool, ref)
	return Grant{Tenant: t, Capability: Admin, States: []string{everyState}}, err
}

// Tenants lists those that a caller can enter.
func (s Service) Tenants(ctx context.Context, p Principal) ([]tenant.Tenant, error) {
	if p.Key.Operator {
		return tenant.List(ctx, s.Pool)
	}
	var own []tenant.Tenant
	for _, g := range p.Grants {
		own = append(own, g.Tenant)
	}
	return own, nil
}

// CreateTenant makes a tenant, of which a person who asks becomes an admin.
func (s Service) CreateTenant(ctx context.Context, p Principal, name string) (t tenant.Tenant, err error) {
	if err := p.RequireOperator(); err != nil {
		return t, err
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if t, err = createTenant(ctx, tx, name, p.User); err != nil || p.ServiceAccount {
			return err
		}
		_, err = putMember(ctx, tx, t.ID, Membership{Name: p.User, Role: Admin}, p.User)
		return err
	})
	return t, err
}
