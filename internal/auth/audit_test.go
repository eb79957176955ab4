package auth_test

import (
	"strings"
	"testing"

	"stategraph/internal/audit"
	"stategraph/internal/auth"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAdministrationIsOnRecord(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	ops := must.Get(w.CreateTenant(ctx, w.operator, "ops"))
	w.add(ops, "ann", auth.Read)
	w.add(ops, "ann", auth.Apply)
	w.add(ops, "ann", auth.Apply)
	w.add(w.labs, "ann", auth.Apply)
	w.refused(verify.ErrOf(w.PutMember(ctx, w.home.ID, auth.Membership{Name: "admin", Role: auth.Read}, w.operator)), refusal.Conflict, "")
	request := auth.KeyRequest{Name: "ci", User: "ann", Capability: auth.Apply, States: []string{"app"}, Expires: "never", AlsoTenants: []string{"labs"}}
	key := must.Get(w.CreateKey(ctx, ops, request, w.operator))
	for range 2 {
		must.Get(w.RevokeKey(ctx, ops.ID, key.ID.String(), w.operator))
	}
	w.remove(w.labs, "ann")
	must.Do(w.ReplaceOperatorKey(ctx, func(string) error { return nil }))

	var got []string
	must.Do(audit.Each(ctx, w.Pool, audit.Filter{}, func(r audit.Record) error {
		line := strings.Join([]string{r.Tenant, r.Actor, r.Action, r.Details.Subject}, " ")
		if r.Details.Subject != "admin.key" {
			line = strings.Join(append([]string{line}, r.Details.Reasons...), " | ")
		}
		got = append(got, strings.ReplaceAll(line, key.ID.String(), "ID"))
		return nil
	}))
	verify.Equal(t, got, []string{
		"default (server) member-add admin | The role is admin.",
		"default (server) key-create admin.key",
		"ops admin tenant-create ops",
		"ops admin member-add admin | The role is admin.",
		"ops admin member-add ann | The role is read.",
		"ops admin member-change ann | The role was read, and is apply.",
		"labs admin member-add ann | The role is apply.",
		"labs admin key-create ci | The key `ID` of ann. | It may apply the states `app`. It never expires.",
		"ops admin key-create ci | The key `ID` of ann. | It may apply the states `app`. It never expires.",
		"ops admin key-revoke ci | The key `ID` of ann.",
		"labs admin member-remove ann | The role was apply.",
		"labs admin key-revoke ci | The key `ID` of ann.",
		"default (server) key-revoke admin.key",
		"default (server) key-create admin.key",
	})
}
