// Package orchestrator reconciles one pull request at a time: it gathers the facts, has package decision say what to
// do, and commits that in one transaction.
package orchestrator

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/change"
	"stategraph/internal/decision"
	"stategraph/internal/jobs"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

// Forge is the part of a forge that facts come from.
type Forge interface {
	Traits(ctx context.Context, repo vcs.Repo) (vcs.Traits, error)
	PullRequest(ctx context.Context, repo vcs.Repo, number int) (vcs.PullRequest, error)
	UpdatedPullRequests(ctx context.Context, repo vcs.Repo, since time.Time) ([]vcs.PullRequest, error)
	Checks(ctx context.Context, repo vcs.Repo, commit string) ([]vcs.Check, error)
	Role(ctx context.Context, repo vcs.Repo, user string) (vcs.Role, error)
	InTeam(ctx context.Context, repo vcs.Repo, team, user string) (bool, error)
	Approvals(ctx context.Context, repo vcs.Repo, number int) ([]vcs.Approval, error)
	UserExists(ctx context.Context, repo vcs.Repo, user string) (bool, error)
	TeamExists(ctx context.Context, repo vcs.Repo, team string) (bool, error)
}

// Orchestrator reconciles pull requests. Any number may run at once, on any servers.
type Orchestrator struct {
	Pool     *pgxpool.Pool
	Jobs     *jobs.Queue
	Forge    Forge
	Analyzer *change.Analyzer
	Decider  decision.Decider
	Log      *slog.Logger

	// existing holds the users and teams that the forge has been seen to know.
	existing sync.Map
}

// These keep a pull request due for another look.
var (
	errUnreadable = errors.New("the repository could not be read")
	errPostponed  = errors.New("an apply waits for another pull request's merge to be looked at")
)

// Reconcile is the jobs.Handler that acts on a pull request's wakeups.
func (o *Orchestrator) Reconcile(ctx context.Context, pullID int64, last bool) error {
	for {
		var (
			t    turn
			done bool
		)
		err := pgx.BeginFunc(ctx, o.Pool, func(tx pgx.Tx) error {
			record, err := pull.TryLock(ctx, tx, pullID)
			if err != nil {
				return err
			}
			t = turn{Orchestrator: o, tx: tx, before: record, lastTry: last}
			done, err = t.reconcile(ctx)
			return err
		})
		if err == nil {
			t.logRuns()
		}
		switch {
		case errors.Is(err, run.ErrMoved):
			continue
		case errors.Is(err, pull.ErrBusy):
			return nil // whoever has it looks for new wakeups after letting go
		case err != nil || t.unreadable || t.postponed:
			// The next try may be minutes away, and a cancel or an unlock may have found the pull request busy.
			return errors.Join(t.setback(err), hurry(ctx, o.Pool, o.Jobs, pullID))
		case done:
			if more, err := pull.Wakeups(ctx, o.Pool, pullID); err != nil || len(more) == 0 {
				return err
			}
		}
	}
}

// setback is why a turn has left its work for another try.
func (t *turn) setback(err error) error {
	switch {
	case err != nil:
		return err
	case t.unreadable:
		return errUnreadable
	}
	return errPostponed
}

// lastAdmitWait ends the retries of an apply's start as soon as a job's would end.
const lastAdmitWait = 4 * time.Second

// Admit judges a claimed apply against the forge once more, and starts or aborts it.
func (o *Orchestrator) Admit(ctx context.Context, a run.Attempt) error {
	err := o.admit(ctx, a, false)
	for wait := time.Second; err != nil && wait <= lastAdmitWait && !errors.Is(err, run.ErrOver); wait *= 2 {
		select {
		case <-ctx.Done():
			return err
		case <-time.After(wait):
		}
		err = o.admit(ctx, a, wait == lastAdmitWait)
	}
	return err
}

func (o *Orchestrator) admit(ctx context.Context, a run.Attempt, last bool) error {
	var t turn
	err := pgx.BeginFunc(ctx, o.Pool, func(tx pgx.Tx) error {
		record, err := pull.Lock(ctx, tx, a.PullID)
		if err != nil {
			return err
		}
		t = turn{Orchestrator: o, tx: tx, before: record, starting: &a, lastTry: last}
		if t.wakeups, err = pull.Wakeups(ctx, tx, record.ID); err != nil {
			return err
		}
		_, err = t.decide(ctx)
		return err
	})
	if err == nil {
		t.logRuns()
	}
	// Jobs that came meanwhile found the pull request busy, and left it to this holder.
	return errors.Join(err, pgx.BeginFunc(ctx, o.Pool, func(tx pgx.Tx) error { return o.Jobs.Add(ctx, tx, jobs.Reconcile, a.PullID) }))
}
