package keyring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// Rotation is what [Keyring.Rotate] did.
type Rotation struct {
	// Key is the id of the new data key.
	Key uint32
	// Retired counts the master keys that no longer open anything.
	Retired int
}

// Rotate adds a data key, and leaves all of them wrapped by this keyring's master key alone. No data key wraps
// another, so an old backup and its master key give away nothing that is sealed from now on. It refuses while a server
// runs that could not follow. record is called in the same transaction.
func (k *Keyring) Rotate(ctx context.Context, record func(pgx.Tx, Rotation) error) (r Rotation, err error) {
	o := k.secrets().opener
	if o.master == nil {
		return r, errors.New("a rotation needs a master key: make one with `openssl rand -base64 32`, " +
			"start every server with it as STATEGRAPH_MASTER_KEY, and give it to this command too")
	}
	var keys map[uint32][]byte
	err = inTurn(ctx, k.pool, k.tenant, func(tx pgx.Tx, stored map[uint32]wraps) (err error) {
		// A mistyped key would otherwise become the only one.
		if stored[firstKey][o.label()] == nil {
			return errors.New("no server has started with this master key: give the one that the servers have, or restart them with this one first")
		}
		if err := k.refuseStragglers(ctx, tx); err != nil {
			return err
		}
		if keys, err = o.unwrapAll(stored); err != nil {
			return err
		}
		retired := slices.DeleteFunc(stored[firstKey].masters(), func(label string) bool { return label == o.label() })
		r = Rotation{Key: uint32(len(keys)) + 1, Retired: len(retired)}
		keys[r.Key] = newKey()
		for id, key := range keys {
			if err := save(ctx, tx, k.tenant, id, stored[id], wraps{o.label(): seal(o.master, id, key, o.context(id))}); err != nil {
				return fmt.Errorf("store the data key: %w", err)
			}
		}
		if _, err := tx.Exec(ctx, `INSERT INTO retired_keys (tenant_id, wrapper) SELECT $1, unnest($2::text[])`, k.tenant, retired); err != nil {
			return fmt.Errorf("retire the other master keys: %w", err)
		}
		return record(tx, r)
	})
	if err == nil {
		k.use(keys)
	}
	return r, err
}

func (k *Keyring) refuseStragglers(ctx context.Context, tx pgx.Tx) error {
	rows, _ := tx.Query(ctx, `SELECT DISTINCT host FROM key_holders WHERE tenant_id = $1 AND seen_at > now() - $2::interval AND wrapper <> $3 ORDER BY host`,
		k.tenant, silence, k.secrets().opener.label())
	hosts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return fmt.Errorf("list the running servers: %w", err)
	} else if len(hosts) > 0 {
		return fmt.Errorf("a server on %s runs with another master key, and would be locked out: restart it with this one, "+
			"or wait %s if it was killed", strings.Join(hosts, ", "), silence)
	}
	return nil
}

// refuseRetired keeps settings that have the two keys the wrong way round from undoing a rotation.
func (o *opener) refuseRetired(ctx context.Context, tx pgx.Tx) error {
	var retired bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM retired_keys WHERE tenant_id = $1 AND wrapper = $2)`, o.tenant, o.label()).Scan(&retired)
	if err != nil {
		return fmt.Errorf("list the retired master keys: %w", err)
	} else if retired {
		return errors.New("this master key was retired by `stategraph admin rotate-key`: give the one that replaced it, or a new one, as STATEGRAPH_MASTER_KEY")
	}
	return nil
}

// AwaitServers returns once every running server seals with this keyring's newest key.
func (k *Keyring) AwaitServers(ctx context.Context) error {
	for {
		var behind bool
		err := k.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM key_holders WHERE tenant_id = $1 AND seen_at > now() - $2::interval AND key_id < $3)`,
			k.tenant, silence, k.keys().newest).Scan(&behind)
		if err != nil {
			return fmt.Errorf("wait for the servers to take up the new key: %w", err)
		} else if !behind {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(FollowEvery / 10):
		}
	}
}

// Shared reports whether more than one master key opens the database, as between a change of key and its rotation.
func (k *Keyring) Shared(ctx context.Context) (bool, error) {
	stored, err := load(ctx, k.pool, k.tenant)
	return len(stored[firstKey].masters()) > 1, err
}
