package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

const (
	// SessionLife bounds how long someone whom the identity provider has dropped stays signed in.
	SessionLife = 24 * time.Hour
	// LinkLife is how long a one-time link waits to be opened.
	LinkLife = time.Hour
)

// NewLink returns the secret of a one-time link, which signs a browser in with what the caller may do.
func (s Service) NewLink(ctx context.Context, p Principal) (string, error) {
	return addSession(ctx, s.Pool, p.userID, p.Key.ID, true)
}

// OperatorLink is [Service.NewLink] for the key that the server made. It returns "" if that has been revoked.
func (s Service) OperatorLink(ctx context.Context) (string, error) {
	var user, key uuid.UUID
	err := s.Pool.QueryRow(ctx, `
		SELECT k.user_id, k.id FROM api_keys k JOIN key_grants g ON g.key_id = k.id WHERE k.created_by = $1 AND g.revoked_at IS NULL`, byServer).Scan(&user, &key)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("find the operator's key: %w", err)
	}
	return addSession(ctx, s.Pool, user, key, true)
}

func addSession(ctx context.Context, db postgres.Querier, user, key uuid.UUID, link bool) (string, error) {
	secret, life := rand.Text(), SessionLife
	if link {
		life = LinkLife
	}
	_, err := db.Exec(ctx, `
		WITH expired AS (DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE expires_at <= now() FOR UPDATE SKIP LOCKED))
		INSERT INTO sessions (hash, user_id, key_id, link, expires_at) VALUES ($1, $2, $3, $4, now() + $5)`,
		hashOf(secret), user, uuid.NullUUID{UUID: key, Valid: key != uuid.Nil}, link, life)
	if err != nil {
		return "", fmt.Errorf("store a session: %w", err)
	}
	return secret, nil
}

var (
	errDeadLink    = refusal.Unauthenticated.Errorf("this link has been used, or is over an hour old: `stategraph console` prints another")
	errDeadSession = refusal.Unauthenticated.Errorf("you are not signed in, or no longer")
)

// LinkHolder finds whom a link would sign in, without using it up.
func (s Service) LinkHolder(ctx context.Context, link string) (Principal, error) {
	return s.session(ctx, link, true)
}

// Redeem uses up a link, and returns the secret of its session.
func (s Service) Redeem(ctx context.Context, link string) (string, error) {
	secret := rand.Text()
	tag, err := s.Pool.Exec(ctx, `UPDATE sessions SET hash = $2, link = false, expires_at = now() + $3 WHERE hash = $1 AND link AND expires_at > now()`,
		hashOf(link), hashOf(secret), SessionLife)
	if err != nil {
		return "", fmt.Errorf("redeem a link: %w", err)
	} else if tag.RowsAffected() == 0 {
		return "", errDeadLink
	}
	return secret, nil
}

// Session finds who has a session. Nothing is cached, so a change of role holds at once on every server.
func (s Service) Session(ctx context.Context, secret string) (Principal, error) {
	return s.session(ctx, secret, false)
}

func (s Service) session(ctx context.Context, secret string, link bool) (Principal, error) {
	var (
		user    uuid.UUID
		keyHash []byte
	)
	err := s.Pool.QueryRow(ctx, `
		SELECT s.user_id, k.hash FROM sessions s LEFT JOIN api_keys k ON k.id = s.key_id WHERE s.hash = $1 AND s.link = $2 AND s.expires_at > now()`,
		hashOf(secret), link).Scan(&user, &keyHash)
	switch {
	case errors.Is(err, pgx.ErrNoRows) && link:
		return Principal{}, errDeadLink
	case errors.Is(err, pgx.ErrNoRows):
		return Principal{}, errDeadSession
	case err != nil:
		return Principal{}, fmt.Errorf("look up a session: %w", err)
	case keyHash == nil:
		return s.person(ctx, user)
	}
	p, err := s.holderOf(ctx, keyHash)
	p.inConsole = true
	return p, err
}

// person is a user with the whole of each role. One who holds an operator's key is an operator. The oldest
// membership comes first, so that no admin can change where someone lands by adding them to another tenant.
func (s Service) person(ctx context.Context, user uuid.UUID) (Principal, error) {
	p, g := Principal{userID: user, inConsole: true}, Grant{States: []string{everyState}, byRole: true}
	rows, _ := s.Pool.Query(ctx, `
		SELECT u.name, t.id, t.name, t.created_at, m.role, EXISTS (
			SELECT FROM api_keys k JOIN key_grants g ON g.key_id = k.id JOIN tenants home ON home.id = g.tenant_id
			WHERE k.user_id = u.id AND k.operator AND home.name = $2 AND g.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now()))
		FROM users u JOIN memberships m ON m.user_id = u.id JOIN tenants t ON t.id = m.tenant_id WHERE u.id = $1
		ORDER BY m.added_at, t.name`, user, tenant.OperatorName)
	_, err := pgx.ForEachRow(rows, []any{&p.User, &g.Tenant.ID, &g.Tenant.Name, &g.Tenant.CreatedAt, &g.Capability, &p.Key.Operator}, func() error {
		p.Grants = append(p.Grants, g)
		return nil
	})
	if err != nil {
		return Principal{}, fmt.Errorf("look up a user's roles: %w", err)
	} else if len(p.Grants) == 0 {
		return Principal{}, refusal.Unauthenticated.Errorf("you are no longer a member of any tenant: ask an admin to add you")
	}
	p.Key.Operator = p.Key.Operator && slices.ContainsFunc(p.Grants, Grant.runsServer)
	return p, nil
}

// SignIn starts a session for a member whose identity has been proved, as to [Service.Recognize], and returns its secret.
func (s Service) SignIn(ctx context.Context, m Member) (string, error) {
	return addSession(ctx, s.Pool, m.userID, uuid.Nil, false)
}

// SignOut ends a session.
func (s Service) SignOut(ctx context.Context, secret string) error {
	if _, err := s.Pool.Exec(ctx, `DELETE FROM sessions WHERE hash = $1`, hashOf(secret)); err != nil {
		return fmt.Errorf("end a session: %w", err)
	}
	return nil
}
