package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

// KeyPrefix starts every key, so that secret scanners can know one.
const KeyPrefix = "sgk_"

// KeyHeader is what holds for a key in all of its tenants.
type KeyHeader struct {
	ID        uuid.UUID  `json:"id"`
	Name      string     `json:"name"`
	Operator  bool       `json:"operator" jsonschema_description:"True if it can make tenants, and is an admin of any that it names."`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
}

// Key is a key as one tenant sees it.
type Key struct {
	KeyHeader
	User       string     `json:"user"`
	Capability Capability `json:"capability" jsonschema:"enum=read,enum=plan,enum=apply,enum=admin"`
	States     []string   `json:"states"`
	Status     string     `json:"status" jsonschema:"enum=active,enum=expired,enum=revoked"`
	CreatedBy  string     `json:"created_by"`
	CreatedAt  time.Time  `json:"created_at"`
	UsedAt     *time.Time `json:"used_at,omitempty" jsonschema_description:"When it was last used, to the minute."`
	RevokedBy  string     `json:"revoked_by,omitempty"`
	RevokedAt  *time.Time `json:"revoked_at,omitempty"`
}

// NewKey is a key with its secret, of which the server keeps only a hash.
type NewKey struct {
	Key
	Secret string `json:"key"`
}

func selectKeys(ctx context.Context, db postgres.Querier, tenantID uuid.UUID, rest string, args ...any) ([]Key, error) {
	rows, _ := db.Query(ctx, `
		SELECT k.id, k.name, k.operator, k.expires_at, u.name, g.capability, g.states,
			CASE WHEN g.revoked_at IS NOT NULL THEN 'revoked' WHEN k.expires_at <= now() THEN 'expired' ELSE 'active' END,
			k.created_by, k.created_at, k.used_at, g.revoked_by, g.revoked_at
		FROM key_grants g JOIN api_keys k ON k.id = g.key_id JOIN users u ON u.id = k.user_id
		WHERE g.tenant_id = $1 AND `+rest, append([]any{tenantID}, args...)...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Key])
}

// Keys lists a tenant's keys, the oldest first.
func (s Service) Keys(ctx context.Context, tenantID uuid.UUID, p page.Request) (page.Page[Key], error) {
	type position struct {
		At time.Time
		ID uuid.UUID
	}
	after, err := page.Start(p, position{})
	if err != nil {
		return page.Page[Key]{}, err
	}
	found, err := selectKeys(ctx, s.Pool, tenantID, `(k.created_at, k.id) > ($2, $3) ORDER BY k.created_at, k.id LIMIT $4`, after.At, after.ID, p.Fetch())
	return page.Cut(p, found, func(k Key) position { return position{k.CreatedAt, k.ID} }), err
}

// CreateKey makes a key for a tenant of which the caller is an admin.
func (s Service) CreateKey(ctx context.Context, in tenant.Tenant, r KeyRequest, by Principal) (key NewKey, err error) {
	if err := r.check(); err != nil {
		return key, err
	}
	if r.Operator {
		if err := by.RequireOperator(); err != nil {
			return key, err
		} else if in.Name != tenant.OperatorName {
			return key, refusal.Invalid.Errorf("an operator's key belongs to the tenant %s", tenant.OperatorName)
		}
	}
	tenants := []tenant.Tenant{in}
	for _, ref := range r.AlsoTenants {
		g, err := s.Enter(ctx, by, ref)
		if err := cmp.Or(err, g.Require(Admin)); err != nil {
			return key, err
		}
		if !slices.ContainsFunc(tenants, func(t tenant.Tenant) bool { return t.ID == g.Tenant.ID }) {
			tenants = append(tenants, g.Tenant)
		}
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		key, err = createKey(ctx, tx, tenants, r, by.User)
		return err
	})
	return key, err
}

func createKey(ctx context.Context, tx pgx.Tx, tenants []tenant.Tenant, r KeyRequest, by string) (NewKey, error) {
	expires, err := r.expiry(time.Now())
	if err != nil {
		return NewKey{}, err
	}
	var (
		user      uuid.UUID
		tenantIDs []uuid.UUID
	)
	// Locks that are taken in one order cannot deadlock.
	for _, t := range slices.SortedFunc(slices.Values(tenants), func(a, b tenant.Tenant) int { return cmp.Compare(a.Name, b.Name) }) {
		m, err := holderIn(ctx, tx, t, r, by)
		if err != nil {
			return NewKey{}, err
		} else if cmp.Or(user, m.userID) != m.userID {
			return NewKey{}, refusal.Invalid.Errorf("%s is not the same user in all of these tenants: make a key in each", m.Name)
		}
		user, tenantIDs = m.userID, append(tenantIDs, t.ID)
	}

	id, secret := uuid.New(), KeyPrefix+rand.Text()
	_, err = tx.Exec(ctx, `
		WITH made AS (INSERT INTO api_keys (id, user_id, name, hash, operator, created_by, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7))
		INSERT INTO key_grants (tenant_id, key_id, capability, states) SELECT unnest($8::uuid[]), $1, $9, $10`,
		id, user, r.Name, hashOf(secret), r.Operator, by, expires, tenantIDs, r.Capability, r.States)
	if err != nil {
		return NewKey{}, fmt.Errorf("store a key: %w", err)
	}
	made, err := selectKeys(ctx, tx, tenants[0].ID, `k.id = $2`, id)
	if err != nil {
		return NewKey{}, err
	}
	return NewKey{Key: made[0], Secret: secret}, auditKey(ctx, tx, tenantIDs, made[0])
}

// holderIn returns the member that a key is to be for, who stays one until tx ends.
func holderIn(ctx context.Context, tx pgx.Tx, t tenant.Tenant, r KeyRequest, by string) (Member, error) {
	if err := tenant.Lock(ctx, tx, t.ID); err != nil {
		return Member{}, err
	}
	name := cmp.Or(r.ServiceAccount, r.User, by)
	m, err := findMember(ctx, tx, t.ID, name)
	switch missing := errors.Is(err, errNoMember); {
	case r.ServiceAccount != "" && (missing || err == nil && !m.ServiceAccount):
		return putMember(ctx, tx, t.ID, Membership{Name: name, ServiceAccount: true, Role: r.Capability}, by)
	case missing:
		return m, refusal.NotFound.Errorf("%s is not a member of %s: add the member first", diag.Quote(name), t.Name)
	case err == nil && !m.Role.Includes(r.Capability):
		return m, refusal.Conflict.Errorf("%s has the role %s in %s, and a key can do no more than its user: raise the role first", m.Name, m.Role, t.Name)
	}
	return m, err
}

// RevokeKey ends a key's use in a tenant. ref is its id, or its name if no other active key has that.
func (s Service) RevokeKey(ctx context.Context, tenantID uuid.UUID, ref string, by Principal) (Key, error) {
	found, err := selectKeys(ctx, s.Pool, tenantID, `(k.id::text = lower($2) OR k.name = $2 AND g.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now()))`, ref)
	switch {
	case err != nil:
		return Key{}, fmt.Errorf("find a key: %w", err)
	case len(found) == 0:
		// Not quoted: it may be the secret itself.
		return Key{}, refusal.NotFound.Errorf("no key of this tenant has that id or name: take one from the list of keys")
	case len(found) > 1:
		return Key{}, refusal.Conflict.Errorf("%d keys are named %s: give the id, from the list of keys", len(found), diag.Quote(ref))
	case found[0].Operator && !by.Key.Operator:
		return Key{}, by.RequireOperator()
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		return revoke(ctx, tx, by.User, `g.tenant_id = $2 AND k.id = $3`, tenantID, found[0].ID)
	})
	if err == nil {
		found, err = selectKeys(ctx, s.Pool, tenantID, `k.id = $2`, found[0].ID)
	}
	if err != nil {
		return Key{}, fmt.Errorf("revoke a key: %w", err)
	}
	return found[0], nil
}
