package auth_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stategraph/internal/auth"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// withKey makes a key, and returns the session of a link that it asked for.
func (w *world) withKey(in tenant.Tenant, r auth.KeyRequest) string {
	ctx := w.t.Context()
	holder := must.Get(w.Authenticate(ctx, must.Get(w.CreateKey(ctx, in, r, w.operator)).Secret))
	return must.Get(w.Redeem(ctx, must.Get(w.NewLink(ctx, holder))))
}

func (w *world) pass(d time.Duration) {
	w.exec(`UPDATE sessions SET expires_at = expires_at - $1::interval`, d)
}

func TestALinkWorksOnceAndIsNoSession(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	link := must.Get(w.NewLink(ctx, w.operator))
	verify.Equal(t, w.can(link), "")

	var (
		browsers sync.WaitGroup
		admitted atomic.Int32
	)
	for range 8 {
		browsers.Go(func() {
			if session, err := w.Redeem(ctx, link); err == nil {
				admitted.Add(1)
				verify.Equal(t, w.can(session), "default:admin operator")
				w.refused(verify.ErrOf(w.Redeem(ctx, session)), refusal.Unauthenticated, "has been used")
				w.refused(verify.ErrOf(w.Authenticate(ctx, session)), refusal.Unauthenticated, "no such API key")
			}
		})
	}
	browsers.Wait()
	verify.Equal(t, admitted.Load(), 1)
	verify.Equal(t, w.can(link), "")
}

func TestLinksAndSessionsExpireAndAreCleared(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	early, late := must.Get(w.NewLink(ctx, w.operator)), must.Get(w.NewLink(ctx, w.operator))
	w.pass(auth.LinkLife - time.Minute)
	session := must.Get(w.Redeem(ctx, early))
	w.pass(time.Minute)
	w.refused(verify.ErrOf(w.LinkHolder(ctx, late)), refusal.Unauthenticated, "over an hour old")
	w.refused(verify.ErrOf(w.Redeem(ctx, late)), refusal.Unauthenticated, "over an hour old")

	w.pass(auth.SessionLife - 5*time.Minute)
	verify.Equal(t, w.can(session), "default:admin operator")
	w.pass(5 * time.Minute)
	verify.Equal(t, w.can(session), "")

	must.Get(w.NewLink(ctx, w.operator))
	var kept int
	must.Do(w.Pool.QueryRow(ctx, `SELECT count(*) FROM sessions`).Scan(&kept))
	verify.Equal(t, kept, 1)
}

func TestALinkCanDoNoMoreThanItsKeyAndEndsWithIt(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add(w.labs, "admin", auth.Admin)
	session := w.withKey(w.labs, auth.KeyRequest{Name: "narrow", Capability: auth.Apply, States: []string{"dev"}})
	verify.Equal(t, w.can(session), "labs:apply")
	p := must.Get(w.Session(ctx, session))
	w.refused(p.Grants[0].RequireOn(auth.Apply, "prod", "default"), refusal.Forbidden, "only the states dev")
	w.refused(verify.ErrOf(w.Enter(ctx, p, "default")), refusal.Forbidden, "you have no tenant")
	w.refused(p.RequireOperator(), refusal.Forbidden, "only the server's operator")

	waiting := must.Get(w.NewLink(ctx, p))
	must.Get(w.RevokeKey(ctx, w.labs.ID, "narrow", w.operator))
	verify.Equal(t, w.can(session), "")
	w.refused(verify.ErrOf(w.LinkHolder(ctx, waiting)), refusal.Unauthenticated, "revoked")

	session = w.withKey(w.labs, auth.KeyRequest{Name: "brief", Capability: auth.Read})
	w.exec(`UPDATE api_keys SET expires_at = now() WHERE name = 'brief'`)
	verify.Equal(t, w.can(session), "")
}

func TestASessionFollowsItsMembersRoles(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	session := must.Get(w.SignIn(ctx, w.add(w.labs, "carol@example.com", auth.Admin)))
	w.refused(verify.ErrOf(w.RemoveMember(ctx, w.labs.ID, "carol@example.com", must.Get(w.Session(ctx, session)))), refusal.Conflict, "you are signed in as")

	w.add(w.home, "carol@example.com", auth.Admin)
	w.add(w.labs, "carol@example.com", auth.Read)
	verify.Equal(t, w.can(session), "labs:read default:admin")

	must.Get(w.CreateKey(ctx, w.home, auth.KeyRequest{Name: "carol's", User: "carol@example.com", Capability: auth.Admin, Operator: true}, w.operator))
	verify.Equal(t, w.can(session), "labs:read default:admin operator")
	w.remove(w.home, "carol@example.com")
	verify.Equal(t, w.can(session), "labs:read")

	w.remove(w.labs, "carol@example.com")
	verify.Equal(t, w.can(session), "")
	w.add(w.labs, "carol@example.com", auth.Admin)
	verify.Equal(t, w.can(session), "")
}

func TestTheOperatorsLinkNeedsTheKeyThatTheServerMade(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	first := must.Get(w.Redeem(ctx, must.Get(w.OperatorLink(ctx))))
	verify.Equal(t, w.can(first), "default:admin operator")

	must.Do(w.ReplaceOperatorKey(ctx, func(string) error { return nil }))
	verify.Equal(t, w.can(first), "")
	verify.Equal(t, w.can(must.Get(w.Redeem(ctx, must.Get(w.OperatorLink(ctx))))), "default:admin operator")

	must.Get(w.RevokeKey(ctx, w.home.ID, "admin.key", w.operator))
	verify.Equal(t, must.Get(w.OperatorLink(ctx)), "")
}
