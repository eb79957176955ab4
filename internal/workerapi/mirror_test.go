package workerapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/graph"
	"stategraph/internal/protocol"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	"stategraph/internal/vcs"
)

// stateOf is a state with an output and some resources.
func stateOf(lineage string, serial int, resources ...string) []byte {
	return fmt.Appendf(nil, `{"version": 4, "lineage": %q, "serial": %d, "outputs": {"of": {"value": %[1]q}}, "resources": [%[3]s]}`,
		lineage, serial, strings.Join(resources, ","))
}

// thing is the resource thing.NAME, which depends on some addresses.
func thing(name string, dependencies ...string) string {
	return fmt.Sprintf(`{"mode": "managed", "type": "thing", "name": %q, "instances": [{"attributes": {"password": "in the clear"}, "dependencies": %s}]}`,
		name, strings.ReplaceAll(fmt.Sprintf("%q", dependencies), " ", ","))
}

const (
	inBucket    = `{"bucket": "b", "key": "net"}`
	readsBucket = `{"mode": "data", "type": "terraform_remote_state", "name": "net", "instances": [{"attributes": {"backend": "s3", "config": ` + inBucket + `}}]}`
)

var (
	bucket   = tfstate.Backend{Type: "s3", Config: []byte(inBucket)}
	storedAs = tfstate.Backend{Type: "http", Config: []byte(`{"address": "https://stategraph.example.com/api/v1/states/stored/backend"}`)}
)

func (w *world) column(query string) []string {
	rows, _ := w.Pool.Query(w.ctx, query)
	return must.Get(pgx.CollectRows(rows, pgx.RowTo[string]))
}

func (w *world) graph() []string {
	return w.column(`SELECT s.name || ' ' || address FROM instances JOIN states s ON s.id = state_id WHERE until IS NULL ORDER BY 1`)
}

func (w *world) applyMirroring(dir string, backend tfstate.Backend, state []byte) {
	worker := w.applying(dir)
	must.Do(worker.PutMirror(w.ctx, 0, protocol.Mirror{Backend: backend, State: state}))
	must.Do(worker.PutResult(w.ctx, 0, succeeded))
	must.Do(worker.Finish(w.ctx, protocol.Finish{}))
}

// drifting returns the worker of a drift plan.
func (w *world) drifting(dir string) worker {
	r := w.queuePlan(dir)
	must.Get(w.Pool.Exec(w.ctx, `
		WITH d AS (INSERT INTO drift_schedules (tenant_id, repository_id, name) SELECT tenant_id, repository_id, id FROM runs WHERE id = $1 RETURNING id)
		UPDATE runs SET pull_id = NULL, drift_id = (SELECT id FROM d) WHERE id = $1`, r.ID))
	return w.claim()
}

func (w *world) store(name string, state []byte) {
	to := graph.Target{Tenant: w.pull.Repo.Tenant, Name: graph.ParseName(name)}
	must.Get(w.api.Graph.Put(w.ctx, to, graph.Upload{File: must.Get(tfstate.Parse(state)), Via: graph.Imported}))
}

// radiusOf returns what is kept of a plan's result.
func (w *world) radiusOf(dir string, result protocol.Result) *protocol.Radius {
	r := w.queuePlan(dir)
	worker := w.claim()
	result.Outcome, result.Changes.Replace = protocol.Succeeded, []string{"***", "thing.unknown", "thing.vpc"}
	must.Do(worker.PutResult(w.ctx, 0, result))
	must.Do(worker.Finish(w.ctx, protocol.Finish{}))
	kept := w.read(r.ID).Tasks[0].Result
	verify.Equal(w.t, kept.Basis, nil)
	return kept.Radius
}

func TestOnlyATaskAtWorkMayMirror(t *testing.T) {
	w := newWorld(t)
	mirror := protocol.Mirror{State: stateOf("a", 1, thing("vpc"))}
	w.queuePlan("net")
	planner := w.claim()
	verify.Equal(t, planner.Mirror, false)
	wantStatus(t, planner.PutMirror(w.ctx, 0, mirror), http.StatusForbidden)
	must.Do(planner.Finish(w.ctx, protocol.Finish{}))

	must.Do(w.queueApply(w.planned("net", "app")))
	worker := w.claim()
	verify.Equal(t, worker.Mirror, true)
	wantStatus(t, worker.PutMirror(w.ctx, 0, mirror), http.StatusForbidden)
	must.Do(worker.Start(w.ctx))
	wantStatus(t, worker.PutMirror(w.ctx, 2, mirror), http.StatusNotFound)
	wantStatus(t, worker.PutMirror(w.ctx, 0, protocol.Mirror{State: []byte(`{"version": 3}`)}), http.StatusBadRequest)
	must.Do(worker.PutResult(w.ctx, 1, succeeded))
	wantStatus(t, worker.PutMirror(w.ctx, 1, mirror), http.StatusForbidden)
	verify.Equal(t, w.graph(), []string{})

	// A lost apply still has its dirspace to itself, until it is resolved.
	w.vanish()
	must.Do(worker.PutMirror(w.ctx, 0, mirror))
	must.Do(run.Resolve(w.ctx, w.Pool, w.Jobs, worker.id))
	wantStatus(t, worker.PutMirror(w.ctx, 0, protocol.Mirror{State: stateOf("a", 2)}), http.StatusGone)
	verify.Equal(t, w.graph(), []string{"acme/infra//net thing.vpc"})
	verify.Equal(t, w.column(`SELECT attributes->>'password' FROM instances WHERE sealed IS NULL`), []string{tfstate.Placeholder})
}

func TestNoMirror(t *testing.T) {
	w := newWorld(t)
	w.applyMirroring("net", bucket, stateOf("a", 1, thing("vpc"), thing("route", "thing.vpc")))
	w.api.NoMirror = true
	verify.Equal(t, w.radiusOf("net", protocol.Result{}), nil)
	worker := w.applying("net")
	verify.Equal(t, worker.Mirror, false)
	wantStatus(t, worker.PutMirror(w.ctx, 0, protocol.Mirror{State: stateOf("a", 2)}), http.StatusForbidden)
}

func TestDriftPlanNeverUndoesAnApply(t *testing.T) {
	w := newWorld(t)
	early := w.drifting("net")
	verify.Equal(t, early.Mirror, true)
	w.applyMirroring("net", bucket, stateOf("a", 5, thing("applied")))
	late := w.drifting("net")

	for _, c := range []struct {
		by            worker
		lineage, name string
		serial        int
		want          string
	}{
		{early, "a", "older", 4, "applied"},
		{early, "b", "replaced", 9, "applied"},
		{late, "a", "less_masked", 5, "applied"},
		{late, "a", "rolled_back", 4, "rolled_back"},
		{early, "a", "newer", 6, "newer"},
	} {
		must.Do(c.by.PutMirror(w.ctx, 0, protocol.Mirror{State: stateOf(c.lineage, c.serial, thing(c.name))}))
		verify.Equal(t, w.graph(), []string{"acme/infra//net thing." + c.want})
	}
}

func TestMirrorGivesWayToAStoredState(t *testing.T) {
	w := newWorld(t)
	w.store("stored", stateOf("a", 1, thing("vpc")))
	// Another lineage means a state of the same name on another server.
	w.applyMirroring("net", storedAs, stateOf("b", 1, thing("vpc")))
	verify.Equal(t, w.graph(), []string{"acme/infra//net thing.vpc", "stored thing.vpc"})
	w.applyMirroring("net", storedAs, stateOf("a", 2, thing("other")))
	verify.Equal(t, w.graph(), []string{"stored thing.vpc"})
}

func TestRadiusNamesOnlyWhatTheRepositoryKnows(t *testing.T) {
	w := newWorld(t)
	forged := &protocol.Radius{Instances: 99}
	verify.Equal(t, w.radiusOf("net", protocol.Result{Radius: forged}), nil)

	mirrorIn := func(site, path, dir string, state []byte) {
		in := must.Get(repo.Adopt(w.ctx, w.Pool, w.pull.Repo.Tenant, site, vcs.Repo{ID: 2, Path: path, Via: site}))
		place := graph.Place{Repo: in, Key: dirspace.Key{Dir: dir, Workspace: "default"}}
		must.Do(w.api.Graph.Mirror(w.ctx, graph.Reflection{Place: place, File: must.Get(tfstate.Parse(state))}))
	}
	w.applyMirroring("net", bucket, stateOf("net", 1, thing("vpc"), thing("route", "thing.vpc")))
	w.applyMirroring("app", tfstate.Backend{}, stateOf("app", 1, readsBucket, thing("web", "data.terraform_remote_state.net")))
	w.applyMirroring("twin", tfstate.Backend{}, stateOf("twin", 1))
	mirrorIn("gitlab", "acme/infra", "twin", stateOf("namesake", 1, readsBucket))
	mirrorIn("github", "acme/private", "app", stateOf("private", 1, readsBucket))
	w.store("stored", stateOf("stored", 1, readsBucket))

	route := protocol.Dependent{Address: "thing.route"}
	verify.Equal(t, w.radiusOf("net", protocol.Result{Radius: forged}), &protocol.Radius{State: "acme/infra//net", Instances: 1, States: 1, Nearest: []protocol.Dependent{route}})
	verify.Equal(t, w.radiusOf("net", protocol.Result{ChangesOutputs: true}), &protocol.Radius{State: "acme/infra//net", Instances: 6, States: 5, Nearest: []protocol.Dependent{
		{Dir: "app", Workspace: "default", Address: "data.terraform_remote_state.net"}, route, {Dir: "app", Workspace: "default", Address: "thing.web"},
	}})
	verify.Equal(t, w.radiusOf("app", protocol.Result{ChangesOutputs: true}), nil)

	// A graph that cannot be read costs a plan only its radius.
	must.Get(w.Pool.Exec(w.ctx, `DROP TABLE edges CASCADE`))
	verify.Equal(t, w.radiusOf("net", protocol.Result{}), nil)
}

func TestRadiusInAStoredStateNeedsItsLineage(t *testing.T) {
	w := newWorld(t)
	resources := []string{thing("vpc")}
	for n := range 8 {
		resources = append(resources, thing(fmt.Sprint("route", n), "thing.vpc"))
	}
	w.store("stored", stateOf("random", 1, resources...))
	for _, guess := range []string{"", "guessed"} {
		verify.Equal(t, w.radiusOf("net", protocol.Result{Basis: &protocol.Basis{Backend: storedAs, Lineage: guess}}), nil)
	}
	radius := w.radiusOf("net", protocol.Result{Basis: &protocol.Basis{Backend: storedAs, Lineage: "random"}})
	verify.Equal(t, fmt.Sprint(radius.State, " ", radius.Instances, len(radius.Nearest)), "stored 8 5")
}
