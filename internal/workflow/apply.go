package workflow

import (
	"context"
	"errors"
	"maps"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

func (t *task) apply(ctx context.Context, s step) (string, error) {
	if t.scoped != nil {
		return t.applySlice(ctx, s)
	}
	if t.Task.Op == protocol.OpApplyUnplanned {
		if err := t.checkStateWasMoved(ctx, s.shell); err != nil {
			return "", err
		}
	}
	if err := t.checkPlannedBackend(s.shell); err != nil {
		return "", err
	}
	before := t.plan.Changing
	if before == nil && t.tf != nil {
		before, _ = t.readOutputs(ctx, s.shell)
	}
	if err := t.checkPlanFile(); err != nil {
		return "", err
	}

	output, err := t.applyWithRetries(ctx, s)
	if t.result.Output, t.applied = output, err == nil; !t.applied {
		return output, err
	}
	if t.stateErr != nil {
		t.result.ChangedOutputs = engine.AnyOutput()
		return output, t.stateErr
	}
	if t.tf == nil {
		return output, t.collectOutputs(ctx, s.shell)
	}
	t.compareOutputs(ctx, s.shell, before)
	return output, nil
}

// collectOutputs is for an engine whose outputs cannot be compared.
func (t *task) collectOutputs(ctx context.Context, sh *shell) error {
	t.result.ChangedOutputs = engine.AnyOutput()
	outputs, printed, err := t.engine.Outputs(ctx, sh)
	if errors.Is(err, engine.ErrBadOutputs) {
		return err
	} else if err != nil {
		t.note("The outputs could not be read: " + err.Error())
	}
	if t.masker = t.masker.With(outputs.Secrets()...); t.Task.CollectOutputs {
		t.result.Outputs = printed
	}
	return nil
}

// compareOutputs records what an apply did to the outputs. before is nil if they could not be read.
func (t *task) compareOutputs(ctx context.Context, sh *shell, before engine.Outputs) {
	planned := t.plan.Changing != nil
	if planned && len(before) == 0 && !t.Task.CollectOutputs {
		return
	}
	after, printed := t.readOutputs(ctx, sh)
	if t.Task.CollectOutputs {
		t.result.Outputs = printed
	}
	if before == nil || after == nil {
		t.result.ChangedOutputs = engine.AnyOutput()
		return
	}
	if planned {
		maps.DeleteFunc(after, func(name string, _ engine.Output) bool {
			_, changing := before[name]
			return !changing
		})
	}
	t.result.ChangedOutputs = engine.ChangedOutputs(before, after, func(key string) bool { return t.clean(key) == key })
}

// readOutputs returns nil if the outputs cannot be read, which is no reason to fail an apply.
func (t *task) readOutputs(ctx context.Context, sh *shell) (engine.Outputs, []byte) {
	outputs, printed, err := t.engine.Outputs(ctx, sh)
	if err != nil {
		t.note("The outputs could not be read, so all of them count as changed: " + err.Error())
	}
	t.masker = t.masker.With(outputs.Secrets()...)
	return outputs, printed
}
