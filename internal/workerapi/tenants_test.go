package workerapi_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/builder"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

const labsToken = "token-of-labs"

var (
	anyRepo  = placement.Rules{{Repos: []string{"*:**"}}}
	bindings = placement.Bindings{
		Pools:        map[string]placement.Pool{"labs-main": {Tenant: "labs", Default: true, Token: labsToken, Allow: anyRepo}},
		Environments: map[string]placement.Environment{"operators": {Allow: anyRepo}},
	}
)

// labs is the same server, as a second tenant's pull request and default pool see it.
func (w *world) labs() *world {
	labs, owner := *w, must.Get(tenant.Create(w.ctx, w.Pool, "labs"))
	in := must.Get(repo.Adopt(w.ctx, w.Pool, owner.ID, "github", vcs.Repo{ID: 2, Path: "labs/infra", Via: "labs"}))
	labs.pull = must.Get(pull.Ensure(w.ctx, w.Pool, in, 1))
	labs.client = must.Get(protocol.NewClient(strings.TrimSuffix(w.url, protocol.Prefix), labsToken))
	w.t.Cleanup(labs.client.Close)
	return &labs
}

func (w *world) queueIn(place placement.Place) uuid.UUID {
	task := protocol.Task{Op: protocol.OpPlan, Dir: "app", Workspace: "default", Steps: []protocol.Step{{Type: protocol.StepOIDC}}}
	r := &run.Run{ID: uuid.New(), Kind: protocol.Plan, Place: place, Tasks: []run.Task{{Spec: task}}}
	must.Do(w.edit(run.Edits{Queue: []*run.Run{r}}))
	return r.ID
}

func (w *world) queueBuild(fromFork bool) uuid.UUID {
	b := run.Build{ID: uuid.New(), Job: builder.TreeJob("true"), FromFork: fromFork}
	must.Do(pgx.BeginFunc(w.ctx, w.Pool, func(tx pgx.Tx) error { return run.QueueBuild(w.ctx, tx, run.OfPull(w.pull.Ref), b) }))
	return b.ID
}

func TestAWorkerGetsOnlyItsOwnTenantsRuns(t *testing.T) {
	w := newWorld(t)
	labs := w.labs()
	// Each worker has an older run of the other tenant ahead of its own, queued under its own pool's name.
	w.queueIn(placement.Place{Pool: "labs-main"})
	build, first := labs.queueBuild(false), w.queueBuild(false)
	second, plan := w.queueBuild(false), labs.queueIn(placement.Place{Pool: "labs-main"})

	verify.Equal(t, w.claim().id, first)
	verify.Equal(t, labs.claim().id, build)
	planner := labs.claim()
	verify.Equal(t, planner.id, plan)
	verify.Equal(t, w.claim().id, second)
	verify.Equal(t, subjectOf(planner.TaskIDToken(w.ctx, 0, "cloud")), "tenant=labs:repo=labs/labs/infra:op=plan:env=:dir=app:ws=default")
}

func TestAClaimIsJudgedForItsTenant(t *testing.T) {
	labs := newWorld(t).labs()
	refused := map[uuid.UUID]string{
		labs.queueIn(placement.Place{Pool: "labs-main", Environment: "operators"}): `no environment "operators" may plan`,
		labs.queueBuild(true): `the pool "labs-main" may not plan this for a fork`,
	}
	allowed := labs.queueIn(placement.Place{Pool: "labs-main"})

	verify.Equal(t, labs.claim().id, allowed)
	for id, want := range refused {
		var got string
		must.Do(labs.Pool.QueryRow(labs.ctx, `SELECT error FROM runs WHERE id = $1 AND state = 'finished'`, id).Scan(&got))
		if !strings.Contains(got, want) {
			t.Errorf("the run ended with %q, want %q", got, want)
		}
	}
}
