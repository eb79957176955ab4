package retention_test

import (
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"stategraph/internal/jobs"
	"stategraph/internal/keyring/keytest"
	"stategraph/internal/outbox"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/retention"
	"stategraph/internal/run"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is one open pull request, whose runs go through the real queue.
type world struct {
	*run.Queue
	t    *testing.T
	pull pull.Ref
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	ctx, pool := t.Context(), pgtest.New(t)
	in := must.Get(repo.Adopt(ctx, pool, must.Get(tenant.Operator(ctx, pool)), "github", vcs.Repo{ID: 1, Path: "acme/infra", Via: "github"}))
	w := &world{
		Queue: &run.Queue{Pool: pool, Jobs: must.Get(jobs.New(pool, slog.New(slog.DiscardHandler))), Keys: keytest.Open(t, pool), Lease: time.Hour},
		t:     t, pull: must.Get(pull.Ensure(ctx, pool, in, 1)).Ref,
	}
	w.exec(`UPDATE pull_requests SET state = 'open'`)
	return w
}

func (w *world) exec(query string, args ...any) { must.Get(w.Pool.Exec(w.t.Context(), query, args...)) }

func (w *world) within(do func(pgx.Tx) error) { must.Do(pgx.BeginFunc(w.t.Context(), w.Pool, do)) }

// has checks the text that a query gives.
func (w *world) has(query string, want ...string) {
	w.t.Helper()
	rows, _ := w.Pool.Query(w.t.Context(), query)
	verify.Equal(w.t, must.Get(pgx.CollectRows(rows, pgx.RowTo[string])), append([]string{}, want...))
}

func (w *world) queue(kind protocol.Kind, dir string, applies *run.Position) uuid.UUID {
	r := &run.Run{ID: uuid.New(), Kind: kind, Tasks: []run.Task{{Spec: protocol.Task{Dir: dir}, Applies: applies}}}
	w.within(func(tx pgx.Tx) error {
		return run.Edits{Queue: []*run.Run{r}}.Commit(w.t.Context(), tx, run.OfPull(w.pull))
	})
	return r.ID
}

// plan makes a finished and reported plan of a directory, so many days ago.
func (w *world) plan(dir string, days int) uuid.UUID {
	ctx, id := w.t.Context(), w.queue(protocol.Plan, dir, nil)
	a := must.Get(w.Authenticate(ctx, id, must.Get(w.Claim(ctx, tenant.OperatorName, "", "worker")).Token))
	must.Do(w.AppendLog(ctx, a, []protocol.LogChunk{{Step: protocol.LogStep{Name: dir}, Text: dir}}))
	must.Do(w.Report(ctx, a, 0, protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Output: dir, Plan: []byte(dir)}))
	must.Do(w.Finish(ctx, a, protocol.Finish{}))
	w.exec(`UPDATE runs SET reported = state, ended_at = now() - make_interval(days => $2) WHERE id = $1`, id, days)
	w.exec(`UPDATE tasks SET created_at = now() - make_interval(days => $2) WHERE run_id = $1`, id, days)
	w.exec(`DELETE FROM wakeups`)
	return id
}

// prune runs three servers at once, and then one for whatever they left to each other.
func (w *world) prune(policy retention.Policy) {
	drain := func() (err error) {
		for found := true; found && err == nil; {
			found, err = retention.Pruner{Pool: w.Pool, Jobs: w.Jobs, Policy: policy}.Batch(w.t.Context())
		}
		return err
	}
	var servers errgroup.Group
	for range 3 {
		servers.Go(drain)
	}
	must.Do(servers.Wait())
	must.Do(drain())
}

const (
	withPlans = `SELECT dir FROM tasks WHERE plan IS NOT NULL ORDER BY dir`
	withLogs  = `SELECT text FROM log_chunks ORDER BY text`
)

func TestOnlyWhatIsOldAndDoneWithGoes(t *testing.T) {
	w := newWorld(t)
	w.plan("new", 1)
	w.plan("middling", 20)
	w.plan("old", 100)
	w.exec(`UPDATE runs SET reported = '' WHERE id = $1`, w.plan("unreported", 100))
	w.exec(`UPDATE runs SET state = 'lost', reported = 'lost' WHERE id = $1`, w.plan("lost", 100))
	w.queue(protocol.Apply, "awaited", &run.Position{Run: w.plan("awaited", 20)})

	w.prune(retention.Policy{})
	w.has(withLogs, "awaited", "lost", "middling", "new", "old", "unreported")
	w.has(withPlans, "awaited", "lost", "middling", "new", "old", "unreported")

	w.prune(retention.Default)
	w.has(withLogs, "awaited", "lost", "middling", "new", "unreported")
	w.has(`SELECT name FROM log_steps ORDER BY name`, "awaited", "lost", "middling", "new", "unreported")
	w.has(`SELECT output FROM tasks WHERE output <> '' ORDER BY output`, "awaited", "lost", "middling", "new", "unreported")
	w.has(withPlans, "awaited", "lost", "new", "unreported")
	w.has(`SELECT dir FROM tasks WHERE plan_loss = 'expired' ORDER BY dir`, "middling", "old")
	w.has(`SELECT DISTINCT cause FROM wakeups`, "affected")
}

func TestPruningLogsChangesNothingThatADecisionReads(t *testing.T) {
	w := newWorld(t)
	w.plan("old", 100)
	history := func() []*run.Run { return must.Get(run.History(t.Context(), w.Pool, run.OfPull(w.pull), 0)) }
	before := history()
	w.prune(retention.Policy{Logs: time.Hour})
	w.has(withLogs)
	verify.Equal(t, history(), before)
}

func TestAPlanStaysWhileItsOwnerIsAtWork(t *testing.T) {
	w := newWorld(t)
	w.plan("decided on", 20)
	w.within(func(tx pgx.Tx) error {
		must.Get(pull.Lock(t.Context(), tx, w.pull.ID))
		w.prune(retention.Default)
		return nil
	})
	w.has(withPlans, "decided on")

	w.exec(`INSERT INTO drift_schedules (tenant_id, repository_id, name, running) SELECT tenant_id, id, 'nightly', true FROM repositories`)
	w.exec(`UPDATE runs SET pull_id = NULL, drift_id = (SELECT id FROM drift_schedules)`)
	w.prune(retention.Default)
	w.has(withPlans, "decided on")
	w.exec(`UPDATE drift_schedules SET running = false`)
	w.prune(retention.Default)
	w.has(withPlans)
}

func TestAClosedPullRequestIsLeftAsleep(t *testing.T) {
	w := newWorld(t)
	w.plan("old", 20)
	w.exec(`UPDATE pull_requests SET state = 'merged'`)
	w.prune(retention.Default)
	w.has(withPlans)
	w.has(`SELECT cause FROM wakeups`)
}

func TestDeliveriesGoInBatches(t *testing.T) {
	w := newWorld(t)
	w.exec(`
		INSERT INTO deliveries (tenant_id, repository_id, delivery_id, kind, actor, received_at)
		SELECT tenant_id, id, n, 'push', '', now() - make_interval(days => n, hours => 1) FROM repositories, generate_series(28, 2000) n`)
	w.prune(retention.Default)
	w.has(`SELECT delivery_id FROM deliveries ORDER BY 1`, "28", "29")
}

func TestThePullRequestIsStillKnownToHaveBeenTold(t *testing.T) {
	w := newWorld(t)
	write := func(writes outbox.Writes) {
		w.within(func(tx pgx.Tx) error { return outbox.Add(t.Context(), tx, w.Jobs, w.pull, writes) })
	}
	sendLongAgo := func() { w.exec(`UPDATE outbox SET done_at = now() - interval '1 year' WHERE done_at IS NULL`) }
	status := func(name, text string) vcs.Status { return vcs.Status{Commit: "c", Name: name, Description: text} }
	prune := func(want ...string) {
		t.Helper()
		before := must.Get(outbox.Load(t.Context(), w.Pool, w.pull.ID))
		w.prune(retention.Default)
		w.has(`SELECT coalesce(payload->'status'->>'description', lane) FROM outbox ORDER BY id`, want...)
		verify.Equal(t, must.Get(outbox.Load(t.Context(), w.Pool, w.pull.ID)), before)
	}
	write(outbox.Writes{
		Comments: []outbox.Comment{{Key: "result"}}, Acknowledge: []int64{1},
		Statuses: []vcs.Status{status("plan", "planning"), status("plan", "planned"), status("apply", "waiting")},
	})
	prune("comment", "planning", "planned", "waiting", "cosmetic")
	sendLongAgo()
	prune("comment", "planned", "waiting")
	write(outbox.Writes{Statuses: []vcs.Status{status("apply", "applied")}})
	sendLongAgo()
	prune("comment", "planned", "applied")
}
