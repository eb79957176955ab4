package settings_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestMembersAndKeysAreForAdmins(t *testing.T) {
	w := newWorld(t)
	member := w.Member("labs", auth.Apply)
	for _, tab := range []string{"installations", "deliveries", "workers", "tenants"} {
		member.Get(base+"/"+tab).Expect(http.StatusOK).Lacks("/settings/members", "/settings/keys", "/connect")
		w.neighbour.Get(base + "/" + tab).Expect(http.StatusNotFound)
	}
	for _, path := range []string{"/members", "/members/remove?name=labs-admin", "/keys", "/keys/" + w.Operator.Key.ID.String() + "/revoke"} {
		member.Get(base + path).Expect(http.StatusForbidden)
		member.Post(base+path, url.Values{"role": {"admin"}, "capability": {"read"}}).Expect(http.StatusForbidden)
	}
}

func TestMembers(t *testing.T) {
	w := newWorld(t)
	add := func(name, role string) consoletest.Page {
		return w.admin.Post(base+"/members", url.Values{"name": {name}, "role": {role}})
	}
	save := func(name, role string) consoletest.Page {
		return w.admin.Post(base+"/members", url.Values{"name": {name}, "role": {role}, "listed": {"true"}})
	}
	role := func() (auth.Capability, error) {
		m, err := w.Auth.Member(t.Context(), w.Tenant("labs").ID, "carol+ops@example.com")
		return m.Role, err
	}
	add("Carol+ops@example.com", "read").Follow().Expect(http.StatusOK, "carol+ops@example.com has the role read").Lacks("shop-admin")
	save("carol+ops@example.com", "apply").Expect(http.StatusSeeOther)
	add("CAROL+ops@example.com", "read").Expect(http.StatusConflict, "is a member already, with the role apply")
	add(consoletest.Markup, "read").Expect(http.StatusBadRequest, "cannot name a user")
	save("labs-admin", "read").Expect(http.StatusConflict, "ask another admin")

	const remove = "/settings/members/remove?name=carol%2Bops%40example.com"
	w.admin.Get("/t/labs"+remove).Expect(http.StatusOK, "Remove carol+ops@example.com from labs?")
	w.neighbour.Post("/t/shop"+remove, nil).Expect(http.StatusNotFound)
	verify.Equal(t, must.Get(role()), auth.Apply)
	w.admin.Post("/t/labs"+remove, nil).Follow().Expect(http.StatusOK, "is no longer a member")
	save("carol+ops@example.com", "admin").Expect(http.StatusNotFound, "has no member", "Add a member")
	verify.Equal(t, refusal.KindOf(verify.ErrOf(role())), refusal.NotFound)
}

func TestAKeyIsShownOnceAndRevoked(t *testing.T) {
	w := newWorld(t)
	w.admin.Get(base+"/keys").Expect(http.StatusOK, "No API keys")
	form := url.Values{"name": {consoletest.Markup}, "capability": {"apply"}, "service_account": {"ci"}, "operator": {"true"}}
	refused := w.admin.Post(base+"/keys", form).Expect(http.StatusBadRequest, "Say which states")
	verify.Equal(t, strings.Contains(refused.Body, `name="service_account" value="ci"`), true)

	form.Set("states", "prod-*, network:staging,")
	made := w.admin.Post(base+"/keys", form).Expect(http.StatusOK, "never shown again")
	secret := regexp.MustCompile(auth.KeyPrefix + `\w+`).FindString(made.Body)
	verify.Equal(t, strings.Contains(fmt.Sprint(made.Header), secret), false)
	verify.Equal(t, made.Header.Values("Set-Cookie"), nil)
	holder := must.Get(w.Auth.Authenticate(t.Context(), secret))
	verify.Equal(t, holder.Grants[0].States, []string{"prod-*", "network:staging"})
	verify.Equal(t, holder.Key.Operator, false)
	w.admin.Get(base+"/keys").Expect(http.StatusOK, consoletest.Markup, "For ci", "active").Lacks(secret, "admin.key")

	revoke := "/settings/keys/" + holder.Key.ID.String() + "/revoke"
	w.admin.Get("/t/labs"+revoke).Expect(http.StatusOK, "It belongs to ci")
	w.neighbour.Post("/t/shop"+revoke, nil).Expect(http.StatusNotFound)
	must.Get(w.Auth.Authenticate(t.Context(), secret))
	w.admin.Post("/t/labs"+revoke, nil).Follow().Expect(http.StatusOK, "is revoked", "by labs-admin").Lacks(revoke)
	verify.Equal(t, refusal.KindOf(verify.ErrOf(w.Auth.Authenticate(t.Context(), secret))), refusal.Unauthenticated)

	w.As(w.Operator).Get("/t/default/settings/keys/"+w.Operator.Key.ID.String()+"/revoke").Expect(http.StatusOK, "you lose yours too", "admin reset-key")
	other := w.Member("default", auth.Admin)
	other.Get("/t/default/settings/keys").Expect(http.StatusOK, "admin.key").Lacks("/revoke")
	other.Post("/t/default/settings/keys/"+w.Operator.Key.ID.String()+"/revoke", nil).Expect(http.StatusForbidden)
}

func TestOnlyAnOperatorSeesAllTenantsAndMakesOne(t *testing.T) {
	w := newWorld(t)
	form := url.Values{"name": {"games"}}
	w.admin.Get(base+"/tenants").Expect(http.StatusOK, "labs current admin").Lacks("shop", "Make a tenant")
	w.admin.Post(base+"/tenants", form).Expect(http.StatusForbidden)
	operator := w.As(w.Operator)
	operator.Post(base+"/tenants", form).Follow().Expect(http.StatusOK, "The tenant games is made")
	operator.Post(base+"/tenants", form).Expect(http.StatusConflict, "already a tenant games", "shop")
}
