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
	"stategraph/tagquery"
)

// Filter narrows a listing. A zero field leaves everything in.
type Filter struct {
	// Repository is a path, or INSTALLATION:PATH. Like User, it may be in any case.
	Repository string
	Pull       int
	Schedule   string
	User       string
	Kind       protocol.Kind
	Status     string
	// Tags keeps the runs in which some dirspace matches, by the tags that it had when it was planned.
	Tags tagquery.Query
}

// Found is a page of runs.
type Found struct {
	page.Page[Overview]
	// BackTo is set if a search by tags stopped before its page was full. It is when the last run that was tried was queued.
	BackTo time.Time
}

// List returns a tenant's runs, the newest first. With a tag query, a page that is short or empty may yet have a next.
func List(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (page.Page[Overview], error) {
	found, err := Search(ctx, db, tenant, f, p)
	return found.Page, err
}

// Search is List, and says how far it looked. Its cost does not grow with the number of runs.
func Search(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (found Found, err error) {
	s := search{Filter: f, db: db, tenant: tenant}
	if s.before, err = page.Start(p, int64(math.MaxInt64)); err != nil {
		return found, err
	}
	var (
		seqs    []int64
		stopped int64
	)
	if f.Tags.IsEmpty() {
		seqs, err = s.newest(ctx, p.Fetch())
	} else {
		seqs, stopped, err = s.tagged(ctx, p.Fetch())
	}
	if err != nil {
		return found, fmt.Errorf("search runs: %w", err)
	}
	runs, err := selectOverviews(ctx, db, `WHERE seq = ANY($1) ORDER BY seq DESC`, seqs)
	if err != nil {
		return found, err
	}
	if found.Page = page.Cut(p, runs, func(o Overview) int64 { return o.seq }); found.Next == "" && stopped != 0 {
		found.Next = page.Cursor(stopped)
		err = db.QueryRow(ctx, `SELECT created_at FROM runs WHERE seq = $1`, stopped).Scan(&found.BackTo)
	}
	return found, err
}

// search finds the seqs of the runs that pass a filter and are older than before.
type search struct {
	Filter
	db     postgres.Querier
	tenant uuid.UUID
	before int64
}

// namedRepositories selects those of the tenant that the filter leaves in.
const namedRepositories = `SELECT id FROM repositories WHERE tenant_id = @tenant AND lower(@repository) IN ('', lower(path), via || ':' || lower(path))`

// owners returns the narrowest column of runs that the filter speaks of, and a query for the values that pass.
func (s search) owners() (column, query string) {
	switch {
	case s.Pull != 0:
		return "pull_id", `SELECT id FROM pull_requests WHERE number = @pull AND @schedule = '' AND repository_id IN (` + namedRepositories + `)`
	case s.Schedule != "":
		return "drift_id", `SELECT id FROM drift_schedules WHERE name = @schedule AND repository_id IN (` + namedRepositories + `)`
	case s.Repository != "":
		return "repository_id", namedRepositories
	}
	return "tenant_id", `SELECT @tenant::uuid AS id`
}

// byUser is left out when it says nothing, since a condition that may or may not apply can use no index.
func (s search) byUser() string {
	if s.User == "" {
		return ""
	}
	return ` AND lower(requested_by) = lower(@user)`
}

func (s search) args(limit int) pgx.NamedArgs {
	return pgx.NamedArgs{
		"tenant": s.tenant, "repository": s.Repository, "pull": s.Pull, "schedule": s.Schedule, "user": s.User,
		"kinds": oneOrAll(s.Kind, Kinds), "statuses": oneOrAll(s.Status, Statuses), "before": s.before, "limit": limit,
	}
}

func oneOrAll[T ~string](one T, all []T) []T {
	if one == "" {
		return all
	}
	return []T{one}
}

func (s search) seqs(ctx context.Context, query string, args pgx.NamedArgs) ([]int64, error) {
	rows, _ := s.db.Query(ctx, query, args)
	return pgx.CollectRows(rows, pgx.RowTo[int64])
}

// newest goes by all of the filter but its tags. It reads one range of an index for each owner, kind and status, and
// merges them, so it never passes over a run that it does not want.
func (s search) newest(ctx context.Context, limit int) ([]int64, error) {
	column, owners := s.owners()
	return s.seqs(ctx, `
		SELECT r.seq FROM (`+owners+`) o, unnest(@kinds::text[]) k, unnest(@statuses::text[]) s, LATERAL (
			SELECT seq FROM runs WHERE `+column+` = o.id AND kind = k AND status = s AND seq < @before`+s.byUser()+`
			ORDER BY seq DESC LIMIT @limit) r
		ORDER BY r.seq DESC LIMIT @limit`, s.args(limit))
}

// among is newest for when only a few runs can pass.
func (s search) among(ctx context.Context, seqs []int64, limit int) ([]int64, error) {
	column, owners := s.owners()
	args := s.args(limit)
	args["seqs"] = seqs
	return s.seqs(ctx, `
		WITH few AS MATERIALIZED (SELECT seq, `+column+`, kind, status, requested_by FROM runs WHERE seq = ANY(@seqs))
		SELECT seq FROM few WHERE `+column+` IN (`+owners+`) AND kind = ANY(@kinds) AND status = ANY(@statuses)`+s.byUser()+`
		ORDER BY seq DESC LIMIT @limit`, args)
}
