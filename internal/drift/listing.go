package drift

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/page"
	"stategraph/internal/postgres"
)

// Listed is a finding without its output, and with the issue that reports it.
type Listed struct {
	Finding
	// Issue is zero unless one is open on the forge. Its address may not be known.
	Issue    int
	IssueURL string
}

// List returns the schedule's findings, first those that most need a look.
func (o Overview) List(ctx context.Context, db postgres.Querier, p page.Request) (page.Page[Listed], error) {
	type position struct {
		Rank rank
		Key  dirspace.Key
	}
	after, err := page.Start(p, position{Rank: -1})
	if err != nil {
		return page.Page[Listed]{}, err
	}
	rows, _ := db.Query(ctx, `
		SELECT finding - 'output' FROM drift_findings WHERE drift_id = $1 AND (rank, dir, workspace) > ($2::bigint, $3, $4)
		ORDER BY rank, dir, workspace LIMIT $5`, o.ID, after.Rank, after.Key.Dir, after.Key.Workspace, p.Fetch())
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (l Listed, err error) {
		err = row.Scan(&l.Finding)
		return l, err
	})
	if err == nil && o.Issues != "" {
		err = o.addIssues(ctx, db, found)
	}
	if err != nil {
		return page.Page[Listed]{}, fmt.Errorf("list drift findings: %w", err)
	}
	return page.Cut(p, found, func(l Listed) position { return position{l.rank(), l.Key} }), nil
}

func (o Overview) addIssues(ctx context.Context, db postgres.Querier, findings []Listed) error {
	subjects := make([]string, len(findings))
	for i, f := range findings {
		if subjects[i] = wholeSchedule; o.Issues == config.GroupByDirspace {
			subjects[i] = subjectOf(f.Key)
		}
	}
	var numbers map[string]int
	err := db.QueryRow(ctx, `SELECT jsonb_object_agg(subject, number) FROM drift_issues WHERE drift_id = $1 AND subject = ANY($2) AND NOT closed`,
		o.ID, subjects).Scan(&numbers)
	for i, subject := range subjects {
		if f := &findings[i]; f.open() && numbers[subject] != 0 {
			f.Issue, f.IssueURL = numbers[subject], o.site.issueURL(numbers[subject])
		}
	}
	return err
}

// site is where a repository lives. forge starts with the forge's kind.
type site struct{ forge, cloneURL string }

// issueURL relies on both forges serving a repository's pages where git clones it. It is empty if that is not on the web.
func (s site) issueURL(number int) string {
	u, err := url.Parse(strings.TrimSuffix(s.cloneURL, ".git"))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	if u.User = nil; strings.HasPrefix(s.forge, "gitlab") {
		u = u.JoinPath("-")
	}
	return u.JoinPath("issues", strconv.Itoa(number)).String()
}
