package orchestrator

import (
	"context"
	"math"
	"slices"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/command"
	"stategraph/internal/decision"
	"stategraph/internal/outbox"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/pull"
	"stategraph/internal/run"
	"stategraph/internal/scope/source"
	"stategraph/internal/vcs"
)

// gather collects the facts that are the pull request's own, from the database, the forge and git.
func (t *turn) gather(ctx context.Context) (f decision.Facts, err error) {
	if f.Pull, err = t.Forge.PullRequest(ctx, t.before.Repo.OnForge, t.before.Number); err != nil {
		return f, err
	}
	f.Record, f.Command, f.Replan = t.observe(f.Pull), t.command, t.replan
	if f.History, err = run.History(ctx, t.tx, run.OfPull(t.before.Ref), t.before.Revision); err != nil {
		return f, err
	}
	if f.Shown, err = outbox.Load(ctx, t.tx, t.before.ID); err != nil {
		return f, err
	}
	if t.starting != nil {
		i := slices.IndexFunc(f.History, func(r *run.Run) bool { return r.ID == t.starting.Run && r.Attempt == t.starting.Number })
		if i < 0 {
			return f, run.ErrOver
		}
		f.Starting = f.History[i]
	}

	if f.Change, err = t.analyze(ctx, f); err != nil {
		if !t.reports(ctx, err) {
			return f, err
		}
		f.Change = &change.Change{Obstacle: &change.Obstacle{Kind: change.Unreadable, Details: []string{err.Error()}}}
	}
	if b := f.Change.Build(); b != nil && b.Last.Active {
		t.overtake(&f)
	}
	if f.TipApplied, err = t.tipApplied(ctx, f); err != nil {
		return f, err
	}
	f.Evidence, err = t.inquire(ctx, f)
	return f, err
}

// overtake lets a cancel pass the commands that wait for a build, or a script that hangs could not be stopped.
func (t *turn) overtake(f *decision.Facts) {
	if i := slices.IndexFunc(t.commands, isCancel); i >= 0 {
		t.command = &t.commands[i]
		f.Command, f.Overtaken = t.command, t.commands[:i]
	}
}

func isCancel(c pull.Comment) bool {
	cmd, err := command.Parse(c.Line)
	return err == nil && cmd.Verb == command.Cancel
}

// reports says whether a failure is to be told to the pull request rather than retried in silence.
func (t *turn) reports(ctx context.Context, err error) bool {
	return t.lastTry && !vcs.Waits(err) && ctx.Err() == nil
}

func (t *turn) observe(now vcs.PullRequest) pull.Record {
	ended := slices.ContainsFunc(t.wakeups, func(w pull.Wakeup) bool { return w.Cause == pull.Ended })
	record := t.before.Observe(now, t.actor(now))
	for _, w := range t.wakeups {
		switch w.Cause {
		case pull.Enqueued:
			record.Memory.QueueCommit = w.Commit
		case pull.Reviewed:
			record.Refusal = nil // it may have been for want of this review
		default:
		}
	}
	// A comment on a pull request that was merged before Stategraph came must not lock anything.
	if t.before.State == "" && now.State == vcs.Merged && !ended && now.MergedAt.Before(t.before.Repo.AdoptedAt) {
		record.MergeLocks = pull.Taken
	}
	return record
}

// actor is whoever put the current head forward, or empty if nothing says.
func (t *turn) actor(now vcs.PullRequest) string {
	opening := t.before.State == ""
	for _, w := range slices.Backward(t.wakeups) {
		if w.Cause == pull.Changed && w.Commit == now.Head {
			return w.Actor
		}
		opening = opening && (w.Cause != pull.Changed || w.Commit == "")
	}
	if opening {
		return now.Author
	}
	return ""
}

func (t *turn) analyze(ctx context.Context, f decision.Facts) (*change.Change, error) {
	if f.Pull.State == vcs.Closed && f.Command == nil {
		return &change.Change{}, nil
	}
	req := change.Request{
		Repo: t.before.Repo, Pull: f.Pull, Applied: map[dirspace.Key]vcs.Snapshot{}, Sliced: map[dirspace.Key]change.Sliced{},
		AtMerge:       f.Pull.State == vcs.Merged && f.Record.MergeLocks != pull.Taken,
		OutputChanged: progress.OutputChanges(f.History),
		Builds:        run.Builds{DB: t.tx, Of: run.OfPull(t.before.Ref)},
	}
	if f.Starting != nil {
		req.Planned = append(req.Planned, f.Starting.Snapshot)
	}
	for key, apply := range progress.LastApplies(f.History) {
		req.Applied[key] = apply.Source
	}
	for key, plan := range progress.LastPlans(f.History, f.Record.Revision) {
		if !slices.Contains(req.Planned, plan.Run.Snapshot) {
			req.Planned = append(req.Planned, plan.Run.Snapshot)
		}
		// An apply without a plan is not confined to the last one's slice.
		if plan.Counts() && plan.Part() != nil && (f.Starting == nil || f.Starting.Route != run.ByAutoapprove) {
			req.Sliced[key] = sliced(plan)
		}
	}
	return t.Analyzer.Analyze(ctx, req)
}

func sliced(plan progress.Step) change.Sliced {
	in := source.Inputs{Tofu: plan.Result.Engine.TFName == string(config.EngineTofu), Workspace: config.DefaultWorkspace}
	if plan.Spec.SelectWorkspace {
		in.Workspace = plan.Spec.Workspace
	}
	for _, step := range plan.Spec.Steps {
		if step.Type == protocol.StepPlan {
			in.Args = step.ExtraArgs
		}
	}
	return change.Sliced{Commit: plan.Run.Snapshot.Commit, Slice: *plan.Part(), Inputs: in}
}

// tipApplied finds the applies that other pull requests have since made for a merged one.
func (t *turn) tipApplied(ctx context.Context, f decision.Facts) ([]run.Apply, error) {
	if f.Pull.State != vcs.Merged || f.Pull.MergeCommit == "" {
		return nil, nil
	}
	var (
		keys    []dirspace.Key
		settled []run.Apply
	)
	for _, d := range f.Change.Dirspaces {
		if d.Kind == change.Root && !slices.Contains(f.Record.Settled, d.Key) {
			keys = append(keys, d.Key)
		}
	}
	applies, err := run.LastApplies(ctx, t.tx, t.before.Repo.ID, keys)
	if err != nil {
		return nil, err
	}
	for _, a := range applies {
		if a.Pull == f.Pull.Number || !a.Succeeded || a.Destroys || !a.AfterMerge || a.DestBranch != f.Pull.DestBranch {
			continue
		}
		if holds, err := t.Analyzer.Contains(ctx, t.before.Repo, a.Dest, f.Pull.MergeCommit); err != nil {
			return nil, err
		} else if holds {
			settled = append(settled, a)
		}
	}
	return settled, nil
}

// oldestPlan is the tick from which applies can have made a current plan stale.
func oldestPlan(f decision.Facts) int64 {
	tick := int64(math.MaxInt64)
	for _, r := range f.History {
		if r.Kind == protocol.Plan && r.Revision == f.Record.Revision && r.StartTick > 0 {
			tick = min(tick, r.StartTick)
		}
	}
	return tick
}
