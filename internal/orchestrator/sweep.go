package orchestrator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/command"
	"stategraph/internal/jobs"
	"stategraph/internal/outbox"
	"stategraph/internal/pull"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

// clockSkew widens each look at the forge, whose clock is not the database's. Seeing a change twice is harmless.
const clockSkew = 2 * time.Minute

// Requeue adds jobs for work that has waited longer than idle, as after the death of the server that was doing it.
// An idle of zero requeues all unfinished work.
func (o *Orchestrator) Requeue(ctx context.Context, idle time.Duration) error {
	return pgx.BeginFunc(ctx, o.Pool, func(tx pgx.Tx) error {
		asleep, err := pull.Overdue(ctx, tx, idle)
		if err != nil {
			return fmt.Errorf("find overdue pull requests: %w", err)
		}
		unsent, err := outbox.Overdue(ctx, tx, idle)
		if err != nil {
			return fmt.Errorf("find overdue writes: %w", err)
		}
		for kind, ids := range map[jobs.Kind][]int64{jobs.Reconcile: asleep, jobs.Send: unsent} {
			for _, id := range ids {
				if err := o.Jobs.Add(ctx, tx, kind, id); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// Sweep finds the changes whose webhooks never came, in the repositories that have not been swept for an interval, as
// far as the budget goes. It calls also for each, so that other periodic reading of the forge stays within that budget.
func (o *Orchestrator) Sweep(ctx context.Context, interval time.Duration, allowed repo.Allowlist, also func(repo.Repository) error) error {
	due, err := repo.DueSweeps(ctx, o.Pool, interval)
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range due {
		s, ok, err := repo.TakeSweep(ctx, o.Pool, id, interval)
		if err != nil {
			return errors.Join(append(failures, err)...)
		} else if !ok {
			continue
		}
		failures = append(failures, also(s.Repository))
		if !allowed.Allows(s.OnForge) {
			continue
		}
		// A rate limit is reported once, for the installation as a whole, and costs no call until it is over. New
		// credentials make every repository due.
		err = o.sweep(ctx, s)
		if _, limited := errors.AsType[*vcs.RateLimitError](err); limited {
			failures = append(failures, s.Postpone(ctx, o.Pool))
		} else if err != nil && !vcs.Waits(err) {
			failures = append(failures, fmt.Errorf("sweep %s: %w", s.OnForge.Path, err))
		}
	}
	return errors.Join(failures...)
}

func (o *Orchestrator) sweep(ctx context.Context, s repo.Sweep) error {
	updated, err := o.Forge.UpdatedPullRequests(ctx, s.OnForge, s.SweptAt.Add(-clockSkew))
	if err != nil {
		return err
	}
	outdated, err := o.behindTheirDestination(ctx, s.Repository)
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, o.Pool, func(tx pgx.Tx) error {
		// The repository's row first, as in every other transaction that takes it.
		if err := s.Done(ctx, tx); err != nil {
			return err
		}
		for _, id := range outdated {
			if err := pull.Wake(ctx, tx, o.Jobs, id, pull.Wakeup{Cause: pull.Affected}); err != nil {
				return err
			}
		}
		_, err := o.wakeChanged(ctx, tx, s.Repository, updated)
		return err
	})
}

// wakeChanged wakes the pull requests that are not as the forge lists them, and returns whether there were any.
func (o *Orchestrator) wakeChanged(ctx context.Context, tx pgx.Tx, in repo.Repository, listed []vcs.PullRequest) (woke bool, err error) {
	for _, now := range listed {
		record, err := pull.Ensure(ctx, tx, in, now.Number)
		if err != nil {
			return false, err
		}
		if !record.Differs(now) || record.State == "" && predates(now, in.AdoptedAt) {
			continue
		}
		if err := pull.Wake(ctx, tx, o.Jobs, record.ID, pull.Wakeup{Cause: pull.Changed}); err != nil {
			return false, err
		}
		woke = true
	}
	return woke, nil
}

// behindTheirDestination finds the provisional pull requests that have missed a push. It asks only git, which has no quota.
func (o *Orchestrator) behindTheirDestination(ctx context.Context, in repo.Repository) ([]int64, error) {
	records, err := pull.Provisional(ctx, o.Pool, in)
	if err != nil {
		return nil, err
	}
	var behind []int64
	tips := map[string]string{}
	for _, r := range records {
		if _, known := tips[r.DestBranch]; !known {
			if tips[r.DestBranch], err = o.Analyzer.Tip(ctx, in, r.DestBranch); err != nil {
				return nil, err
			}
		}
		if tip := tips[r.DestBranch]; tip != "" && tip != r.DestTip {
			behind = append(behind, r.ID)
		}
	}
	return behind, nil
}

// awaitsMerges reports whether an apply should wait for merges that have not taken their locks yet, because their
// webhooks are late or lost. If the forge cannot list them the job is tried again, and only its last try goes on without.
func (t *turn) awaitsMerges(ctx context.Context) (bool, error) {
	if t.command == nil || t.lastTry {
		return false, nil
	}
	if cmd, _ := command.Parse(t.command.Line); !cmd.Verb.Applies() {
		return false, nil
	}
	in := t.before.Repo
	updated, err := t.Forge.UpdatedPullRequests(ctx, in.OnForge, in.SweptAt.Add(-clockSkew))
	if err != nil {
		return false, fmt.Errorf("look for missed merges: %w", err)
	}
	return t.wakeChanged(ctx, t.tx, in, slices.DeleteFunc(updated, func(pr vcs.PullRequest) bool {
		return pr.State != vcs.Merged || pr.Number == t.before.Number
	}))
}

// predates reports whether a pull request has been quiet since before its repository was adopted. Forges give whole seconds.
func predates(pr vcs.PullRequest, adopted time.Time) bool {
	return pr.UpdatedAt.Before(adopted.Truncate(time.Second))
}
