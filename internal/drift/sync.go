package drift

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"stategraph/internal/change"
	"stategraph/internal/jobs"
	"stategraph/internal/postgres"
	"stategraph/internal/repo"
	"stategraph/internal/vcs"
)

const (
	// courtesy is how long a sync gives way to a repository's pull requests, which share its mirror.
	courtesy = 30 * time.Second
	// syncRetry is the wait after a first failure. Later ones wait for a sweep.
	syncRetry = 10 * time.Second
	// newFor is how long a repository is looked for as new. One that no server saw then waits for a sweep.
	newFor = time.Minute
)

// SyncSoon has a repository synced, as when its default branch has moved.
func (s *Service) SyncSoon(ctx context.Context, in repo.Repository) error {
	_, err := s.Pool.Exec(ctx, `UPDATE drift_syncs SET due_at = least(due_at, now()) WHERE repository_id = $1`, in.ID)
	return err
}

// SyncAfter has a repository synced once its last sync is an interval old, in case a push went unheard.
func (s *Service) SyncAfter(ctx context.Context, in repo.Repository, interval time.Duration) error {
	_, err := s.Pool.Exec(ctx, `
		INSERT INTO drift_syncs AS s (tenant_id, repository_id) VALUES ($1, $2)
		ON CONFLICT (repository_id) DO UPDATE SET due_at = least(s.due_at, greatest(now(), s.read_at + $3))`, in.Tenant, in.ID, interval)
	return err
}

// Sync reads the schedules of each repository that is new, was pushed to, or was swept.
func (s *Service) Sync(ctx context.Context) error {
	_, err := s.Pool.Exec(ctx, `
		INSERT INTO drift_syncs (tenant_id, repository_id)
		SELECT tenant_id, id FROM repositories r
		WHERE adopted_at > now() - $1::interval AND NOT EXISTS (SELECT FROM drift_syncs WHERE repository_id = r.id)
		ON CONFLICT DO NOTHING`, newFor)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		// The turn is taken before the branch is read, so a push meanwhile makes the repository due again.
		var in repo.Repository
		err := s.Pool.QueryRow(ctx, `
			UPDATE drift_syncs s SET due_at = 'infinity', read_at = now() FROM repositories r
			WHERE r.id = s.repository_id AND r.id = (
				SELECT repository_id FROM drift_syncs d
				WHERE due_at <= now() AND (due_at + $1 <= now() OR NOT EXISTS (
					SELECT FROM wakeups w JOIN pull_requests p ON p.id = w.pull_id WHERE p.repository_id = d.repository_id))
				ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING `+repo.Columns, courtesy).Scan(in.Fields()...)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.sync(ctx, in); err != nil {
			return fmt.Errorf("%s: %w", in.OnForge.Path, err)
		}
	}
	return ctx.Err()
}

func (s *Service) sync(ctx context.Context, in repo.Repository) error {
	b, unread := s.branch(ctx, in, nil)
	if unread != nil {
		_, err := s.Pool.Exec(ctx, `
			UPDATE drift_syncs SET failure = $2, due_at = CASE failure WHEN '' THEN least(due_at, now() + $3) ELSE due_at END
			WHERE repository_id = $1`, in.ID, postgres.Text(unread.Error()), syncRetry)
		if vcs.Waits(unread) {
			return err // reported for the installation as a whole
		}
		return errors.Join(unread, err)
	} else if b.Blocked(change.Unbuilt) {
		return nil // The build's end makes the repository due again.
	}
	if err := pgx.BeginFunc(ctx, s.Pool, func(tx pgx.Tx) error { return s.markChanged(ctx, tx, in, b) }); err != nil {
		return err
	}

	var problem, before string
	if b.Obstacle != nil {
		problem = postgres.Text(strings.Join(b.Obstacle.Details, "\n"))
	}
	err := s.Pool.QueryRow(ctx, `
		UPDATE drift_syncs s SET problem = $2, failure = ''
		FROM (SELECT problem FROM drift_syncs WHERE repository_id = $1 FOR NO KEY UPDATE) old
		WHERE s.repository_id = $1 RETURNING old.problem`, in.ID, problem).Scan(&before)
	if err == nil && problem != "" && problem != before {
		s.Log.Warn("no drift schedule runs until the default branch's config is mended", "repo", in.OnForge.Path, "problem", problem)
	}
	return err
}

// markChanged wakes the schedules that are not as the branch has them. Their decisions read the branch for themselves,
// so a sync that was overtaken by a push does no harm.
func (s *Service) markChanged(ctx context.Context, tx pgx.Tx, in repo.Repository, b *change.Branch) error {
	wanted := schedulesOf(b)
	_, err := tx.Exec(ctx, `
		INSERT INTO drift_schedules (tenant_id, repository_id, name) SELECT $1, $2, unnest($3::text[]) ON CONFLICT DO NOTHING`,
		in.Tenant, in.ID, slices.Sorted(maps.Keys(wanted)))
	if err != nil {
		return err
	}
	rows, _ := tx.Query(ctx, selectSchedule+`WHERE r.id = $1 ORDER BY s.id FOR NO KEY UPDATE OF s`, in.ID)
	known, err := pgx.CollectRows(rows, scanSchedule)
	if err != nil {
		return err
	}
	for _, record := range known {
		var definition string
		if spec, ok := wanted[record.Name]; ok {
			definition = define(spec, grouping(b.Config))
		}
		// One that a broken config paused keeps its definition, until a sound one turns out to lack it.
		if definition == record.inForce() && (b.Obstacle != nil || definition == record.Definition) {
			continue
		}
		if _, err := tx.Exec(ctx, `UPDATE drift_schedules SET changed = true WHERE id = $1`, record.ID); err != nil {
			return err
		}
		if err := s.Jobs.Add(ctx, tx, jobs.Drift, record.ID); err != nil {
			return err
		}
	}
	return nil
}
