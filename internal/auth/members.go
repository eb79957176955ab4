package auth

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

var validUser = regexp.MustCompile(`^[a-z0-9][a-z0-9._@+':-]{0,199}$`)

// Membership is a user's place in a tenant.
type Membership struct {
	Name           string     `json:"name" jsonschema_description:"To sign in: an email address, github:LOGIN or gitlab:LOGIN. Letter case does not matter."`
	ServiceAccount bool       `json:"service_account,omitempty" jsonschema_description:"True for a program, which belongs to this tenant alone."`
	Role           Capability `json:"role" jsonschema:"enum=read,enum=plan,enum=apply,enum=admin" jsonschema_description:"The most that the member's keys can do."`
}

// Member is a membership as it was stored.
type Member struct {
	Membership
	AddedBy string    `json:"added_by"`
	AddedAt time.Time `json:"added_at"`

	userID uuid.UUID
}

func selectMembers(ctx context.Context, db postgres.Querier, tenantID uuid.UUID, rest string, args ...any) ([]Member, error) {
	rows, _ := db.Query(ctx, `
		SELECT u.name, u.tenant_id IS NOT NULL, m.role, m.added_by, m.added_at, u.id FROM memberships m JOIN users u ON u.id = m.user_id
		WHERE m.tenant_id = $1 AND `+rest, append([]any{tenantID}, args...)...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m Member, err error) {
		err = row.Scan(&m.Name, &m.ServiceAccount, &m.Role, &m.AddedBy, &m.AddedAt, &m.userID)
		return m, err
	})
}

var errNoMember = errors.New("no such member")

func findMember(ctx context.Context, db postgres.Querier, tenantID uuid.UUID, name string) (Member, error) {
	found, err := selectMembers(ctx, db, tenantID, `u.name = $2`, postgres.Text(strings.ToLower(name)))
	if err != nil {
		return Member{}, fmt.Errorf("find a member: %w", err)
	} else if len(found) == 0 {
		return Member{}, errNoMember
	}
	return found[0], nil
}

// Members lists a tenant's members by name.
func (s Service) Members(ctx context.Context, tenantID uuid.UUID, p page.Request) (page.Page[Member], error) {
	after, err := page.Start(p, "")
	if err != nil {
		return page.Page[Member]{}, err
	}
	found, err := selectMembers(ctx, s.Pool, tenantID, `u.name > $2 ORDER BY u.name LIMIT $3`, after, p.Fetch())
	return page.Cut(p, found, func(m Member) string { return m.Name }), err
}

// PutMember adds a member, or changes its role.
func (s Service) PutMember(ctx context.Context, tenantID uuid.UUID, m Membership, by Principal) (member Member, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if member, err = putMember(ctx, tx, tenantID, m, by.User); err == nil && !m.Role.Includes(Admin) {
			err = by.mayDemote(ctx, tx, member, tenantID)
		}
		return err
	})
	return member, err
}

// mayDemote keeps an admin from taking away the right with which it could undo that, or an operator's.
func (p Principal) mayDemote(ctx context.Context, tx pgx.Tx, m Member, tenantID uuid.UUID) error {
	if _, err := p.grantFor(tenantID.String()); m.userID == p.userID && err == nil {
		if p.inConsole {
			return refusal.Conflict.Errorf("you are signed in as %s, and could then no longer manage the tenant: ask another admin", m.Name)
		}
		return refusal.Conflict.Errorf("%s is the user of this very key, which could then no longer manage the tenant: ask another admin", m.Name)
	}
	operators, err := selectKeys(ctx, tx, tenantID, `k.operator AND g.revoked_at IS NULL AND u.id = $2`, m.userID)
	if err != nil || len(operators) == 0 {
		return err
	}
	return p.RequireOperator()
}

func putMember(ctx context.Context, tx pgx.Tx, tenantID uuid.UUID, m Membership, by string) (Member, error) {
	if m.Name = strings.ToLower(m.Name); !validUser.MatchString(m.Name) {
		return Member{}, refusal.Invalid.Errorf("%s cannot name a user: give an email address, github:LOGIN, gitlab:LOGIN, or a word of letters and digits", diag.Quote(m.Name))
	}
	if m.ServiceAccount && m.Name == operatorUser {
		return Member{}, refusal.Conflict.Errorf("%s is a person, the server's operator: give the service account another name", m.Name)
	}
	if err := errors.Join(m.Role.check(), tenant.Lock(ctx, tx, tenantID)); err != nil {
		return Member{}, err
	}
	known, err := findMember(ctx, tx, tenantID, m.Name)
	switch {
	case errors.Is(err, errNoMember):
	case err != nil:
		return Member{}, err
	case known.ServiceAccount && !m.ServiceAccount:
		return Member{}, refusal.Conflict.Errorf("%s is a service account: add it as one, or choose another name", m.Name)
	case !known.ServiceAccount && m.ServiceAccount:
		return Member{}, refusal.Conflict.Errorf("%s is a person: give the service account another name", m.Name)
	}
	home := uuid.NullUUID{UUID: tenantID, Valid: m.ServiceAccount}
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO users (tenant_id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, home, m.Name)
	batch.Queue(`
		INSERT INTO memberships (tenant_id, user_id, role, added_by) SELECT $3, id, $4, $5 FROM users WHERE tenant_id IS NOT DISTINCT FROM $1 AND name = $2
		ON CONFLICT (tenant_id, user_id) DO UPDATE SET role = excluded.role`, home, m.Name, tenantID, m.Role, by)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return Member{}, fmt.Errorf("add a member: %w", err)
	}
	if err := auditMember(ctx, tx, tenantID, m.Name, known.Role, m.Role, by); err != nil {
		return Member{}, err
	}
	return findMember(ctx, tx, tenantID, m.Name)
}

// RemoveMember ends a membership, and revokes the member's keys in that tenant for good.
func (s Service) RemoveMember(ctx context.Context, tenantID uuid.UUID, name string, by Principal) (m Member, err error) {
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := tenant.Lock(ctx, tx, tenantID); err != nil {
			return err
		}
		if m, err = findMember(ctx, tx, tenantID, name); errors.Is(err, errNoMember) {
			return refusal.NotFound.Errorf("there is no member %s: give the name as the list of members has it", diag.Quote(name))
		} else if err != nil {
			return err
		}
		if err := by.mayDemote(ctx, tx, m, tenantID); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM memberships WHERE tenant_id = $1 AND user_id = $2`, tenantID, m.userID); err != nil {
			return err
		}
		if err := auditMember(ctx, tx, tenantID, m.Name, m.Role, "", by.User); err != nil {
			return err
		}
		if err := revoke(ctx, tx, by.User, `g.tenant_id = $2 AND k.user_id = $3`, tenantID, m.userID); err != nil {
			return err
		}
		return resetIfGone(ctx, tx, m.userID)
	})
	return m, err
}
