//go:build system

package operations

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
)

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

const (
	workerToken = "worker-token-canary-1"
	masterKey   = "00000000000000000000000000000000000000000000000000000000000000c1"
	// drainDelay is what a test has, on a busy machine, to notice that a server is draining.
	drainDelay = "4s"
)

// world is a forge with one repository, and an empty database. Its shell only waits, and works the gates.
type world struct {
	*stage.Shell
	forge    *sandbox.Forge
	repo     *sandbox.Repo
	database string
	pool     *pgxpool.Pool
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{Shell: &stage.Shell{T: t, Home: t.TempDir()}, forge: must.Get(sandbox.Start(sandbox.Options{Dir: t.TempDir()})), database: pgtest.EmptyURL(t)}
	t.Cleanup(func() { w.forge.Close() })
	w.pool = pgtest.Connect(t, w.database)
	w.repo = must.Get(w.forge.CreateRepo("acme/infra", sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n"}))
	return w
}

// process is a server or a worker. Only a server has addresses.
type process struct {
	*stage.Process
	url, metricsURL, dataDir, logFile string
}

func (p *process) log() string { return string(must.Get(os.ReadFile(p.logFile))) }

func (w *world) start(env []string, args ...string) *process {
	p := &process{dataDir: w.T.TempDir(), logFile: filepath.Join(w.T.TempDir(), "log")}
	env = stage.Environ(append(env, "STATEGRAPH_DATA_DIR="+p.dataDir, "STATEGRAPH_LOG_FORMAT=json", "STATEGRAPH_WORKER_TOKEN="+workerToken)...)
	p.Process = must.Get(stage.Start(p.logFile, env, append([]string{stage.Binary(w.T)}, args...)...))
	w.T.Cleanup(func() {
		p.Signal(syscall.SIGKILL)
		_ = p.Wait() // A test that cares how it ends has looked.
		if w.T.Failed() {
			w.T.Logf("the log of %s:\n%s", args, p.log())
		}
	})
	return p
}

// launch starts a server that has no worker of its own.
func (w *world) launch(flags ...string) *process {
	address, metrics := must.Get(stage.Address()), must.Get(stage.Address())
	p := w.start(append(stage.ForgeEnv(w.forge), "STATEGRAPH_DATABASE_URL="+w.database, "STATEGRAPH_MASTER_KEY="+masterKey),
		append([]string{"serve", "--listen", address, "--metrics-listen", metrics, "--no-worker", "--no-sign-in-link"}, flags...)...)
	p.url, p.metricsURL = "http://"+address, "http://"+metrics+"/metrics"
	return p
}

func (w *world) ready(p *process) *process {
	w.T.Helper()
	w.check(p.AwaitReady(p.url))
	return p
}

// serve starts the only server.
func (w *world) serve(flags ...string) *process {
	w.T.Helper()
	p := w.ready(w.launch(flags...))
	w.forge.SetWebhookURL(p.url + "/webhooks/github")
	return p
}

func (w *world) worker(url string) *process {
	return w.start([]string{"GATES=" + w.Home}, "worker", "--server-url", url, "--worker-name", "w1")
}

func (w *world) check(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// open opens a pull request that adds a resource with a body.
func (w *world) open(body string) *sandbox.Pull {
	return must.Get(w.repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: sandbox.Files{
		"app/main.tf": fmt.Sprintf("resource \"terraform_data\" \"it\" {\n  %s\n}\n", body),
	}}}))
}

// replies lists the server's comments that hold a text.
func replies(pull *sandbox.Pull, text string) []sandbox.Comment {
	return slices.DeleteFunc(pull.Comments(), func(c sandbox.Comment) bool { return c.Author == sandbox.Developer || !strings.Contains(c.Body, text) })
}

func (w *world) said(pull *sandbox.Pull, text string) sandbox.Comment {
	w.T.Helper()
	w.Until("a comment says "+text, func() bool { return len(replies(pull, text)) > 0 })
	return replies(pull, text)[0]
}

// count runs a query for one number.
func (w *world) count(sql string) (n int) {
	w.T.Helper()
	w.check(w.pool.QueryRow(w.T.Context(), sql).Scan(&n))
	return n
}

// answer is a response. Its status is zero if there was none.
type answer struct {
	Status int
	Body   string
	// HangUp is true if the server asked for the connection to be closed.
	HangUp bool
}

func send(req *http.Request) answer {
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return answer{Body: err.Error()}
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body) // A test that reads the body notices if it is cut short.
	return answer{resp.StatusCode, string(body), resp.Close}
}

func (w *world) ask(method, url string) answer {
	return send(must.Get(http.NewRequestWithContext(w.T.Context(), method, url, nil)))
}

// allWebhooksWereTaken checks the server's answers, as the forge has recorded them.
func (w *world) allWebhooksWereTaken() {
	w.T.Helper()
	var hooks []sandbox.Hook
	w.Until("every webhook has been sent", func() bool {
		hooks = w.forge.Hooks()
		return !slices.ContainsFunc(hooks, func(h sandbox.Hook) bool { return len(h.Attempts) == 0 })
	})
	for _, h := range hooks {
		if h.Attempts[0].Status != http.StatusOK {
			w.T.Errorf("the webhook %s of %s got %+v", h.ID, h.Event, h.Attempts)
		}
	}
}
