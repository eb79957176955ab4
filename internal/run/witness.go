package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"stategraph/dirspace"
	"stategraph/internal/protocol"
	"stategraph/internal/repo"
)

// ErrNoMirror means that the attempt is the current one, but its word on a state does not count.
var ErrNoMirror = errors.New("no state is mirrored")

// Subject is the server's own record of what a task works on, and for whom.
type Subject struct {
	Repo        repo.Repository
	Key         dirspace.Key
	RequestedBy string
	// AsOf is a time, on the database's clock, at which the task's view of the state was not yet out of date.
	AsOf time.Time
	// Engine is the name of the task's.
	Engine string
	// Applying is true while the task's apply has its dirspace to itself.
	Applying bool

	reported bool
}

// Subject returns what a task of the attempt works on.
func (q *Queue) Subject(ctx context.Context, a Attempt, task int) (s Subject, err error) {
	// An apply has its dirspace to itself until it reports. A plan may have read the state at any time since it began.
	err = q.Pool.QueryRow(ctx, `
		SELECT t.dir, t.workspace, n.requested_by, CASE WHEN t.applying THEN now() ELSE coalesce(n.started_at, now()) END, t.result IS NOT NULL,
			coalesce(t.spec->'engine'->>'name', ''), t.applying, `+repo.Columns+`
		FROM runs n JOIN tasks t ON t.run_id = n.id JOIN repositories r ON r.id = n.repository_id
		WHERE n.id = $1 AND n.token_hash = $2 AND t.position = $3`, a.Run, a.tokenHash, task).
		Scan(append([]any{&s.Key.Dir, &s.Key.Workspace, &s.RequestedBy, &s.AsOf, &s.reported, &s.Engine, &s.Applying}, s.Repo.Fields()...)...)
	return s, orElse(err, ErrNotFound)
}

// Witness is Subject for a task that is about to say what its state holds. A pull request's plan never may, as it
// runs code that nobody has approved.
func (q *Queue) Witness(ctx context.Context, a Attempt, task int) (Subject, error) {
	if drifting := a.Kind == protocol.Plan && a.DriftID != 0; !a.Applying() && !drifting {
		return Subject{}, fmt.Errorf("%w but that of a started apply or a drift plan", ErrNoMirror)
	}
	s, err := q.Subject(ctx, a, task)
	if err == nil && s.reported {
		return Subject{}, fmt.Errorf("%w for a dirspace that has reported its result", ErrNoMirror)
	}
	return s, err
}
