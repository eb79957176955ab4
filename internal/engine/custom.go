package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"stategraph/internal/protocol"
)

// exitNoChanges is the reverse of what Terraform means by that status.
const exitNoChanges = 2

// maxDiff bounds what is read of a diff.
const maxDiff = 32 << 20

// ErrBadOutputs is a fault of a custom engine's outputs command, which fails the apply step.
var ErrBadOutputs = errors.New("engine.outputs must print JSON")

// custom runs the repository's own commands. One that is not given succeeds.
type custom struct {
	commands protocol.Commands
}

func (c *custom) Identity() protocol.Engine {
	return protocol.Engine{Name: Custom, Commands: &c.commands}
}

func (c *custom) Prepare(Shell, string) (map[string]string, error) { return nil, nil }

func (c *custom) Enter(context.Context, Shell) error { return nil }

func (c *custom) SelectWorkspace(context.Context, Shell, string) error { return nil }

func (c *custom) State(context.Context, Shell) (State, error) {
	return State{}, errors.New("a custom engine has no command that reads its state")
}

// run runs the command under a key of the engine, with the settings in how and then its arguments.
func (c *custom) run(ctx context.Context, sh Shell, key string, written []string, how Command) (string, error) {
	if len(written) == 0 {
		return "", nil
	}
	words, err := sh.Expand(written)
	if err == nil {
		how.Program, err = sh.LookPath(words[0])
	}
	if err != nil {
		return "", fmt.Errorf("engine.%s: %w", key, err)
	}
	how.Label, how.Args, how.Custom = "the engine's "+key+" command", slices.Concat(words[1:], how.Args), true
	output, err := sh.Run(ctx, how)
	if err == nil && !how.Mutates {
		err = context.Cause(ctx) // A script may take an interrupt for a reason to end early, and well.
	}
	return output, err
}

func (c *custom) Init(ctx context.Context, sh Shell, args []string, _ bool) error {
	_, err := c.run(ctx, sh, "init", c.commands.Init, Command{Args: args})
	return err
}

func (c *custom) Plan(ctx context.Context, sh Shell, req PlanRequest) (plan Plan, err error) {
	if req.Destroy {
		return plan, errors.New("a custom engine has no command that plans to destroy: run the tool behind it yourself")
	}
	defer func() {
		if err != nil {
			_ = os.Remove(req.File) // A failed command may or may not have written one.
		}
	}()
	plan.Output, err = c.run(ctx, sh, "plan", c.commands.Plan, Command{Args: req.Args})
	if exit, ok := errors.AsType[*ExitError](err); err != nil && (!ok || exit.Code != exitNoChanges || ctx.Err() != nil) {
		return plan, err
	}
	plan.HasChanges = err == nil && len(c.commands.Plan) > 0
	plan.Changes.Uncounted = plan.HasChanges
	if _, err := os.Lstat(req.File); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(req.File, []byte("{}"), 0o600); err != nil {
			return plan, err
		}
	}
	if plan.Saved, err = readSavedPlan(req.File); err != nil {
		return plan, err
	}

	var diff []byte
	_, err = c.run(ctx, sh, "diff", c.commands.Diff, Command{Read: func(stdout *os.File) (err error) {
		if diff, err = io.ReadAll(io.LimitReader(stdout, maxDiff+1)); len(diff) > maxDiff {
			return fmt.Errorf("it is over %d MiB", maxDiff>>20)
		}
		return err
	}})
	if err != nil {
		return plan, err
	}
	if len(c.commands.Diff) > 0 {
		plan.Output = sh.Show(string(diff))
	}
	// Nothing says which parts matter, so all do.
	plan.Fingerprint = fmt.Sprintf("%x%x", sha256.Sum256(plan.Saved), sha256.Sum256([]byte(plan.Output)))
	return plan, nil
}

func (c *custom) Apply(ctx context.Context, sh Shell, req ApplyRequest) (string, error) {
	key, written := "apply", c.commands.Apply
	if req.File == "" {
		key, written = "unsafe_apply", c.commands.UnsafeApply
	}
	if len(written) == 0 {
		return sh.Show("The engine has no " + key + " command, so nothing was run.\n"), nil
	}
	return c.run(ctx, sh, key, written, Command{Args: req.Args, Mutates: true})
}

func (c *custom) Outputs(ctx context.Context, sh Shell) (_ Outputs, printed json.RawMessage, err error) {
	_, err = c.run(ctx, sh, "outputs", c.commands.Outputs, Command{ReadAlways: true, Read: func(stdout *os.File) (err error) {
		if printed, err = io.ReadAll(io.LimitReader(stdout, maxOutputsSize)); err == nil && !json.Valid(printed) {
			return fmt.Errorf("it is not JSON of at most %d MiB", maxOutputsSize>>20)
		}
		return err
	}})
	if _, exited := errors.AsType[*ExitError](err); err != nil && !exited {
		return nil, nil, fmt.Errorf("%w: %w", ErrBadOutputs, err)
	}
	// What has the form of Terraform's outputs can mark some as sensitive.
	var outputs Outputs
	_ = json.Unmarshal(printed, &outputs)
	return outputs, printed, nil
}
