package query

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring/keytest"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

//go:embed testdata/seed.sql
var seed string

// world is a database with two tenants that have the same rows, apart from their ids and the names in them.
type world struct {
	*Service
	acme, rival uuid.UUID
}

func newWorld(t testing.TB) world { return worldOn(t, pgtest.New(t)) }

func worldOn(t testing.TB, pool *pgxpool.Pool) world {
	t.Helper()
	w := world{acme: seedTenant(t, pool, "acme"), rival: seedTenant(t, pool, "rival")}
	w.Service = New(pool, keytest.Open(t, pool), 0)
	return w
}

func seedTenant(t testing.TB, pool *pgxpool.Pool, name string) uuid.UUID {
	id := must.Get(tenant.Create(t.Context(), pool, name)).ID
	must.Get(pool.Exec(t.Context(), strings.NewReplacer("TENANT", id.String(), "NAME", name).Replace(seed)))
	return id
}

// unscreened leaves only the wall.
func (w world) unscreened() world {
	w.Service = New(w.pool, w.keys, 0)
	w.screen = func(context.Context, *session, statement) error { return nil }
	return w
}

// rows returns acme's result as JSON.
func (w world) rows(t *testing.T, sql string) string {
	t.Helper()
	result, err := w.Run(t.Context(), w.acme, sql, 0)
	if err != nil {
		t.Errorf("%s: %v", sql, err)
	}
	return string(must.Get(json.Marshal(result.Rows)))
}

// refuses checks that acme's query is refused, with a message that has want in it.
func (w world) refuses(t *testing.T, sql string, kind refusal.Kind, want string) {
	t.Helper()
	_, err := w.Run(t.Context(), w.acme, sql, 0)
	if refusal.KindOf(err) != kind || !strings.Contains(err.Error(), want) {
		t.Errorf("%.200s\n got %s: %v\nwant %s: %s", sql, refusal.KindOf(err), err, kind, want)
	}
}

func (w world) exec(t *testing.T, sql string) {
	t.Helper()
	must.Get(w.pool.Exec(t.Context(), sql))
}

// await polls until the server's own query gives true.
func (w world) await(t *testing.T, condition string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for tick := time.Tick(5 * time.Millisecond); ; <-tick {
		var met bool
		if err := w.pool.QueryRow(ctx, condition).Scan(&met); err != nil {
			t.Fatalf("%s: %v", condition, err)
		} else if met {
			return
		}
	}
}
