package run

import (
	"context"
	"fmt"
	"io"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// AppendLog stores a piece of the attempt's log. Past the limit it is dropped.
func (q *Queue) AppendLog(ctx context.Context, a Attempt, chunk protocol.LogChunk) error {
	_, err := q.Pool.Exec(ctx, `
		WITH counted AS (
			UPDATE runs SET log_bytes = log_bytes + octet_length($4) WHERE id = $1 AND token_hash = $2 AND log_bytes <= $5
			RETURNING tenant_id, id, attempt)
		INSERT INTO log_chunks (tenant_id, run_id, attempt, seq, text) SELECT tenant_id, id, attempt, $3, $4 FROM counted
		ON CONFLICT DO NOTHING`,
		a.Run, a.tokenHash, chunk.Seq, postgres.Text(chunk.Text), protocol.MaxLog+protocol.MaxLogChunk)
	return err
}

// CopyLog writes the log of one attempt. It reads a page at a time, so that a slow reader holds no connection.
func CopyLog(ctx context.Context, db postgres.Querier, w io.Writer, id uuid.UUID, attempt int) error {
	for next := 0; ; {
		rows, _ := db.Query(ctx, `SELECT seq, text FROM log_chunks WHERE run_id = $1 AND attempt = $2 AND seq >= $3 ORDER BY seq LIMIT 16`,
			id, attempt, next)
		chunks, err := pgx.CollectRows(rows, pgx.RowToStructByPos[protocol.LogChunk])
		if err != nil {
			return fmt.Errorf("read log: %w", err)
		}
		if len(chunks) == 0 {
			return nil
		}
		for _, chunk := range chunks {
			if _, err := io.WriteString(w, chunk.Text); err != nil {
				return err
			}
			next = chunk.Seq + 1
		}
	}
}
