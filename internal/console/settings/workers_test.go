package settings_test

import (
	"net/http"
	"testing"

	"stategraph/internal/console/consoletest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/workers"
)

func TestWorkersByPool(t *testing.T) {
	w := newWorld(t)
	registry := workers.NewRegistry(w.Pool, w.Log)
	registry.Polled(t.Context(), workers.Identity{Tenant: "labs", Pool: "gpu", Name: "silent"})
	must.Get(w.Pool.Exec(t.Context(), `UPDATE workers SET seen_at = now() - interval '5 minutes'`))
	registry.Polled(t.Context(), workers.Identity{Tenant: "labs", Pool: "lab", Name: consoletest.Markup})
	registry.Polled(t.Context(), workers.Identity{Tenant: "default", Name: "the-server", BuiltIn: true})

	w.admin.Get(base+"/workers").Expect(http.StatusOK,
		"gpu large none alive", "stategraph worker --server-url "+w.URL, "silent gone 5 min ago",
		"lab default 1 alive", consoletest.Markup+" alive just now idle",
	).Lacks(poolToken, "the-server", "has no default pool")
	w.As(w.Operator).Get("/t/default/settings/workers").Expect(http.StatusOK, "Default pool 1 alive", "the-server built in").Lacks("gpu")
	w.neighbour.Get("/t/shop/settings/workers").Expect(http.StatusOK, "shop has no default pool", "tenant: shop").Lacks("gpu", "the-server")
}
