package drift

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/config"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
)

// Activity is what a schedule is doing.
type Activity string

// The activities.
const (
	// Waiting is for its next time, and Requested for the start of a cycle that someone asked for.
	Waiting   Activity = "waiting"
	Requested Activity = "requested"
	Running   Activity = "running"
	// Stopped lasts until the default branch's config is mended.
	Stopped Activity = "stopped"
)

// Overview is a schedule as its tenant's members see it.
type Overview struct {
	ID         int64  `json:"id"`
	Repository string `json:"repository"`
	Name       string `json:"name"`
	Terms
	Issues      config.GroupBy `json:"issues,omitempty" jsonschema_description:"The group_by of its issues, if it opens any."`
	Activity    Activity       `json:"activity" jsonschema:"enum=waiting,enum=requested,enum=running,enum=stopped"`
	RequestedBy string         `json:"requested_by,omitempty"`

	Cycle       int        `json:"cycle" jsonschema_description:"How many times it has run."`
	StartedAt   *time.Time `json:"started_at,omitempty"`
	StartedBy   string     `json:"started_by,omitempty" jsonschema_description:"Who last ran it, if that was by hand."`
	CancelledBy string     `json:"cancelled_by,omitempty"`
	LastRun     *uuid.UUID `json:"last_run,omitempty" jsonschema_description:"The latest plan or apply since started_at."`
	NextAt      *time.Time `json:"next_at,omitempty"`

	Findings Tally `json:"findings"`
	// Problem and Failure are its repository's [Trouble].
	Problem string `json:"config_problem,omitempty"`
	Failure string `json:"branch_failure,omitempty" jsonschema_description:"Why the default branch could not be read."`
	// IssueFailure is why the forge did not take an issue, if it did not.
	IssueFailure string `json:"issue_failure,omitempty"`

	site site
}

// Tally counts a schedule's dirspaces. Each is in one count.
type Tally struct {
	Failed     int `json:"failed"`
	Drifted    int `json:"drifted"`
	Skipped    int `json:"skipped"`
	Reconciled int `json:"reconciled"`
	Unplanned  int `json:"unplanned"`
	Clean      int `json:"clean"`
}

// Notable is how many findings come before those that have nothing to say.
func (t Tally) Notable() int { return t.Failed + t.Drifted + t.Skipped + t.Reconciled }

// Total is how many there are.
func (t Tally) Total() int { return t.Notable() + t.Unplanned + t.Clean }

func tally(byRank map[rank]int) Tally {
	return Tally{
		Failed: byRank[rankFailed], Drifted: byRank[rankDrifted], Skipped: byRank[rankSkipped],
		Reconciled: byRank[rankReconciled], Unplanned: byRank[rankUnplanned], Clean: byRank[rankClean],
	}
}

func selectOverviews(ctx context.Context, db postgres.Querier, tenant uuid.UUID, rest string, args ...any) ([]Overview, error) {
	rows, _ := db.Query(ctx, `
		SELECT s.id, o.label, s.name, s.terms, s.group_by, s.running, s.requested_by, s.cycle, s.started_at, s.started_by, s.cancelled_by, s.next_at,
			(SELECT id FROM (SELECT id, revision FROM runs WHERE drift_id = s.id ORDER BY seq DESC LIMIT 1) u WHERE revision = s.cycle),
			(SELECT jsonb_object_agg(rank, n) FROM (SELECT rank, count(*) AS n FROM drift_findings WHERE drift_id = s.id GROUP BY rank) f),
			coalesce((SELECT max(failure) FROM drift_issues WHERE drift_id = s.id AND due_at IS NOT NULL), ''),
			coalesce(d.problem, ''), coalesce(d.failure, ''), o.forge, o.clone_url
		FROM drift_schedules s JOIN (SELECT id, forge, clone_url, `+repo.Label+` AS label FROM repositories r) o ON o.id = s.repository_id
			LEFT JOIN drift_syncs d ON d.repository_id = s.repository_id
		WHERE s.tenant_id = $1 AND s.definition <> '' AND `+rest, append([]any{tenant}, args...)...)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (o Overview, err error) {
		var (
			running bool
			byRank  map[rank]int
		)
		err = row.Scan(&o.ID, &o.Repository, &o.Name, &o.Terms, &o.Issues, &running, &o.RequestedBy, &o.Cycle, &o.StartedAt, &o.StartedBy, &o.CancelledBy,
			&o.NextAt, &o.LastRun, &byRank, &o.IssueFailure, &o.Problem, &o.Failure, &o.site.forge, &o.site.cloneURL)
		switch o.Findings = tally(byRank); {
		case running:
			o.Activity = Running
		case o.NextAt == nil:
			o.Activity = Stopped
		case o.RequestedBy != "":
			o.Activity = Requested
		default:
			o.Activity = Waiting
		}
		return o, err
	})
	if err != nil {
		return nil, fmt.Errorf("list drift schedules: %w", err)
	}
	return found, nil
}

// Overviews lists a tenant's schedules by repository and name.
func Overviews(ctx context.Context, db postgres.Querier, tenant uuid.UUID, p page.Request) (page.Page[Overview], error) {
	type position struct {
		Repository, Name string
		ID               int64
	}
	after, err := page.Start(p, position{})
	if err != nil {
		return page.Page[Overview]{}, err
	}
	found, err := selectOverviews(ctx, db, tenant, `(o.label, s.name, s.id) > ($2, $3, $4) ORDER BY o.label, s.name, s.id LIMIT $5`,
		after.Repository, after.Name, after.ID, p.Fetch())
	return page.Cut(p, found, func(o Overview) position { return position{o.Repository, o.Name, o.ID} }), err
}

// Describe returns one of a tenant's schedules.
func Describe(ctx context.Context, db postgres.Querier, tenant uuid.UUID, id int64) (Overview, error) {
	found, err := selectOverviews(ctx, db, tenant, `s.id = $2`, id)
	if err != nil {
		return Overview{}, err
	} else if len(found) == 0 {
		return Overview{}, errNoSchedule
	}
	return found[0], nil
}

// Named returns the id of a tenant's schedule.
func Named(ctx context.Context, db postgres.Querier, tenant uuid.UUID, repository, name string) (id int64, err error) {
	in, err := repo.Named(ctx, db, tenant, repository)
	if err == nil {
		err = db.QueryRow(ctx, `SELECT id FROM drift_schedules WHERE repository_id = $1 AND name = $2`, in.ID, postgres.Text(name)).Scan(&id)
	}
	if errors.Is(err, pgx.ErrNoRows) || refusal.KindOf(err) == refusal.NotFound {
		return 0, errNoSchedule
	}
	return id, err
}

// Trouble keeps a repository's schedules from running.
type Trouble struct {
	Repository string
	// Problem is what is wrong with its config, and Failure why its default branch could not be read.
	Problem, Failure string
}

// Troubles returns those of up to limit of a tenant's repositories, the ones that are known to have schedules first.
func Troubles(ctx context.Context, db postgres.Querier, tenant uuid.UUID, limit int) ([]Trouble, error) {
	rows, _ := db.Query(ctx, `
		SELECT `+repo.Label+`, d.problem, d.failure FROM drift_syncs d JOIN repositories r ON r.id = d.repository_id
		WHERE d.tenant_id = $1 AND (d.problem <> '' OR d.failure <> '')
		ORDER BY NOT EXISTS (SELECT FROM drift_schedules WHERE repository_id = r.id AND definition <> ''), r.path LIMIT $2`, tenant, limit)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Trouble])
	if err != nil {
		return nil, fmt.Errorf("list what stops drift schedules: %w", err)
	}
	return found, nil
}
