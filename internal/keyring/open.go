package keyring

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/postgres"
)

// The labels in key_wraps.wrapper. Each is followed by a fingerprint.
const (
	masterPrefix  = "master:"
	filePrefix    = "file:"
	webhookPrefix = "webhook:"
)

// ErrLocked reports that none of the sources opens the data key.
var ErrLocked = errors.New("cannot open the key that encrypts this database")

// Open unwraps the data keys, which are filed under the operator's tenant. It makes the first on the very first call,
// and leaves them wrapped as sources say. If a key exists and no source opens it, Open changes nothing and fails with
// [ErrLocked]. Unless it is only visiting, the caller should [Keyring.Follow] rotations, and [Keyring.Close] at its end.
func Open(ctx context.Context, pool *pgxpool.Pool, tenantID uuid.UUID, sources Sources) (*Keyring, error) {
	o, err := newOpener(tenantID, sources)
	if err != nil {
		return nil, err
	}
	held := &secrets{opener: o}
	k := &Keyring{pool: pool, tenant: tenantID, secrets: func() *secrets { return held }}
	err = inTurn(ctx, pool, tenantID, func(tx pgx.Tx, stored map[uint32]wraps) error {
		keys, err := o.unwrapAll(stored)
		if err != nil {
			return err
		}
		if len(stored) == 0 {
			keys[firstKey] = newKey()
		}
		if k.use(keys); sources.Visiting && len(stored) > 0 {
			return nil
		}
		if err := o.refuseRetired(ctx, tx); err != nil {
			return err
		}
		for id, key := range keys {
			want, err := o.rewrap(id, key, stored[id])
			if err != nil {
				return err
			}
			if err := save(ctx, tx, tenantID, id, stored[id], want); err != nil {
				return fmt.Errorf("store the data key: %w", err)
			}
		}
		if sources.Visiting {
			return nil
		}
		k.holder = uuid.New()
		return k.enrol(ctx, tx)
	})
	if err != nil {
		return nil, err
	}
	return k, nil
}

// wraps holds the wrapped copies of one data key, by label.
type wraps map[string][]byte

// masters lists the labels of the master keys that open it.
func (w wraps) masters() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(w)), func(label string) bool { return !strings.HasPrefix(label, masterPrefix) })
}

// opener holds the keys that the sources give. An absent one is nil.
type opener struct {
	tenant                  uuid.UUID
	sources                 Sources
	master, oldMaster, file []byte
	fallback                func() ([]byte, error) // slow by design, so derived only if needed
}

func newOpener(tenant uuid.UUID, sources Sources) (o *opener, err error) {
	o = &opener{tenant: tenant, sources: sources}
	o.fallback = sync.OnceValues(func() ([]byte, error) { return stretch(sources.Fallback, tenant) })
	var ok bool
	switch {
	case sources == (Sources{}):
		return nil, errors.New("a master key is needed, and " + keyRemedy)
	case sources.MasterKey == "" && sources.OldMasterKey != "":
		return nil, errors.New("there is an old master key but no master key: give the new one as STATEGRAPH_MASTER_KEY")
	}
	if sources.MasterKey != "" {
		if o.master, ok = parseKey(sources.MasterKey); !ok {
			return nil, errors.New("the master key " + keyRemedy)
		}
	}
	if sources.OldMasterKey != "" {
		if o.oldMaster, ok = parseKey(sources.OldMasterKey); !ok {
			return nil, errors.New("the old master key is not 32 bytes in base64 or hexadecimal: give it as it was given for STATEGRAPH_MASTER_KEY")
		}
	}
	// Beside a master key the file is only a way in, so one that cannot be read is no reason to stop.
	if o.file, err = readKeyFile(sources.KeyFile); err != nil && o.master == nil {
		return nil, err
	}
	return o, nil
}

// label is that of the master key, which the file may hold. It is empty if there is neither.
func (o *opener) label() string {
	for _, key := range [][]byte{o.master, o.file} {
		if key != nil {
			return masterPrefix + fingerprint(key, "")
		}
	}
	return ""
}

func (o *opener) context(id uint32) string { return fmt.Sprintf("key %d of %s", id, o.tenant) }

// open tries a wrapping key on every wrap, which lets a key move between a file and the master key setting.
func (o *opener) open(id uint32, have wraps, wrapping []byte) []byte {
	if wrapping == nil {
		return nil
	}
	for _, sealed := range have {
		if key, err := unseal(wrapping, sealed, o.context(id)); err == nil {
			return key
		}
	}
	return nil
}

func (o *opener) unwrapAll(stored map[uint32]wraps) (keys map[uint32][]byte, err error) {
	keys = map[uint32][]byte{}
	for id, have := range stored {
		if keys[id], err = o.unwrap(id, have); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

func (o *opener) unwrap(id uint32, have wraps) ([]byte, error) {
	for _, wrapping := range [][]byte{o.master, o.oldMaster, o.file} {
		if key := o.open(id, have, wrapping); key != nil {
			return key, nil
		}
	}
	switch mastered := len(have.masters()) > 0; {
	case mastered && o.master == nil:
		return nil, fmt.Errorf("%w: it is protected by a master key, and none was given", ErrLocked)
	case mastered:
		return nil, fmt.Errorf("%w: it is protected by a different master key; to change that, give it as STATEGRAPH_OLD_MASTER_KEY beside the new one", ErrLocked)
	case o.sources.Fallback != "":
		wrapping, err := o.fallback()
		if err != nil {
			return nil, err
		}
		if key := o.open(id, have, wrapping); key != nil {
			return key, nil
		}
	}
	if o.sources.OldFallback != "" {
		wrapping, err := stretch(o.sources.OldFallback, o.tenant)
		if err != nil {
			return nil, err
		}
		if key := o.open(id, have, wrapping); key != nil {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%w: restore the key file %s, or start once with the previous webhook secret", ErrLocked, o.sources.KeyFile)
}

// rewrap returns the wraps that a key should have, reusing those that are already right.
func (o *opener) rewrap(id uint32, key []byte, have wraps) (wraps, error) {
	want := wraps{}
	add := func(label string, wrapping []byte) {
		want[label] = have[label]
		if _, err := unseal(wrapping, have[label], o.context(id)); err != nil {
			want[label] = seal(wrapping, id, key, o.context(id))
		}
	}
	if o.master != nil {
		// Other master keys stay until a rotation: a server that has only one of them may yet restart.
		for _, label := range have.masters() {
			want[label] = have[label]
		}
		add(o.label(), o.master)
		return want, nil
	}
	if len(have.masters()) > 0 {
		return have, nil // the file holds the master key; adding weaker wraps would undo the operator's choice
	}

	maps.Copy(want, have) // other replicas have other files
	if o.sources.KeyFile != "" {
		if o.file == nil {
			var err error
			if o.file, err = createKeyFile(o.sources.KeyFile); err != nil {
				return nil, fmt.Errorf("create the key file: %w", err)
			}
		}
		add(filePrefix+fingerprint(o.file, ""), o.file)
	}
	// The fingerprint shows a changed secret without the slow derivation. It is keyed by the data key, so it is
	// no help in guessing the secret.
	if label := webhookPrefix + fingerprint(key, o.sources.Fallback); o.sources.Fallback != "" && have[label] == nil {
		wrapping, err := o.fallback()
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(want, func(old string, _ []byte) bool { return strings.HasPrefix(old, webhookPrefix) })
		add(label, wrapping)
	}
	return want, nil
}

func fingerprint(key []byte, subject string) string {
	return fmt.Sprintf("%.8x", derive(key, "fingerprint "+subject))
}

// inTurn gives change the stored wraps, while no other process can change them. Its lock does not hold up rows that
// refer to the tenant.
func inTurn(ctx context.Context, pool *pgxpool.Pool, tenant uuid.UUID, change func(pgx.Tx, map[uint32]wraps) error) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if tag, err := tx.Exec(ctx, `SELECT FROM tenants WHERE id = $1 FOR NO KEY UPDATE`, tenant); err != nil {
			return fmt.Errorf("read the data key: %w", err)
		} else if tag.RowsAffected() == 0 {
			return fmt.Errorf("there is no tenant %s", tenant)
		}
		stored, err := load(ctx, tx, tenant)
		if err != nil {
			return fmt.Errorf("read the data key: %w", err)
		}
		return change(tx, stored)
	})
}

// load returns a tenant's wraps by key id.
func load(ctx context.Context, db postgres.Querier, tenant uuid.UUID) (map[uint32]wraps, error) {
	rows, err := db.Query(ctx, `SELECT key_id, wrapper, sealed FROM key_wraps WHERE tenant_id = $1`, tenant)
	if err != nil {
		return nil, err
	}
	var (
		stored = map[uint32]wraps{}
		id     uint32
		label  string
		sealed []byte
	)
	_, err = pgx.ForEachRow(rows, []any{&id, &label, &sealed}, func() error {
		if stored[id] == nil {
			stored[id] = wraps{}
		}
		stored[id][label] = slices.Clone(sealed)
		return nil
	})
	return stored, err
}

func save(ctx context.Context, tx pgx.Tx, tenant uuid.UUID, id uint32, have, want wraps) error {
	if maps.EqualFunc(have, want, bytes.Equal) {
		return nil
	}
	var batch pgx.Batch
	batch.Queue(`DELETE FROM key_wraps WHERE tenant_id = $1 AND key_id = $2`, tenant, id)
	for label, sealed := range want {
		batch.Queue(`INSERT INTO key_wraps (tenant_id, key_id, wrapper, sealed) VALUES ($1, $2, $3, $4)`, tenant, id, label, sealed)
	}
	return tx.SendBatch(ctx, &batch).Close()
}
