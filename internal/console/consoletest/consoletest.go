// Package consoletest serves the console's sections to a test, on a database of its own, and visits them without a browser.
package consoletest

import (
	"context"
	"log/slog"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/auth"
	"stategraph/internal/console"
	"stategraph/internal/keyring"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/throttle"
)

// Site is a console. Its package's TestMain must call [pgtest.Main].
type Site struct {
	Pool *pgxpool.Pool
	Keys *keyring.Keyring
	Auth auth.Service
	Log  *slog.Logger
	// URL may be changed before [Site.Serve].
	URL string
	// Operator holds the operator's key.
	Operator auth.Principal

	t       testing.TB
	handler http.Handler
}

// New returns a site that has only the operator's tenant, and no pages until [Site.Serve].
func New(t testing.TB) *Site {
	t.Helper()
	pool := pgtest.New(t)
	s := &Site{
		Pool: pool, Keys: keytest.Open(t, pool), Auth: auth.Service{Pool: pool}, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		URL: "https://stategraph.example.com", t: t,
	}
	var key string
	must.Do(s.Auth.FirstOperatorKey(t.Context(), func(secret string) error { key = secret; return nil }))
	s.Operator = must.Get(s.Auth.Authenticate(t.Context(), key))
	return s
}

// Serve gives the site its pages.
func (s *Site) Serve(sections ...console.Section) *Site {
	s.handler = must.Get(console.New(console.Options{PublicURL: s.URL, Auth: s.Auth, Limits: throttle.New(), Log: s.Log}, append(sections, door{})...))
	return s
}

// Tenant returns a tenant, which it makes if need be.
func (s *Site) Tenant(name string) tenant.Tenant {
	t, err := tenant.Find(s.t.Context(), s.Pool, name)
	if refusal.KindOf(err) == refusal.NotFound {
		t, err = tenant.Create(s.t.Context(), s.Pool, name)
	}
	return must.Get(t, err)
}

// Member signs in a person, named TENANT-ROLE, who has a role in one tenant.
func (s *Site) Member(tenant string, role auth.Capability) *Visitor {
	m := must.Get(s.Auth.PutMember(s.t.Context(), s.Tenant(tenant).ID, auth.Membership{Name: tenant + "-" + string(role), Role: role}, s.Operator))
	return s.admit(must.Get(s.Auth.SignIn(s.t.Context(), m)))
}

// As signs in with a key's one-time link.
func (s *Site) As(p auth.Principal) *Visitor {
	return s.admit(must.Get(s.Auth.Redeem(s.t.Context(), must.Get(s.Auth.NewLink(s.t.Context(), p)))))
}

func (s *Site) admit(session string) *Visitor {
	v := s.Stranger()
	v.Get("/door?session=" + session)
	return v
}

// door hands a browser a session, so that a section's tests need no other section.
type door struct{}

func (door) Routes() []console.Route {
	return []console.Route{{Method: http.MethodGet, Path: "/door", Scope: console.Public, Handle: func(ctx context.Context, c *console.Call) error {
		return c.SwitchSession(ctx, c.Value("session"))
	}}}
}
