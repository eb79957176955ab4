package drift

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/change"
	"stategraph/internal/jobs"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
	"stategraph/lockmgr"
)

// Forge is the part of a forge that drift uses.
type Forge interface {
	Traits(ctx context.Context, repo vcs.Repo) (vcs.Traits, error)
	UpdatedPullRequests(ctx context.Context, repo vcs.Repo, since time.Time) ([]vcs.PullRequest, error)
	OpenIssue(ctx context.Context, repo vcs.Repo, issue vcs.Issue) (int, error)
	FindIssue(ctx context.Context, repo vcs.Repo, prefix string) (int, error)
	UpdateIssue(ctx context.Context, repo vcs.Repo, number int, issue vcs.Issue) error
}

// Service runs drift schedules. Any number may run at once, on any servers.
type Service struct {
	Pool      *pgxpool.Pool
	Jobs      *jobs.Queue
	Forge     Forge
	Analyzer  *change.Analyzer
	Allowlist repo.Allowlist
	Decider   Decider
	Now       func() time.Time
	Log       *slog.Logger
}

const (
	// lastAdmitWait ends the retries of an apply's start as soon as a job's would end.
	lastAdmitWait = 4 * time.Second
	// clockSkew widens the search for merges, since the forge's clock is not the database's.
	clockSkew = 2 * time.Minute
)

// QueueDue adds a job for each schedule that has something to do, be it a cycle or what a dead server left undone.
// While a schedule's jobs fail or vanish, the wait before the next grows from 10 s to about 10 minutes.
func (s *Service) QueueDue(ctx context.Context) error {
	return pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			UPDATE drift_schedules SET tries = tries + 1, requeue_at = now() + interval '10 seconds' * (1 << least(tries, 6))
			WHERE id IN (
				SELECT id FROM drift_schedules
				WHERE requeue_at <= now() AND id = ANY(ARRAY(
					SELECT id FROM drift_schedules WHERE changed OR requested_by <> ''
					UNION ALL SELECT id FROM drift_schedules WHERE NOT running AND next_at <= $1
					UNION ALL SELECT drift_id FROM runs WHERE drift_id IS NOT NULL AND reported <> state AND state IN ('finished', 'lost')
					UNION ALL SELECT drift_id FROM drift_issues WHERE due_at <= now()))
				FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING id`, s.Now())
		ids, err := pgx.CollectRows(rows, pgx.RowTo[int64])
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := s.Jobs.Add(ctx, tx, jobs.Drift, id); err != nil {
				return err
			}
		}
		return nil
	})
}

// Look is the jobs.Handler that takes a schedule's next step, and sends its issues.
func (s *Service) Look(ctx context.Context, id int64, last bool) error {
	err := run.ErrMoved
	for errors.Is(err, run.ErrMoved) {
		err = s.step(ctx, id, nil, last)
	}
	if errors.Is(err, errBuilding) {
		return s.send(ctx, id)
	}
	if err = errors.Join(err, s.send(ctx, id)); err != nil {
		return err
	}
	_, err = s.Pool.Exec(ctx, `UPDATE drift_schedules SET tries = 0, requeue_at = now() WHERE id = $1`, id)
	return err
}

// Admit judges a claimed apply against the forge once more, and starts or aborts it.
func (s *Service) Admit(ctx context.Context, a run.Attempt) error {
	err := s.step(ctx, a.DriftID, &a, false)
	for wait := time.Second; err != nil && wait <= lastAdmitWait && !errors.Is(err, run.ErrOver); wait *= 2 {
		select {
		case <-ctx.Done():
			return err
		case <-time.After(wait):
		}
		err = s.step(ctx, a.DriftID, &a, wait == lastAdmitWait)
	}
	return err
}

// step makes one decision. On the last try, a failure to read the forge is a fact to decide on, so that no
// apply hangs on it, and is still returned to a job, so that the schedule is looked at again.
func (s *Service) step(ctx context.Context, id int64, starting *run.Attempt, lastTry bool) error {
	var (
		f      Facts
		edits  run.Edits
		unread error
	)
	err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) (err error) {
		if f, err = s.gather(ctx, tx, id, starting); err != nil || f.idle() {
			return err
		}
		if f.Branch, unread = s.look(ctx, f); unread != nil {
			unread = fmt.Errorf("drift schedule %q of %s: %w", f.Schedule.Name, f.Schedule.Repo.OnForge.Path, unread)
			if !lastTry || vcs.Waits(unread) && starting == nil {
				return unread
			}
			f.Branch = &change.Branch{Change: change.Change{Obstacle: &change.Obstacle{Kind: change.Unreadable}}}
		}
		if !f.Branch.Blocked(change.Unbuilt) {
			edits, err = s.decide(ctx, tx, f)
			return err
		} else if f.Starting == nil {
			return errBuilding
		}
		return run.Edits{Postpone: f.Starting}.Commit(ctx, tx, f.Schedule.owner())
	})
	if err != nil {
		return err
	}
	edits.Log(s.Log.With("repo", f.Schedule.Repo.OnForge.Path, "schedule", f.Schedule.Name))
	if starting == nil {
		return unread
	}
	return nil
}

// gather collects the facts that are the schedule's own.
func (s *Service) gather(ctx context.Context, tx pgx.Tx, id int64, starting *run.Attempt) (f Facts, err error) {
	if f.Schedule, err = lock(ctx, tx, id); err != nil {
		return f, err
	}
	if f.History, err = run.History(ctx, tx, f.Schedule.owner(), f.Schedule.Cycle); err != nil {
		return f, err
	}
	if starting != nil {
		i := slices.IndexFunc(f.History, func(r *run.Run) bool { return r.ID == starting.Run && r.Attempt == starting.Number })
		if i < 0 {
			return f, run.ErrOver
		}
		f.Starting = f.History[i]
	}
	f.Now = s.Now()
	return f, load(ctx, tx, &f)
}

// idle spares the forge when a job comes twice.
func (f Facts) idle() bool {
	s := f.Schedule
	due := !s.Running && !s.NextAt.IsZero() && !s.NextAt.After(f.Now)
	return !due && !s.Changed && s.Request.By == "" && f.Starting == nil && !slices.ContainsFunc(f.History, (*run.Run).Unreported)
}

// plans lists the plans of the latest cycle.
func (f Facts) plans() []*run.Run {
	return slices.DeleteFunc(slices.Clone(f.History), func(r *run.Run) bool { return r.Kind != protocol.Plan || r.Revision != f.Schedule.Cycle })
}

// look collects the facts that are the forge's.
func (s *Service) look(ctx context.Context, f Facts) (*change.Branch, error) {
	var planned []vcs.Snapshot
	for _, r := range f.plans() {
		planned = append(planned, r.Snapshot)
	}
	b, err := s.branch(ctx, f.Schedule.Repo, planned)
	if err == nil && f.Schedule.Running && len(schedulesOf(b)) > 0 {
		err = s.awaitMerges(ctx, f.Schedule.Repo)
	}
	return b, err
}

func (s *Service) branch(ctx context.Context, in repo.Repository, planned []vcs.Snapshot) (*change.Branch, error) {
	if !s.Allowlist.Allows(in.OnForge) {
		return &change.Branch{Change: change.Change{Ignored: change.Disabled}}, nil
	}
	b, err := s.Analyzer.DefaultBranch(ctx, in, planned, run.Builds{DB: s.Pool, Of: run.Owner{Repo: in}})
	if err != nil {
		return nil, err
	}
	return b, s.pursueBuild(ctx, in, b)
}

// awaitMerges fails while a merge has not taken its locks because its webhook is late or lost. Its change would pass
// for drift, and a reconcile would apply it unasked.
func (s *Service) awaitMerges(ctx context.Context, in repo.Repository) error {
	updated, err := s.Forge.UpdatedPullRequests(ctx, in.OnForge, in.SweptAt.Add(-clockSkew))
	if err != nil {
		return err
	}
	var unseen error
	for _, pr := range updated {
		if pr.State != vcs.Merged || pr.MergedAt.Before(in.AdoptedAt.Truncate(time.Second)) {
			continue
		}
		record, err := pull.Ensure(ctx, s.Pool, in, pr.Number)
		if err == nil && record.State != vcs.Merged {
			unseen = fmt.Errorf("the merge of #%d has not been looked at yet", pr.Number)
			err = pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return pull.Wake(ctx, tx, s.Jobs, record.ID, pull.Wakeup{Cause: pull.Changed}) })
		}
		if err != nil {
			return err
		}
	}
	return unseen
}

// decide holds the repository's row, as a pull request's decision does, so nothing here calls the forge.
func (s *Service) decide(ctx context.Context, tx pgx.Tx, f Facts) (_ run.Edits, err error) {
	in, oldest := f.Schedule.Repo, int64(math.MaxInt64)
	for _, r := range f.plans() {
		if r.StartTick > 0 {
			oldest = min(oldest, r.StartTick)
		}
	}
	traits, err := s.Forge.Traits(ctx, in.OnForge)
	if err != nil {
		return run.Edits{}, err
	}
	if f.Ledger, err = lockmgr.New(tx, in.Tenant, in.ID).Load(ctx, 0); err != nil {
		return run.Edits{}, err
	}
	if f.Applies, err = run.AppliesSince(ctx, tx, in.ID, oldest); err != nil {
		return run.Edits{}, err
	}

	decider := s.Decider
	decider.Report = decider.Report.On(traits, MarkerRoom)
	a := decider.Decide(f)
	if err := commit(ctx, tx, f, a); err != nil || !a.Applied {
		return a.Runs, err
	}
	return a.Runs, s.wakeProvisional(ctx, tx, in)
}

func (s *Service) wakeProvisional(ctx context.Context, tx pgx.Tx, in repo.Repository) error {
	provisional, err := pull.Provisional(ctx, tx, in)
	if err != nil {
		return err
	}
	for _, record := range provisional {
		if err := pull.Wake(ctx, tx, s.Jobs, record.ID, pull.Wakeup{Cause: pull.Affected}); err != nil {
			return err
		}
	}
	return nil
}
