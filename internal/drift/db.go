package drift

import (
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"stategraph/dirspace"
	"stategraph/internal/audit"
	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

const selectSchedule = `
	SELECT s.id, s.name, s.definition, s.terms, s.group_by, s.cycle, s.running, s.started_at, s.timed_at, s.next_at, s.changed,
		s.started_by, s.cancelled_by, s.requested_by, now() - s.requested_at, ` + repo.Columns + `
	FROM drift_schedules s JOIN repositories r ON r.id = s.repository_id `

func scanSchedule(row pgx.CollectableRow) (Schedule, error) {
	var (
		s                    Schedule
		started, timed, next zeronull.Timestamptz
	)
	err := row.Scan(append([]any{
		&s.ID, &s.Name, &s.Definition, &s.Terms, &s.GroupBy, &s.Cycle, &s.Running, &started, &timed, &next, &s.Changed,
		&s.StartedBy, &s.CancelledBy, &s.Request.By, &s.Request.Age,
	}, s.Repo.Fields()...)...)
	s.StartedAt, s.TimedAt, s.NextAt = time.Time(started), time.Time(timed), time.Time(next)
	return s, err
}

// lock reads a schedule, and keeps all others from deciding on it or sending its issues until tx ends.
func lock(ctx context.Context, tx pgx.Tx, id int64) (Schedule, error) {
	rows, _ := tx.Query(ctx, selectSchedule+`WHERE s.id = $1 FOR NO KEY UPDATE OF s`, id)
	return pgx.CollectOneRow(rows, scanSchedule)
}

func loadFindings(ctx context.Context, db postgres.Querier, id int64) ([]Finding, error) {
	rows, _ := db.Query(ctx, `SELECT finding FROM drift_findings WHERE drift_id = $1 ORDER BY dir, workspace`, id)
	return pgx.CollectRows(rows, pgx.RowTo[Finding])
}

// load adds a schedule's findings and open issues to its facts.
func load(ctx context.Context, tx pgx.Tx, f *Facts) error {
	findings, err := loadFindings(ctx, tx, f.Schedule.ID)
	if err != nil {
		return fmt.Errorf("read findings: %w", err)
	}
	f.Findings, f.Issues = map[dirspace.Key]Finding{}, map[string]Issue{}
	for _, finding := range findings {
		f.Findings[finding.Key] = finding
	}
	var issue Issue
	rows, _ := tx.Query(ctx, `SELECT subject, digest, written_at FROM drift_issues WHERE drift_id = $1 AND NOT closed`, f.Schedule.ID)
	_, err = pgx.ForEachRow(rows, []any{&issue.Subject, &issue.Digest, &issue.WrittenAt}, func() error {
		f.Issues[issue.Subject] = issue
		return nil
	})
	return err
}

// commit writes a decision.
func commit(ctx context.Context, tx pgx.Tx, f Facts, a Actions) error {
	if err := a.Runs.Commit(ctx, tx, f.Schedule.owner()); err != nil {
		return err
	}
	if err := save(ctx, tx, f.Findings, a); err != nil {
		return err
	}
	return audit.Append(ctx, tx, f.Schedule.Repo, a.Audit)
}

// save writes the part of a decision that is the schedule's own.
func save(ctx context.Context, tx pgx.Tx, before map[dirspace.Key]Finding, a Actions) error {
	s, batch := a.Schedule, &pgx.Batch{}
	batch.Queue(`
		UPDATE drift_schedules SET definition = $2, group_by = $3, cycle = $4, running = $5, started_at = $6, next_at = $7, changed = $8,
			terms = $9, timed_at = $10, started_by = $11, cancelled_by = $12, requested_by = $13
		WHERE id = $1`,
		s.ID, s.Definition, s.GroupBy, s.Cycle, s.Running, zeronull.Timestamptz(s.StartedAt), zeronull.Timestamptz(s.NextAt), s.Changed,
		postgres.JSON(s.Terms), zeronull.Timestamptz(s.TimedAt), s.StartedBy, s.CancelledBy, s.Request.By)
	if a.Ended != 0 {
		// Nothing can apply these any more, and an hourly schedule would pile them up.
		batch.Queue(`
			UPDATE tasks t SET plan = NULL FROM runs r
			WHERE r.id = t.run_id AND r.drift_id = $1 AND r.revision = $2 AND t.plan IS NOT NULL`, s.ID, a.Ended)
	}

	for key := range before {
		if _, kept := a.Findings[key]; !kept {
			batch.Queue(`DELETE FROM drift_findings WHERE (drift_id, dir, workspace) = ($1, $2, $3)`, s.ID, key.Dir, key.Workspace)
		}
	}
	for key, f := range a.Findings {
		if !reflect.DeepEqual(f, before[key]) {
			batch.Queue(`
				INSERT INTO drift_findings (tenant_id, drift_id, dir, workspace, finding, rank) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (drift_id, dir, workspace) DO UPDATE SET finding = $5, rank = $6`,
				s.Repo.Tenant, s.ID, key.Dir, key.Workspace, postgres.JSON(f), f.rank())
		}
	}

	for _, issue := range a.Issues {
		// Anyone can open an issue, so the marker must not be guessable.
		batch.Queue(`
			INSERT INTO drift_issues AS i (tenant_id, drift_id, subject, marker, title, versions, digest, written_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (drift_id, subject) WHERE NOT closed
			DO UPDATE SET versions = $6, digest = $7, written_at = $8, closed = $9, due_at = coalesce(i.due_at, now())`,
			s.Repo.Tenant, s.ID, issue.Subject, "<!-- stategraph-drift:"+rand.Text()+" -->",
			issue.Title, postgres.JSON(issue.Body), issue.Digest, issue.WrittenAt, issue.Closed)
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("save drift schedule: %w", err)
	}
	return nil
}
