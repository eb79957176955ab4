package scoped

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/refusal"
	"stategraph/internal/shellword"
	"stategraph/internal/txn"
)

// Ready lays out the slice of the plan to apply, and installs what it needs.
func (e *Engine) Ready(ctx context.Context, sh engine.Shell) error {
	if e.ticket == nil {
		return errors.New("there is no plan to apply")
	}
	e.ready = true
	if err := errors.Join(e.dir.lay(e.ticket.Files), e.dir.writeState(sh, e.ticket.Snapshot)); err != nil {
		return fmt.Errorf("lay out the slice: %w", err)
	}
	return e.task.Init(ctx)
}

// Begin has the store admit a plan, after which End must be called. Until then the engine's state is delivered as it
// changes. The context that it returns ends if the store withdraws the locks.
func (e *Engine) Begin(ctx context.Context, sh engine.Shell, planFile []byte) (context.Context, error) {
	// Whatever can fail here does so before anything is locked.
	if !e.ready {
		if err := e.Ready(ctx, sh); err != nil {
			return nil, err
		}
	}
	host, _ := os.Hostname()
	admission := txn.Admission{Plan: e.ticket.Plan, Digest: e.ticket.digest(planFile), Attempt: uuid.New(), Where: host + ":" + e.dir.stateFile(sh)}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// An answer that is not waited for could leave locks with nobody to release them.
	switch err := e.setting.Store.Admit(context.WithoutCancel(ctx), admission); {
	case refusal.KindOf(err) != "":
		return nil, fmt.Errorf("nothing was applied: %w", err)
	case err != nil:
		return nil, fmt.Errorf("nothing was applied: %w. If `stategraph tx show %s` says that it is applying all the same, abort it", err, admission.Plan)
	}
	e.task.Note("Applying in the transaction " + admission.Plan.String() + ".")
	e.courier = &courier{store: e.setting.Store, ticket: e.ticket, journal: journal{ticket: e.ticket}, file: e.dir.stateFile(sh), sent: e.ticket.Snapshot}
	return e.courier.start(ctx), nil
}

// Apply applies the plan that was admitted.
func (e *Engine) Apply(ctx context.Context, sh engine.Shell, req engine.ApplyRequest) (string, error) {
	if e.courier == nil {
		return "", errors.New("the plan has not been admitted")
	}
	e.givenAgain, req.Args = engine.FilterFlags(req.Args, engine.IsVariableFlag), e.toolArgs(req.Args)
	return e.Tool.Apply(ctx, echoing{sh, &e.courier.journal}, req)
}

// End delivers the last state and ends the transaction. failure is why the apply did not succeed, or nil.
// An error means that the store may lack something that the apply did, and says how to mend that.
func (e *Engine) End(ctx context.Context, sh engine.Shell, failure error) error {
	defer e.leave(sh)
	c := e.courier
	c.stop()
	if unsaved := e.UnsavedState(sh); isFile(unsaved) {
		c.file = unsaved
	}
	last := txn.Delivery{Outcome: txn.Succeeded}
	state, unreadable := readState(c.file)
	if failure != nil || unreadable != nil {
		last = txn.Delivery{Outcome: txn.Failed, Note: errors.Join(failure, unreadable).Error()}
	}
	if unreadable != nil {
		state = c.latest
	}
	err := insist(ctx, e.setting.Patience, func() error { return c.deliver(ctx, last, state) })
	switch {
	case unreadable != nil && err == nil:
		return fmt.Errorf("%w, so the last one that could be read was delivered. `stategraph tx show %s` lists what that lacks; what the engine left is at %s",
			unreadable, e.ticket.Plan, e.keep(c.file))
	case unreadable != nil:
		c.file += ".readable"
		if writeErr := os.WriteFile(c.file, state, 0o600); state == nil || writeErr != nil {
			return fmt.Errorf("%w, and %w: see `stategraph tx show %s`", unreadable, err, e.ticket.Plan)
		}
		fallthrough
	case err != nil:
		files := e.keepApart(c.file, state)
		words := make([]string, len(files))
		for n, file := range files {
			words[n] = shellword.Quote(file)
		}
		return fmt.Errorf("the new state could not be delivered (%w). It is safe at %s, and its resources stay locked. "+
			"Deliver it with: stategraph tx deliver %s %s", err, strings.Join(files, " and "), e.ticket.Plan, strings.Join(words, " "))
	}
	return e.dir.unprune()
}

// keepApart keeps a file for each state in the engine's, or else that one, which can be taken apart later.
func (e *Engine) keepApart(file string, state []byte) (kept []string) {
	states, err := Separate(state, e.ticket.Rows)
	if err != nil || !e.isJoined() {
		return []string{e.keep(file)}
	}
	var names []string
	for n, own := range states {
		if names = append(names, file+"."+e.ticket.Parts[n].Name); os.WriteFile(names[n], own, 0o600) != nil {
			return []string{e.keep(file)}
		}
	}
	for _, name := range names {
		kept = append(kept, e.keep(name))
	}
	return kept
}

// keep returns where a state will stay.
func (e *Engine) keep(file string) string {
	if e.setting.Keep != nil {
		if kept, err := e.setting.Keep(file); err == nil {
			return kept
		}
	}
	e.dir.spare = true
	return filepath.Clean(file)
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
