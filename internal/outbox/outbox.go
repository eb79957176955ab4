// Package outbox makes writes to the forge durable. A write commits with the decision that caused it, and is then
// sent until it lands.
//
// Each pull request has four lanes, each in order: comments, statuses, merges, and cosmetic calls. A lane that is stuck does
// not hold up a more important one.
package outbox

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
	"stategraph/internal/pull"
	"stategraph/internal/vcs"
)

type lane string

const (
	comments  lane = "comment"
	statuses  lane = "status"
	merges    lane = "merge"
	cosmetics lane = "cosmetic"
)

// Writes is what one decision has to tell the forge.
type Writes struct {
	Comments []Comment
	Statuses []vcs.Status
	// Acknowledge holds the ids of users' comments to react to.
	Acknowledge []int64
	// Hide and Delete hold the keys of comments that a newer one has replaced.
	Hide, Delete []string
	// Reviewers are to be asked for a review.
	Reviewers vcs.Reviewers
	Merge     *Merge
}

// Merge is a merge to make, once the comments and statuses before it have landed.
type Merge struct {
	// Key is as a comment's.
	Key string `json:"-"`
	vcs.MergeRequest
	// DeleteBranch names a branch to delete afterwards.
	DeleteBranch string `json:"delete_branch,omitempty"`
}

// Comment is a comment to post.
type Comment struct {
	// Key names the comment within its pull request. A key is only ever posted once.
	Key string
	// Versions are the same comment, each shorter than the last. The first that the forge takes is posted.
	Versions []string
}

const runKeyPrefix = "run:"

// RunKey is the key of the comment that tells of a run in some state.
func RunKey(id uuid.UUID, state string) string { return runKeyPrefix + id.String() + ":" + state }

// runOf returns the run in a [RunKey].
func runOf(key string) (id string, ok bool) {
	rest, ok := strings.CutPrefix(key, runKeyPrefix)
	id, _, _ = strings.Cut(rest, ":")
	return id, ok
}

// MarkerRoom is how many bytes the marker adds to a comment.
const MarkerRoom = 64

const markerStart = "<!-- stategraph:"

// IsOurs reports whether Stategraph wrote a comment. The author cannot tell: a token's owner may type commands too.
func IsOurs(body string) bool { return strings.HasPrefix(strings.TrimSpace(body), markerStart) }

// payload is a stored write. Only the fields of its lane are set.
type payload struct {
	// Marker starts the comment, so that a retry can find out whether an earlier try landed.
	Marker      string         `json:"marker,omitempty"`
	Versions    []string       `json:"versions,omitempty"`
	Status      *vcs.Status    `json:"status,omitempty"`
	Acknowledge int64          `json:"acknowledge,omitempty"`
	Hide        string         `json:"hide,omitempty"`
	Delete      string         `json:"delete,omitempty"`
	Reviewers   *vcs.Reviewers `json:"reviewers,omitempty"`
	Merge       *Merge         `json:"merge,omitempty"`
}

// Add stores writes, to be sent once tx commits.
func Add(ctx context.Context, tx pgx.Tx, queue *jobs.Queue, to pull.Ref, w Writes) error {
	batch := &pgx.Batch{}
	add := func(l lane, key string, p payload) {
		batch.Queue(`INSERT INTO outbox (tenant_id, pull_id, lane, key, payload) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			to.Repo.Tenant, to.ID, l, key, postgres.JSON(p))
	}
	for _, c := range w.Comments {
		add(comments, c.Key, payload{Marker: markerStart + uuid.NewString() + " -->", Versions: c.Versions})
	}
	for _, s := range w.Statuses {
		add(statuses, s.Commit+" "+s.Name, payload{Status: &s})
	}
	for _, id := range w.Acknowledge {
		add(cosmetics, strconv.FormatInt(id, 10), payload{Acknowledge: id})
	}
	for _, key := range w.Hide {
		add(cosmetics, key, payload{Hide: key})
	}
	for _, key := range w.Delete {
		add(cosmetics, key, payload{Delete: key})
	}
	if len(w.Reviewers.Users)+len(w.Reviewers.Teams) > 0 {
		add(cosmetics, "reviewers", payload{Reviewers: &w.Reviewers})
	}
	if w.Merge != nil {
		add(merges, w.Merge.Key, payload{Merge: w.Merge})
	}
	if batch.Len() == 0 {
		return nil
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return fmt.Errorf("store writes to the forge: %w", err)
	}
	return queue.Add(ctx, tx, jobs.Send, to.ID)
}

// Posting is what became of a comment or a merge.
type Posting struct {
	// Pending is true while it is still being sent.
	Pending bool
	// ID is the forge's id for it, or zero if it has not landed.
	ID int64
	// Failure is why it was given up.
	Failure string
}

// Before reports whether the comment was there to read when another was written.
func (p Posting) Before(commentID int64) bool { return p.ID != 0 && p.ID < commentID }

// Shown is what a pull request has been told, or is about to be.
type Shown struct {
	// Comments is by key, and holds merges too.
	Comments map[string]Posting
	// Statuses holds the latest of each commit and name.
	Statuses []vcs.Status
}

// Load returns what a pull request has been told.
func Load(ctx context.Context, db postgres.Querier, pullID int64) (Shown, error) {
	shown := Shown{Comments: map[string]Posting{}}
	var (
		key     string
		posting Posting
	)
	rows, _ := db.Query(ctx, `
		SELECT key, done_at IS NULL, comment_id, CASE WHEN done_at IS NULL THEN '' ELSE failure END
		FROM outbox WHERE pull_id = $1 AND lane IN ('comment', 'merge')`, pullID)
	_, err := pgx.ForEachRow(rows, []any{&key, &posting.Pending, &posting.ID, &posting.Failure}, func() error {
		shown.Comments[key] = posting
		return nil
	})
	if err != nil {
		return Shown{}, fmt.Errorf("load comments: %w", err)
	}

	rows, _ = db.Query(ctx, `
		SELECT DISTINCT ON (key) payload->'status' FROM outbox WHERE pull_id = $1 AND lane = 'status' ORDER BY key, id DESC`, pullID)
	if shown.Statuses, err = pgx.CollectRows(rows, pgx.RowTo[vcs.Status]); err != nil {
		return Shown{}, fmt.Errorf("load statuses: %w", err)
	}
	return shown, nil
}

// Overdue lists the pull requests that have a write which should have been tried more than idle ago, and none that
// is waiting for its next try.
func Overdue(ctx context.Context, db postgres.Querier, idle time.Duration) ([]int64, error) {
	rows, _ := db.Query(ctx, `
		SELECT pull_id FROM outbox WHERE done_at IS NULL GROUP BY pull_id
		HAVING $1 = interval '0' OR max(due_at) + $1 < now()`, idle)
	return pgx.CollectRows(rows, pgx.RowTo[int64])
}
