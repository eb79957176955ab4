package pullpages_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/console/consoletest"
	"stategraph/internal/console/lockpages"
	"stategraph/internal/console/pullpages"
	"stategraph/internal/jobs"
	"stategraph/internal/orchestrator"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// world is the pages over the tenant acme's repository, acme/infra. No job runs, as if the forge were down.
type world struct {
	*consoletest.Site
	t    *testing.T
	repo repo.Repository
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	s := consoletest.New(t)
	s.Serve(pullpages.Pages{Pool: s.Pool, Desk: orchestrator.Desk{Pool: s.Pool, Jobs: must.Get(jobs.New(s.Pool, s.Log))}}, lockpages.Pages{Pool: s.Pool})
	in := must.Get(repo.Adopt(t.Context(), s.Pool, s.Tenant("acme").ID, "github", vcs.Repo{ID: 1, Path: "acme/infra", Via: "github"}))
	return &world{Site: s, t: t, repo: in}
}

func (w *world) within(do func(pgx.Tx) error) { must.Do(pgx.BeginFunc(w.t.Context(), w.Pool, do)) }

// pull records a pull request as the forge gave it, with a sheet unless that is nil.
func (w *world) pull(seen vcs.PullRequest, sheet *pull.Sheet) pull.Record {
	ctx := w.t.Context()
	seen.Head, seen.DestBranch = "c0ffee123", "main"
	r := must.Get(pull.Ensure(ctx, w.Pool, w.repo, seen.Number)).Observe(seen, "")
	w.within(func(tx pgx.Tx) error {
		if sheet != nil {
			must.Do(pull.SaveSheet(ctx, tx, r.ID, *sheet))
		}
		return pull.Save(ctx, tx, r)
	})
	return r
}

func (w *world) open(number int) pull.Record {
	return w.pull(vcs.PullRequest{Number: number, State: vcs.Open, Title: "A change", Author: "ann"}, nil)
}

// queue queues a run of the dirspace app.
func (w *world) queue(of pull.Record, kind protocol.Kind) string {
	r := &run.Run{ID: uuid.New(), Kind: kind, Revision: of.Revision, Head: of.Head, Tasks: []run.Task{{Spec: protocol.Task{Dir: "app", Workspace: "default"}}}}
	w.within(func(tx pgx.Tx) error {
		return run.Edits{Queue: []*run.Run{r}}.Commit(w.t.Context(), tx, run.OfPull(of.Ref))
	})
	return r.ID.String()
}

// claim has a pull request lock some directories, or wait for whoever has.
func (w *world) claim(number int, dirs ...string) {
	w.within(func(tx pgx.Tx) error {
		table, party := lockmgr.New(tx, w.repo.Tenant, w.repo.ID), lockmgr.Pull{Number: number, State: lockmgr.Open}
		for _, dir := range dirs {
			party.Claims = append(party.Claims, lockmgr.Claim{Key: dirspace.Key{Dir: dir, Workspace: "default"}, OnApply: true})
		}
		ledger := must.Get(table.Load(w.t.Context(), number))
		if ledger.Update(party); !ledger.Apply(number) {
			ledger.Wait(number)
		}
		return table.Save(w.t.Context(), ledger)
	})
}

// column gives the one column of a query's rows, with spaces between them.
func (w *world) column(query string) string {
	rows, _ := w.Pool.Query(w.t.Context(), query)
	return strings.Join(must.Get(pgx.CollectRows(rows, pgx.RowTo[string])), " ")
}
