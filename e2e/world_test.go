package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/rogpeppe/go-internal/testscript"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
)

const workerToken = "worker-token-for-scenarios"

type worldKey struct{}

// world is one scenario's forge, server and infrastructure.
type world struct {
	t   testing.TB
	dir string

	kind   sandbox.Kind
	forge  *sandbox.Forge
	repo   *sandbox.Repo
	pulls  []*sandbox.Pull
	faults map[sandbox.Op]*sandbox.Injection
	app    bool

	addr           string
	databaseURL    string
	db             *pgxpool.Pool
	server, worker *stage.Process
	serverUp       bool
	// adminKey outlives its file, which a scenario may remove.
	adminKey string

	// read holds the last comment of each pull request that the script has looked at.
	read map[int]int64
	// heads holds every commit that was ever a head.
	heads []string
	// queued is the merge queue's last commit.
	queued string
	holds  int
	// noGolden is for runs that go side by side, whose comments come in any order.
	noGolden bool
	// borrowsGolden is for a golden file that was written on another forge.
	borrowsGolden bool
}

// engineWrapper notes each plan and apply, waits while the script holds it, and then becomes the real engine.
const engineWrapper = `#!/bin/sh
case $1 in plan|apply)
	echo "$1 $STATEGRAPH_DIR" >>'{work}/engine.log'
	while [ -e "{work}/hold/$1" ]; do sleep 0.02; done
esac
exec '{engine}' "$@"
`

func newWorld(t testing.TB, env *testscript.Env) (*world, error) {
	w := &world{t: t, dir: env.WorkDir, faults: map[sandbox.Op]*sandbox.Injection{}, read: map[int]int64{}}
	for _, sub := range []string{"bin", "hold", "state"} {
		if err := os.Mkdir(w.path(sub), 0o700); err != nil {
			return nil, err
		}
	}
	for _, name := range []string{"tofu", "terraform"} {
		engine, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("%w; `make test` installs it", err)
		}
		script := strings.NewReplacer("{work}", w.dir, "{engine}", engine).Replace(engineWrapper)
		// Written by another process: a file that this one has open while it forks cannot be run for a moment.
		write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, w.path("bin", name))
		write.Stdin = strings.NewReader(script)
		if err := write.Run(); err != nil {
			return nil, err
		}
	}
	err := errors.Join(os.WriteFile(w.path("engine.log"), nil, 0o600), os.Symlink(stage.Binary(t), w.path("bin", "stategraph")))
	if err != nil {
		return nil, err
	}
	if w.addr, err = stage.Address(); err != nil {
		return nil, err
	}
	w.databaseURL = pgtest.URL(t)
	env.Setenv("PATH", w.path("bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	env.Setenv("DATABASE_URL", w.databaseURL)
	env.Setenv("URL", w.url())
	return w, nil
}

func (w *world) path(parts ...string) string {
	return filepath.Join(append([]string{w.dir}, parts...)...)
}

func (w *world) url() string { return "http://" + w.addr }

// environ is a process's environment: the script's PATH, and the variables that it lists in SERVER_ENV.
func (w *world) environ(ts *testscript.TestScript, more ...string) []string {
	env := stage.Environ(append(more, "PATH="+ts.Getenv("PATH"), "STATEGRAPH_WORKER_TOKEN="+workerToken)...)
	return append(env, strings.Fields(ts.Getenv("SERVER_ENV"))...)
}

func (w *world) startServer(ts *testscript.TestScript, flags []string) {
	env := w.environ(ts, stage.ForgeEnv(w.forge)...)
	if w.app {
		key, err := w.forge.AppPrivateKey()
		ts.Check(err)
		env = append(env, "STATEGRAPH_GITHUB_TOKEN=", "STATEGRAPH_GITHUB_APP_KEY="+string(key),
			"STATEGRAPH_GITHUB_APP_ID="+strconv.FormatInt(w.forge.AppID(), 10))
	}
	argv := append([]string{w.path("bin", "stategraph"), "serve", "--listen", w.addr, "--data-dir", w.path("data"),
		"--database-url", w.databaseURL, "--concurrency", "3"}, flags...)

	var err error
	w.server, err = stage.Start(w.path("server.log"), env, argv...)
	ts.Check(err)
	ts.Check(w.server.AwaitReady(w.url()))
	w.serverUp = true
	if w.adminKey == "" {
		w.adminKey = ts.ReadFile(w.path("data", "admin.key"))
	}

	url, err := postgres.PrivateURL(w.path("data"))
	if err != nil {
		url = w.databaseURL
	}
	w.db = pgtest.Connect(w.t, url)
	w.forge.SetWebhookURL(w.url() + "/webhooks/" + string(w.kind))
}

// settle waits until the server has nothing left to do, so that a script can also assert what did not happen.
// While the engine is held, runs are not waited for.
func (w *world) settle(ts *testscript.TestScript) {
	if !w.serverUp {
		return
	}
	w.until(ts, "the server to be idle", func(ctx context.Context) (idle bool, err error) {
		err = w.db.QueryRow(ctx, `SELECT NOT (EXISTS (SELECT FROM wakeups) OR EXISTS (SELECT FROM outbox WHERE done_at IS NULL)
			OR $1 AND EXISTS (SELECT FROM runs WHERE state IN ('queued', 'claimed', 'running')))`, w.holds == 0).Scan(&idle)
		return idle, err
	})
}

func (w *world) until(ts *testscript.TestScript, what string, done func(context.Context) (bool, error)) {
	if err := stage.Until(done); err != nil {
		ts.Fatalf("waiting for %s: %v", what, err)
	}
}

// end stops everything, and checks what must hold after any scenario.
func (w *world) end(golden string) {
	if w.forge == nil {
		return
	}
	defer w.forge.Close()
	conversation := w.conversation()

	_ = os.RemoveAll(w.path("hold")) // lets any held engine go
	if w.worker != nil {
		w.worker.Signal(syscall.SIGKILL)
	}
	if w.serverUp && !w.t.Failed() {
		w.checkInvariants()
	}
	if w.serverUp {
		w.db.Close()
		if err := w.server.Stop(); err != nil {
			w.t.Errorf("stopping the server: %v", err)
		}
	}
	_ = postgres.StopOrphan(context.Background(), w.path("data")) // there is one only if the script failed after a kill

	if w.t.Failed() {
		log, _ := os.ReadFile(w.path("server.log"))
		w.t.Logf("the server's log:\n%s\nthe conversation:\n%s", log, conversation)
		return
	}
	w.compareGolden(golden, conversation)
}
