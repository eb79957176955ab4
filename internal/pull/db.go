package pull

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/repo"
)

// ErrBusy means that another transaction is reconciling the pull request.
var ErrBusy = errors.New("the pull request is being reconciled")

const selectRecord = `
	SELECT p.id, p.number, p.state, p.draft, p.head, p.dest_branch, p.title, p.author, p.url, p.revision, p.round,
		p.actor, p.merge_locks, p.dest_tip, p.settled, p.provisional, p.refusal, p.memory, p.landed, p.source_branch, ` + repo.Columns + `
	FROM pull_requests p JOIN repositories r ON r.id = p.repository_id `

func scanRecord(row pgx.Row) (Record, error) {
	var r Record
	err := row.Scan(append([]any{
		&r.ID, &r.Number, &r.State, &r.Draft, &r.Head, &r.DestBranch, &r.Title, &r.Author, &r.URL, &r.Revision, &r.Round,
		&r.Actor, &r.MergeLocks, &r.DestTip, &r.Settled, &r.Provisional, &r.Refusal, &r.Memory, &r.Landed, &r.SourceBranch,
	}, r.Repo.Fields()...)...)
	return r, err
}

// Ensure returns a pull request's record, adding an empty one if it is new.
func Ensure(ctx context.Context, db postgres.Querier, in repo.Repository, number int) (Record, error) {
	find := func() (Record, error) {
		return scanRecord(db.QueryRow(ctx, selectRecord+`WHERE p.repository_id = $1 AND p.number = $2`, in.ID, number))
	}
	r, err := find()
	if !errors.Is(err, pgx.ErrNoRows) {
		return r, err
	}
	_, err = db.Exec(ctx, `INSERT INTO pull_requests (tenant_id, repository_id, number) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		in.Tenant, in.ID, number)
	if err != nil {
		return Record{}, fmt.Errorf("add pull request: %w", err)
	}
	return find()
}

// Get reads a record without locking it.
func Get(ctx context.Context, db postgres.Querier, id int64) (Record, error) {
	return scanRecord(db.QueryRow(ctx, selectRecord+`WHERE p.id = $1`, id))
}

// Lock reads a record and keeps others from reconciling it until tx ends. Rows that refer to it can still be added.
func Lock(ctx context.Context, tx pgx.Tx, id int64) (Record, error) {
	return scanRecord(tx.QueryRow(ctx, selectRecord+`WHERE p.id = $1 FOR NO KEY UPDATE OF p`, id))
}

// TryLock is Lock, but returns ErrBusy instead of waiting.
func TryLock(ctx context.Context, tx pgx.Tx, id int64) (Record, error) {
	r, err := scanRecord(tx.QueryRow(ctx, selectRecord+`WHERE p.id = $1 FOR NO KEY UPDATE OF p SKIP LOCKED`, id))
	if errors.Is(err, pgx.ErrNoRows) {
		return Record{}, ErrBusy
	}
	return r, err
}

// Save writes a record that tx has locked.
func Save(ctx context.Context, tx pgx.Tx, r Record) error {
	_, err := tx.Exec(ctx, `
		UPDATE pull_requests SET state = $2, draft = $3, head = $4, dest_branch = $5, title = $6, author = $7, url = $8,
			revision = $9, round = $10, actor = $11, merge_locks = $12, settled = $13, provisional = $14, refusal = $15,
			dest_tip = $16, memory = $17, landed = $18, source_branch = $19
		WHERE id = $1`,
		r.ID, r.State, r.Draft, r.Head, r.DestBranch, postgres.Text(r.Title), r.Author, r.URL,
		r.Revision, r.Round, r.Actor, r.MergeLocks, r.Settled, r.Provisional, r.Refusal, r.DestTip, postgres.JSON(r.Memory), r.Landed,
		postgres.Text(r.SourceBranch))
	if err != nil {
		return fmt.Errorf("save pull request: %w", err)
	}
	return nil
}

// Provisional lists a repository's pull requests whose statuses could be outdated by what others do.
func Provisional(ctx context.Context, db postgres.Querier, in repo.Repository) ([]Record, error) {
	rows, _ := db.Query(ctx, selectRecord+`WHERE p.repository_id = $1 AND p.provisional`, in.ID)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Record, error) { return scanRecord(row) })
}
