package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

func secretsSealedAs(st State) string { return "secrets of state " + st.ID.String() }

// secretsOf returns those that a state's latest version holds.
func (s *Store) secretsOf(ctx context.Context, db postgres.Querier, st State) (secrets []string, err error) {
	var data []byte
	if err = db.QueryRow(ctx, `SELECT sealed FROM state_secrets WHERE state_id = $1`, st.ID).Scan(&data); errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	if err == nil {
		data, err = s.Keys.Unseal(data, secretsSealedAs(st))
	}
	if err == nil {
		err = json.Unmarshal(data, &secrets)
	}
	if err != nil {
		return nil, fmt.Errorf("read the secrets of %s: %w", st, err)
	}
	return secrets, nil
}

// keepSecrets stores them for the next version. A mirror keeps none.
func (s *Store) keepSecrets(ctx context.Context, tx pgx.Tx, st State, secrets []string) error {
	if st.Mirror {
		return nil
	}
	data, err := json.Marshal(secrets)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO state_secrets (tenant_id, state_id, sealed) VALUES ($1, $2, $3) ON CONFLICT (state_id) DO UPDATE SET sealed = excluded.sealed`,
		st.tenant, st.ID, s.Keys.Seal(data, secretsSealedAs(st)))
	return err
}
