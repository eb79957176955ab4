// Package tenant keeps the tenants, to one of which every other row belongs.
package tenant

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/diag"
	"stategraph/internal/postgres"
	"stategraph/internal/refusal"
)

// OperatorName is the name of the tenant that a server makes on its first start.
const OperatorName = "default"

// A name ends up in identity tokens, which cloud policies match as text.
var validName = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)

// Tenant is a team whose states, runs and keys no other can see.
type Tenant struct {
	ID        uuid.UUID `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
}

// Is reports whether ref is the tenant's name or id.
func (t Tenant) Is(ref string) bool {
	id, err := uuid.Parse(ref)
	return ref == t.Name || err == nil && id == t.ID
}

// IsName reports whether a tenant can have a name.
func IsName(name string) bool { return validName.MatchString(name) && uuid.Validate(name) != nil }

// Create makes a tenant.
func Create(ctx context.Context, db postgres.Querier, name string) (Tenant, error) {
	if !IsName(name) {
		return Tenant{}, refusal.Invalid.Errorf("%s cannot name a tenant: use up to 40 of a-z, 0-9 and -, starting with a letter", diag.Quote(name))
	}
	rows, _ := db.Query(ctx, `INSERT INTO tenants (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id, name, created_at`, name)
	t, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Tenant])
	if errors.Is(err, pgx.ErrNoRows) {
		return t, refusal.Conflict.Errorf("there is already a tenant %s", name)
	}
	return t, err
}

// Find returns the tenant with a name or an id.
func Find(ctx context.Context, db postgres.Querier, ref string) (Tenant, error) {
	rows, _ := db.Query(ctx, `SELECT id, name, created_at FROM tenants WHERE name = $1 OR id::text = lower($1)`, postgres.Text(ref))
	t, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Tenant])
	if errors.Is(err, pgx.ErrNoRows) {
		return t, refusal.NotFound.Errorf("there is no tenant %s; `stategraph tenants list` names them", diag.Quote(ref))
	}
	return t, err
}

// List returns every tenant, by name.
func List(ctx context.Context, db postgres.Querier) ([]Tenant, error) {
	rows, _ := db.Query(ctx, `SELECT id, name, created_at FROM tenants ORDER BY name COLLATE "C"`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Tenant])
}

// Lock makes other transactions that lock the tenant wait. It does not hold up rows that refer to it.
func Lock(ctx context.Context, tx pgx.Tx, id uuid.UUID) error {
	_, err := tx.Exec(ctx, `SELECT FROM tenants WHERE id = $1 FOR NO KEY UPDATE`, id)
	return err
}

// Operator returns the operator's own tenant, making it on the first start.
func Operator(ctx context.Context, db postgres.Querier) (uuid.UUID, error) {
	var id uuid.UUID
	err := db.QueryRow(ctx, `
		INSERT INTO tenants (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET id = tenants.id RETURNING id`, OperatorName).Scan(&id)
	if err != nil {
		return id, fmt.Errorf("find the operator's tenant: %w", err)
	}
	return id, nil
}

// FindOperator returns the operator's tenant, if a server has made it and its data key.
func FindOperator(ctx context.Context, db postgres.Querier) (id uuid.UUID, ok bool, err error) {
	err = db.QueryRow(ctx, `SELECT id FROM tenants t WHERE name = $1 AND EXISTS (SELECT FROM key_wraps WHERE tenant_id = t.id)`, OperatorName).Scan(&id)
	if errors.Is(err, pgx.ErrNoRows) {
		return id, false, nil
	}
	return id, err == nil, err
}
