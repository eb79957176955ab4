package tenant

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"stategraph/internal/postgres"
)

// Contents says which kinds of record a tenant has any of.
type Contents struct{ Runs, States, Pulls bool }

// ContentsOf looks.
func ContentsOf(ctx context.Context, db postgres.Querier, id uuid.UUID) (c Contents, err error) {
	err = db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM runs WHERE tenant_id = $1), EXISTS (SELECT FROM states WHERE tenant_id = $1 AND deleted_at IS NULL),
			EXISTS (SELECT FROM pull_requests WHERE tenant_id = $1)`, id).Scan(&c.Runs, &c.States, &c.Pulls)
	if err != nil {
		return c, fmt.Errorf("look into a tenant: %w", err)
	}
	return c, nil
}
