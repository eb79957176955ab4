package outbox

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
	"stategraph/internal/pull"
	"stategraph/internal/vcs"
)

// Forge is the part of a forge that takes writes.
type Forge interface {
	Comment(ctx context.Context, repo vcs.Repo, number int, body string) (vcs.CommentRef, error)
	FindComment(ctx context.Context, repo vcs.Repo, number int, prefix string) (vcs.CommentRef, error)
	HideComment(ctx context.Context, repo vcs.Repo, number int, comment vcs.CommentRef) error
	DeleteComment(ctx context.Context, repo vcs.Repo, number int, comment vcs.CommentRef) error
	Acknowledge(ctx context.Context, repo vcs.Repo, number int, comment vcs.CommentRef) error
	SetStatus(ctx context.Context, repo vcs.Repo, status vcs.Status) error
	RequestReviews(ctx context.Context, repo vcs.Repo, number int, reviewers vcs.Reviewers) error
	Merge(ctx context.Context, repo vcs.Repo, number int, m vcs.MergeRequest) error
	DeleteBranch(ctx context.Context, repo vcs.Repo, branch string) error
}

// cosmeticTimeout keeps a hanging reaction from tying up a worker that results need.
const cosmeticTimeout = 5 * time.Second

// Sender sends stored writes. Any number may run at once, on any servers.
type Sender struct {
	Pool  *pgxpool.Pool
	Queue *jobs.Queue
	Forge Forge
	Log   *slog.Logger
}

// write is a row that is being sent.
type write struct {
	payload
	id       int64
	lane     lane
	key      string
	attempts int
	age      time.Duration
	// replaced is true for a status that has a newer one behind it.
	replaced bool
}

// Send is the jobs.Handler that empties a pull request's lanes, the most important first.
func (s *Sender) Send(ctx context.Context, pullID int64, _ bool) error {
	record, err := pull.Get(ctx, s.Pool, pullID)
	if err != nil {
		return err
	}
	for {
		id, wait, err := s.next(ctx, pullID)
		switch {
		case err != nil:
			return err
		case id == 0 && wait > 0:
			return jobs.Later(wait)
		case id == 0:
			return nil
		}
		if err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return s.try(ctx, tx, record.Ref, id) }); err != nil {
			return err
		}
	}
}

// next picks a write that heads its lane, is due, and is not being sent. The try is counted here, in a commit of its
// own, so that it is still on record if the process dies after the forge took the write. With nothing to pick,
// wait is the time until a retry.
func (s *Sender) next(ctx context.Context, pullID int64) (id int64, wait time.Duration, err error) {
	err = s.Pool.QueryRow(ctx, `
		WITH heads AS (
			SELECT DISTINCT ON (lane) id, due_at FROM outbox o
			WHERE pull_id = $1 AND done_at IS NULL
				-- An old comment is not tidied away before its replacement is there.
				AND NOT (payload ?| '{hide,delete}' AND EXISTS (
					SELECT FROM outbox WHERE pull_id = $1 AND lane = 'comment' AND done_at IS NULL AND id < o.id))
				-- The forge may require a status that is still on its way.
				AND NOT (lane = 'merge' AND EXISTS (
					SELECT FROM outbox WHERE pull_id = $1 AND lane IN ('comment', 'status') AND done_at IS NULL))
			ORDER BY lane, id
		), picked AS (
			UPDATE outbox SET attempts = attempts + 1 WHERE id = (
				SELECT id FROM outbox WHERE id IN (SELECT id FROM heads) AND done_at IS NULL AND due_at <= now()
				ORDER BY array_position('{comment,status,merge,cosmetic}', lane) LIMIT 1 FOR UPDATE SKIP LOCKED)
			RETURNING id
		)
		SELECT coalesce((SELECT id FROM picked), 0), coalesce((SELECT min(due_at) - now() FROM heads WHERE due_at > now()), '0')`,
		pullID).Scan(&id, &wait)
	return id, wait, err
}

// try sends one write while holding its row, which keeps its lane to one sender and is freed if this one dies.
func (s *Sender) try(ctx context.Context, tx pgx.Tx, to pull.Ref, id int64) error {
	w := write{id: id}
	err := tx.QueryRow(ctx, `
		SELECT lane, key, payload, attempts, now() - created_at,
			EXISTS (SELECT FROM outbox WHERE pull_id = o.pull_id AND lane = 'status' AND key = o.key AND id > o.id)
		FROM outbox o WHERE id = $1 AND done_at IS NULL AND due_at <= now() FOR UPDATE`, id).
		Scan(&w.lane, &w.key, &w.payload, &w.attempts, &w.age, &w.replaced)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}

	var posted vcs.CommentRef
	switch {
	case w.lane == comments:
		posted, err = s.comment(ctx, to, w)
	case w.lane == merges:
		err = s.merge(ctx, to, *w.Merge)
	case w.lane == cosmetics:
		err = s.cosmetic(ctx, tx, to, w)
	case !w.replaced:
		w.Status.Pull = to.Number
		err = s.Forge.SetStatus(ctx, to.Repo.OnForge, *w.Status)
	}
	return s.record(ctx, tx, to, w, posted, err)
}

func (s *Sender) record(ctx context.Context, tx pgx.Tx, to pull.Ref, w write, posted vcs.CommentRef, sendErr error) error {
	log := s.Log.With("repo", to.Repo.OnForge.Path, "pull", to.Number)
	if id, ok := runOf(w.key); ok {
		log = log.With("run", id)
	}
	var failure string
	switch {
	case sendErr == nil && w.lane == comments:
		log.Info("comment posted", "comment", posted.ID)
	case sendErr == nil && w.lane == merges:
		log.Info("pull request merged")
	case sendErr != nil:
		failure = postgres.Text(sendErr.Error())
		wait, retry := retryAfter(w, sendErr)
		level := slog.LevelWarn
		if _, limited := errors.AsType[*vcs.RateLimitError](sendErr); limited && retry {
			level = slog.LevelDebug // The wait is warned of once, when it begins.
		}
		log.Log(ctx, level, "the forge did not take a write", "write", w.lane, "attempt", w.attempts, "will_retry", retry, "error", sendErr)
		if retry {
			// Waiting for credentials or a rate limit uses up no tries. One stays on record, so that a comment is looked for.
			_, err := tx.Exec(ctx, `
				UPDATE outbox SET failure = $2, due_at = clock_timestamp() + $3, attempts = CASE WHEN $4 THEN 1 ELSE attempts END
				WHERE id = $1`, w.id, failure, wait, vcs.Waits(sendErr))
			return err
		}
	}
	_, err := tx.Exec(ctx, `
		UPDATE outbox SET done_at = now(), failure = $2, comment_id = $3, comment_node = $4, payload = payload - 'versions'
		WHERE id = $1`, w.id, failure, posted.ID, posted.Node)
	switch {
	case err != nil:
		return err
	case w.lane == comments:
		return pull.Wake(ctx, tx, s.Queue, to.ID, pull.Wakeup{Cause: pull.Posted})
	case w.lane == merges:
		return pull.Wake(ctx, tx, s.Queue, to.ID, pull.Wakeup{Cause: pull.Affected})
	}
	return nil
}

func (s *Sender) merge(ctx context.Context, to pull.Ref, m Merge) error {
	if err := s.Forge.Merge(ctx, to.Repo.OnForge, to.Number, m.MergeRequest); err != nil || m.DeleteBranch == "" {
		return err
	}
	if err := s.Forge.DeleteBranch(ctx, to.Repo.OnForge, m.DeleteBranch); err != nil {
		s.Log.Warn("merged, but could not delete the branch", "repo", to.Repo.OnForge.Path, "pull", to.Number, "error", err)
	}
	return nil
}

func (s *Sender) comment(ctx context.Context, to pull.Ref, w write) (posted vcs.CommentRef, err error) {
	if w.attempts > 1 {
		posted, err = s.Forge.FindComment(ctx, to.Repo.OnForge, to.Number, w.Marker)
		if !errors.Is(err, vcs.ErrNotFound) {
			return posted, err
		}
	}
	for _, body := range w.Versions {
		posted, err = s.Forge.Comment(ctx, to.Repo.OnForge, to.Number, w.Marker+"\n"+body)
		if !errors.Is(err, vcs.ErrRejected) {
			break
		}
	}
	return posted, err
}

func (s *Sender) cosmetic(ctx context.Context, tx pgx.Tx, to pull.Ref, w write) error {
	if w.Reviewers != nil {
		ctx, cancel := context.WithTimeout(ctx, cosmeticTimeout)
		defer cancel()
		return s.Forge.RequestReviews(ctx, to.Repo.OnForge, to.Number, *w.Reviewers)
	}
	call, target := s.Forge.Acknowledge, vcs.CommentRef{ID: w.Acknowledge}
	if w.Acknowledge == 0 {
		key := w.Hide
		if call = s.Forge.HideComment; w.Delete != "" {
			call, key = s.Forge.DeleteComment, w.Delete
		}
		err := tx.QueryRow(ctx, `SELECT comment_id, comment_node FROM outbox WHERE pull_id = $1 AND lane = 'comment' AND key = $2`,
			to.ID, key).Scan(&target.ID, &target.Node)
		if err != nil {
			return fmt.Errorf("find comment %s: %w", key, err)
		}
	}
	if target.ID == 0 {
		return nil // it never landed
	}
	ctx, cancel := context.WithTimeout(ctx, cosmeticTimeout)
	defer cancel()
	return call(ctx, to.Repo.OnForge, to.Number, target)
}
