package workflow

import (
	"context"
	"errors"
	"slices"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/refusal"
	"stategraph/internal/scoped"
)

// narrowEngine confines the tool to a slice of its directory, if the engine is "stategraph".
func (t *task) narrowEngine() error {
	tool, isTool := t.engine.(scoped.Tool)
	if t.choice.Name() != engine.Stategraph || !isTool {
		return nil
	}
	if t.Graph == nil || t.InPlace {
		return errors.New(`the engine "stategraph" has no part in bulk runs: run stategraph plan in that directory, or leave it out with --query`)
	}
	t.scoped = scoped.New(tool, *t.Graph, scoped.Task{Task: t.Task, Pull: t.Pull, Note: t.note, Init: func(ctx context.Context) error {
		if t.initStep == nil {
			return t.initialize(ctx, step{shell: t.last})
		}
		return t.initialize(ctx, *t.initStep)
	}})
	t.engine = t.scoped
	return nil
}

// runInit runs an init step. For a slice that is yet to be chosen it waits, since on the whole root it would cost more
// than the plan, unless a command may count on it.
func (t *task) runInit(ctx context.Context, s step) error {
	t.initialized, t.initStep = true, &s
	switch {
	case t.scoped != nil && t.Task.Op == protocol.OpApply:
		return t.scoped.Ready(ctx, s.shell)
	case t.scoped != nil && !slices.ContainsFunc(t.Task.Steps, isCommand):
		return nil
	default:
		return t.initialize(ctx, s)
	}
}

func (t *task) reportScope() {
	if t.scoped == nil || t.scoped.Summary() == nil {
		return
	}
	t.result.Scope = t.scoped.Summary()
	t.result.ChangesOutputs = t.result.ChangesOutputs || t.result.HasChanges && len(t.result.Scope.Later) > 0
}

// applySlice applies within a transaction of the graph store. All the tries share it.
func (t *task) applySlice(ctx context.Context, s step) (string, error) {
	if t.Task.Op == protocol.OpApplyUnplanned {
		if err := t.planForApply(ctx, s); err != nil {
			return "", err
		}
		s.args = scoped.ApplyFlags(s.args)
	}
	if err := t.checkPlanFile(); err != nil {
		return "", err
	}
	admitted, err := t.scoped.Begin(ctx, s.shell, t.sealed)
	if err != nil {
		t.rejected = refusal.KindOf(err) != "" && !t.planUsed
		return "", err
	}
	output, err := t.applyWithRetries(admitted, s)
	if err != nil && ctx.Err() == nil && admitted.Err() != nil {
		err = context.Cause(admitted)
	}
	t.result.Output, t.applied = output, err == nil
	if t.stateErr = t.scoped.End(context.WithoutCancel(ctx), s.shell, err); err != nil {
		return output, err
	} else if t.stateErr != nil {
		t.result.ChangedOutputs = engine.AnyOutput()
		return output, t.stateErr
	}

	later := t.scoped.CompleteOutputs(ctx, s.shell)
	if slices.ContainsFunc(t.Task.Steps, isCommand) {
		t.readOutputs(ctx, s.shell) // A command can now print them, so their secrets must be known.
	}
	t.compareOutputs(ctx, s.shell, t.plan.Changing)
	for _, name := range later {
		t.result.ChangedOutputs = append(t.result.ChangedOutputs, []string{name})
	}
	return output, nil
}

// planForApply makes the plan that an apply without one still needs.
func (t *task) planForApply(ctx context.Context, s step) (err error) {
	t.plan, err = t.scoped.Plan(ctx, s.shell, engine.PlanRequest{Args: s.args, File: t.planFile(), Root: t.Root})
	if t.masker = t.masker.With(t.plan.Secrets...); err != nil {
		return err
	}
	t.sealed = t.plan.Saved
	return nil
}
