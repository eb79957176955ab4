package api

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAPersonsKeyHasOnlyTheTenantsThatItWasMadeWith(t *testing.T) {
	w := newWorld(t)
	acme, rival := w.team("acme"), w.team("rival")
	w.expect(http.StatusOK, "", acme.admin, "POST /members", `{"name": "Carol@example.com", "role": "admin"}`)
	one := w.key("acme", `"capability": "admin", "user": "carol@example.com"`)
	w.expect(http.StatusNotFound, "not a member of rival", w.operator, "POST /keys?tenant=acme", `{"name": "k", "capability": "read", "user": "carol@example.com", "also_tenants": ["rival"]}`)

	// Another tenant that adds her changes nothing about her key, and gains nothing of hers.
	w.expect(http.StatusOK, "", rival.admin, "POST /members", `{"name": "carol@example.com", "role": "plan"}`)
	w.expect(http.StatusOK, "acme-net", one, "GET /states", "")
	w.expect(http.StatusForbidden, "no tenant", rival.admin, "POST /keys", `{"name": "k", "capability": "read", "user": "carol@example.com", "also_tenants": ["acme"]}`)
	w.expect(http.StatusConflict, "no more than its user", rival.admin, "POST /keys", `{"name": "k", "capability": "admin", "user": "carol@example.com"}`)

	both := w.key("acme", `"capability": "plan", "user": "carol@example.com", "also_tenants": ["rival"]`)
	w.expect(http.StatusBadRequest, "several tenants (acme, rival)", both, "GET /states", "")
	w.expect(http.StatusOK, "rival-net", both, "GET /states?tenant="+rival.id, "")

	// A lower role weakens the key at once, and a removal is for good.
	w.expect(http.StatusOK, "", rival.admin, "POST /members", `{"name": "carol@example.com", "role": "read"}`)
	w.expect(http.StatusForbidden, "the key has read", both, "GET /states/rival-net/export?tenant=rival", "")
	w.expect(http.StatusOK, "", rival.admin, "DELETE /members/carol@example.com", "")
	w.expect(http.StatusOK, "", rival.admin, "POST /members", `{"name": "carol@example.com", "role": "read"}`)
	w.expect(http.StatusForbidden, "no tenant", both, "GET /states?tenant=rival", "")
	w.expect(http.StatusOK, "hush", both, "GET /states/acme-net/export", "")
}

func TestOnlyAnOperatorMakesOperators(t *testing.T) {
	w := newWorld(t)
	acme := w.team("acme")
	// The same user in the same tenant, but an ordinary key.
	admin := w.key("default", `"capability": "admin"`)
	w.expect(http.StatusForbidden, "operator's key", admin, "POST /keys", `{"name": "k", "capability": "admin", "operator": true}`)
	w.expect(http.StatusForbidden, "no tenant", admin, "GET /states?tenant=acme", "")
	verify.Equal(t, w.call(admin, "GET /tenants", "").get("items.#.name"), `["default"]`)
	w.expect(http.StatusBadRequest, "belongs to the tenant default", w.operator, "POST /keys?tenant=acme", `{"name": "k", "capability": "admin", "operator": true}`)

	deputy := w.key("default", `"capability": "admin", "service_account": "deputy"`)
	w.expect(http.StatusForbidden, "operator's key", deputy, "DELETE /keys/admin.key", "")
	w.expect(http.StatusForbidden, "operator's key", deputy, "DELETE /members/admin", "")
	w.expect(http.StatusForbidden, "operator's key", deputy, "POST /members", `{"name": "admin", "role": "read"}`)
	w.expect(http.StatusOK, "", w.operator, "DELETE /members/deputy", "")

	second := w.key("default", `"capability": "admin", "operator": true`)
	w.expect(http.StatusOK, acme.state, second, "GET /states?tenant=acme", "")
	w.expect(http.StatusOK, `"items":[]`, second, "GET /states", "")
	w.expect(http.StatusConflict, "already a tenant", second, "POST /tenants", `{"name": "acme"}`)
	w.expect(http.StatusConflict, "this very key", second, "DELETE /members/admin", "")
	w.expect(http.StatusConflict, "this very key", second, "POST /members", `{"name": "admin", "role": "read"}`)
	w.expect(http.StatusConflict, "2 keys are named", second, "DELETE /keys/k", "")
	w.expect(http.StatusConflict, "is a person", second, "POST /keys", `{"name": "k", "capability": "read", "service_account": "admin"}`)
}

func TestTheOperatorsKeyIsMadeOnceAndCanBeReplaced(t *testing.T) {
	w := newWorld(t)
	w.expect(http.StatusOK, "revoked", w.operator, "DELETE /keys/admin.key", "")
	must.Do(w.Auth.FirstOperatorKey(t.Context(), func(string) error { return errors.New("a restart made a key") }))

	var first, unsaved, second string
	must.Do(w.Auth.ReplaceOperatorKey(t.Context(), func(secret string) error { first = secret; return nil }))
	if w.Auth.ReplaceOperatorKey(t.Context(), func(secret string) error { unsaved = secret; return errors.New("disk full") }) == nil {
		t.Error("a key that was not kept is no error")
	}
	w.expect(http.StatusOK, `"operator":true`, first, "GET /info", "")
	w.expect(http.StatusUnauthorized, "no such", unsaved, "GET /info", "")
	must.Do(w.Auth.ReplaceOperatorKey(t.Context(), func(secret string) error { second = secret; return nil }))
	w.expect(http.StatusUnauthorized, "revoked", first, "GET /info", "")

	var stored string
	must.Do(w.Pool.QueryRow(t.Context(), `SELECT string_agg(k::text || encode(hash, 'escape'), '') FROM api_keys k`).Scan(&stored))
	if listed := w.expect(http.StatusOK, "active", second, "GET /keys", ""); strings.Contains(stored+listed.body, second[4:]) {
		t.Error("the key itself is kept")
	}
}
