package runpages_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/auth"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/runpages"
	"stategraph/internal/jobs"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const list = "/t/acme/runs"

// world is the pages over the tenant acme, whose runs go through the real queue. The test is their worker.
type world struct {
	*consoletest.Site
	t      *testing.T
	runs   *run.Queue
	reader *consoletest.Visitor
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	s := consoletest.New(t)
	s.Serve(runpages.Pages{Pool: s.Pool, Log: s.Log})
	queue := &run.Queue{Pool: s.Pool, Jobs: must.Get(jobs.New(s.Pool, s.Log)), Keys: s.Keys, Lease: time.Hour}
	return &world{Site: s, t: t, runs: queue, reader: s.Member("acme", auth.Read)}
}

func (w *world) within(do func(pgx.Tx) error) { must.Do(pgx.BeginFunc(w.t.Context(), w.Pool, do)) }

func (w *world) exec(query string, args ...any) { must.Get(w.Pool.Exec(w.t.Context(), query, args...)) }

func (w *world) repository(path string) repo.Repository {
	return must.Get(repo.Adopt(w.t.Context(), w.Pool, w.Tenant("acme").ID, path, vcs.Repo{ID: 1, Path: path, Via: "github"}))
}

func (w *world) pull(path string, number int, title string) run.Owner {
	r := must.Get(pull.Ensure(w.t.Context(), w.Pool, w.repository(path), number)).Observe(vcs.PullRequest{Number: number, State: vcs.Open, Title: title}, "")
	w.within(func(tx pgx.Tx) error { return pull.Save(w.t.Context(), tx, r) })
	return run.OfPull(r.Ref)
}

func (w *world) schedule(path, name string) run.Owner {
	of := run.Owner{Repo: w.repository(path)}
	must.Do(w.Pool.QueryRow(w.t.Context(), `INSERT INTO drift_schedules (tenant_id, repository_id, name) VALUES ($1, $2, $3) RETURNING id`,
		of.Repo.Tenant, of.Repo.ID, name).Scan(&of.DriftID))
	return of
}

// plan is a run of some dirspaces, each given as its directory and any more tags.
func plan(user string, dirspaces ...string) *run.Run {
	r := &run.Run{ID: uuid.New(), Kind: protocol.Plan, Route: run.ByPlan, RequestedBy: user, Head: "c0ffee123", DestBranch: "main"}
	for _, d := range dirspaces {
		words := strings.Fields(d)
		r.Tasks = append(r.Tasks, run.Task{
			Spec: protocol.Task{Op: protocol.OpPlan, Dir: words[0], Workspace: "default"}, Tags: append(words[1:], "dir:"+words[0]),
		})
	}
	return r
}

// applyOf is the run that applies a plan's first task.
func applyOf(p *run.Run) *run.Run {
	task := run.Task{Spec: p.Tasks[0].Spec, Applies: &run.Position{Run: p.ID}}
	task.Spec.Op = protocol.OpApply
	return &run.Run{ID: uuid.New(), Kind: protocol.Apply, Route: run.ByApply, RequestedBy: p.RequestedBy, Tasks: []run.Task{task}}
}

func (w *world) edit(of run.Owner, e run.Edits) {
	w.within(func(tx pgx.Tx) error { return e.Commit(w.t.Context(), tx, of) })
}

// queue returns the address of the run's page.
func (w *world) queue(of run.Owner, r *run.Run) string {
	w.edit(of, run.Edits{Queue: []*run.Run{r}})
	return list + "/" + r.ID.String()
}

// attempt is a worker's hold on a run.
type attempt struct {
	run.Attempt
	w   *world
	seq int
}

// claim takes the oldest queued run.
func (w *world) claim() *attempt {
	a := must.Get(w.runs.Claim(w.t.Context(), "acme", "", "worker-1"))
	return &attempt{Attempt: must.Get(w.runs.Authenticate(w.t.Context(), uuid.MustParse(a.RunID), a.Token)), w: w}
}

func (a *attempt) log(s protocol.LogStep, texts ...string) {
	var chunks []protocol.LogChunk
	for _, text := range texts {
		chunks = append(chunks, protocol.LogChunk{Seq: a.seq, Step: s, Text: text})
		a.seq++
	}
	must.Do(a.w.runs.AppendLog(a.w.t.Context(), a.Attempt, chunks))
}

func (a *attempt) finish(results ...protocol.Result) {
	for task, result := range results {
		must.Do(a.w.runs.Report(a.w.t.Context(), a.Attempt, task, result))
	}
	must.Do(a.w.runs.Finish(a.w.t.Context(), a.Attempt, protocol.Finish{}))
}

// planned is the result of a plan that makes some changes.
func planned(c protocol.Changes, output string) protocol.Result {
	return protocol.Result{Outcome: protocol.Succeeded, HasChanges: true, Changes: c, Output: output, Plan: []byte("plan")}
}

var (
	unchanged = protocol.Result{Outcome: protocol.Succeeded}
	broken    = protocol.Result{Outcome: protocol.Failed, Error: "tofu plan failed"}
)

// matches returns the first group of each match in a page.
func matches(p consoletest.Page, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.Body, -1) {
		found = append(found, match[1])
	}
	return found
}
