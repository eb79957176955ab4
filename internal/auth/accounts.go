package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
)

const (
	// SignUpsPerHour holds for all servers together. Tenants cannot be deleted, so a flood would stay.
	SignUpsPerHour = 20
	// bySignUp is no user's name.
	bySignUp = "(sign-up)"
)

// ErrStranger is for an account that is no tenant's member.
var ErrStranger = errors.New("the account is no tenant's member")

// Account is someone for whom an identity provider has vouched.
type Account struct {
	// Issuer and Subject stay the same for as long as the account exists, and are never another's.
	Issuer, Subject string
	// Name is what admins add as a member: an email address, or FORGE:LOGIN. It can pass to another account.
	Name string
}

// memberName refuses plain names, which keeps the operator's user out of any provider's reach.
func (a Account) memberName() (string, error) {
	// Some letters outside ASCII, such as the Kelvin sign, have a lower case within it.
	foreign := strings.ContainsFunc(a.Name, func(r rune) bool { return r > unicode.MaxASCII })
	name := strings.ToLower(a.Name)
	switch {
	case a.Issuer == "" || a.Subject == "":
		return "", refusal.Forbidden.Errorf("the provider gave no id for your account: tell the server's operator")
	case foreign || !validUser.MatchString(name) || !strings.ContainsAny(name, "@:"):
		return "", refusal.Forbidden.Errorf("%s cannot name a member: sign in with another account", diag.Quote(a.Name))
	}
	return name, nil
}

// Recognize returns the person who has an account's name, or [ErrStranger]. The first account to come with that name
// is tied to the person, and any other is refused from then on.
func (s Service) Recognize(ctx context.Context, a Account) (Member, error) {
	name, err := a.memberName()
	if err != nil {
		return Member{}, err
	}
	m, same := Member{Membership: Membership{Name: name}}, false
	err = s.Pool.QueryRow(ctx, `
		INSERT INTO accounts (user_id, issuer, subject)
		SELECT id, $2, $3 FROM users u WHERE tenant_id IS NULL AND name = $1 AND EXISTS (SELECT FROM memberships WHERE user_id = u.id)
		ON CONFLICT (user_id) DO UPDATE SET user_id = accounts.user_id RETURNING user_id, (issuer, subject) = ($2, $3)`,
		name, a.Issuer, a.Subject).Scan(&m.userID, &same)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return Member{}, ErrStranger
	case err != nil:
		return Member{}, fmt.Errorf("look up an account: %w", err)
	case !same:
		return Member{}, refusal.Forbidden.Errorf("the member %s signs in with another account, which had this name before yours. "+
			"If that was you, ask the server's operator to run `stategraph admin reset-sign-in %[1]s`", name)
	}
	return m, nil
}

// SignUp makes a stranger the admin of a new tenant. An account that has had one stays [ErrStranger].
func (s Service) SignUp(ctx context.Context, a Account) (t tenant.Tenant, err error) {
	name, err := a.memberName()
	if err != nil {
		return t, err
	}
	err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		if err := countSignUp(ctx, tx, a); err != nil {
			return err
		}
		// The bindings file and clouds' trust policies grant by a tenant's name, even before it exists. So nobody
		// may choose this one, or be able to foresee it.
		if t, err = createTenant(ctx, tx, "signup-"+strings.ToLower(rand.Text()[:12]), bySignUp); err != nil {
			return err
		}
		_, err := putMember(ctx, tx, t.ID, Membership{Name: name, Role: Admin}, bySignUp)
		return err
	})
	return t, err
}

func countSignUp(ctx context.Context, tx pgx.Tx, a Account) error {
	// One at a time, or several could each take the last place.
	if _, err := tx.Exec(ctx, `LOCK sign_ups IN SHARE ROW EXCLUSIVE MODE`); err != nil {
		return fmt.Errorf("lock the sign-ups: %w", err)
	}
	var others int
	err := tx.QueryRow(ctx, `
		INSERT INTO sign_ups (issuer, subject) VALUES ($1, $2) ON CONFLICT DO NOTHING
		RETURNING (SELECT count(*) FROM sign_ups WHERE created_at > now() - interval '1 hour')`, a.Issuer, a.Subject).Scan(&others)
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return ErrStranger
	case err != nil:
		return fmt.Errorf("record a sign-up: %w", err)
	case others >= SignUpsPerHour:
		return refusal.Busy.Errorf("too many people have signed up in the last hour: try again later, or ask an admin to add %s", strings.ToLower(a.Name))
	}
	return nil
}

// ResetSignIn signs a person out everywhere, and lets the next account that has the name be tied to it.
func (s Service) ResetSignIn(ctx context.Context, name string) error {
	var user uuid.UUID
	err := s.Pool.QueryRow(ctx, `SELECT id FROM users WHERE tenant_id IS NULL AND name = $1`, postgres.Text(strings.ToLower(name))).Scan(&user)
	if errors.Is(err, pgx.ErrNoRows) {
		return refusal.NotFound.Errorf("there is no person %s: give the name as the list of members has it", diag.Quote(name))
	} else if err != nil {
		return fmt.Errorf("find a person: %w", err)
	}
	return resetSignIn(ctx, s.Pool, user)
}

func resetSignIn(ctx context.Context, db postgres.Querier, user uuid.UUID) error {
	_, err := db.Exec(ctx, `WITH untied AS (DELETE FROM accounts WHERE user_id = $1) DELETE FROM sessions WHERE user_id = $1`, user)
	if err != nil {
		return fmt.Errorf("reset a person's sign-in: %w", err)
	}
	return nil
}

// resetIfGone frees the name of someone who has left the last tenant. Any sooner, and one tenant's admin could hand
// the person's place in the others to a new account.
func resetIfGone(ctx context.Context, tx pgx.Tx, user uuid.UUID) error {
	var stays bool
	if err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memberships WHERE user_id = $1)`, user).Scan(&stays); err != nil || stays {
		return err
	}
	return resetSignIn(ctx, tx, user)
}
