package run

import (
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAVigilStartsOverAfterAnOutage(t *testing.T) {
	away := must.Get(pgxpool.New(t.Context(), "host="+t.TempDir()))
	defer away.Close()
	v := Vigil{Queue: &Queue{Pool: away, Lease: 10 * time.Second}}
	look := func(second int64) time.Duration { return v.look(time.Unix(second, 0)) / time.Second }

	verify.Equal(t, []time.Duration{look(100), look(105), look(110)}, []time.Duration{0, 5, 10})
	// The server was frozen, or the database hung.
	verify.Equal(t, []time.Duration{look(116), look(117)}, []time.Duration{0, 1})

	// The time counts from when the database is back, however soon that is.
	if _, err := v.Expire(t.Context()); err == nil {
		t.Fatal("a database that is away gave no error")
	}
	verify.Equal(t, []time.Duration{look(118), look(119)}, []time.Duration{0, 1})
}
