package scoped

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/txn"
)

// maxRounds bounds how often a plan is made again for changes found in its context. After that it takes everything.
const maxRounds = 4

// trial is the plan of one slice.
type trial struct {
	engine.Plan
	files map[string][]byte
	state []byte
}

// Plan plans the slice that the change can affect, and records the plan in the store.
func (e *Engine) Plan(ctx context.Context, sh engine.Shell, req engine.PlanRequest) (plan engine.Plan, err error) {
	defer func() {
		if err = errors.Join(err, e.dir.unprune()); err != nil {
			_ = os.Remove(req.File) // There may be none.
		}
	}()
	forced, err := forcedSeeds(engine.AllArgs(sh, "plan", req.Args))
	if err != nil {
		return plan, err
	}
	if err := e.dir.lay(nil); err != nil { // An earlier plan step may have left its lock file.
		return plan, err
	}
	request, config, err := e.survey(ctx, sh, req.Args, e.mode(req))
	if err != nil {
		return plan, err
	}
	request.Forced = forced

	id := uuid.New()
	for round := 1; ; round++ {
		choice, err := scope.Choose(request)
		if e.summary = new(choice.Summary()); err != nil {
			return plan, err
		}
		selection := txn.Selection{Plan: id, State: request.Outline.State, Whole: choice.Whole()}
		if !selection.Whole {
			selection.Nodes = choice.Nodes()
		}
		t, err := e.try(ctx, sh, req, config, selection)
		if err != nil {
			return t.Plan, err
		}
		found := findings(t.Plan)
		promoted := choice.Promotions(found.Acting)
		switch {
		case len(promoted) == 0 || choice.Whole():
			if err := checkDeletions(choice, t.Plan); err != nil {
				return t.Plan, err
			}
			return e.conclude(ctx, id, request.Outline, choice.Conclude(found), t, lastingVariables(req.Args, config.Ephemeral))
		case round == maxRounds:
			request.Config.Doubts = append(slices.Clip(request.Config.Doubts), fmt.Sprintf("%d plans in a row found changes in their context", round))
		}
		e.task.Note("The plan found changes in " + scope.List(slices.Sorted(maps.Keys(promoted))) + ", so it is made again with all that depends on them.")
		maps.Copy(request.Forced, promoted)
	}
}

func (e *Engine) mode(req engine.PlanRequest) scope.Mode {
	switch {
	case req.Destroy:
		return scope.Destroy
	case e.setting.Drift:
		return scope.Drift
	case e.setting.Whole:
		return scope.Full
	default:
		return scope.Changed
	}
}

// try plans a selection. The configuration and the state come from the one list: either without the other would
// have the engine destroy, or create again, all that it lacks.
func (e *Engine) try(ctx context.Context, sh engine.Shell, req engine.PlanRequest, config *source.Config, s txn.Selection) (t trial, err error) {
	if t.state, err = e.setting.Store.Snapshot(ctx, s); err != nil {
		return t, err
	}
	if !s.Whole {
		t.files = config.Prune(func(address string) bool {
			_, selected := slices.BinarySearch(s.Nodes, address)
			return selected
		})
	}
	if err := errors.Join(e.dir.lay(t.files), e.dir.writeState(sh, t.state)); err != nil {
		return t, fmt.Errorf("lay out the slice: %w", err)
	}
	if err := e.task.Init(ctx); err != nil {
		return t, err
	}
	t.Plan, err = e.Tool.Plan(ctx, sh, req)
	return t, err
}

func findings(plan engine.Plan) scope.Findings {
	f := scope.Findings{Added: plan.Changes.Add + plan.Changes.Import}
	for _, address := range plan.Acting {
		f.Acting = append(f.Acting, scope.NodeAt(address))
	}
	for name := range plan.Changing {
		f.Acting = append(f.Acting, scope.Output.Address(name))
	}
	slices.Sort(f.Acting)
	f.Acting = slices.Compact(f.Acting)
	return f
}

// checkDeletions is the last guard against a block that was pruned while its objects were not.
func checkDeletions(choice *scope.Choice, plan engine.Plan) error {
	if unforeseen := slices.DeleteFunc(slices.Clone(plan.Changes.Destroy), func(address string) bool {
		return choice.MayDelete(scope.NodeAt(address))
	}); len(unforeseen) > 0 {
		return fmt.Errorf("the plan would destroy %s, which this change did not remove, so it was thrown away: "+
			"see what `stategraph plan --full` says of them", scope.List(unforeseen))
	}
	return nil
}

// conclude packs what an apply needs into the plan, and tells the store of it.
func (e *Engine) conclude(ctx context.Context, id uuid.UUID, outline scope.Outline, c scope.Conclusion, t trial, variables []string) (engine.Plan, error) {
	e.summary = &c.Summary
	e.ticket = &ticket{Plan: id, State: outline.State, Later: c.Later, Variables: variables, Snapshot: t.state, Files: map[string][]byte{}}
	maps.Copy(e.ticket.Files, t.files)
	maps.Copy(e.ticket.Files, t.Files)
	for _, r := range outline.Records {
		e.ticket.Partial = e.ticket.Partial || scope.KindOf(r.Address) == scope.Output && !c.Slice.Writes(r.Address)
	}
	if t.Files = e.ticket.pack(); e.setting.Unsaved || e.setting.Drift && !t.HasChanges {
		return t.Plan, nil
	}
	return t.Plan, e.setting.Store.Propose(ctx, txn.Proposal{ID: id, Digest: e.ticket.digest(t.Saved), Parts: []txn.Part{{
		State: outline.State, Revision: outline.Revision, Slice: c.Slice, Nodes: c.Nodes, Confirmed: c.Confirmed, Beside: c.Beside, Later: c.Later,
	}}})
}
