package query

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// RevokePasswords takes the tenants' roles' passwords away, since those were made from an older key. A tenant's next
// query sets a new one.
func RevokePasswords(ctx context.Context, db postgres.Querier) error {
	rows, _ := db.Query(ctx, `SELECT quote_ident(role) FROM query_roles WHERE to_regrole(quote_ident(role)) IS NOT NULL`)
	roles, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return fmt.Errorf("list the tenants' roles: %w", err)
	}
	for _, role := range roles {
		if _, err := db.Exec(ctx, `ALTER ROLE `+role+` PASSWORD NULL`); err != nil {
			return fmt.Errorf("revoke the password of the role %s: %w", role, err)
		}
	}
	return nil
}
