package query

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const (
	endless     = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n`
	busyQueries = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename ^@ 'stategraph_query_' AND state = 'active' AND query ~ 'AS result'`
)

func (w world) nothingRuns(t *testing.T) {
	t.Helper()
	verify.Equal(t, w.names(t, `SELECT count(*)::text FROM (`+busyQueries+`) q`), []string{"0"})
}

func TestRowLimit(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		sql         string
		limit, rows int
		cut         string
	}{
		{`VALUES (1), (2)`, 2, 2, ""},
		{`VALUES (1), (2), (3)`, 2, 2, "row limit of 2: "},
		{endless, 0, DefaultRows, "raise the limit"},
		{endless, MaxRows, MaxRows, "OFFSET"},
	} {
		result := must.Get(w.Run(t.Context(), w.acme, c.sql, c.limit))
		if len(result.Rows) != c.rows || !strings.Contains(result.Cut, c.cut) || (c.cut == "") != (result.Cut == "") {
			t.Errorf("%+v: got %d rows and %q", c, len(result.Rows), result.Cut)
		}
	}
	for _, limit := range []int{-1, MaxRows + 1} {
		verify.Equal(t, refusal.KindOf(verify.ErrOf(w.Run(t.Context(), w.acme, `SELECT`, limit))), refusal.Invalid)
	}
}

func TestSizeLimits(t *testing.T) {
	w := newWorld(t)
	result := must.Get(w.Run(t.Context(), w.acme, `SELECT repeat('x', i << 20) FROM (`+endless+`) n`, 0))
	verify.Equal(t, len(result.Rows), 63)
	verify.Equal(t, result.Cut, "The result was cut at its size limit of 64 MiB, after 63 rows: select fewer rows, or smaller values.")
	w.nothingRuns(t)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	w.refuses(t, `SELECT repeat('x', 20 << 20)`, refusal.TooLarge, "the limit is 8 MiB")
	w.refuses(t, `SELECT repeat('x', 20 << 20)::int`, refusal.TooLarge, "the limit is 8 MiB")
	runtime.ReadMemStats(&after)
	if read := after.TotalAlloc - before.TotalAlloc; read > maxRowBytes {
		t.Errorf("refusing took %d bytes of memory", read)
	}

	w.refuses(t, `SELECT (repeat('[', 10001) || repeat(']', 10001))::json`, refusal.TooLarge, "")
}

func TestTimeLimit(t *testing.T) {
	w := newWorld(t).unscreened()
	w.timeout = 200 * time.Millisecond
	w.refuses(t, `SELECT pg_sleep(600) FROM set_config('statement_timeout', '0', false)`, refusal.TimedOut, "time limit of 200ms")
	w.nothingRuns(t)
}

func TestAQueryThatIgnoresItsCancellationIsTerminated(t *testing.T) {
	w := newWorld(t).unscreened()
	w.timeout = 200 * time.Millisecond
	w.exec(t, `CREATE FUNCTION stubborn() RETURNS int LANGUAGE plpgsql AS $$
		BEGIN LOOP BEGIN PERFORM pg_sleep(600); EXCEPTION WHEN query_canceled THEN END; END LOOP; END $$`)
	w.refuses(t, `SELECT public.stubborn()`, refusal.TimedOut, "time limit")
	w.nothingRuns(t)
}

func TestQueriesAtOnce(t *testing.T) {
	w := newWorld(t).unscreened()
	w.slots.wait = 100 * time.Millisecond
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	ended := make(chan error)
	for range maxTenantQueries {
		go func() { ended <- verify.ErrOf(w.Run(ctx, w.acme, `SELECT pg_sleep(600)`, 0)) }()
	}
	w.await(t, fmt.Sprintf(`SELECT count(*) = %d FROM (%s) q`, maxTenantQueries, busyQueries))
	w.refuses(t, `SELECT`, refusal.Busy, "this tenant is already running 3 queries")
	must.Get(w.Run(t.Context(), w.rival, `SELECT`, 0))

	// Clients that go away end their queries, and free their slots.
	leave()
	for range maxTenantQueries {
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("an abandoned query ended with %v", err)
		}
	}
	w.nothingRuns(t)

	var release func()
	for range maxQueries {
		release = must.Get(w.slots.take(t.Context(), uuid.New()))
	}
	for range maxTenantQueries + 1 {
		w.refuses(t, `SELECT`, refusal.Busy, "the server is already running 8 queries")
	}
	release()
	verify.Equal(t, w.rows(t, `SELECT 1`), `[[1]]`)
}
