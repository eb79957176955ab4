package auth_test

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func account(subject, name string) auth.Account {
	return auth.Account{Issuer: "https://id.example.com", Subject: subject, Name: name}
}

func (w *world) signIn(a auth.Account) string {
	return must.Get(w.SignIn(w.t.Context(), must.Get(w.Recognize(w.t.Context(), a))))
}

func (w *world) isStranger(a auth.Account) bool {
	return errors.Is(verify.ErrOf(w.Recognize(w.t.Context(), a)), auth.ErrStranger)
}

func TestANameStaysWithItsFirstAccount(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	carol, heir := account("7", "github:Carol"), account("8", "github:carol")
	// An account that came before there was a member has claimed nothing.
	verify.Equal(t, w.isStranger(heir), true)
	w.add(w.home, carol.Name, auth.Apply)
	w.add(w.labs, carol.Name, auth.Read)
	session := w.signIn(carol)
	verify.Equal(t, w.can(session), "default:apply labs:read")

	elsewhere := carol
	elsewhere.Issuer = "https://other.example.com"
	w.refused(verify.ErrOf(w.Recognize(ctx, elsewhere)), refusal.Forbidden, "another account")
	verify.Equal(t, w.isStranger(account("7", "github:renamed")), true)

	// One tenant's admin cannot pass the name on while another tenant relies on it.
	w.remove(w.labs, carol.Name)
	w.add(w.labs, carol.Name, auth.Read)
	w.refused(verify.ErrOf(w.Recognize(ctx, heir)), refusal.Forbidden, "another account")

	w.remove(w.labs, carol.Name)
	w.remove(w.home, carol.Name)
	verify.Equal(t, w.isStranger(carol), true)
	w.add(w.labs, carol.Name, auth.Plan)
	inherited := w.signIn(heir)
	verify.Equal(t, []string{w.can(session), w.can(inherited)}, []string{"", "labs:plan"})

	must.Do(w.ResetSignIn(ctx, "GitHub:carol"))
	verify.Equal(t, []string{w.can(inherited), w.can(w.signIn(carol))}, []string{"", "labs:plan"})
	w.refused(w.ResetSignIn(ctx, "github:nobody"), refusal.NotFound, "no person")
}

func TestWhomNoAccountCanBe(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add(w.labs, "kim@example.com", auth.Admin)
	for _, a := range []auth.Account{account("1", "admin"), account("1", "\u212Aim@example.com"), account("1", "a b@example.com"), account("", "kim@example.com")} {
		verify.Equal(t, refusal.KindOf(verify.ErrOf(w.Recognize(ctx, a))), refusal.Forbidden)
		verify.Equal(t, refusal.KindOf(verify.ErrOf(w.SignUp(ctx, a))), refusal.Forbidden)
	}
	must.Get(w.PutMember(ctx, w.labs.ID, auth.Membership{Name: "ci@example.com", ServiceAccount: true, Role: auth.Admin}, w.operator))
	verify.Equal(t, w.isStranger(account("1", "ci@example.com")), true)
}

func TestASignUpReachesOnlyItsOwnTenant(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	newcomer := account("7", "o'brien@example.com")
	own := must.Get(w.SignUp(ctx, newcomer))
	session := w.signIn(newcomer)
	verify.Equal(t, w.can(session), own.Name+":admin")

	// Not even by way of the operator's name.
	p := must.Get(w.Session(ctx, session))
	must.Get(w.PutMember(ctx, own.ID, auth.Membership{Name: "admin", Role: auth.Admin}, p))
	key := must.Get(w.CreateKey(ctx, own, auth.KeyRequest{Name: "as admin", User: "admin", Capability: auth.Admin}, p))
	link := must.Get(w.NewLink(ctx, must.Get(w.Authenticate(ctx, key.Secret))))
	verify.Equal(t, w.can(must.Get(w.Redeem(ctx, link))), own.Name+":admin")
	w.refused(verify.ErrOf(w.CreateTenant(ctx, p, "production")), refusal.Forbidden, "operator")

	w.remove(own, newcomer.Name)
	verify.Equal(t, errors.Is(verify.ErrOf(w.SignUp(ctx, newcomer)), auth.ErrStranger), true)
}

func TestSignUpsAreBoundedByTheHour(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	var (
		crowd  sync.WaitGroup
		turned atomic.Int32
	)
	for i := range auth.SignUpsPerHour + 5 {
		crowd.Go(func() {
			if _, err := w.SignUp(ctx, account(fmt.Sprint(i), fmt.Sprint("github:user", i))); refusal.KindOf(err) == refusal.Busy {
				turned.Add(1)
			}
		})
	}
	crowd.Wait()
	verify.Equal(t, turned.Load(), 5)
	verify.Equal(t, len(must.Get(tenant.List(ctx, w.Pool))), 2+auth.SignUpsPerHour)

	late := account("late", "github:late")
	w.refused(verify.ErrOf(w.SignUp(ctx, late)), refusal.Busy, "too many people")
	w.exec(`UPDATE sign_ups SET created_at = created_at - interval '1 hour'`)
	must.Get(w.SignUp(ctx, late))
}
