package pull

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
)

// Comment is a comment that holds a command.
type Comment struct {
	// ID is the forge's, and gives the comment's place among the others.
	ID     int64
	Author string
	// Line is the command's line, as package command cleans it.
	Line string
	// WrittenAt is by the forge's clock, and zero if the webhook did not say.
	WrittenAt time.Time
	// Delivery is the id of its webhook, for the log.
	Delivery string
}

// AddCommand stores a command. It returns false if the comment is already known.
func AddCommand(ctx context.Context, tx pgx.Tx, to Ref, c Comment) (bool, error) {
	tag, err := tx.Exec(ctx, `
		INSERT INTO commands (tenant_id, pull_id, comment_id, author, line, written_at, delivery) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT DO NOTHING`,
		to.Repo.Tenant, to.ID, c.ID, c.Author, c.Line, c.WrittenAt, c.Delivery)
	if err != nil {
		return false, fmt.Errorf("store command: %w", err)
	}
	return tag.RowsAffected() == 1, nil
}

// Commands lists the commands that await an answer, in the order they were written.
func Commands(ctx context.Context, db postgres.Querier, pullID int64) ([]Comment, error) {
	rows, _ := db.Query(ctx, `
		SELECT comment_id, author, line, written_at, delivery FROM commands WHERE pull_id = $1 AND handled_at IS NULL ORDER BY comment_id`, pullID)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Comment])
}

// MarkHandled records that a command was carried out or refused.
func MarkHandled(ctx context.Context, tx pgx.Tx, pullID, commentID int64) error {
	_, err := tx.Exec(ctx, `UPDATE commands SET handled_at = now() WHERE pull_id = $1 AND comment_id = $2`, pullID, commentID)
	return err
}
