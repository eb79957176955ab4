// Package keytest gives a test's database its data key.
package keytest

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
)

// Open makes the operator's tenant, if need be, and opens its key with a fixed master key.
func Open(t testing.TB, pool *pgxpool.Pool) *keyring.Keyring {
	t.Helper()
	operator := must.Get(tenant.Operator(t.Context(), pool))
	return must.Get(keyring.Open(t.Context(), pool, operator, keyring.Sources{MasterKey: strings.Repeat("ab", 32)}))
}
