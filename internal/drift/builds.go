package drift

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/change"
	"stategraph/internal/repo"
	"stategraph/internal/run"
)

// rebuildAfter is how long a failed build stands. Nobody is there to ask for another.
const rebuildAfter = 10 * time.Minute

// errBuilding ends a look at a schedule. The build's end brings on the next.
var errBuilding = errors.New("the default branch is being built")

// pursueBuild queues the build that a branch lacks. The branch is then Unbuilt for as long as there is one to wait for.
func (s *Service) pursueBuild(ctx context.Context, in repo.Repository, branch *change.Branch) error {
	b := branch.Build()
	if b == nil || b.NoPool != "" || b.Last.Active || branch.Blocked(change.BuildFailed) && b.Last.Age < rebuildAfter && b.Last.Run != uuid.Nil {
		return nil
	}
	branch.Obstacle = &change.Obstacle{Kind: change.Unbuilt, Build: b}
	build := run.Build{
		ID: s.Decider.NewID(), Job: b.Job, Snapshot: b.Snapshot, DestBranch: b.DestBranch, RequestedBy: "drift", Replaces: b.Last.Output != nil,
	}
	if err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return run.QueueBuild(ctx, tx, run.Owner{Repo: in}, build) }); err != nil {
		return err
	}
	build.Log(s.Log.With("repo", in.OnForge.Path))
	return nil
}
