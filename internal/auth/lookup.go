package auth

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// adminsNamed is enough to find someone to ask.
const adminsNamed = 5

// Admins names a few of the people who manage a tenant, the newest first. Any member may know them.
func (s Service) Admins(ctx context.Context, tenantID uuid.UUID) (names []string, err error) {
	found, err := selectMembers(ctx, s.Pool, tenantID, `m.role = $2 AND u.tenant_id IS NULL ORDER BY m.added_at DESC LIMIT $3`, Admin, adminsNamed)
	if err != nil {
		return nil, fmt.Errorf("list the admins: %w", err)
	}
	for _, m := range found {
		names = append(names, m.Name)
	}
	return names, nil
}

// Key returns one of a tenant's keys.
func (s Service) Key(ctx context.Context, tenantID, id uuid.UUID) (Key, error) {
	found, err := selectKeys(ctx, s.Pool, tenantID, `k.id = $2`, id)
	if err != nil {
		return Key{}, fmt.Errorf("find a key: %w", err)
	} else if len(found) == 0 {
		return Key{}, refusal.NotFound.Errorf("no key of this tenant has that id")
	}
	return found[0], nil
}

// Member returns one of a tenant's members.
func (s Service) Member(ctx context.Context, tenantID uuid.UUID, name string) (Member, error) {
	m, err := findMember(ctx, s.Pool, tenantID, name)
	if errors.Is(err, errNoMember) {
		return m, refusal.NotFound.Errorf("this tenant has no member %s", diag.Quote(name))
	}
	return m, err
}
