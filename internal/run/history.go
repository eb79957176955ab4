package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/postgres"
)

// unsettled is true of a run r of which more may be said. An index repeats it, since a schedule's runs have no end.
const unsettled = `(r.reported <> r.state OR r.state = 'finished' AND NOT r.outdated)`

// History returns the runs that can still matter to their owner, oldest first: all but those of earlier
// revisions that nothing more will be said of. A pull request's applies always matter.
func History(ctx context.Context, db postgres.Querier, of Owner, revision int) ([]*Run, error) {
	// One statement, so that a run that ends meanwhile is seen either whole or not at all. The array keeps the planner,
	// which takes most runs to be unsettled, from reading all tasks.
	rows, _ := db.Query(ctx, `
		SELECT r.id, r.kind, r.state, r.revision, r.round, r.head, r.dest_branch, r.snapshot, r.after_merge, r.parallel, r.from_fork,
			r.requested_by, r.comment_id, r.attempt, r.worker, r.cancelled, r.error, r.start_tick, r.reported, r.outdated,
			r.route, r.pool, r.environment, r.delay, r.mishap,
			CASE WHEN t.position > 0 THEN '{}' WHEN r.reported = r.state THEN r.findings - 'steps' ELSE r.findings END,
			t.spec, t.apply_steps, t.source, t.undoes, t.destroys, t.plan_run_id, coalesce(t.plan_position, 0),
			CASE WHEN r.reported = r.state THEN (t.result - 'steps') #- '{scope,why}' ELSE t.result END,
			CASE WHEN r.reported = r.state THEN '' ELSE t.output END, t.plan_digest, t.plan IS NOT NULL, t.plan_loss, t.end_tick
		FROM runs r JOIN tasks t ON t.run_id = r.id
		WHERE r.id = ANY(ARRAY(
			SELECT id FROM runs r WHERE pull_id = $1 AND (kind = 'apply' OR revision = $2 OR `+unsettled+`)
				OR drift_id = $3 AND revision = $2 OR drift_id = $3 AND `+unsettled+`))
		ORDER BY r.seq, t.position`, of.PullID, revision, of.DriftID)
	defer rows.Close()

	var runs []*Run
	for rows.Next() {
		var (
			r        Run
			t        Task
			planRun  *uuid.UUID
			planTask int
			output   string
		)
		err := rows.Scan(&r.ID, &r.Kind, &r.State, &r.Revision, &r.Round, &r.Head, &r.DestBranch, &r.Snapshot, &r.AfterMerge, &r.Parallel, &r.FromFork,
			&r.RequestedBy, &r.CommentID, &r.Attempt, &r.Worker, &r.Cancelled, &r.Error, &r.StartTick, &r.Reported, &r.Outdated,
			&r.Route, &r.Place.Pool, &r.Place.Environment, &r.Delay, &r.Mishap, &r.Findings,
			&t.Spec, &t.ApplySteps, &t.Source, &t.Undoes, &t.Destroys, &planRun, &planTask, &t.Result, &output, &t.PlanDigest, &t.HasPlan, &t.PlanLoss, &t.EndTick)
		if err != nil {
			return nil, fmt.Errorf("read runs: %w", err)
		}
		if planRun != nil {
			t.Applies = &Position{Run: *planRun, Task: planTask}
		}
		if t.Result != nil {
			t.Result.Output = output
		}
		if len(runs) == 0 || runs[len(runs)-1].ID != r.ID {
			runs = append(runs, &r)
		}
		last := runs[len(runs)-1]
		last.Tasks = append(last.Tasks, t)
	}
	return runs, rows.Err()
}

const (
	applyColumns = `t.dir, t.workspace, coalesce(p.number, 0), r.id, r.state, r.start_tick > 0, t.end_tick,
		coalesce(t.result->>'outcome' = 'succeeded', false), t.destroys, r.after_merge, r.dest_branch, t.source->>'dest', t.slice`
	applyTables = `tasks t JOIN runs r ON r.id = t.run_id LEFT JOIN pull_requests p ON p.id = r.pull_id`
)

func scanApply(row pgx.CollectableRow) (Apply, error) {
	var a Apply
	err := row.Scan(&a.Key.Dir, &a.Key.Workspace, &a.Pull, &a.Run, &a.State, &a.Started, &a.EndTick,
		&a.Succeeded, &a.Destroys, &a.AfterMerge, &a.DestBranch, &a.Dest, &a.Slice)
	return a, err
}

// AppliesSince lists a repository's applies that have not ended, or ended after a tick.
func AppliesSince(ctx context.Context, db postgres.Querier, repository uuid.UUID, tick int64) ([]Apply, error) {
	rows, _ := db.Query(ctx, `
		SELECT `+applyColumns+` FROM `+applyTables+`
		WHERE t.repository_id = $1 AND (t.applying OR t.end_tick > 0 AND t.end_tick > $2) ORDER BY r.seq, t.position`, repository, tick)
	return pgx.CollectRows(rows, scanApply)
}

// LastApplies returns the apply that ended last, for each of some dirspaces that has had one.
func LastApplies(ctx context.Context, db postgres.Querier, repository uuid.UUID, keys []dirspace.Key) ([]Apply, error) {
	var dirs, workspaces []string
	for _, k := range keys {
		dirs, workspaces = append(dirs, k.Dir), append(workspaces, k.Workspace)
	}
	rows, _ := db.Query(ctx, `
		SELECT a.* FROM unnest($2::text[], $3::text[]) k (dir, workspace), LATERAL (
			SELECT `+applyColumns+` FROM `+applyTables+`
			WHERE t.repository_id = $1 AND t.dir = k.dir AND t.workspace = k.workspace AND t.end_tick > 0
			ORDER BY t.end_tick DESC LIMIT 1) a`, repository, dirs, workspaces)
	return pgx.CollectRows(rows, scanApply)
}
