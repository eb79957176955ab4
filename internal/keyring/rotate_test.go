package keyring_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/keyring"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

var (
	onlyOld  = keyring.Sources{MasterKey: masterHex}
	changing = keyring.Sources{MasterKey: otherMaster, OldMasterKey: masterHex}
	onlyNew  = keyring.Sources{MasterKey: otherMaster}
)

// rotate does as the operator's command does.
func (n *tenant) rotate(sources keyring.Sources) (*keyring.Keyring, error) {
	sources.Visiting = true
	k := n.opens(sources)
	_, err := k.Rotate(n.t.Context(), func(pgx.Tx, keyring.Rotation) error { return nil })
	return k, err
}

func (n *tenant) refusesToRotate(sources keyring.Sources, want string) {
	n.t.Helper()
	if _, err := n.rotate(sources); err == nil || !strings.Contains(err.Error(), want) {
		n.t.Fatalf("err = %v, want %q", err, want)
	}
}

func TestARollingChangeOfTheMasterKey(t *testing.T) {
	n := newTenant(t, pgtest.New(t))
	old := n.opens(onlyOld)
	n.refusesToRotate(changing, "no server has started with this master key")
	n.opens(changing).Close()

	// An old server restarts, or all are rolled back. Neither key shuts the other out.
	old.Close()
	old = n.opens(onlyOld)
	n.opens(onlyNew).Close()
	verify.Equal(t, must.Get(old.Shared(t.Context())), true)
	n.refusesToRotate(onlyNew, "runs with another master key")

	old.Close()
	running := n.opens(changing)
	must.Get(n.rotate(onlyNew))
	verify.Equal(t, must.Get(running.Shared(t.Context())), false)
	n.opens(changing)
	n.refuses(onlyOld, "different master key")
	n.refuses(keyring.Sources{MasterKey: masterHex, OldMasterKey: otherMaster}, "was retired")
	n.refuses(onlyOld, "different master key")
}

func TestAKilledServerHoldsUpARotationOnlyForAWhile(t *testing.T) {
	n := newTenant(t, pgtest.New(t))
	stalled := n.opens(onlyOld)
	n.opens(changing).Close()
	must.Get(n.pool.Exec(t.Context(), `UPDATE key_holders SET seen_at = now() - interval '1 minute'`))
	rotated := must.Get(n.rotate(onlyNew))
	must.Do(rotated.AwaitServers(t.Context()))
	if _, err := stalled.Unseal(rotated.Seal([]byte("plain"), "here"), "here"); !errors.Is(err, keyring.ErrLocked) || errors.Is(err, keyring.ErrUnseal) {
		t.Errorf("a sound value whose key cannot be fetched: %v, want the key blamed and not the value", err)
	}
	if err := stalled.Follow(t.Context()); !errors.Is(err, keyring.ErrLocked) {
		t.Errorf("a server with the retired key followed the rotation: %v", err)
	}
}

func TestRotationNeedsAMasterKey(t *testing.T) {
	newTenant(t, pgtest.New(t)).refusesToRotate(keyring.Sources{KeyFile: keyPath(t)}, "needs a master key")
}

func TestRunningServersTakeUpANewDataKey(t *testing.T) {
	n := newTenant(t, pgtest.New(t))
	first, second := n.opens(onlyOld), n.opens(onlyOld)
	signature, digest, password := first.Sign("x"), first.MAC("x").Sum(nil), first.Password("x")
	rotated := must.Get(n.rotate(onlyOld))

	must.Do(first.Follow(t.Context()))
	sealed := first.Seal([]byte("later"), "plan/2")
	verify.Equal(t, sealed[:5], []byte{1, 0, 0, 0, 2})
	verify.Equal(t, string(must.Get(second.Unseal(sealed, "plan/2"))), "later")
	verify.Equal(t, string(must.Get(second.Unseal(n.sealed, "plan/1"))), "the plan")
	must.Do(second.Follow(t.Context()))
	must.Do(rotated.AwaitServers(t.Context()))

	verify.Equal(t, second.Sign("x"), signature)
	verify.Equal(t, second.MAC("x").Sum(nil), digest)
	verify.Equal(t, second.Password("x") == password, false)
}

func TestReseal(t *testing.T) {
	n, ctx := newTenant(t, pgtest.New(t)), t.Context()
	k := n.opens(onlyOld)
	must.Get(n.pool.Exec(ctx, `CREATE TABLE things (id integer, sealed bytea)`))
	sealedAs := func(row struct{ ID int }) string { return fmt.Sprint("thing ", row.ID) }
	// They cover several strides of pages, and the first few fill several batches.
	const things = 600
	plain := func(id int) []byte {
		if id < 4 {
			return make([]byte, 3<<20)
		}
		return make([]byte, 1500+id)
	}
	must.Get(n.pool.CopyFrom(ctx, pgx.Identifier{"things"}, []string{"id", "sealed"}, pgx.CopyFromSlice(things, func(id int) ([]any, error) {
		return []any{id, k.Seal(plain(id), fmt.Sprint("thing ", id))}, nil
	})))
	must.Get(n.pool.Exec(ctx, `INSERT INTO things VALUES (-1, NULL), (-2, ''), (-3, 'plain'), (-4, $1)`, k.Seal(nil, "elsewhere")))
	busy := must.Get(n.pool.Begin(ctx))
	must.Get(busy.Exec(ctx, `SELECT FROM things WHERE id = 7 FOR UPDATE`))

	k = must.Get(n.rotate(onlyOld))
	columns := []keyring.Column{keyring.SealedIn("things", "sealed", "id", sealedAs)}
	verify.Equal(t, must.Get(k.Reseal(ctx, columns)), keyring.Resealed{Done: things - 1, Left: 2})
	must.Do(busy.Rollback(ctx))
	verify.Equal(t, must.Get(k.Reseal(ctx, columns)), keyring.Resealed{Done: 1, Left: 1})

	var (
		id     int
		sealed []byte
	)
	rows, _ := n.pool.Query(ctx, `SELECT id, sealed FROM things WHERE id >= 0`)
	must.Get(pgx.ForEachRow(rows, []any{&id, &sealed}, func() error {
		opened, err := k.Unseal(sealed, fmt.Sprint("thing ", id))
		verify.Equal(t, []int{len(opened), int(sealed[4])}, []int{len(plain(id)), 2})
		return err
	}))
}
