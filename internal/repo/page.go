package repo

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/page"
	"stategraph/internal/postgres"
)

// Page lists the repositories of one of a tenant's installations, by path.
func Page(ctx context.Context, db postgres.Querier, tenant uuid.UUID, installation string, p page.Request) (page.Page[Repository], error) {
	type position struct {
		Path string
		ID   uuid.UUID
	}
	after, err := page.Start(p, position{})
	if err != nil {
		return page.Page[Repository]{}, err
	}
	found, err := list(ctx, db, `SELECT `+Columns+` FROM repositories r WHERE tenant_id = $1 AND via = $2 AND (path, id) > ($3, $4) ORDER BY path, id LIMIT $5`,
		tenant, installation, after.Path, after.ID, p.Fetch())
	if err != nil {
		return page.Page[Repository]{}, fmt.Errorf("list an installation's repositories: %w", err)
	}
	return page.Cut(p, found, func(r Repository) position { return position{r.OnForge.Path, r.ID} }), nil
}

// Counts says how many repositories each of a tenant's installations has.
func Counts(ctx context.Context, db postgres.Querier, tenant uuid.UUID) (map[string]int, error) {
	var (
		counts = map[string]int{}
		via    string
		n      int
	)
	rows, _ := db.Query(ctx, `SELECT via, count(*) FROM repositories WHERE tenant_id = $1 GROUP BY via`, tenant)
	if _, err := pgx.ForEachRow(rows, []any{&via, &n}, func() error { counts[via] = n; return nil }); err != nil {
		return nil, fmt.Errorf("count the repositories: %w", err)
	}
	return counts, nil
}
