package scoped

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/joint"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/txn"
)

// stage is the roots of a plan, as the engine is to see them: one as it is, and several as the modules of another.
type stage struct {
	parts []*part
	// joint is nil for a root that is planned alone.
	joint *joint.Joint
}

// trial is the plan of one slice of each root.
type trial struct {
	engine.Plan
	joint.Layout
}

// setStage reads the roots, and what the store knows of them.
func (e *Engine) setStage(ctx context.Context, sh engine.Shell, args []string, mode scope.Mode) (s stage, err error) {
	if err := e.dir.lay(nil); err != nil { // An earlier step may have left its lock file.
		return s, err
	}
	for _, root := range e.roots() {
		p := &part{Root: root, unset: map[string]bool{}}
		if p.request, p.config, err = e.survey(ctx, sh, root, args, mode); err != nil {
			return s, root.blame(err)
		}
		s.parts = append(s.parts, p)
	}
	if e.isJoined() {
		s.joint, err = e.openJoint(sh, s.parts)
	}
	return s, err
}

// try plans a selection of each part. One that is nil is left out. The configuration and the state come from the one
// list: either without the other would have the engine destroy, or create again, all that it lacks.
func (e *Engine) try(ctx context.Context, sh engine.Shell, req engine.PlanRequest, s stage, id uuid.UUID, selections []*txn.Selection) (t trial, err error) {
	cuts := make([]joint.Slice, len(s.parts))
	for n, p := range s.parts {
		if cuts[n], err = e.cut(ctx, p, selections[n]); err != nil {
			return t, p.blame(err)
		}
	}
	if s.joint == nil {
		t.Layout = joint.Layout{Files: cuts[0].Files, State: cuts[0].State}
	} else if t.Layout, err = e.join(ctx, s, id, cuts); err != nil {
		return t, err
	}
	if err := errors.Join(e.dir.lay(t.Layout.Files), e.dir.writeState(sh, t.State)); err != nil {
		return t, fmt.Errorf("lay out the slice: %w", err)
	}
	if err := e.task.Init(ctx); err != nil {
		return t, err
	}
	if s.joint != nil {
		if err := s.joint.CheckModules(); err != nil {
			return t, err
		}
	}
	req.Args = e.toolArgs(req.Args)
	t.Plan, err = e.Tool.Plan(ctx, sh, req)
	return t, err
}

func (e *Engine) cut(ctx context.Context, p *part, s *txn.Selection) (cut joint.Slice, err error) {
	if s == nil {
		return joint.Slice{Absent: true}, nil
	}
	if !s.Whole {
		cut.Files = p.config.Prune(func(address string) bool { return sorted.Has(s.Nodes, address) })
	}
	cut.State, err = e.setting.Store.Snapshot(ctx, *s)
	return cut, err
}

// toolArgs drops the variables of joined roots, which are given their values in a file.
func (e *Engine) toolArgs(args []string) []string {
	return engine.FilterFlags(args, func(name string) bool { return !e.isJoined() || !engine.IsVariableFlag(name) })
}

// share is what a plan does in one root, by the root's own addresses.
type share struct {
	scope.Findings
	destroyed, unset []string
}

func (p *part) shareOf(plan engine.Plan) share {
	s := share{destroyed: p.own(plan.Changes.Destroy, joint.Within), unset: p.own(plan.Unset, joint.OutputWithin)}
	s.Added = len(p.own(plan.Adding, joint.Within))
	for _, address := range p.own(plan.Acting, joint.Within) {
		s.Acting = append(s.Acting, scope.NodeAt(address))
	}
	for _, name := range p.own(slices.Collect(maps.Keys(plan.Changing)), joint.OutputWithin) {
		s.Acting = append(s.Acting, scope.Output.Address(name))
	}
	s.Acting = sorted.Union(s.Acting)
	return s
}

// own picks the root's names from a plan's.
func (r Root) own(names []string, within func(string) (root, own string)) (ours []string) {
	if r.Name == "" {
		return names
	}
	for _, name := range names {
		if root, own := within(name); root == r.Name {
			ours = append(ours, own)
		}
	}
	return ours
}
