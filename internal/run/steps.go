package run

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// Step is a step of an attempt's log.
type Step struct {
	protocol.LogStep
	Run     uuid.UUID
	Attempt int
	// Bytes is the length of its output so far.
	Bytes int
}

const selectSteps = `SELECT number, task, label, name, started_at, ended_at, outcome, run_id, attempt, bytes FROM log_steps `

// Steps returns the steps that the latest attempt has started for some of its tasks, or for none, in order.
func Steps(ctx context.Context, db postgres.Querier, of Overview, tasks []int) ([]Step, error) {
	rows, _ := db.Query(ctx, selectSteps+`WHERE run_id = $1 AND attempt = $2 AND (task IS NULL OR task = ANY($3)) ORDER BY number`, of.ID, of.Attempt, tasks)
	steps, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Step])
	if err != nil {
		return nil, fmt.Errorf("read the steps of a run: %w", err)
	}
	return steps, nil
}

// FindStep returns a step of one of a tenant's runs, or ErrNotFound.
func FindStep(ctx context.Context, db postgres.Querier, tenant, id uuid.UUID, attempt, number int) (Step, error) {
	rows, _ := db.Query(ctx, selectSteps+`WHERE (tenant_id, run_id, attempt, number) = ($1, $2, $3, $4)`, tenant, id, attempt, number)
	s, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Step])
	return s, orElse(err, ErrNotFound)
}

// Read returns the step's output between two offsets, either of which may be within a character.
func (s Step) Read(ctx context.Context, db postgres.Querier, from, to int) (text []byte, err error) {
	err = db.QueryRow(ctx, `
		SELECT substring(string_agg(convert_to(text, 'UTF8'), '' ORDER BY start) FROM $4 - min(start) + 1 FOR $5 - $4)
		FROM log_chunks WHERE (run_id, attempt, step) = ($1, $2, $3) AND start < $5 AND start >= (
			SELECT max(start) FROM log_chunks WHERE (run_id, attempt, step) = ($1, $2, $3) AND start <= $4)`,
		s.Run, s.Attempt, s.Number, from, to).Scan(&text)
	if err != nil {
		return nil, fmt.Errorf("read the output of a step: %w", err)
	}
	return text, nil
}
