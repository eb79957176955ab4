// Package locks lists a tenant's locks of every kind. Packages lockmgr and graph take and release them.
package locks

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/postgres"
)

// Lock is a pull request's hold on a dirspace, a transaction's on a whole state, or either's on some resources.
type Lock struct {
	Kind      string    `json:"kind" jsonschema_description:"dirspace, state or resources. More may be added."`
	Holder    string    `json:"holder" jsonschema_description:"The pull request's author, or who began the transaction."`
	TakenAt   time.Time `json:"taken_at"`
	Workspace string    `json:"workspace"`

	Repository string `json:"repository,omitempty"`
	Dir        string `json:"dir,omitempty"`
	Pull       int    `json:"pull_number,omitempty"`
	Branch     string `json:"branch,omitempty" jsonschema_description:"The only destination that a dirspace's lock holds for."`

	State       string     `json:"state,omitempty"`
	Transaction *uuid.UUID `json:"transaction_id,omitempty"`

	Scope   []string `json:"scope,omitempty" jsonschema_description:"The blocks that only the holder may use."`
	Context []string `json:"context,omitempty" jsonschema_description:"The blocks that others may read but not change."`
	Whole   bool     `json:"whole" jsonschema_description:"True if it leaves nothing of the dirspace or state to others."`
}

// List returns a tenant's locks, the oldest first.
func List(ctx context.Context, db postgres.Querier, tenant uuid.UUID, p page.Request) (page.Page[Lock], error) {
	rows, _ := db.Query(ctx, `
		SELECT kind, coalesce(holder, ''), taken_at, workspace, coalesce(repository, ''), coalesce(dir, ''), coalesce(pull_number, 0),
			coalesce(branch, ''), coalesce(state_name, ''), transaction_id, scope, context, scope IS NULL
		FROM lock_overviews WHERE tenant_id = $1
		ORDER BY taken_at, repository, dir, workspace, pull_number, branch, state_name, transaction_id`, tenant)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Lock])
	if err != nil {
		return page.Page[Lock]{}, fmt.Errorf("list locks: %w", err)
	}
	return page.Slice(p, all)
}
