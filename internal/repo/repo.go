// Package repo keeps the repositories that the server has adopted.
package repo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/vcs"
)

// ErrOtherTenant means that another tenant has adopted a repository. It stays there, with its states, plans and logs.
var ErrOtherTenant = errors.New("it belongs to another tenant of this server")

// Repository is an adopted repository.
type Repository struct {
	ID     uuid.UUID
	Tenant uuid.UUID
	// TenantName is how the operator's bindings know Tenant.
	TenantName string
	// OnForge is how the forge knows it.
	OnForge   vcs.Repo
	AdoptedAt time.Time
	// SweptAt is when the last complete sweep began.
	SweptAt time.Time
}

// Columns selects a Repository from repositories aliased as r, in the order of Fields.
const Columns = `r.id, r.tenant_id, (SELECT name FROM tenants WHERE id = r.tenant_id),
	r.forge_id, r.path, r.clone_url, r.installation, r.via, r.adopted_at, r.swept_at`

// Label selects what its tenant calls the repository r: its path, qualified if the tenant has that in two installations.
const Label = `CASE WHEN (r.tenant_id, lower(r.path)) IN (SELECT tenant_id, lower(path) FROM repositories GROUP BY 1, 2 HAVING count(DISTINCT via) > 1)
	THEN r.via || ':' || r.path ELSE r.path END`

// OperatorLabel is [Label] among the repositories of all tenants. It would tell a member what paths the others have.
const OperatorLabel = `CASE WHEN lower(r.path) IN (SELECT lower(path) FROM repositories GROUP BY 1 HAVING count(DISTINCT via) > 1)
	THEN r.via || ':' || r.path ELSE r.path END`

// Fields returns the scan targets for Columns.
func (r *Repository) Fields() []any {
	return []any{
		&r.ID, &r.Tenant, &r.TenantName,
		&r.OnForge.ID, &r.OnForge.Path, &r.OnForge.CloneURL, &r.OnForge.Installation, &r.OnForge.Via, &r.AdoptedAt, &r.SweptAt,
	}
}

// Adopt returns a repository, adding it if it is new and following it if it was renamed.
func Adopt(ctx context.Context, db postgres.Querier, tenant uuid.UUID, site string, seen vcs.Repo) (Repository, error) {
	// Reading first keeps most webhooks from waiting on the row, which lock decisions hold.
	r, err := OnSite(ctx, db, site, seen.ID)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && r.OnForge != seen {
		err = db.QueryRow(ctx, `
			INSERT INTO repositories AS r (tenant_id, forge, forge_id, path, clone_url, installation, via)
			VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (forge, forge_id) DO UPDATE SET path = $4, clone_url = $5, installation = $6, via = $7 WHERE r.tenant_id = $1
			RETURNING `+Columns,
			tenant, site, seen.ID, seen.Path, seen.CloneURL, seen.Installation, seen.Via).Scan(r.Fields()...)
	}
	if errors.Is(err, pgx.ErrNoRows) || err == nil && r.Tenant != tenant {
		err = ErrOtherTenant
	}
	if err != nil {
		return Repository{}, fmt.Errorf("adopt %s: %w", seen.Path, err)
	}
	return r, nil
}

// OnSite finds a repository by its forge's id, or fails with [pgx.ErrNoRows].
func OnSite(ctx context.Context, db postgres.Querier, site string, id int64) (r Repository, err error) {
	err = db.QueryRow(ctx, `SELECT `+Columns+` FROM repositories r WHERE forge = $1 AND forge_id = $2`, site, id).Scan(r.Fields()...)
	return r, err
}

// ByPath finds a repository by [INSTALLATION:]PATH. Of several that have had the name in one installation, it
// returns the newest. It never chooses between installations.
func ByPath(ctx context.Context, db postgres.Querier, name string) (Repository, error) {
	via, path := Split(name)
	found, err := list(ctx, db, `
		SELECT DISTINCT ON (via) `+Columns+` FROM repositories r WHERE lower(path) = lower($1) AND $2 IN ('', via)
		ORDER BY via, adopted_at DESC`, path, via)
	switch {
	case err != nil:
		return Repository{}, err
	case len(found) == 0:
		return Repository{}, fmt.Errorf("no repository is named %q; give it as OWNER/NAME", name)
	case len(found) > 1:
		return Repository{}, fmt.Errorf("%d installations have a repository %s; say which, as in %s:%[2]s or %[4]s:%[2]s",
			len(found), path, found[0].OnForge.Via, found[1].OnForge.Via)
	}
	return found[0], nil
}

// Of lists an installation's repositories, the newest first.
func Of(ctx context.Context, db postgres.Querier, installation string) ([]Repository, error) {
	return list(ctx, db, `SELECT `+Columns+` FROM repositories r WHERE via = $1 ORDER BY adopted_at DESC`, installation)
}

func list(ctx context.Context, db postgres.Querier, query string, args ...any) ([]Repository, error) {
	rows, _ := db.Query(ctx, query, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Repository, err error) {
		err = row.Scan(r.Fields()...)
		return r, err
	})
}
