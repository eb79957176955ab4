//go:build system && linux

package faults

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

const (
	repoPath    = "acme/infra"
	workerToken = "a-token-for-the-workers"
	masterKey   = "dGhlIGtleSB0aGF0IGJvdGggc2VydmVycyBzaGFyZS4="
	// lease is short, so that a lost apply soon shows.
	lease = 4 * time.Second
	// patience bounds every wait. It is no measure of speed.
	patience = 5 * time.Minute
	// pollEvery is slow, since several worlds may share two cores.
	pollEvery = 100 * time.Millisecond
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// world is a forge, a database, two servers behind a balancer, and three workers.
type world struct {
	t   *testing.T
	dir string

	forge    *sandbox.Forge
	repo     *sandbox.Repo
	database *database
	// db is for knowing when to stop waiting. Nothing is judged by it.
	db               *pgxpool.Pool
	url, adminKey    string
	env              []string
	servers, workers []*service
	// contested is true once a rival with a fresh plan has had its answer.
	contested atomic.Bool

	mu    sync.Mutex
	pulls []*pull
	// serial numbers the marks and the commands' authors.
	serial int
	// faults counts, by kind, those that took effect.
	faults map[string]int
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, dir: keptOnFailure(t), faults: map[string]int{}}
	w.database = startDatabase(t, w.path("database"))
	w.db = pgtest.Connect(t, w.database.url())
	w.forge = must.Get(sandbox.Start(sandbox.Options{Dir: w.path("forge")}))
	t.Cleanup(func() { w.forge.Close() })
	w.repo = must.Get(w.forge.CreateRepo(repoPath, w.firstCommit()))
	must.Do(os.WriteFile(w.path("ledger"), nil, 0o600))

	addresses := []string{must.Get(stage.Address()), must.Get(stage.Address())}
	w.url = startBalancer(t, addresses)
	w.forge.SetWebhookURL(w.url + "/webhooks/github")
	shared := []string{"STATEGRAPH_WORKER_TOKEN=" + workerToken, "FAULTS_DIR=" + w.dir}
	w.env = stage.Environ(append(stage.ForgeEnv(w.forge), append(shared, "STATEGRAPH_DATABASE_URL="+w.database.url(),
		"STATEGRAPH_MASTER_KEY="+masterKey, "STATEGRAPH_API_BASE="+w.url)...)...)

	binary := stage.Binary(t)
	for i, address := range addresses {
		name := "server" + strconv.Itoa(i+1)
		w.servers = append(w.servers, w.startService(name, "http://"+address, func(string) (env, argv []string) {
			return w.env, []string{binary, "serve", "--listen", address, "--public-url", w.url, "--data-dir", w.path(name),
				"--no-worker", "--lease", lease.String(), "--sweep-interval", "3s"}
		}))
		w.must("a server is ready", w.servers[i].ready)
	}
	w.adminKey = string(must.Get(os.ReadFile(w.path("server1", "admin.key"))))

	provisioner := "FAULTS_PROVISIONER=" + must.Get(filepath.Abs("testdata/provision.sh"))
	for i := range 3 {
		name := "worker" + strconv.Itoa(i+1)
		w.workers = append(w.workers, w.startService(name, "", func(life string) (env, argv []string) {
			return stage.Environ(append(shared, provisioner, "FAULTS_WORKER="+life)...),
				[]string{binary, "worker", "--server-url", w.url, "--data-dir", w.path(name), "--worker-name", life, "--concurrency", "4"}
		}))
	}
	t.Cleanup(w.openGate)
	return w
}

// keptOnFailure makes a directory whose path is short enough for the database's socket.
func keptOnFailure(t *testing.T) string {
	dir := must.Get(filepath.EvalSymlinks(must.Get(os.MkdirTemp("", "faults-"))))
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the ledger, the conversations and the logs are in %s", dir)
		} else if err := os.RemoveAll(dir); err != nil {
			t.Error(err)
		}
	})
	return dir
}

func (w *world) path(parts ...string) string {
	return filepath.Join(append([]string{w.dir}, parts...)...)
}

func (w *world) next() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.serial++
	return w.serial
}

// ok fails the test on an error, from any goroutine.
func (w *world) ok(err error) bool {
	w.t.Helper()
	if err != nil {
		w.t.Error(err)
	}
	return err == nil
}

// await returns true once a condition holds. It returns false if ctx ends first, or if patience does, which is a failure.
func (w *world) await(ctx context.Context, what string, holds func() bool) bool {
	w.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); {
		if time.Now().After(deadline) {
			w.t.Errorf("gave up waiting until %s", what)
			return false
		}
		if !pause(ctx, pollEvery) {
			return false
		}
	}
	return true
}

// must is await for the test's own goroutine.
func (w *world) must(what string, holds func() bool) {
	w.t.Helper()
	if !w.await(w.t.Context(), what, holds) {
		w.t.FailNow()
	}
}

// pause is for how long a fault lasts or a person dawdles. It returns false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}

// holds asks the database a question. One that is away says no.
func (w *world) holds(query string, args ...any) (yes bool) {
	return w.db.QueryRow(w.t.Context(), query, args...).Scan(&yes) == nil && yes
}

// now is the time by the database's clock.
func (w *world) now() (now time.Time) {
	w.must("the database answers", func() bool { return w.db.QueryRow(w.t.Context(), `SELECT now()`).Scan(&now) == nil })
	return now
}

// settle waits until a sweep has seen all that has happened so far, and nothing is left to do.
func (w *world) settle() {
	since := w.now()
	w.await(w.t.Context(), "the servers are idle", func() bool {
		return w.holds(`SELECT NOT (EXISTS (SELECT FROM repositories WHERE swept_at < $1) OR EXISTS (SELECT FROM wakeups)
			OR EXISTS (SELECT FROM outbox WHERE done_at IS NULL) OR EXISTS (SELECT FROM runs WHERE state NOT IN ('finished', 'aborted')))`, since)
	})
}
