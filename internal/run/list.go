package run

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
)

// Statuses lists the values of [Overview.Status].
var Statuses = []string{"queued", "running", "succeeded", "failed", "aborted", "lost"}

// Overview is a run as people see it.
type Overview struct {
	ID          uuid.UUID     `json:"id"`
	Kind        protocol.Kind `json:"kind" jsonschema:"enum=plan,enum=apply,enum=build"`
	Status      string        `json:"status" jsonschema:"enum=queued,enum=running,enum=succeeded,enum=failed,enum=aborted,enum=lost"`
	Repository  string        `json:"repository"`
	Pull        int           `json:"pull_number,omitempty"`
	Schedule    string        `json:"drift_schedule,omitempty"`
	Head        string        `json:"head"`
	DestBranch  string        `json:"dest_branch"`
	RequestedBy string        `json:"requested_by"`
	Route       Route         `json:"route" jsonschema_description:"How it came to be, such as autoplan, apply or drift."`
	Worker      string        `json:"worker"`
	Attempt     int           `json:"attempt"`
	Error       string        `json:"error,omitempty"`
	CreatedAt   time.Time     `json:"created_at"`
	StartedAt   *time.Time    `json:"started_at,omitempty"`
	EndedAt     *time.Time    `json:"ended_at,omitempty"`

	seq int64
}

// Detail is a run with its dirspaces.
type Detail struct {
	Overview
	Dirspaces []TaskOverview `json:"dirspaces"`
}

// TaskOverview is what a run did in one dirspace. An apply has the counts of its plan.
type TaskOverview struct {
	Dir       string           `json:"dir"`
	Workspace string           `json:"workspace"`
	Outcome   protocol.Outcome `json:"outcome,omitempty" jsonschema:"enum=succeeded,enum=failed,enum=interrupted,enum=skipped"`
	Add       int              `json:"add"`
	Change    int              `json:"change"`
	Replace   int              `json:"replace"`
	Destroy   int              `json:"destroy"`
	Error     string           `json:"error,omitempty"`
}

// Filter narrows a listing. A zero field leaves everything in.
type Filter struct {
	Repository string
	Pull       int
	Kind       protocol.Kind
	Status     string
}

func selectOverviews(ctx context.Context, db postgres.Querier, rest string, args ...any) ([]Overview, error) {
	rows, _ := db.Query(ctx, `
		SELECT id, kind, status, repository, coalesce(pull_number, 0), coalesce(drift_schedule, ''), head, dest_branch, requested_by, route,
			worker, attempt, error, created_at, started_at, ended_at, seq
		FROM run_overviews `+rest, args...)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (o Overview, err error) {
		err = row.Scan(&o.ID, &o.Kind, &o.Status, &o.Repository, &o.Pull, &o.Schedule, &o.Head, &o.DestBranch, &o.RequestedBy, &o.Route,
			&o.Worker, &o.Attempt, &o.Error, &o.CreatedAt, &o.StartedAt, &o.EndedAt, &o.seq)
		return o, err
	})
	if err != nil {
		return nil, fmt.Errorf("list runs: %w", err)
	}
	return found, nil
}

// List returns a tenant's runs, the newest first.
func List(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (page.Page[Overview], error) {
	before, err := page.Start(p, int64(math.MaxInt64))
	if err != nil {
		return page.Page[Overview]{}, err
	}
	found, err := selectOverviews(ctx, db, `
		WHERE tenant_id = $1 AND seq < $2 AND lower($3) IN ('', lower(repository), via || ':' || lower(repository))
			AND ($4::bigint = 0 OR pull_number = $4) AND $5 IN ('', kind) AND ($6 = '' OR status = $6)
		ORDER BY seq DESC LIMIT $7`, tenant, before, f.Repository, f.Pull, f.Kind, f.Status, p.Fetch())
	return page.Cut(p, found, func(o Overview) int64 { return o.seq }), err
}

// Describe returns one of a tenant's runs.
func Describe(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID) (Detail, error) {
	found, err := selectOverviews(ctx, db, `WHERE tenant_id = $1 AND id = $2`, tenant, id)
	if err != nil {
		return Detail{}, err
	} else if len(found) == 0 {
		return Detail{}, refusal.NotFound.Errorf("there is no run %s; `stategraph runs list` names them", id)
	}
	rows, _ := db.Query(ctx, `
		SELECT t.dir, t.workspace, coalesce(t.result->>'outcome', ''), coalesce(t.result->>'error', ''), coalesce(p.result->'changes', t.result->'changes', '{}')
		FROM tasks t LEFT JOIN tasks p ON (p.run_id, p.position) = (t.plan_run_id, t.plan_position) WHERE t.run_id = $1 ORDER BY t.position`, id)
	tasks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (t TaskOverview, err error) {
		var c protocol.Changes
		err = row.Scan(&t.Dir, &t.Workspace, &t.Outcome, &t.Error, &c)
		t.Add, t.Change, t.Replace, t.Destroy = c.Add, c.Change, len(c.Replace), len(c.Destroy)
		return t, err
	})
	if err != nil {
		return Detail{}, fmt.Errorf("read the dirspaces of a run: %w", err)
	}
	return Detail{Overview: found[0], Dirspaces: tasks}, nil
}

// TenantOf says whose a run is, or returns ErrNotFound.
func TenantOf(ctx context.Context, db postgres.Querier, id uuid.UUID) (tenant uuid.UUID, err error) {
	err = db.QueryRow(ctx, `SELECT tenant_id FROM runs WHERE id = $1`, id).Scan(&tenant)
	return tenant, orElse(err, ErrNotFound)
}
