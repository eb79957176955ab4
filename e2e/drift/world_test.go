// Package drift_test plays drift schedules on servers that run in this process, so that the tests can set their clock.
// PostgreSQL, git, OpenTofu and its local provider are real, and the forge is the sandbox.
package drift_test

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/e2e/stage"
	"stategraph/internal/drift"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/server"
	"stategraph/internal/vcs/github"
	"stategraph/internal/vcs/gitlab"
)

const configPath = ".stategraph/config.yml"

var (
	// noon is where every clock starts.
	noon      = time.Date(2031, time.March, 3, 12, 0, 0, 0, time.UTC)
	masterKey = base64.StdEncoding.EncodeToString(make([]byte, 32))
)

var forgeKind = flag.String("forge", "github", "the forge to play on: github or gitlab")

func TestMain(m *testing.M) { os.Exit(stage.Main(m)) }

// world is one test's forge, servers, clock and infrastructure.
type world struct {
	*testing.T
	dir         string
	clock       atomic.Int64
	forge       *sandbox.Forge
	repo        *sandbox.Repo
	databaseURL string
	// adminKey is made by the first server.
	adminKey string
	db       *pgxpool.Pool
	log      *slog.Logger
	sweep    time.Duration
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, dir: t.TempDir(), databaseURL: pgtest.URL(t), sweep: 3 * time.Second}
	w.db = pgtest.Connect(t, w.databaseURL)
	w.clock.Store(noon.Unix())
	w.write("tofurc", fmt.Sprintf("provider_installation {\n filesystem_mirror { path = %q }\n}\n", stage.ProviderMirror(t)))

	log, err := os.Create(w.path("server.log"))
	w.check(err)
	w.log = slog.New(slog.NewTextHandler(log, nil))
	w.forge, err = sandbox.Start(sandbox.Options{Kind: sandbox.Kind(*forgeKind), Dir: w.path("forge")})
	w.check(err)
	t.Cleanup(func() {
		w.forge.Close()
		log.Close()
		if t.Failed() {
			t.Logf("the servers' log:\n%s\nthe issues:\n%+v", w.read("server.log"), w.repo.Issues())
		}
	})
	w.repo, err = w.forge.CreateRepo("acme/infra", sandbox.Files{"README.md": "Infrastructure\n"})
	w.check(err)
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// serve starts one more server, which gets the webhooks from now on.
func (w *world) serve() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	cfg := server.Config{
		Storage: server.Storage{DataDir: w.TempDir(), DatabaseURL: w.databaseURL, MasterKey: masterKey, WebhookSecret: w.forge.WebhookSecret()},
		Listen:  "127.0.0.1:0", GitHub: github.Options{APIURL: w.forge.APIURL(), Token: w.forge.Token()}, Allowlist: []string{"acme/*"},
		Concurrency: 3, Lease: time.Minute, SweepInterval: w.sweep, Log: w.log, Now: w.now,
	}
	if w.forge.Kind() == sandbox.GitLab {
		cfg.GitLab, cfg.GitLabWebhookSecret = gitlab.Options{APIURL: w.forge.APIURL(), Token: w.forge.Token()}, w.forge.WebhookSecret()
		cfg.GitHub, cfg.WebhookSecret = github.Options{}, ""
	}
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- server.Run(ctx, cfg, func(url string) { ready <- url }) }()
	select {
	case url := <-ready:
		w.forge.SetWebhookURL(url + "/webhooks/" + *forgeKind)
		if key, err := os.ReadFile(cfg.AdminKeyFile()); err == nil {
			w.adminKey = string(key)
		}
	case err := <-ended:
		w.Fatalf("the server did not start: %v", err)
	}
	stop = sync.OnceFunc(func() {
		w.release("plan")
		w.release("apply")
		cancel()
		if err := <-ended; err != nil {
			w.Errorf("stopping the server: %v", err)
		}
	})
	w.Cleanup(stop)
	return stop
}

func (w *world) now() time.Time          { return time.Unix(w.clock.Load(), 0) }
func (w *world) advance(d time.Duration) { w.clock.Add(int64(d.Seconds())) }

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) write(name, content string) {
	w.check(os.WriteFile(w.path(name), []byte(content), 0o600))
}

// read gives "" for a file that is not there.
func (w *world) read(name string) string {
	data, _ := os.ReadFile(w.path(name))
	return string(data)
}

// liveFile is a root that keeps a file of that name, outside the repository, at the value of an expression.
func (w *world) liveFile(name, content string) string {
	return fmt.Sprintf(`terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}
resource "local_file" "it" {
  filename = %q
  content  = %s
}
`, w.path(name), content)
}

// unbuilt is a root that differs from its state until it is applied. It needs no provider, which makes it quick.
func unbuilt(version string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"it\" {\n  input = %q\n}\n", version)
}

// config is a config file with some lines of drift.schedules. Its workflow notes each drift plan and apply in
// steps.log, where it then waits while the test holds it.
func (w *world) config(schedules string, more ...string) string {
	return strings.NewReplacer("DIR/", w.dir+"/").Replace(`engine: {name: tofu}
definitions:
  note: &note |
    [ "$TERRATEAM_RUN_KIND" = drift ] || exit 0
    echo "$0 $TERRATEAM_DIR" >>DIR/steps.log
    while [ -e "DIR/hold-$0" ]; do sleep 0.02; done
  init: &init {type: init, env: {TF_CLI_CONFIG_FILE: DIR/tofurc}}
workflows:
  - tag_query: ""
    plan: [*init, {type: plan}, {type: run, cmd: [sh, -c, *note, plan]}]
    apply: [*init, {type: run, cmd: [sh, -c, *note, apply]}, {type: apply}]
drift:
  enabled: true
  schedules:
    `) + strings.ReplaceAll(schedules, "\n", "\n    ") + "\n" + strings.Join(more, "\n") + "\n"
}

const (
	oneIssue      = "hooks: {plan: {post: [{type: drift_create_issue}]}}"
	issueEach     = "hooks: {plan: {post: [{type: drift_create_issue, group_by: dirspace}]}}"
	watchHourly   = `all: {schedule: hourly, tag_query: ""}`
	restoreHourly = `all: {schedule: hourly, tag_query: "", reconcile: true}`
)

func (w *world) hold(step string)    { w.write("hold-"+step, "") }
func (w *world) release(step string) { _ = os.Remove(w.path("hold-" + step)) }

func (w *world) push(files sandbox.Files) {
	w.Helper()
	_, err := w.repo.Commit(sandbox.DefaultBranch, sandbox.Change{Write: files})
	w.check(err)
}

func (w *world) until(what string, done func() bool) {
	w.Helper()
	if err := stage.Until(func(context.Context) (bool, error) { return done(), nil }); err != nil {
		w.Fatalf("waiting for %s: %v\nthe status: %+v", what, err, w.status())
	}
}

func (w *world) column(query string, args ...any) []string {
	w.Helper()
	rows, _ := w.db.Query(w.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	w.check(err)
	return values
}

func (w *world) status() drift.Status {
	w.Helper()
	list, err := drift.List(w.Context(), w.db)
	w.check(err)
	if len(list) == 0 {
		return drift.Status{}
	}
	return list[0]
}

// cycle waits until a schedule has ended its nth cycle and written its issues, and checks what it found.
func (w *world) cycle(name string, n int, want ...string) drift.ScheduleStatus {
	w.Helper()
	w.until(fmt.Sprintf("cycle %d of %s", n, name), func() bool {
		return len(w.column(`
			SELECT name FROM drift_schedules s WHERE name = $1 AND cycle >= $2 AND NOT running AND NOT changed
				AND NOT EXISTS (SELECT FROM drift_issues WHERE drift_id = s.id AND due_at IS NOT NULL)`, name, n)) > 0
	})
	schedules := w.status().Schedules
	s := schedules[slices.IndexFunc(schedules, func(s drift.ScheduleStatus) bool { return s.Name == name })]
	var got []string
	for _, f := range s.Findings {
		result, why := f.Outcome()
		got = append(got, strings.TrimSuffix(f.Key.Dir+": "+result+": "+why.String(), ": "))
	}
	if s.Cycle != n || !slices.Equal(got, want) {
		w.Fatalf("%s is at cycle %d with %q, want %d with %q", name, s.Cycle, got, n, want)
	}
	return s
}

// steps returns the drift plans and applies since it was last called.
func (w *world) steps() []string {
	defer w.write("steps.log", "")
	return strings.FieldsFunc(w.read("steps.log"), func(r rune) bool { return r == '\n' })
}

func (w *world) awaitStep(step string) {
	w.Helper()
	w.until(step, func() bool { return strings.Contains(w.read("steps.log"), step+"\n") })
}

// issues checks the titles and states of all the repository's issues.
func (w *world) issues(want ...string) []sandbox.Issue {
	w.Helper()
	issues := w.repo.Issues()
	var got []string
	for _, issue := range issues {
		got = append(got, map[bool]string{true: "open: ", false: "closed: "}[issue.Open]+issue.Title)
	}
	w.equal("the issues", got, want...)
	return issues
}

func (w *world) equal(what string, got []string, want ...string) {
	w.Helper()
	if !slices.Equal(got, want) {
		w.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

// open opens a pull request, and waits for its plan.
func (w *world) open(files sandbox.Files) *sandbox.Pull {
	w.Helper()
	p, err := w.repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: files}})
	w.check(err)
	w.until("a plan", func() bool { return len(p.Comments()) > 0 })
	stage.Matches(w, p.Comments()[0].Body, "stategraph apply")
	w.awaitPulls()
	return p
}

// say gives a command, and waits for a reply that matches.
func (w *world) say(p *sandbox.Pull, command, reply string) {
	w.Helper()
	id, err := p.Comment("", command)
	w.check(err)
	var last sandbox.Comment
	w.until("a reply to "+command, func() bool {
		comments := p.Comments()
		last = comments[len(comments)-1]
		return last.ID > id
	})
	stage.Matches(w, last.Body, reply)
	w.awaitPulls()
}

func (w *world) merge(p *sandbox.Pull) {
	w.Helper()
	_, err := p.Merge(sandbox.MergeOptions{})
	w.check(err)
	w.awaitPulls()
}

func (w *world) awaitPulls() {
	w.Helper()
	w.until("the pull requests to be looked at", func() bool {
		return len(w.column(`SELECT 'wakeup' FROM wakeups UNION SELECT 'write' FROM outbox WHERE done_at IS NULL`)) == 0
	})
}

// admin runs `stategraph admin drift` from the built binary.
func (w *world) admin(flags ...string) string {
	w.Helper()
	env := stage.Environ("STATEGRAPH_DATABASE_URL="+w.databaseURL, "STATEGRAPH_MASTER_KEY="+masterKey)
	return stage.Run(w, env, 0, append([]string{"admin", "drift", "--data-dir", w.TempDir()}, flags...)...)
}
