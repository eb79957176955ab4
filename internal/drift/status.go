package drift

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

// Status is where a repository's schedules stand.
type Status struct {
	Repo string
	// Problem is what is wrong with its config, and Failure why its default branch could not be read.
	Problem, Failure string
	Schedules        []ScheduleStatus `db:"-"`
	ID               uuid.UUID
}

// ScheduleStatus is a schedule with what it found.
type ScheduleStatus struct {
	Schedule
	Findings []Finding
	Issues   []IssueStatus
}

// IssueStatus is an issue that is open, or still to be sent.
type IssueStatus struct {
	// Number is zero until the forge has it.
	Number int
	Title  string
	// Failure is why the last write failed, if it did.
	Failure string
}

// List describes each repository, of any tenant, that has a schedule or a problem.
func List(ctx context.Context, db postgres.Querier) ([]Status, error) {
	rows, _ := db.Query(ctx, `
		SELECT `+repo.OperatorLabel+`, d.problem, d.failure, r.id FROM drift_syncs d JOIN repositories r ON r.id = d.repository_id
		WHERE d.problem <> '' OR d.failure <> '' OR EXISTS (SELECT FROM drift_schedules WHERE repository_id = r.id AND definition <> '')
		ORDER BY r.path`)
	list, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Status])
	for i := 0; err == nil && i < len(list); i++ {
		list[i].Schedules, err = listSchedules(ctx, db, list[i].ID)
	}
	if err != nil {
		return nil, fmt.Errorf("list drift schedules: %w", err)
	}
	return list, nil
}

func listSchedules(ctx context.Context, db postgres.Querier, repository uuid.UUID) ([]ScheduleStatus, error) {
	rows, _ := db.Query(ctx, selectSchedule+`WHERE r.id = $1 AND s.definition <> '' ORDER BY s.name`, repository)
	schedules, err := pgx.CollectRows(rows, scanSchedule)
	if err != nil {
		return nil, err
	}
	list := make([]ScheduleStatus, len(schedules))
	for i, s := range schedules {
		list[i].Schedule = s
		if list[i].Findings, err = loadFindings(ctx, db, s.ID); err != nil {
			return nil, err
		}
		rows, _ := db.Query(ctx, `SELECT number, title, failure FROM drift_issues WHERE drift_id = $1 ORDER BY id`, s.ID)
		if list[i].Issues, err = pgx.CollectRows(rows, pgx.RowToStructByPos[IssueStatus]); err != nil {
			return nil, err
		}
	}
	return list, nil
}
