package workerapi_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/workers"
)

func (w *world) workers() []workers.Worker {
	return must.Get(workers.List(w.ctx, w.Pool, w.pull.Repo.Tenant))
}

func (w *world) alive(pool string) int {
	return must.Get(workers.Alive(w.ctx, w.Pool, w.pull.Repo.Tenant, pool))
}

func (w *world) lastHeard(ago time.Duration) {
	must.Get(w.Pool.Exec(w.ctx, `UPDATE workers SET seen_at = now() - $1::interval`, ago))
}

func TestAWorkerIsAliveWhileItPollsOrWorks(t *testing.T) {
	w := newWorld(t)
	verify.Equal(t, w.alive(""), 0)
	plan := w.queuePlan("app")
	worker := w.claim()
	listed := w.workers()
	verify.Equal(t, listed, []workers.Worker{{
		Name: "worker", BuiltIn: true, Alive: true, SeenAt: listed[0].SeenAt,
		Runs: []workers.Run{{ID: plan.ID, Kind: protocol.Plan, Repository: "acme/infra", Pull: 1}},
	}})
	verify.Equal(t, w.alive("another"), 0)
	verify.Equal(t, must.Get(workers.Alive(w.ctx, w.Pool, uuid.New(), "")), 0)

	w.lastHeard(time.Hour)
	verify.Equal(t, w.alive(""), 1)
	w.endLeases()
	verify.Equal(t, w.alive(""), 0)

	must.Get(worker.Heartbeat(w.ctx))
	w.endLeases()
	verify.Equal(t, w.alive(""), 1)
}

func TestAWorkerIsNotWrittenAtEveryPoll(t *testing.T) {
	w := newWorld(t)
	w.planned("app")
	w.lastHeard(time.Hour)
	w.planned("app")
	verify.Equal(t, w.alive(""), 0)
}

func TestWorkersAreForgotten(t *testing.T) {
	w := newWorld(t)
	rows := func() (n int) {
		must.Do(w.Pool.QueryRow(w.ctx, `SELECT count(*) FROM workers`).Scan(&n))
		return n
	}
	for i := range 510 {
		w.api.Workers.Polled(w.ctx, workers.Identity{Tenant: tenant.OperatorName, Name: strconv.Itoa(i)})
	}
	verify.Equal(t, rows(), 500)
	w.lastHeard(workers.Memory + time.Minute)
	verify.Equal(t, len(w.workers()), 0)
	w.planned("app")
	verify.Equal(t, rows(), 1)
}
