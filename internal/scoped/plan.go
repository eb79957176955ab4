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
	"stategraph/internal/txn"
)

// maxRounds bounds how often a plan is made again for changes found in its context. After that it takes everything.
const maxRounds = 4

// Plan plans the slices that the change can affect, and records the plan in the store.
func (e *Engine) Plan(ctx context.Context, sh engine.Shell, req engine.PlanRequest) (plan engine.Plan, err error) {
	defer func() {
		if err = errors.Join(err, e.dir.unprune()); err != nil {
			_ = os.Remove(req.File) // There may be none.
		}
	}()
	forced, err := forcedSeeds(engine.AllArgs(sh, "plan", req.Args))
	if err != nil {
		return plan, err
	} else if len(forced) > 0 && e.isJoined() {
		return plan, errors.New("-replace does not say which state it is for: remove it from TF_CLI_ARGS, or plan that directory on its own")
	}
	s, err := e.setStage(ctx, sh, req.Args, e.mode(req))
	if err != nil {
		return plan, err
	}
	for _, p := range s.parts {
		p.request.Forced = maps.Clone(forced)
	}

	id := uuid.New()
	for round := 1; ; round++ {
		selections, err := e.selections(s, id)
		if err != nil {
			return plan, err
		}
		t, err := e.try(ctx, sh, req, s, id, selections)
		if err != nil {
			return t.Plan, err
		}
		settled := true
		for n, p := range s.parts {
			found := p.shareOf(t.Plan)
			grown, misled := e.promote(p, found, round), s.learnUnset(n, found)
			settled = settled && !grown && !misled
		}
		if settled {
			return e.conclude(ctx, id, s, t, req.Args)
		} else if round > 2*maxRounds*len(s.parts) {
			return t.Plan, errors.New("the outputs that the directories read of each other differ from plan to plan: apply them in turn")
		}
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

// selections chooses the slice of each part.
func (e *Engine) selections(s stage, id uuid.UUID) ([]*txn.Selection, error) {
	all := make([]*txn.Selection, len(s.parts))
	for _, n := range s.order() {
		p, err := s.parts[n], s.choose(n)
		if e.summary = new(p.choice.Summary()); err != nil {
			return nil, p.blame(err)
		}
		if all[n] = (&txn.Selection{Plan: id, State: p.request.Outline.State, Whole: p.choice.Whole()}); !p.choice.Whole() {
			all[n].Nodes = p.choice.Nodes()
		}
	}
	return all, nil
}

// promote makes seeds of the context in which a plan has found changes, and reports whether there was any.
func (e *Engine) promote(p *part, found share, round int) bool {
	promoted := p.choice.Promotions(found.Acting)
	if len(promoted) == 0 || p.choice.Whole() {
		return false
	}
	if doubts := &p.request.Config.Doubts; round >= maxRounds {
		*doubts = append(slices.Clip(*doubts), fmt.Sprintf("%d plans in a row found changes in their context", round))
	}
	e.task.Note("The plan found changes in " + scope.List(slices.Sorted(maps.Keys(promoted))) + ", so it is made again with all that depends on them.")
	maps.Copy(p.request.Forced, promoted)
	return true
}

// conclude packs what an apply needs into the plan, and tells the store of it.
func (e *Engine) conclude(ctx context.Context, id uuid.UUID, s stage, t trial, args []string) (engine.Plan, error) {
	e.ticket = &ticket{Plan: id, Variables: args, Snapshot: t.State, Rows: t.Rows, Files: map[string][]byte{}}
	maps.Copy(e.ticket.Files, t.Layout.Files)
	maps.Copy(e.ticket.Files, t.Plan.Files)
	proposal := txn.Proposal{ID: id}
	for n, p := range s.parts {
		found, outline := p.shareOf(t.Plan), p.request.Outline
		if err := checkForeseen(p.choice, found); err != nil {
			return t.Plan, p.blame(err)
		}
		e.ticket.Variables = lastingVariables(e.ticket.Variables, p.config.Ephemeral)
		c := p.choice.Conclude(found.Findings)
		c.Slice = s.withOutputsRead(n, c.Slice)
		if e.summary = &c.Summary; e.setting.Report != nil {
			e.setting.Report(Report{Scope: c.Summary, Warnings: s.warnings(n)})
		}
		e.ticket.Parts = append(e.ticket.Parts, ticketPart{
			Name: p.Name, State: outline.State, Later: c.Later,
			Partial: slices.ContainsFunc(recordedOutputs(outline), func(address string) bool { return !c.Slice.Writes(address) }),
		})
		proposal.Parts = append(proposal.Parts, txn.Part{
			State: outline.State, Revision: outline.Revision, Slice: c.Slice, Nodes: c.Nodes,
			Confirmed: c.Confirmed, Beside: c.Beside, Read: c.Read, Later: c.Later,
		})
	}
	if t.Plan.Files = e.ticket.pack(); e.setting.Unsaved || e.setting.Drift && !t.HasChanges {
		return t.Plan, nil
	}
	proposal.Digest = e.ticket.digest(t.Saved)
	return t.Plan, e.setting.Store.Propose(ctx, proposal)
}
