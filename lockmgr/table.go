package lockmgr

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Table is one repository's locks in PostgreSQL, as one transaction sees them.
type Table struct {
	tx         pgx.Tx
	tenant     uuid.UUID
	repository uuid.UUID
}

// New returns the table of a repository. The schema comes from package migrations. The transaction must be
// READ COMMITTED, which is PostgreSQL's default: an older snapshot would miss the locks that Load waited for.
func New(tx pgx.Tx, tenant, repository uuid.UUID) *Table {
	return &Table{tx: tx, tenant: tenant, repository: repository}
}

// Load reads the ledger, with every pull request that holds or waits and the one given. No other transaction can
// load it until this one ends, so whatever else the caller reads after Load is ordered with the locks too.
func (t *Table) Load(ctx context.Context, number int) (*Ledger, error) {
	l := &Ledger{}
	batch := &pgx.Batch{}
	batch.Queue(`SELECT FROM repositories WHERE id = $1 FOR NO KEY UPDATE`, t.repository)
	batch.Queue(`SELECT dir, workspace, holder, branch, slice FROM locks WHERE repository_id = $1 ORDER BY id`, t.repository).
		Query(func(rows pgx.Rows) (err error) {
			l.locks, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (lock Lock, err error) {
				err = row.Scan(&lock.Key.Dir, &lock.Key.Workspace, &lock.Holder, &lock.Branch, &lock.Slice)
				return lock, err
			})
			return err
		})
	batch.Queue(`
		SELECT number, state, branch, claims, needs, waits FROM lock_parties
		WHERE repository_id = $1 AND number IN (
			SELECT $2::integer
			UNION SELECT holder FROM locks WHERE repository_id = $1
			UNION SELECT number FROM lock_parties WHERE repository_id = $1 AND waits IS NOT NULL)`,
		t.repository, number).
		Query(func(rows pgx.Rows) error {
			for rows.Next() {
				var p party
				if err := rows.Scan(&p.Number, &p.State, &p.Branch, &p.Claims, &p.needs, &p.waits); err != nil {
					return err
				}
				l.put(p)
			}
			return rows.Err()
		})
	if err := t.tx.SendBatch(ctx, batch).Close(); err != nil {
		return nil, fmt.Errorf("load locks: %w", err)
	}
	l.markSaved()
	return l, nil
}

// Save writes what has changed in a ledger since this table loaded it.
func (t *Table) Save(ctx context.Context, l *Ledger) error {
	batch := &pgx.Batch{}
	for number, p := range l.parties {
		if !p.equal(l.loaded.parties[number]) {
			batch.Queue(`
				INSERT INTO lock_parties (tenant_id, repository_id, number, state, branch, claims, waits, needs)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
				ON CONFLICT (repository_id, number) DO UPDATE SET state = $4, branch = $5, claims = $6, waits = $7, needs = $8`,
				t.tenant, t.repository, number, p.State, p.Branch, p.Claims, p.waits, p.needs)
		}
	}

	// Row ids carry the order, so a lock that was released and taken again needs a new row. The locks that stay are
	// the longest start of the ledger that the loaded order still holds.
	kept := 0
	for _, lock := range l.loaded.locks {
		const row = ` WHERE (repository_id, holder, dir, workspace, branch) = ($1, $2, $3, $4, $5)`
		place := []any{t.repository, lock.Holder, lock.Key.Dir, lock.Key.Workspace, lock.Branch}
		if kept == len(l.locks) || l.locks[kept].place() != lock.place() {
			batch.Queue(`DELETE FROM locks`+row, place...)
			continue
		}
		if now := l.locks[kept]; now != lock {
			batch.Queue(`UPDATE locks SET slice = $6`+row, append(place, now.Slice)...)
		}
		kept++
	}
	for _, lock := range l.locks[kept:] {
		batch.Queue(`INSERT INTO locks (tenant_id, repository_id, holder, dir, workspace, branch, slice) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			t.tenant, t.repository, lock.Holder, lock.Key.Dir, lock.Key.Workspace, lock.Branch, lock.Slice)
	}

	if err := t.tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("save locks: %w", err)
	}
	l.markSaved()
	return nil
}

func (l *Ledger) markSaved() {
	l.loaded.locks, l.loaded.parties = slices.Clone(l.locks), maps.Clone(l.parties)
}

func (p party) equal(q party) bool {
	return p.State == q.State && p.Branch == q.Branch && slices.Equal(p.Claims, q.Claims) &&
		slices.EqualFunc(p.needs, q.needs, Need.equal) && slices.Equal(p.waits, q.waits)
}
