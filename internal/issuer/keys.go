package issuer

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/keyring"
	"stategraph/internal/tenant"
)

const (
	keyBits = 2048
	// notice is how long a new key is published before it signs, so that the clouds' caches have it by then.
	notice = 24 * time.Hour
	// farewell is how long a key stays published after it last signed. It outlasts any token.
	farewell = 2 * longLife
)

// Keys are the server's signing keys. They are read from the database at each use, so replicas always agree.
type Keys struct {
	Pool *pgxpool.Pool
	// Tenant is the operator's, under which they are filed.
	Tenant  uuid.UUID
	Keyring *keyring.Keyring
}

// Rotate publishes a new key, and returns when it will take over. No token fails on the way.
func (k Keys) Rotate(ctx context.Context) (from time.Time, err error) {
	err = k.change(ctx, func(tx pgx.Tx, newest int) (err error) {
		wait := notice
		if newest == 0 {
			wait = 0
		}
		from, err = k.add(ctx, tx, newest+1, wait)
		return err
	})
	return from, err
}

// Replace withdraws every key at once, and with them the tokens that they signed.
func (k Keys) Replace(ctx context.Context) error {
	return k.change(ctx, func(tx pgx.Tx, newest int) error {
		if _, err := tx.Exec(ctx, `DELETE FROM signing_keys WHERE tenant_id = $1`, k.Tenant); err != nil {
			return err
		}
		_, err := k.add(ctx, tx, newest+1, 0)
		return err
	})
}

// makeFirst is left until a key is wanted, as most servers never sign.
func (k Keys) makeFirst(ctx context.Context) error {
	return k.change(ctx, func(tx pgx.Tx, newest int) (err error) {
		if newest == 0 {
			_, err = k.add(ctx, tx, 1, 0)
		}
		return err
	})
}

// change gives fn the newest generation, or zero. The lock on the tenant makes replicas take turns.
func (k Keys) change(ctx context.Context, fn func(tx pgx.Tx, newest int) error) error {
	err := pgx.BeginTxFunc(ctx, k.Pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if err := tenant.Lock(ctx, tx, k.Tenant); err != nil {
			return err
		}
		var newest int
		if err := tx.QueryRow(ctx, `SELECT coalesce(max(generation), 0) FROM signing_keys WHERE tenant_id = $1`, k.Tenant).Scan(&newest); err != nil {
			return err
		}
		return fn(tx, newest)
	})
	if err != nil {
		return fmt.Errorf("make a signing key: %w", err)
	}
	return nil
}

func (k Keys) add(ctx context.Context, tx pgx.Tx, generation int, wait time.Duration) (from time.Time, err error) {
	private, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return from, err
	}
	key := jose.JSONWebKey{Key: private, Algorithm: string(algorithm), Use: "sig"}
	thumbprint, err := key.Thumbprint(crypto.SHA256)
	if err != nil {
		return from, err
	}
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	plain, err := json.Marshal(key)
	if err != nil {
		return from, err
	}
	err = tx.QueryRow(ctx, `
		INSERT INTO signing_keys (tenant_id, generation, public, private, signs_from) VALUES ($1, $2, $3, $4, now() + $5) RETURNING signs_from`,
		k.Tenant, generation, key.Public(), k.Keyring.Seal(plain, k.context(generation)), wait).Scan(&from)
	return from, err
}

func (k Keys) context(generation int) string {
	return fmt.Sprintf("signing key %d of %s", generation, k.Tenant)
}

// signing returns the private key whose turn it is.
func (k Keys) signing(ctx context.Context) (key jose.JSONWebKey, err error) {
	var (
		generation int
		sealed     []byte
	)
	read := func() error {
		return k.Pool.QueryRow(ctx, `
			SELECT generation, private FROM signing_keys WHERE tenant_id = $1 AND signs_from <= now() ORDER BY generation DESC LIMIT 1`,
			k.Tenant).Scan(&generation, &sealed)
	}
	if err = read(); errors.Is(err, pgx.ErrNoRows) {
		if err = k.makeFirst(ctx); err == nil {
			err = read()
		}
	}
	if err != nil {
		return key, fmt.Errorf("read the signing key: %w", err)
	}
	plain, err := k.Keyring.Unseal(sealed, k.context(generation))
	if err == nil {
		err = json.Unmarshal(plain, &key)
	}
	if err != nil {
		return key, fmt.Errorf("open the signing key: %w", err)
	}
	return key, nil
}

// published returns the public keys that sign, are about to, or may have signed a token that is still good.
func (k Keys) published(ctx context.Context) ([]jose.JSONWebKey, error) {
	read := func() ([]jose.JSONWebKey, error) {
		rows, _ := k.Pool.Query(ctx, `
			SELECT public FROM signing_keys k WHERE tenant_id = $1 AND NOT EXISTS (
				SELECT FROM signing_keys WHERE tenant_id = $1 AND generation > k.generation AND signs_from + $2 < now()
			) ORDER BY generation DESC`, k.Tenant, farewell)
		return pgx.CollectRows(rows, pgx.RowTo[jose.JSONWebKey])
	}
	keys, err := read()
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	// A cloud reads the keys when it is set up, before any run, and may cache the answer.
	if err := k.makeFirst(ctx); err != nil {
		return nil, err
	}
	return read()
}

// Sealed lists the package's encrypted columns.
var Sealed = []keyring.Column{
	keyring.SealedIn("signing_keys", "private", "tenant_id, generation", func(row struct {
		Tenant     uuid.UUID
		Generation int
	}) string {
		return Keys{Tenant: row.Tenant}.context(row.Generation)
	}),
}
