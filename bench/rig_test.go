package bench

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"stategraph/e2e/stage"
	"stategraph/internal/postgres"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

// patience ends a benchmark that hangs. A burst on a busy machine takes longer than stage.Patience.
const patience = 10 * time.Minute

// rig is a forge, and a server as `stategraph serve` makes it by default, with its own PostgreSQL and fsync on.
type rig struct {
	*stage.Process
	b                *testing.B
	forge            *sandbox.Forge
	address, dataDir string
	env              []string
	// edits makes each edit differ from all before it, so that no cache holds it.
	edits int
}

func newRig(b *testing.B, env ...string) *rig {
	forge := must.Get(sandbox.Start(sandbox.Options{Dir: b.TempDir()}))
	b.Cleanup(func() { forge.Close() })
	r := &rig{
		b: b, forge: forge, address: must.Get(stage.Address()), dataDir: must.Get(os.MkdirTemp("", "bench-")),
		env: stage.Environ(append(stage.ForgeEnv(forge), env...)...),
	}
	b.Cleanup(func() { must.Do(os.RemoveAll(r.dataDir)) })
	r.start()
	forge.SetWebhookURL("http://" + r.address + "/webhooks/github")
	// Webhooks are held back, so that no clock counts the forge's own making of a commit.
	forge.SetHookMode(sandbox.HoldHooks)
	return r
}

func (r *rig) start() {
	r.Process = stage.Serve(r.b, filepath.Join(r.b.TempDir(), "log"), r.env, r.address, "--data-dir", r.dataDir)
}

func (r *rig) database() *pgxpool.Pool {
	return pgtest.Connect(r.b, must.Get(postgres.PrivateURL(r.dataDir)))
}

func dirName(n int) string { return fmt.Sprintf("team%02d/service%04d", n/50, n) }

// rootFiles are the five files of a root module. Only main.tf is ever edited.
func rootFiles(n, edit int) sandbox.Files {
	dir := dirName(n)
	return sandbox.Files{
		dir + "/main.tf":      root(edit),
		dir + "/variables.tf": fmt.Sprintf("variable \"name\" {\n  default = %q\n}\n", dir),
		dir + "/locals.tf":    fmt.Sprintf("locals {\n  number = %d\n}\n", n),
		dir + "/outputs.tf":   fmt.Sprintf("output \"name%d\" {\n  value = var.name\n}\n", n),
		dir + "/README.md":    "The service in " + dir + ".\n",
	}
}

func (r *rig) createRepo(name string, dirs int) *sandbox.Repo {
	files := sandbox.Files{".stategraph/config.yml": "engine: {name: tofu}\n"}
	for n := range dirs {
		maps.Copy(files, rootFiles(n, 0))
	}
	return must.Get(r.forge.CreateRepo(name, files))
}

// proposal is a pull request that edits some root modules.
type proposal struct {
	*sandbox.Pull
	repo  *sandbox.Repo
	roots []sandbox.Files
}

// propose opens a pull request on count directories, and leaves its webhooks held.
func (r *rig) propose(repo *sandbox.Repo, first, count int) proposal {
	p, edited := proposal{repo: repo}, sandbox.Files{}
	for n := first; n < first+count; n++ {
		r.edits++
		p.roots = append(p.roots, rootFiles(n, r.edits))
		edited[dirName(n)+"/main.tf"] = root(r.edits)
	}
	p.Pull = must.Get(repo.OpenPull(sandbox.PullOptions{Change: sandbox.Change{Write: edited}}))
	return p
}

func (r *rig) await(done func() bool) {
	ctx, cancel := context.WithTimeout(r.b.Context(), patience)
	defer cancel()
	must.Do(r.forge.Wait(ctx, done))
}

// timePlans sends all held webhooks at once, and times them until the last pull request has its comment.
func (r *rig) timePlans(proposals ...proposal) time.Duration {
	held, start := r.forge.HeldHooks(), time.Now()
	var senders errgroup.Group
	for _, id := range held {
		senders.Go(func() error { return r.forge.ReleaseHooks(id) })
	}
	for _, p := range proposals {
		r.await(func() bool { return len(p.Comments()) > 0 })
	}
	elapsed := time.Since(start)
	must.Do(senders.Wait())
	r.awaitPlans(proposals)
	return elapsed
}

// awaitPlans checks that every directory was planned, and waits for the statuses, so that what is timed next does
// not share the machine with them.
func (r *rig) awaitPlans(proposals []proposal) {
	for _, p := range proposals {
		r.await(func() bool { return len(p.Comments()) > 0 })
		planned := regexp.MustCompile(fmt.Sprintf("Plan: %d to (add|change)", len(p.roots)))
		if body := p.Comments()[0].Body; !planned.MatchString(body) {
			r.b.Fatalf("not a plan of %d directories:\n%s", len(p.roots), body)
		}
		r.await(func() bool { return p.repo.Status(p.Head(), "stategraph plan").State == vcs.StatusSuccess })
	}
}

// timeBare times `tofu init && tofu plan` in the proposals' directories, one at a time on each core.
func timeBare(b *testing.B, proposals ...proposal) time.Duration {
	var dirs []string
	for _, p := range proposals {
		for _, files := range p.roots {
			dir := b.TempDir()
			for name, text := range files {
				must.Do(os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(text), 0o600))
			}
			dirs = append(dirs, dir)
		}
	}
	var cores errgroup.Group
	cores.SetLimit(runtime.NumCPU())
	start := time.Now()
	for _, dir := range dirs {
		cores.Go(func() error {
			for _, verb := range []string{"init", "plan"} {
				cmd := exec.CommandContext(b.Context(), "tofu", verb)
				cmd.Dir, cmd.Env = dir, stage.Environ()
				if out, err := cmd.CombinedOutput(); err != nil {
					return fmt.Errorf("tofu %s: %w\n%s", verb, err, out)
				}
			}
			return nil
		})
	}
	must.Do(cores.Wait())
	return time.Since(start)
}

// apiCalls counts what the forge's rate limit would: all but git's own requests.
func (r *rig) apiCalls() int {
	return r.forge.CallCount(sandbox.OpAny) - r.forge.CallCount(sandbox.OpGitFetch)
}

// storedKB is the size of the tables with their indexes, but for the job queue's, which keep nothing for long.
func (r *rig) storedKB() (kB float64) {
	db := r.database()
	defer db.Close()
	must.Do(db.QueryRow(r.b.Context(), `
		SELECT sum(pg_total_relation_size(relid)) / 1000 FROM pg_stat_user_tables WHERE relname NOT LIKE 'river%'`).Scan(&kB))
	return kB
}
