package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// maxFormerSecrets is in bytes. They are read with each write and each page of history, and some states get a new
// token at every apply.
const maxFormerSecrets = 256 << 10

// keptSecrets are what a state remembers of its secrets.
type keptSecrets struct {
	// Current are those that its latest version holds.
	Current []string `json:"current"`
	// Former are those that have left it, the latest first. One may still be in use, and a copy in history from before
	// it was marked would give it away.
	Former []string `json:"former"`
}

// followedBy returns what is kept once a version holds other secrets.
func (k keptSecrets) followedBy(current []string) keptSecrets {
	held := make(map[string]bool, len(current))
	for _, secret := range current {
		held[secret] = true
	}
	next, room := keptSecrets{Current: current}, maxFormerSecrets
	for _, secret := range slices.Concat(k.Current, k.Former) {
		if !held[secret] && len(secret) <= room {
			next.Former, room = append(next.Former, secret), room-len(secret)
		}
	}
	return next
}

func secretsSealedAs(st State) string { return "secrets of state " + st.ID.String() }

func (s *Store) secretsOf(ctx context.Context, db postgres.Querier, st State) (kept keptSecrets, err error) {
	var data []byte
	if err = db.QueryRow(ctx, `SELECT sealed FROM state_secrets WHERE state_id = $1`, st.ID).Scan(&data); errors.Is(err, pgx.ErrNoRows) {
		return kept, nil
	}
	if err == nil {
		data, err = s.Keys.Unseal(data, secretsSealedAs(st))
	}
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	if err != nil {
		return kept, fmt.Errorf("read the secrets of %s: %w", st, err)
	}
	return kept, nil
}

// keepSecrets stores those of a new version. A mirror keeps none.
func (s *Store) keepSecrets(ctx context.Context, tx pgx.Tx, st State, secrets []string) error {
	if st.Mirror {
		return nil
	}
	kept, err := s.secretsOf(ctx, tx, st)
	if err != nil {
		return err
	}
	data, err := json.Marshal(kept.followedBy(secrets))
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `
		INSERT INTO state_secrets (tenant_id, state_id, sealed) VALUES ($1, $2, $3) ON CONFLICT (state_id) DO UPDATE SET sealed = excluded.sealed`,
		st.tenant, st.ID, s.Keys.Seal(data, secretsSealedAs(st)))
	return err
}
