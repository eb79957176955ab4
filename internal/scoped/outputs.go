package scoped

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
	"stategraph/internal/txn"
)

// CompleteOutputs follows an apply that succeeded. It works out the outputs that were left for later, whose names it
// returns, and leaves all of the root's outputs where the engine's own commands find them. The apply stands whatever
// fails here.
func (e *Engine) CompleteOutputs(ctx context.Context, sh engine.Shell) (later []string) {
	if len(e.ticket.Later) > 0 {
		if err := errors.Join(e.recompute(ctx, sh), e.dir.unprune()); err != nil {
			e.task.Note("Not brought up to date: " + scope.List(e.ticket.Later) + ", since " + err.Error() + ". The next apply here tries again.")
		}
	}
	if e.ticket.Partial {
		if err := e.fetchOutputs(ctx, sh); err != nil {
			e.task.Note("Only the outputs of the slice can be read here: " + err.Error())
		}
	}
	for _, address := range e.ticket.Later {
		if name, isOutput := strings.CutPrefix(address, scope.Output.Address("")); isOutput {
			later = append(later, name)
		}
	}
	return later
}

// recompute has the engine evaluate outputs against the state as it now is, in a plan that can change no resource.
// That takes no locks. The store drops the result if anything that it read has changed, and whoever changed that
// comes here too.
func (e *Engine) recompute(ctx context.Context, sh engine.Shell) error {
	if err := e.dir.lay(nil); err != nil {
		return err
	}
	variables := withPlanned(sh.Dir(), e.ticket.Variables, e.givenAgain)
	config, err := e.loader(sh, variables).load(machine(), sh.Dir())
	if err != nil {
		return err
	}
	outline, err := e.setting.Store.Outline(ctx, e.ticket.State.String())
	if err != nil {
		return err
	}
	r := scope.Recompute(config.Graph, outline, e.ticket.Later)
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
	defer os.Remove(file)
	quiet := silenced{sh}
	e.quiet = true
	// The environment may still hold flags of the plan that was applied, with which -refresh-only is an error.
	planning, args := withoutFlags(quiet, "plan", append(variables, "-refresh-only"), "replace", "refresh")
	t, err := e.try(ctx, planning, engine.PlanRequest{Args: args, File: file}, config, selection)
	if err != nil {
		return err
	}
	if len(t.Acting) > 0 {
		return errors.New(scope.List(t.Acting) + " would have had to move")
	}
	if _, err := e.applySaved(ctx, quiet, e.givenAgain, file); err != nil {
		return err
	}
	state, err := readState(e.dir.stateFile(sh))
	if err != nil {
		return err
	}
	return errors.Join(unknown, transact(ctx, e.setting.Store, txn.Proposal{ID: selection.Plan, Parts: []txn.Part{{
		State: outline.State, Revision: outline.Revision, Confirmed: r.Outputs, Beside: r.Beside,
	}}}, json.RawMessage(state)))
}

// fetchOutputs replaces the slice's state, which has been delivered, by one that holds every output.
func (e *Engine) fetchOutputs(ctx context.Context, sh engine.Shell) error {
	outline, err := e.setting.Store.Outline(ctx, e.ticket.State.String())
	if err != nil {
		return err
	}
	selection := txn.Selection{Plan: uuid.New(), State: outline.State}
	for _, r := range outline.Records {
		if scope.KindOf(r.Address) == scope.Output {
			selection.Nodes = append(selection.Nodes, r.Address)
		}
	}
	state, err := e.setting.Store.Snapshot(ctx, selection)
	if err != nil {
		return err
	}
	return e.dir.writeState(sh, state)
}

// silenced is a shell whose programs stay out of the log, where they would show what others have changed.
type silenced struct{ engine.Shell }

func (s silenced) Run(ctx context.Context, cmd engine.Command) (string, error) {
	cmd.Quiet = true
	return s.Shell.Run(ctx, cmd)
}
