package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"stategraph/internal/protocol"
	"stategraph/internal/workflow"
)

func (r *run) hasHooks() bool { return len(r.Hooks.Pre)+len(r.Hooks.Post) > 0 }

// prepareHooks checks out the hooks' source, unless a task already has.
func (r *run) prepareHooks(ctx context.Context) error {
	if !r.hasHooks() {
		return nil
	}
	f, err := r.checkOut(ctx, r.Hooks.Source)
	if err != nil {
		return err
	}
	site := r.site(f, filepath.Join(f.path, "hooks"), r.stepLog(nil, "hooks"))
	site.IDToken = r.client.HooksIDToken
	if r.hooks, err = workflow.NewHooks(site, r.Assignment, &r.worker.versions); err != nil {
		return fmt.Errorf("prepare the hooks: %w", err)
	}
	return nil
}

// runWithHooks is runTasks between the pre and post hooks.
func (r *run) runWithHooks(work, talk context.Context, tasks []*task) error {
	if len(r.Hooks.Pre) > 0 {
		if err := r.runHooks(work, r.hooks.Pre); err != nil {
			for _, t := range tasks {
				if r.report(work, talk, t, protocol.Result{Outcome: protocol.Skipped}) != nil {
					break // The finish tells as much: a task with no result was skipped.
				}
			}
			return err
		}
	}
	err := r.runTasks(work, talk, tasks)
	if !r.hooks.HasPost() {
		return err
	}
	if r.folders[r.Hooks.Source].keep.Load() {
		return errors.Join(err, errors.New("the post hooks did not run, since a dirspace left a state in the checkout that must not be disturbed"))
	}
	postErr := r.runHooks(work, r.hooks.Post)
	if errors.Is(postErr, errCancelled) {
		// Otherwise a cancel at the right moment would spare a plan the gates of these hooks, and let an apply
		// be merged without their checks.
		postErr = errors.New("the run was cancelled before its post hooks finished")
	}
	return errors.Join(err, postErr)
}

// runHooks runs the pre or post hooks in an engine slot. If they were stopped, the error is the reason.
func (r *run) runHooks(work context.Context, hooks func(context.Context) error) error {
	if !r.takeSlot(work) {
		return context.Cause(work)
	}
	defer r.worker.slots.Release(1)
	err := hooks(work)
	if err != nil && work.Err() != nil {
		return context.Cause(work)
	}
	return err
}
