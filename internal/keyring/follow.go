package keyring

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

const (
	// FollowEvery is how often a server calls [Keyring.Follow].
	FollowEvery = time.Second
	// silence is how long after its last call a server is taken to have gone.
	silence = 15 * time.Second
	// briefly bounds the queries of those who have no context to give.
	briefly = 5 * time.Second
)

// Follow takes up a new data key, if there is one, and tells a rotation that this server is running.
func (k *Keyring) Follow(ctx context.Context) error {
	if err := k.reload(ctx, k.pool); err != nil {
		return err
	}
	return k.report(ctx, k.pool)
}

// Close tells a rotation that this server has gone. If that fails, its silence soon says the same.
func (k *Keyring) Close() {
	if k.holder != uuid.Nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = k.pool.Exec(ctx, `DELETE FROM key_holders WHERE id = $1`, k.holder)
	}
}

// catchUp has a connection of its own, since those who wait for it may hold all of the pool's.
func (k *Keyring) catchUp(id uint32) error {
	ctx, cancel := context.WithTimeout(context.Background(), briefly)
	defer cancel()
	k.connecting.Lock()
	defer k.connecting.Unlock()
	if id <= k.keys().newest {
		return nil // An earlier caller has fetched it.
	}
	conn, err := pgx.ConnectConfig(ctx, k.pool.Config().ConnConfig)
	if err != nil {
		return fmt.Errorf("look for a new data key: %w", err)
	}
	defer conn.Close(ctx)
	return k.reload(ctx, conn)
}

func (k *Keyring) reload(ctx context.Context, db postgres.Querier) error {
	stored, err := load(ctx, db, k.tenant)
	if err != nil {
		return fmt.Errorf("look for a new data key: %w", err)
	}
	if stored[k.keys().newest+1] == nil {
		return nil
	}
	keys, err := k.secrets().opener.unwrapAll(stored)
	if err != nil {
		return fmt.Errorf("restart this server with the new master key: %w", err)
	}
	k.use(keys)
	return nil
}

// enrol is a server's first report. It also clears away the rows of servers that were killed.
func (k *Keyring) enrol(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, `DELETE FROM key_holders WHERE tenant_id = $1 AND seen_at < now() - $2::interval`, k.tenant, silence); err != nil {
		return fmt.Errorf("forget the servers that have gone: %w", err)
	}
	return k.report(ctx, tx)
}

func (k *Keyring) report(ctx context.Context, db postgres.Querier) error {
	host, _ := os.Hostname() // It is only for a message.
	_, err := db.Exec(ctx, `
		INSERT INTO key_holders (id, tenant_id, host, wrapper, key_id) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET key_id = $5, seen_at = now()`,
		k.holder, k.tenant, postgres.Text(host), k.secrets().opener.label(), k.keys().newest)
	if err != nil {
		return fmt.Errorf("record which keys this server has: %w", err)
	}
	return nil
}
