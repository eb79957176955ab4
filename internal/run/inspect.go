package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/placement"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
	"stategraph/internal/scope"
)

// Particulars is all that people are told of a run as a whole.
type Particulars struct {
	Digest
	State State
	Place placement.Place
	// DriftID is zero unless a drift schedule owns it.
	DriftID                         int64
	Cancelled, AfterMerge, FromFork bool
	// Delay and Mishap are as in [Run].
	Delay, Mishap string
	// Gates are the hooks', which hold for every dirspace.
	Gates    []protocol.Gate
	LogBytes int
}

// Inspect returns the particulars of one of a tenant's runs, or ErrNotFound.
func Inspect(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (p Particulars, err error) {
	// The state comes first: whoever stops watching a run that has ended must not be left with an earlier status.
	err = db.QueryRow(ctx, `
		SELECT state, pool, environment, coalesce(drift_id, 0), cancelled, after_merge, from_fork, delay, mishap, findings->'gates', log_bytes
		FROM runs WHERE tenant_id = $1 AND id = $2`, tenant, id).
		Scan(&p.State, &p.Place.Pool, &p.Place.Environment, &p.DriftID, &p.Cancelled, &p.AfterMerge, &p.FromFork, &p.Delay, &p.Mishap, &p.Gates, &p.LogBytes)
	if err != nil {
		return p, orElse(err, ErrNotFound)
	}
	found, err := Find(ctx, db, tenant, id)
	if err != nil {
		return p, err
	}
	digests, err := Digests(ctx, db, []Overview{found})
	if err != nil {
		return p, err
	}
	p.Digest = digests[0]
	return p, nil
}

// Work is how far a task has come.
type Work struct {
	Position int
	dirspace.Key
	Op protocol.Op
	// Started is true once the latest attempt has logged a step of it.
	Started bool
	// Outcome is empty until it has ended.
	Outcome protocol.Outcome
	Error   string
	Gates   []protocol.Gate
	Engine  protocol.Engine

	// The rest is of its own plan, or of the one that it applies, which is PlanRun's.
	PlanRun *uuid.UUID
	Planned bool
	Totals  Totals
	// Changes has only the first few of its addresses.
	Changes protocol.Changes
	// Scope has only its counts.
	Scope  *scope.Summary
	Radius *protocol.Radius
}

// Works returns a run's tasks in order, each with at most so many addresses that it destroys, and as many that it replaces.
func Works(ctx context.Context, db postgres.Querier, of Overview, addresses int) ([]Work, error) {
	rows, _ := db.Query(ctx, `
		SELECT t.position, t.dir, t.workspace, coalesce(t.spec->>'op', ''),
			t.position IN (SELECT task FROM log_steps WHERE run_id = $1 AND attempt = $2 AND task IS NOT NULL),
			coalesce(own.outcome, ''), coalesce(own.error, ''), own.gates, coalesce(own.engine, '{}'), t.plan_run_id,
			coalesce(plan.outcome = 'succeeded' AND coalesce(p.spec, t.spec)->>'op' IN ('plan', 'plan_destroy'), false), coalesce(plan.has_changes, false),
			coalesce(jsonb_array_length(plan.changes->'replace'), 0), coalesce(jsonb_array_length(plan.changes->'destroy'), 0),
			coalesce(plan.changes || jsonb_build_object(
				'replace', jsonb_path_query_array(plan.changes, '$.replace[0 to $n - 1]', vars),
				'destroy', jsonb_path_query_array(plan.changes, '$.destroy[0 to $n - 1]', vars)), '{}'),
			plan.scope - '{slice,why,apart,left_out,later,owned}'::text[], plan.radius
		FROM `+tasksWithPlans+`, jsonb_build_object('n', $3::integer) vars,
			jsonb_to_record(t.result) own (outcome text, error text, gates jsonb, engine jsonb),
			jsonb_to_record(coalesce(p.result, t.result)) plan (outcome text, has_changes boolean, changes jsonb, scope jsonb, radius jsonb)
		WHERE t.run_id = $1 ORDER BY t.position`, of.ID, of.Attempt, addresses)
	works, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (w Work, err error) {
		err = row.Scan(&w.Position, &w.Dir, &w.Workspace, &w.Op, &w.Started, &w.Outcome, &w.Error, &w.Gates, &w.Engine, &w.PlanRun,
			&w.Planned, &w.Totals.HasChanges, &w.Totals.Replace, &w.Totals.Destroy, &w.Changes, &w.Scope, &w.Radius)
		w.Totals.Add, w.Totals.Change = w.Changes.Add, w.Changes.Change
		return w, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the tasks of a run: %w", err)
	}
	return works, nil
}

// PlanTexts returns, by position, the first so many characters of the plans that some tasks made or apply.
func PlanTexts(ctx context.Context, db postgres.Querier, of Overview, tasks []int, length int) (map[int]string, error) {
	var (
		position int
		text     string
	)
	texts := map[int]string{}
	rows, _ := db.Query(ctx, `
		SELECT t.position, substr(coalesce(p.output, t.output), 1, $3) FROM `+tasksWithPlans+` WHERE t.run_id = $1 AND t.position = ANY($2)`,
		of.ID, tasks, length)
	_, err := pgx.ForEachRow(rows, []any{&position, &text}, func() error {
		texts[position] = text
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the plans of a run: %w", err)
	}
	return texts, nil
}

// Wait is what stands between a queued run and a worker.
type Wait struct {
	// Build is the run of a builder that an apply waits for, or nil.
	Build *uuid.UUID
	// Ahead counts the runs that its pool takes first, and Running those that the pool is working on.
	Ahead, Running int
	// Job is the one that has been started for it, if any.
	Job string
}

// WaitOf looks at the queue as [Queue.Claim] does.
func WaitOf(ctx context.Context, db postgres.Querier, of Overview) (w Wait, err error) {
	err = db.QueryRow(ctx, `
		SELECT (SELECT b.id FROM runs q, `+awaitedBuilds+` AND q.id = me.id LIMIT 1),
			(SELECT count(*) FROM runs q WHERE (tenant_id, pool, state) = (me.tenant_id, me.pool, 'queued') AND seq < me.seq AND NOT (`+awaitsBuild+`)),
			(SELECT count(*) FROM runs WHERE (tenant_id, pool) = (me.tenant_id, me.pool) AND state IN ('claimed', 'running')),
			coalesce((SELECT job FROM tickets WHERE run_id = me.id AND attempt > me.attempt), '')
		FROM runs me WHERE id = $1`, of.ID).Scan(&w.Build, &w.Ahead, &w.Running, &w.Job)
	if err != nil {
		return w, fmt.Errorf("see why a run is queued: %w", err)
	}
	return w, nil
}
