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

// Lock is a pull request's hold on a dirspace, or a transaction's on a whole state.
type Lock struct {
	Kind      string    `json:"kind" jsonschema_description:"dirspace or state. More may be added."`
	Holder    string    `json:"holder" jsonschema_description:"The pull request's author, or who began the transaction."`
	TakenAt   time.Time `json:"taken_at"`
	Workspace string    `json:"workspace"`

	Repository string `json:"repository,omitempty"`
	Dir        string `json:"dir,omitempty"`
	Pull       int    `json:"pull_number,omitempty"`
	Branch     string `json:"branch,omitempty" jsonschema_description:"The only destination that a dirspace's lock holds for."`

	State       string     `json:"state,omitempty"`
	Transaction *uuid.UUID `json:"transaction_id,omitempty"`
}

// List returns a tenant's locks, the oldest first.
func List(ctx context.Context, db postgres.Querier, tenant uuid.UUID, p page.Request) (page.Page[Lock], error) {
	rows, _ := db.Query(ctx, `
		SELECT 'dirspace', coalesce(p.author, ''), l.taken_at, l.workspace, r.path AS repository, l.dir, l.holder AS pull, l.branch, '' AS state, NULL::uuid
		FROM locks l JOIN repositories r ON r.id = l.repository_id LEFT JOIN pull_requests p ON (p.repository_id, p.number) = (r.id, l.holder)
		WHERE l.tenant_id = $1
		UNION ALL
		SELECT 'state', t.actor, t.created_at, s.workspace, '', '', 0, '', s.name, t.id FROM states s JOIN transactions t ON t.id = s.locked_by
		WHERE s.tenant_id = $1
		ORDER BY taken_at, repository, dir, workspace, pull, branch, state`, tenant)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Lock])
	if err != nil {
		return page.Page[Lock]{}, fmt.Errorf("list locks: %w", err)
	}
	return page.Slice(p, all)
}
