package applyhold_test

import (
	"errors"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/applyhold"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func TestOnlyALoadOrAnOperatorHoldsApplies(t *testing.T) {
	ctx, pool := t.Context(), pgtest.New(t)
	expect := func(after string, want error) {
		t.Helper()
		if err := applyhold.Check(ctx, pool); !errors.Is(err, want) {
			t.Errorf("after %s: %v, want %v", after, err, want)
		}
	}
	set := func(on bool) {
		must.Do(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return applyhold.Set(ctx, tx, on) }))
	}
	expect("the migration", nil)
	set(true)
	expect("a hold", applyhold.ErrHeld)

	for sql, want := range map[string]error{
		`VACUUM FREEZE apply_hold`:                 nil,
		`VACUUM FULL apply_hold`:                   nil,
		`CLUSTER apply_hold USING apply_hold_pkey`: nil,
		`DELETE FROM apply_hold`:                   applyhold.ErrHeld,
		`WITH dumped AS (DELETE FROM apply_hold RETURNING *) INSERT INTO apply_hold SELECT * FROM dumped`: applyhold.ErrHeld,
	} {
		set(false)
		must.Get(pool.Exec(ctx, sql))
		expect(sql, want)
	}
}
