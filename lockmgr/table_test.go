package lockmgr_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/repo"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

type store struct {
	t    *testing.T
	pool *pgxpool.Pool
	repo repo.Repository
}

func newStore(t *testing.T, pool *pgxpool.Pool, id int64) store {
	operator := must.Get(tenant.Operator(t.Context(), pool))
	return store{t, pool, must.Get(repo.Adopt(t.Context(), pool, operator, "github", vcs.Repo{ID: id, Path: "acme/infra"}))}
}

// turn is one transaction about one pull request.
func (s store) turn(number int, edit func(story)) {
	ctx := s.t.Context()
	must.Do(pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		table := lockmgr.New(tx, s.repo.Tenant, s.repo.ID)
		ledger := must.Get(table.Load(ctx, number))
		edit(story{s.t, ledger})
		return table.Save(ctx, ledger)
	}))
}

func TestTableKeepsPullsLocksAndWaits(t *testing.T) {
	db := newStore(t, pgtest.New(t), 1)
	first := open(1, "release", perBranch, "CAB")
	db.turn(1, func(s story) {
		s.Update(first)
		s.Apply(1)
	})
	db.turn(2, func(s story) {
		equal(t, s.Pull(1), first)
		s.holds(1, "CAB")
		equal(t, s.Held(1)[0], lockmgr.Lock{Key: key('C'), Holder: 1, Branch: "release"})
		s.changes(2, "A")
		s.refused(2, 1)
	})
	newStore(t, db.pool, 2).turn(2, func(s story) { s.applies(2, "A") })

	db.turn(1, func(s story) {
		s.Unlock(1)
		equal(t, s.Uninformed(), []int{2})
	})
	db.turn(2, func(s story) { equal(t, s.TakeNews(2).Freed, []int{1}) })
	db.turn(2, func(s story) { equal(t, s.TakeNews(2).Freed, nil) })
	db.turn(3, func(s story) { equal(t, s.Pull(2), lockmgr.Pull{}) }) // it neither holds nor waits, so it is not read
}

func TestTableKeepsWhoCameFirst(t *testing.T) {
	db := newStore(t, pgtest.New(t), 1)
	db.turn(9, func(s story) { s.applies(9, "A") })
	db.turn(2, func(s story) {
		s.Update(open(2, "release", strict, "A"))
		s.merges(2, "A")
	})
	db.turn(9, func(s story) {
		s.refused(2, 9)
		s.Unlock(9)
		s.merges(9, "A") // the very same lock, but now the second
	})
	db.turn(2, func(s story) {
		s.refused(9, 2)
		equal(t, s.Apply(2), true)
	})
}

func TestTableKeepsSlicesAsTheyGrow(t *testing.T) {
	db := newStore(t, pgtest.New(t), 1)
	for _, block := range []string{"y", "x"} {
		db.turn(1, func(s story) { s.needs(1, block) })
		db.turn(1, func(s story) { s.Apply(1) })
	}
	db.turn(2, func(s story) {
		equal(t, s.Held(1), []lockmgr.Lock{{Key: key('A'), Holder: 1, Slice: &lockmgr.Slice{Scope: []string{"x", "y"}}}})
		s.needs(2, "y", "z")
		s.refused(2, 1)
	})
	db.turn(1, func(s story) { equal(t, s.Uninformed(), nil) })
}

func TestTableSavesAClaimThatWasEditedInPlace(t *testing.T) {
	db := newStore(t, pgtest.New(t), 1)
	db.turn(1, func(s story) { s.changes(1, "A") })
	db.turn(1, func(s story) {
		p := s.Pull(1)
		p.Claims[0].Key = key('B')
		s.Update(p)
	})
	db.turn(1, func(s story) { equal(t, s.Pull(1), open(1, "main", strict, "B")) })
}

func TestTableGrantsADirspaceToOneOfMany(t *testing.T) {
	db := newStore(t, pgtest.New(t), 1)
	for round, dir := range "ABCDE" {
		var (
			wg      sync.WaitGroup
			granted atomic.Int32
		)
		for i := range 8 {
			number := 10*round + i + 1
			wg.Go(func() {
				db.turn(number, func(s story) {
					if s.changes(number, string(dir)); s.Apply(number) {
						granted.Add(1)
					}
				})
			})
		}
		wg.Wait()
		equal(t, granted.Load(), 1)
	}
}
