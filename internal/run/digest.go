package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/dirspace"
	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

// Totals counts what plans do.
type Totals struct {
	Add     int `json:"add"`
	Change  int `json:"change"`
	Replace int `json:"replace"`
	Destroy int `json:"destroy"`
	// HasChanges is also true for what has no count, such as a change to an output.
	HasChanges bool `json:"has_changes"`
}

// tasksWithPlans joins each task t to the task p whose plan it applies, if it applies one.
const tasksWithPlans = `tasks t LEFT JOIN tasks p ON (p.run_id, p.position) = (t.plan_run_id, t.plan_position)`

// sumUp stores what a listing shows of the results of run $1, which would be too slow to read for each row.
const sumUp = `
	UPDATE runs SET (totals, task_failed) = (
		SELECT jsonb_build_object(
			'add', sum((made #> '{changes,add}')::bigint), 'change', sum((made #> '{changes,change}')::bigint),
			'replace', sum(jsonb_array_length(made #> '{changes,replace}')), 'destroy', sum(jsonb_array_length(made #> '{changes,destroy}')),
			'has_changes', bool_or((made -> 'has_changes')::boolean)),
			coalesce(bool_or(t.result->>'outcome' <> 'succeeded'), false)
		FROM ` + tasksWithPlans + `, coalesce(p.result, t.result) made WHERE t.run_id = $1)
	WHERE id = $1`

// namedDirspaces is how many of its dirspaces a digest names.
const namedDirspaces = 3

// Digest says at a glance what a run was about.
type Digest struct {
	Overview
	// Label is the repository's path, qualified if another installation has it too.
	Label string
	// Title is the pull request's.
	Title string
	// First holds the first few of the run's dirspaces, and Others counts the rest.
	First  []dirspace.Key
	Others int
	// Totals are those of a plan that has finished, or of the plans that an apply applies.
	Totals Totals
}

// Digests adds to the overviews of some runs.
func Digests(ctx context.Context, db postgres.Querier, runs []Overview) ([]Digest, error) {
	ids := make([]uuid.UUID, len(runs))
	for i, o := range runs {
		ids[i] = o.ID
	}
	rows, _ := db.Query(ctx, `
		SELECT n - 1, `+repo.Label+`, coalesce((SELECT title FROM pull_requests WHERE id = u.pull_id), ''), u.totals,
			(SELECT jsonb_agg(jsonb_build_object('dir', dir, 'workspace', workspace) ORDER BY position) FROM tasks WHERE run_id = u.id AND position < $2),
			greatest(0, (SELECT max(position) FROM tasks WHERE run_id = u.id) + 1 - $2)
		FROM unnest($1::uuid[]) WITH ORDINALITY asked (id, n) JOIN runs u USING (id) JOIN repositories r ON r.id = u.repository_id
		ORDER BY n`, ids, namedDirspaces)
	digests, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (d Digest, err error) {
		var i int
		err = row.Scan(&i, &d.Label, &d.Title, &d.Totals, &d.First, &d.Others)
		d.Overview = runs[i]
		return d, err
	})
	if err != nil {
		return nil, fmt.Errorf("sum up runs: %w", err)
	}
	return digests, nil
}
