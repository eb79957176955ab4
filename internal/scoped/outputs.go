package scoped

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
	"stategraph/internal/txn"
)

// CompleteOutputs follows an apply that succeeded. It works out the outputs that were left for later, whose names it
// returns, and leaves all of the root's outputs where the engine's own commands find them. The apply stands whatever
// fails here.
func (e *Engine) CompleteOutputs(ctx context.Context, sh engine.Shell) (later []string) {
	defer e.leave(sh)
	for n, p := range e.ticket.Parts {
		if len(p.Later) == 0 {
			continue
		}
		if err := e.roots()[n].blame(errors.Join(e.recompute(ctx, sh, n), e.dir.unprune())); err != nil {
			e.task.Note("Not brought up to date: " + scope.List(p.Later) + ", since " + err.Error() + ". The next apply here tries again.")
		}
	}
	if e.isJoined() {
		return nil // No directory has the outputs of all.
	}
	p := e.ticket.Parts[0]
	if p.Partial {
		if err := e.fetchOutputs(ctx, sh, p.State); err != nil {
			e.task.Note("Only the outputs of the slice can be read here: " + err.Error())
		}
	}
	for _, address := range p.Later {
		if name, isOutput := outputName(address); isOutput {
			later = append(later, name)
		}
	}
	return later
}

// recompute has the engine evaluate a part's outputs against the state as it now is, in a plan that can change no
// resource. That takes no locks. The store drops the result if anything that it read has changed, and whoever
// changed that comes here too.
func (e *Engine) recompute(ctx context.Context, sh engine.Shell, n int) error {
	variables := withPlanned(sh.Dir(), e.ticket.Variables, e.givenAgain)
	s, err := e.setStage(ctx, sh, variables, scope.Drift) // That mode needs no diff.
	if err != nil {
		return err
	}
	outline := s.parts[n].request.Outline
	r := scope.Recompute(s.parts[n].config.Graph, outline, e.ticket.Parts[n].Later)
	var unknown error
	if len(r.Unknown) > 0 {
		unknown = errors.New("part of what " + scope.List(r.Unknown) + " reads was last applied from another configuration")
	}
	if len(r.Outputs) == 0 {
		return unknown
	}

	selection := txn.Selection{Plan: uuid.New(), State: outline.State, Nodes: slices.Clone(r.Beside)}
	for _, output := range r.Outputs {
		selection.Nodes = append(selection.Nodes, output.Address)
	}
	slices.Sort(selection.Nodes)
	file := filepath.Join(e.dir.path, ownDir, "outputs plan")
	defer func() { _ = os.Remove(file) }() // There may be none.
	quiet, selections := silenced{sh}, make([]*txn.Selection, len(s.parts))
	selections[n], e.quiet = &selection, true
	// The environment may still hold flags of the plan that was applied, with which -refresh-only is an error.
	planning, args := withoutFlags(quiet, "plan", append(variables, "-refresh-only"), "replace", "refresh")
	t, err := e.try(ctx, planning, engine.PlanRequest{Args: args, File: file}, s, selection.Plan, selections)
	if err != nil {
		return err
	}
	if len(t.Acting) > 0 {
		return errors.New(scope.List(t.Acting) + " would have had to move")
	}
	if _, err := e.Tool.Apply(ctx, quiet, engine.ApplyRequest{Args: e.toolArgs(e.givenAgain), File: file, Variables: t.Variables}); err != nil {
		return err
	}
	state, err := readState(e.dir.stateFile(sh))
	if err != nil {
		return err
	}
	states, err := Separate(state, t.Rows)
	if err != nil {
		return err
	}
	return errors.Join(unknown, transact(ctx, e.setting.Store, txn.Proposal{ID: selection.Plan, Parts: []txn.Part{{
		State: outline.State, Revision: outline.Revision, Confirmed: r.Outputs, Beside: r.Beside,
	}}}, states...))
}

// fetchOutputs replaces the slice's state, which has been delivered, by one that holds every output.
func (e *Engine) fetchOutputs(ctx context.Context, sh engine.Shell, id uuid.UUID) error {
	outline, err := e.setting.Store.Outline(ctx, id.String())
	if err != nil {
		return err
	}
	state, err := e.outputsOf(ctx, outline)
	if err != nil {
		return err
	}
	return e.dir.writeState(sh, state)
}

// outputsOf returns a state file with every output, and nothing else.
func (e *Engine) outputsOf(ctx context.Context, outline scope.Outline) ([]byte, error) {
	return e.setting.Store.Snapshot(ctx, txn.Selection{Plan: uuid.New(), State: outline.State, Nodes: recordedOutputs(outline)})
}

func recordedOutputs(outline scope.Outline) (addresses []string) {
	for _, r := range outline.Records {
		if scope.KindOf(r.Address) == scope.Output {
			addresses = append(addresses, r.Address)
		}
	}
	return addresses
}

// silenced is a shell whose programs stay out of the log, where they would show what others have changed.
type silenced struct{ engine.Shell }

func (s silenced) Run(ctx context.Context, cmd engine.Command) (string, error) {
	cmd.Quiet = true
	return s.Shell.Run(ctx, cmd)
}
