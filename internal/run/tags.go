package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/refusal"
	"stategraph/tagquery"
)

// These bound the work of one search by tags.
const (
	// fewTasks is how many matching tasks are fetched outright. With more, it is quicker to try the newest runs in turn.
	fewTasks = 2000
	// A search tries at most triedRuns runs, and starts on no other once it has tried triedTasks tasks.
	triedRuns  = 2500
	triedTasks = 10_000
)

// ParseTags reads a [Filter]'s tag query. A mistake is a refusal that points at its place.
func ParseTags(text string) (tagquery.Query, error) {
	q, err := tagquery.Parse(text)
	if mistake, ok := errors.AsType[tagquery.Error](err); ok {
		return q, errors.Join(refusal.Invalid.Errorf("the tag query is not valid: %v", mistake), mistake)
	}
	return q, err
}

// queueTagSet stores a dirspace's tags unless they are known, and returns their id. It is nil for a task that has none.
func queueTagSet(batch *pgx.Batch, of Owner, t *Task) *uuid.UUID {
	if t.Tags == nil {
		return nil
	}
	id := uuid.NewSHA1(of.Repo.ID, []byte(t.Spec.Dir+"\x00"+strings.Join(t.Tags, "\x00")))
	batch.Queue(`
		INSERT INTO tag_sets (id, tenant_id, repository_id, dir, tags) SELECT $1, $2, $3, $4, $5
		WHERE NOT EXISTS (SELECT FROM tag_sets WHERE repository_id = $3 AND id = $1)`, id, of.Repo.Tenant, of.Repo.ID, t.Spec.Dir, t.Tags)
	return &id
}

// tagged goes by all of the filter. If it gives up before it has looked at every run, stopped is the last that it tried.
func (s search) tagged(ctx context.Context, limit int) (seqs []int64, stopped int64, err error) {
	sets, err := s.matchingSets(ctx)
	if err != nil || len(sets) == 0 {
		return nil, 0, err
	}
	few, err := s.seqs(ctx, `
		SELECT run_seq FROM unnest(@sets::uuid[]) s, LATERAL (
			SELECT run_seq FROM tasks WHERE tag_set = s AND run_seq < @before ORDER BY run_seq DESC LIMIT @limit) t
		LIMIT @limit`, pgx.NamedArgs{"sets": slices.Collect(maps.Keys(sets)), "before": s.before, "limit": fewTasks + 1})
	if err != nil {
		return nil, 0, err
	}
	if len(few) > fewTasks {
		return s.tryNewest(ctx, sets, limit)
	}
	seqs, err = s.among(ctx, few, limit)
	return seqs, 0, err
}

// tagSets holds ids as plain arrays, which pgx reads and writes several times as fast as it does a uuid.UUID.
type tagSets map[[16]byte]bool

// matchingSets runs the query in Go, so that it means what it does in a comment. There are about as many sets as dirspaces.
func (s search) matchingSets(ctx context.Context) (tagSets, error) {
	var (
		id      [16]byte
		subject tagquery.Subject
	)
	sets := tagSets{}
	rows, _ := s.db.Query(ctx, `SELECT id, dir, tags FROM tag_sets WHERE repository_id IN (`+namedRepositories+`)`, s.args(0))
	_, err := pgx.ForEachRow(rows, []any{&id, &subject.Dir, &subject.Tags}, func() error {
		if s.Tags.Match(subject) {
			sets[id] = true
		}
		return ctx.Err()
	})
	return sets, err
}

func (s search) tryNewest(ctx context.Context, sets tagSets, limit int) (seqs []int64, stopped int64, err error) {
	runs, err := s.newest(ctx, triedRuns)
	if err != nil {
		return nil, 0, err
	}
	var (
		seq int64
		set [16]byte
	)
	rows, _ := s.db.Query(ctx, `
		SELECT run_seq, tag_set FROM tasks WHERE run_seq = ANY($1) AND tag_set IS NOT NULL
		ORDER BY run_seq DESC FETCH FIRST ($2::integer) ROWS WITH TIES`, runs, triedTasks)
	read, err := pgx.ForEachRow(rows, []any{&seq, &set}, func() error {
		if sets[set] && len(seqs) < limit && (seqs == nil || seqs[len(seqs)-1] != seq) {
			seqs = append(seqs, seq)
		}
		return nil
	})
	if read.RowsAffected() >= triedTasks {
		stopped = seq
	} else if len(runs) == triedRuns {
		stopped = runs[len(runs)-1]
	}
	return seqs, stopped, err
}
