package auth

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/tenant"
)

const (
	operatorUser = "admin"
	// operatorKeyName is also that of the key's file.
	operatorKeyName = "admin.key"
	// byServer is no user's name.
	byServer = "(server)"
)

// FirstOperatorKey makes the operator's key, unless the database has ever had one. The key counts only once keep has
// succeeded, so a crash cannot leave one that nobody has.
func (s Service) FirstOperatorKey(ctx context.Context, keep func(secret string) error) error {
	return s.operatorKey(ctx, false, keep)
}

// ReplaceOperatorKey revokes the key that the server made last, and makes another.
func (s Service) ReplaceOperatorKey(ctx context.Context, keep func(secret string) error) error {
	return s.operatorKey(ctx, true, keep)
}

func (s Service) operatorKey(ctx context.Context, replace bool, keep func(secret string) error) error {
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		t, err := tenant.Find(ctx, tx, tenant.OperatorName)
		if err == nil {
			err = tenant.Lock(ctx, tx, t.ID)
		}
		if err != nil {
			return err
		}
		earlier, err := selectKeys(ctx, tx, t.ID, `k.created_by = $2`, byServer)
		if err != nil || len(earlier) > 0 && !replace {
			return err
		}
		if err := revoke(ctx, tx, byServer, `k.created_by = $2`, byServer); err != nil {
			return err
		}
		if _, err := putMember(ctx, tx, t.ID, Membership{Name: operatorUser, Role: Admin}, byServer); err != nil {
			return err
		}
		request := KeyRequest{Name: operatorKeyName, User: operatorUser, Capability: Admin, States: []string{everyState}, Expires: "never", Operator: true}
		key, err := createKey(ctx, tx, []tenant.Tenant{t}, request, byServer)
		if err != nil {
			return err
		}
		return keep(key.Secret)
	})
	if err != nil {
		return fmt.Errorf("make the operator's key: %w", err)
	}
	return nil
}
