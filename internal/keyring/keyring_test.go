package keyring_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/errgroup"

	"stategraph/internal/keyring"
	"stategraph/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

// One key in both spellings, and another.
var (
	masterHex    = strings.Repeat("ff", 32)
	masterBase64 = strings.Repeat("/", 42) + "8=\n"
	otherMaster  = strings.Repeat("01", 32)
)

// tenant remembers a value sealed by the first keyring opened for it, which every later one must unseal.
type tenant struct {
	t      *testing.T
	pool   *pgxpool.Pool
	id     uuid.UUID
	sealed []byte
}

func newTenant(t *testing.T, pool *pgxpool.Pool) *tenant {
	n := &tenant{t: t, pool: pool}
	if err := pool.QueryRow(t.Context(), `INSERT INTO tenants (name) VALUES ($1) RETURNING id`, uuid.NewString()).Scan(&n.id); err != nil {
		t.Fatal(err)
	}
	return n
}

func (n *tenant) opens(sources keyring.Sources) *keyring.Keyring {
	n.t.Helper()
	k, err := keyring.Open(n.t.Context(), n.pool, n.id, sources)
	if err != nil {
		n.t.Fatal(err)
	}
	if n.sealed == nil {
		n.sealed = k.Seal([]byte("the plan"), "plan/1")
	}
	if plain, err := k.Unseal(n.sealed, "plan/1"); err != nil || string(plain) != "the plan" {
		n.t.Fatalf("Unseal = %q, %v", plain, err)
	}
	return k
}

func (n *tenant) refuses(sources keyring.Sources, want string) {
	n.t.Helper()
	if _, err := keyring.Open(n.t.Context(), n.pool, n.id, sources); err == nil || !strings.Contains(err.Error(), want) {
		n.t.Fatalf("err = %v, want %q", err, want)
	}
}

func keyPath(t *testing.T) string { return filepath.Join(t.TempDir(), "data", "key") }

func TestSealAndSign(t *testing.T) {
	pool := pgtest.New(t)
	n := newTenant(t, pool)
	k, stranger := n.opens(keyring.Sources{MasterKey: masterHex}), newTenant(t, pool).opens(keyring.Sources{MasterKey: masterHex})

	if bytes.Contains(n.sealed, []byte("the plan")) || bytes.Equal(n.sealed, k.Seal([]byte("the plan"), "plan/1")) {
		t.Error("a sealed value gives its content away")
	}
	rejects := func(k *keyring.Keyring, sealed []byte, context string) {
		t.Helper()
		if _, err := k.Unseal(sealed, context); !errors.Is(err, keyring.ErrUnseal) {
			t.Errorf("Unseal(%x, %q): %v", sealed, context, err)
		}
	}
	rejects(k, n.sealed, "plan/2")
	rejects(stranger, n.sealed, "plan/1")
	for i := range n.sealed {
		changed := slices.Clone(n.sealed)
		changed[i] ^= 1
		rejects(k, changed, "plan/1")
		rejects(k, n.sealed[:i], "plan/1")
	}

	if sig := k.Sign("a"); sig != k.Sign("a") || sig == k.Sign("b") || sig == stranger.Sign("a") {
		t.Error("a signature must depend on the message and the key, and on nothing else")
	}
}

func TestFileAndWebhookSecretStandInForEachOther(t *testing.T) {
	n, file, emptyDisk := newTenant(t, pgtest.New(t)), keyPath(t), keyPath(t)
	n.opens(keyring.Sources{KeyFile: file, Fallback: "old"})
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("key file: %v, %v", info, err)
	}
	n.opens(keyring.Sources{KeyFile: file, Fallback: "new"})

	n.refuses(keyring.Sources{KeyFile: emptyDisk, Fallback: "old"}, "restore the key file")
	if _, err := os.Stat(emptyDisk); err == nil {
		t.Error("a refused start left a key file in the way of the right one")
	}
	n.opens(keyring.Sources{KeyFile: emptyDisk, Fallback: "new"})
	n.opens(keyring.Sources{KeyFile: emptyDisk})
	n.opens(keyring.Sources{KeyFile: file})
	n.opens(keyring.Sources{Fallback: "new"})
}

func TestMasterKeyTakesOverAndCanBeChanged(t *testing.T) {
	n, file := newTenant(t, pgtest.New(t)), keyPath(t)
	n.opens(keyring.Sources{KeyFile: file, Fallback: "secret"})
	n.opens(keyring.Sources{MasterKey: masterHex, Fallback: "secret"})
	n.refuses(keyring.Sources{KeyFile: file, Fallback: "secret"}, "none was given")
	n.refuses(keyring.Sources{MasterKey: otherMaster, KeyFile: file, Fallback: "secret"}, "different master key")
	n.opens(keyring.Sources{MasterKey: masterBase64})

	if err := os.WriteFile(file, []byte("\ufeff"+masterHex+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	n.opens(keyring.Sources{KeyFile: file})
	n.opens(keyring.Sources{MasterKey: otherMaster, KeyFile: file})
	n.opens(keyring.Sources{MasterKey: otherMaster})
}

func TestBadSources(t *testing.T) {
	n, file := newTenant(t, pgtest.New(t)), filepath.Join(t.TempDir(), "key")
	n.refuses(keyring.Sources{}, "openssl rand -base64 32")
	n.refuses(keyring.Sources{MasterKey: "hunter2"}, "openssl rand -base64 32")
	n.refuses(keyring.Sources{MasterKey: masterHex, OldMasterKey: "hunter2"}, "the old master key is not")
	n.refuses(keyring.Sources{OldMasterKey: masterHex}, "give the new one")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	n.refuses(keyring.Sources{KeyFile: file}, "restore it")
}

func TestReplicasAgreeOnOneKey(t *testing.T) {
	n, file := newTenant(t, pgtest.New(t)), keyPath(t)
	signatures := make([]string, 8)
	var replicas errgroup.Group
	for i := range signatures {
		replicas.Go(func() error {
			k, err := keyring.Open(t.Context(), n.pool, n.id, keyring.Sources{KeyFile: file, Fallback: "secret"})
			if err == nil {
				signatures[i] = k.Sign("x")
			}
			return err
		})
	}
	if err := replicas.Wait(); err != nil {
		t.Fatal(err)
	}
	if distinct := slices.Compact(signatures); len(distinct) != 1 {
		t.Errorf("%d different keys", len(distinct))
	}
}
