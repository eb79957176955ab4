// Package audit keeps the append-only record of who asked for what, and what the answer was. An entry commits with the
// decision that it describes.
package audit

import (
	"context"
	"fmt"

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
	// Started, Succeeded, Failed and Lost follow an apply that was allowed. A [Change] has always succeeded.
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
	// Subject names what was acted on, where that is no pull request: a member, a key, a state or a schedule.
	Subject string `json:"subject,omitempty"`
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
