package auth_test

import (
	"os"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world has the operator, and the tenants home, which is the operator's, and labs.
type world struct {
	auth.Service
	t          *testing.T
	operator   auth.Principal
	home, labs tenant.Tenant
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Service: auth.Service{Pool: pgtest.New(t)}, t: t}
	must.Get(tenant.Operator(t.Context(), w.Pool))
	var key string
	must.Do(w.FirstOperatorKey(t.Context(), func(secret string) error { key = secret; return nil }))
	w.operator = must.Get(w.Authenticate(t.Context(), key))
	w.home, w.labs = w.operator.Grants[0].Tenant, must.Get(tenant.Create(t.Context(), w.Pool, "labs"))
	return w
}

func (w *world) add(to tenant.Tenant, name string, role auth.Capability) auth.Member {
	return must.Get(w.PutMember(w.t.Context(), to.ID, auth.Membership{Name: name, Role: role}, w.operator))
}

func (w *world) remove(from tenant.Tenant, name string) {
	must.Get(w.RemoveMember(w.t.Context(), from.ID, name, w.operator))
}

func (w *world) exec(sql string, args ...any) { must.Get(w.Pool.Exec(w.t.Context(), sql, args...)) }

// can says what a session may do, as in "labs:read", or is "" if it has ended.
func (w *world) can(session string) string {
	p, err := w.Session(w.t.Context(), session)
	if refusal.KindOf(err) == refusal.Unauthenticated {
		return ""
	}
	var all []string
	for _, g := range must.Get(p, err).Grants {
		all = append(all, g.Tenant.Name+":"+string(g.Capability))
	}
	if p.Key.Operator {
		all = append(all, "operator")
	}
	return strings.Join(all, " ")
}

func (w *world) refused(err error, kind refusal.Kind, text string) {
	w.t.Helper()
	if refusal.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		w.t.Errorf("got %v, want a refusal of the kind %s that says %q", err, kind, text)
	}
}
