package pull

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

// Overview is a pull request as people see it.
type Overview struct {
	ID int64
	// Repository is a name that [repo.Named] takes.
	Repository               string
	Number                   int
	State                    vcs.PullState
	Draft                    bool
	Title, Author, URL       string
	SourceBranch, DestBranch string
	Head                     string
	// Stand is zero, and JudgedAt nil, until a decision has left a sheet.
	Stand    Stand
	JudgedAt *time.Time
	// Overtaken is true if it was ready to apply, and others have since locked or applied a dirspace of its own.
	Overtaken bool
	Locks     int
}

// overtaken is needed because a pull request that has not been refused is not woken by what others lock or apply.
const overtaken = `p.stand->>'tone' IS NOT DISTINCT FROM '` + string(Due) + `' AND EXISTS (
	SELECT FROM lock_parties own, jsonb_to_recordset(own.claims) AS claim (key jsonb), jsonb_to_record(claim.key) AS k ("Dir" text, "Workspace" text)
	WHERE (own.repository_id, own.number) = (p.repository_id, p.number) AND (
		EXISTS (
			SELECT FROM locks l
			WHERE (l.repository_id, l.dir, l.workspace) = (p.repository_id, k."Dir", k."Workspace") AND l.holder <> p.number AND l.taken_at > p.judged_at)
		OR p.judged_at < (
			SELECT n.ended_at FROM tasks t JOIN runs n ON n.id = t.run_id
			WHERE (t.repository_id, t.dir, t.workspace) = (p.repository_id, k."Dir", k."Workspace") AND t.end_tick > 0 ORDER BY t.end_tick DESC LIMIT 1)))`

const overviewColumns = `p.id, ` + repo.Label + `, p.number, p.state, p.draft, p.title, p.author, p.url, p.source_branch, p.dest_branch, p.head,
	p.stand, p.judged_at, ` + overtaken + `, (SELECT count(*) FROM locks WHERE repository_id = p.repository_id AND holder = p.number)`

func (o *Overview) fields() []any {
	return []any{
		&o.ID, &o.Repository, &o.Number, &o.State, &o.Draft, &o.Title, &o.Author, &o.URL, &o.SourceBranch, &o.DestBranch, &o.Head,
		&o.Stand, &o.JudgedAt, &o.Overtaken, &o.Locks,
	}
}

// Filter narrows a listing. A zero field leaves everything in.
type Filter struct {
	// Repository is [INSTALLATION:]PATH.
	Repository string
	State      vcs.PullState
	Author     string
}

// place is where a pull request comes in a listing.
type place struct {
	Open bool
	ID   int64
}

// List returns the pull requests of a tenant that have been looked at: the open ones first, and among equals the newest.
func List(ctx context.Context, db postgres.Querier, tenant uuid.UUID, f Filter, p page.Request) (page.Page[Overview], error) {
	start, err := page.Start(p, place{Open: true, ID: math.MaxInt64})
	if err != nil {
		return page.Page[Overview]{}, err
	}
	rows, _ := db.Query(ctx, `
		SELECT `+overviewColumns+` FROM pull_requests p JOIN repositories r ON r.id = p.repository_id
		WHERE p.tenant_id = $1 AND p.state <> '' AND (p.state = 'open', p.id) < ($2, $3)
			AND lower($4) IN ('', lower(r.path), r.via || ':' || lower(r.path)) AND $5 IN ('', p.state) AND lower($6) IN ('', lower(p.author))
		ORDER BY p.state = 'open' DESC, p.id DESC LIMIT $7`, tenant, start.Open, start.ID, f.Repository, f.State, f.Author, p.Fetch())
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (o Overview, err error) {
		err = row.Scan(o.fields()...)
		return o, err
	})
	if err != nil {
		return page.Page[Overview]{}, fmt.Errorf("list pull requests: %w", err)
	}
	return page.Cut(p, found, func(o Overview) place { return place{Open: o.State == vcs.Open, ID: o.ID} }), nil
}

// Named finds a tenant's pull request by its repository, in any form that [repo.Named] takes, and its number.
func Named(ctx context.Context, db postgres.Querier, tenant uuid.UUID, repository string, number int) (Record, error) {
	in, err := repo.Named(ctx, db, tenant, repository)
	if err != nil {
		return Record{}, err
	}
	r, err := scanRecord(db.QueryRow(ctx, selectRecord+`WHERE p.repository_id = $1 AND p.number = $2::bigint`, in.ID, number))
	if errors.Is(err, pgx.ErrNoRows) {
		return r, refusal.NotFound.Errorf("the server has not heard of a pull request %d in %s: check the number", number, in.OnForge.Path)
	}
	return r, err
}

// Detail is a pull request with its sheet.
type Detail struct {
	Overview
	// Sheet is nil until a decision has left one.
	Sheet *Sheet
	// Behind is how long the oldest reason to look at it again has waited, or nil if there is none.
	Behind *time.Duration
}

// Describe returns what the last decision found.
func Describe(ctx context.Context, db postgres.Querier, id int64) (d Detail, err error) {
	err = db.QueryRow(ctx, `
		SELECT `+overviewColumns+`, p.sheet, (SELECT now() - min(created_at) FROM wakeups WHERE pull_id = p.id AND cause <> $2)
		FROM pull_requests p JOIN repositories r ON r.id = p.repository_id WHERE p.id = $1`, id, Posted).
		Scan(append(d.fields(), &d.Sheet, &d.Behind)...)
	if err != nil {
		return d, fmt.Errorf("describe a pull request: %w", err)
	}
	return d, nil
}
