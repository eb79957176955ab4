// Package audit keeps the append-only record of who asked for what, and what the answer was. An entry commits with the
// decision that it describes.
package audit

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

// Outcome is what came of an action.
type Outcome string

// The outcomes.
const (
	// Allowed and Refused are verdicts.
	Allowed Outcome = "allowed"
	Refused Outcome = "refused"
	// Answered is a command that changed nothing, such as help.
	Answered Outcome = "answered"
	// Started, Succeeded, Failed and Lost follow an apply that was allowed.
	Started   Outcome = "started"
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Lost      Outcome = "lost"
)

// Outcomes lists them all.
var Outcomes = []Outcome{Allowed, Refused, Answered, Started, Succeeded, Failed, Lost}

// Entry is one action.
type Entry struct {
	// Pull is zero for what concerns no pull request.
	Pull   int    `json:"pull"`
	Commit string `json:"commit"`
	Actor  string `json:"actor"`
	// Action is a command's verb, or the name of what acted unasked, such as "autoapply".
	Action  string  `json:"action"`
	Outcome Outcome `json:"outcome"`
	Details Details `json:"details"`
}

// Details says more of an entry.
type Details struct {
	// Command is the comment's line.
	Command   string    `json:"command,omitempty"`
	Run       uuid.UUID `json:"run,omitzero"`
	Dirspaces []string  `json:"dirspaces,omitempty"`
	// Reasons are those of a refusal, or what there is to note of an action that was allowed.
	Reasons []string `json:"reasons,omitempty"`
}

// Append adds entries.
func Append(ctx context.Context, tx pgx.Tx, in repo.Repository, entries []Entry) error {
	batch := &pgx.Batch{}
	for _, e := range entries {
		batch.Queue(`
			INSERT INTO audit_entries (tenant_id, repository_id, pull_number, commit_id, actor, action, outcome, details)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			in.Tenant, in.ID, e.Pull, e.Commit, postgres.Text(e.Actor), e.Action, e.Outcome, postgres.JSON(e.Details))
	}
	if batch.Len() == 0 {
		return nil
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("append to the audit record: %w", err)
	}
	return nil
}

// Record is an entry as it was stored.
type Record struct {
	At   time.Time `json:"at"`
	Repo string    `json:"repository"`
	Entry
}

// Filter narrows a listing. A zero field leaves everything in.
type Filter struct {
	Repository uuid.UUID
	Pull       int
	// Actor is matched whatever its case, as the forges do.
	Actor   string
	Action  string
	Outcome Outcome
	Since   time.Time
	// Last keeps only that many of the newest.
	Last int
}

// Each calls visit with the entries of all tenants, oldest first. Nothing prunes the record, so it is never held whole.
func Each(ctx context.Context, db postgres.Querier, f Filter, visit func(Record) error) error {
	rows, _ := db.Query(ctx, `
		SELECT a.at, `+repo.Label+`, a.pull_number, a.commit_id, a.actor, a.action, a.outcome, a.details
		FROM (
			SELECT * FROM audit_entries
			WHERE ($1::uuid IS NULL OR repository_id = $1) AND $2::bigint IN (0, pull_number)
				AND lower($3) IN ('', lower(actor)) AND $4 IN ('', action) AND $5 IN ('', outcome) AND at >= $6
			ORDER BY id DESC LIMIT nullif($7::bigint, 0)
		) a JOIN repositories r ON r.id = a.repository_id ORDER BY a.id`,
		uuid.NullUUID{UUID: f.Repository, Valid: f.Repository != uuid.Nil}, f.Pull,
		postgres.Text(f.Actor), postgres.Text(f.Action), f.Outcome, f.Since, f.Last)
	defer rows.Close()
	for rows.Next() {
		record, err := pgx.RowToStructByPos[Record](rows)
		if err != nil {
			return fmt.Errorf("read the audit record: %w", err)
		}
		record.At = record.At.UTC()
		if err := visit(record); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return fmt.Errorf("read the audit record: %w", err)
	}
	return nil
}
