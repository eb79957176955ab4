package ratelimit_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"testing"
	"time"

	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/ratelimit"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

func newBoard() *ratelimit.Board { return ratelimit.NewBoard(slog.New(slog.DiscardHandler)) }

// hours is the wait that an error asks for, to the nearest hour, or -1 if it asks for none.
func hours(err error) float64 {
	if limit, ok := errors.AsType[*vcs.RateLimitError](err); ok {
		return limit.RetryAfter.Round(time.Hour).Hours()
	}
	return -1
}

func TestAWaitReachesEveryServerWithTheCredentials(t *testing.T) {
	ctx, pool, here, there := t.Context(), pgtest.New(t), newBoard(), newBoard()
	here.Token("host", "one").Pause(5 * time.Hour)
	there.Token("host", "one").Pause(time.Hour)

	gone, cancel := context.WithCancel(ctx)
	cancel()
	verify.Equal(t, errors.Is(here.Sync(gone, pool), context.Canceled), true)
	must.Do(here.Sync(ctx, pool))
	must.Do(there.Sync(ctx, pool))
	late := newBoard()
	must.Do(late.Sync(ctx, pool))

	for _, b := range []*ratelimit.Board{here, there, late} {
		verify.Equal(t, hours(b.Token("host", "one").Check()), 5)
		verify.Equal(t, hours(b.Token("host", "another").Check()), -1)
		verify.Equal(t, hours(b.Token("elsewhere", "one").Check()), -1)
	}
}

func TestServersShareTheLimitOnCreations(t *testing.T) {
	ctx, pool, boards := t.Context(), pgtest.New(t), []*ratelimit.Board{newBoard(), newBoard()}
	var made int
	for i := range 40 {
		b := boards[i%2]
		must.Do(b.Sync(ctx, pool))
		if b.Account("it").Create(20) == nil {
			made++
		}
		must.Do(b.Sync(ctx, pool))
	}
	verify.Equal(t, made, 18)
	verify.Equal(t, boards[0].Account("it").Check(), nil)
	verify.Equal(t, boards[0].Account("another").Create(20), nil)

	must.Get(pool.Exec(ctx, `UPDATE forge_waits SET until = until - interval '2 minutes'; UPDATE forge_creations SET at = at - interval '2 minutes'`))
	later := newBoard()
	must.Do(later.Sync(ctx, pool))
	verify.Equal(t, []error{later.Account("it").Create(20), later.Account("it").Create(20)}, []error{nil, nil})
	must.Do(later.Sync(ctx, pool))
	verify.Equal(t, must.Get(pool.Exec(ctx, `SELECT FROM forge_creations`)).RowsAffected(), 1)
}
