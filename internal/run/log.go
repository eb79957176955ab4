package run

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/postgres"
	"stategraph/internal/protocol"
)

// maxStepName bounds a step's label and its name, in characters.
const maxStepName = 1000

// AppendLog stores pieces of the attempt's log. Past the limit their text is dropped, but steps still start and end.
func (q *Queue) AppendLog(ctx context.Context, a Attempt, chunks []protocol.LogChunk) error {
	batch := &pgx.Batch{}
	for _, c := range chunks {
		batch.Queue(`
			WITH counted AS (
				UPDATE runs SET log_bytes = log_bytes + octet_length(@text::text)
				WHERE id = @run AND NOT EXISTS (SELECT FROM log_chunks WHERE (run_id, attempt, seq) = (@run, @attempt, @seq))
				RETURNING CASE WHEN log_bytes <= @most THEN @text ELSE '' END AS text),
			step AS (
				INSERT INTO log_steps AS s (tenant_id, run_id, attempt, number, task, label, name, started_at, ended_at, outcome, bytes)
				SELECT @tenant, @run, @attempt, @step, @task, left(@label, @longest), left(@name, @longest), @started, @ended, @outcome, octet_length(text)
				FROM counted
				ON CONFLICT (run_id, attempt, number) DO UPDATE SET bytes = s.bytes + excluded.bytes,
					ended_at = coalesce(s.ended_at, excluded.ended_at), outcome = coalesce(nullif(s.outcome, ''), excluded.outcome)
				RETURNING bytes)
			INSERT INTO log_chunks (tenant_id, run_id, attempt, seq, step, start, text)
			SELECT @tenant, @run, @attempt, @seq, @step, bytes - octet_length(text), text FROM counted, step WHERE text <> ''`,
			pgx.NamedArgs{
				"tenant": a.tenant, "run": a.Run, "attempt": a.Number, "seq": c.Seq, "text": postgres.Text(c.Text),
				"step": c.Step.Number, "task": c.Step.Task, "label": postgres.Text(c.Step.Label), "name": postgres.Text(c.Step.Name),
				"started": c.Step.StartedAt, "ended": c.Step.EndedAt, "outcome": c.Step.Outcome,
				"most": protocol.MaxLog + protocol.MaxLogChunk, "longest": maxStepName,
			})
	}
	return q.write(ctx, a, func(tx pgx.Tx, _ Attempt) error { return tx.SendBatch(ctx, batch).Close() })
}

// CopyLog writes the log of one attempt as plain text. It reads a page at a time, so that a slow reader holds no connection.
func CopyLog(ctx context.Context, db postgres.Querier, w io.Writer, id uuid.UUID, attempt int) error {
	printer := protocol.LogPrinter{Writer: bufio.NewWriter(w)}
	for next := 0; ; {
		rows, _ := db.Query(ctx, `
			SELECT seq, step, (SELECT label FROM log_steps WHERE (run_id, attempt, number) = ($1, $2, c.step)), text
			FROM log_chunks c WHERE run_id = $1 AND attempt = $2 AND seq >= $3 ORDER BY seq LIMIT 16`, id, attempt, next)
		chunks, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (c protocol.LogChunk, err error) {
			err = row.Scan(&c.Seq, &c.Step.Number, &c.Step.Label, &c.Text)
			return c, err
		})
		if err != nil {
			return fmt.Errorf("read log: %w", err)
		}
		for _, chunk := range chunks {
			printer.Print(chunk)
			next = chunk.Seq + 1
		}
		if err := printer.Flush(); err != nil || len(chunks) == 0 {
			return err
		}
	}
}
