package audit

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

// Record is an entry as it was stored.
type Record struct {
	At   time.Time `json:"at"`
	Repo string    `json:"repository" jsonschema_description:"Empty for the tenant's administration."`
	Entry
	Tenant string `json:"tenant"`

	id int64
}

// Filter narrows a listing. A zero field leaves everything in.
type Filter struct {
	Repository uuid.UUID
	Pull       int
	// Actor is matched whatever its case, as the forges do. NAME also finds a member's console:NAME and api:NAME.
	Actor   string
	Action  string
	Outcome Outcome
	// Since is included, and Until is not.
	Since, Until time.Time
	// Last keeps only that many of the newest.
	Last int
}

// selection is a filter as SQL. It has only the conditions that are set, so that the planner can pick their index.
type selection struct {
	conditions []string
	args       pgx.NamedArgs
}

func (f Filter) selection() selection {
	s := selection{conditions: []string{"true"}, args: pgx.NamedArgs{
		"repository": f.Repository, "pull": f.Pull, "actor": postgres.Text(f.Actor), "action": postgres.Text(f.Action),
		"outcome": f.Outcome, "since": f.Since, "until": f.Until, "last": f.Last,
	}}
	s.require(f.Repository != uuid.Nil, `repository_id = @repository`)
	s.require(f.Pull != 0, `pull_number = @pull::bigint`)
	s.require(f.Actor != "", filedAs("actor")+` = `+filedAs("@actor")+` AND lower(@actor) IN (lower(actor), regexp_replace(lower(actor), '^[a-z]+:', ''))`)
	s.require(f.Action != "", `action = @action`)
	s.require(f.Outcome != "", `outcome = @outcome`)
	s.require(!f.Since.IsZero(), `at >= @since`)
	s.require(!f.Until.IsZero(), `at < @until`)
	return s
}

// filedAs is the expression under which the index has an actor.
func filedAs(actor string) string {
	return `left(regexp_replace(lower(` + actor + `), '^(console|api):', ''), 200)`
}

func (s *selection) require(wanted bool, condition string) {
	if wanted {
		s.conditions = append(s.conditions, condition)
	}
}

// order is a direction of ORDER BY.
type order string

const (
	oldestFirst order = "ASC"
	newestFirst order = "DESC"
)

// each names repositories by label, which is one of package repo's.
func (s selection) each(ctx context.Context, db postgres.Querier, in order, label string, visit func(Record) error) error {
	// The best index depends on the values, so the statement is not prepared: a kept plan would not see them.
	rows, _ := db.Query(ctx, `
		SELECT a.id, a.at, t.name, coalesce(`+label+`, ''), a.pull_number, a.commit_id, a.actor, a.action, a.outcome, a.details
		FROM (SELECT * FROM audit_entries WHERE `+strings.Join(s.conditions, " AND ")+` ORDER BY at DESC, id DESC LIMIT nullif(@last::bigint, 0)) a
			JOIN tenants t ON t.id = a.tenant_id LEFT JOIN repositories r ON r.id = a.repository_id
		ORDER BY a.at `+string(in)+`, a.id `+string(in), pgx.QueryExecModeCacheDescribe, s.args)
	defer rows.Close()
	for rows.Next() {
		var r Record
		if err := rows.Scan(&r.id, &r.At, &r.Tenant, &r.Repo, &r.Pull, &r.Commit, &r.Actor, &r.Action, &r.Outcome, &r.Details); err != nil {
			return fmt.Errorf("read the audit record: %w", err)
		}
		r.At = r.At.UTC()
		if err := visit(r); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("read the audit record: %w", err)
	}
	return nil
}

// Each calls visit with the entries of all tenants, oldest first. Nothing prunes the record, so it is never held whole.
func Each(ctx context.Context, db postgres.Querier, f Filter, visit func(Record) error) error {
	return f.selection().each(ctx, db, oldestFirst, repo.OperatorLabel, visit)
}
