// Package scoped is the engine "stategraph". It runs an unmodified OpenTofu or Terraform on the slice of a root module
// that a change can affect, with the slice's state from the graph store, under locks on only that slice.
//
// It prunes the directory that it runs in, which must therefore be a throwaway copy.
package scoped

import (
	"context"
	"time"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/txn"
)

// Setting is what the engine needs besides a directory.
type Setting struct {
	Store txn.Store
	// State is what [txn.Store.Outline] takes.
	State string
	// Cache may be nil.
	Cache *source.Cache
	// Checkout is the root module's directory in a git work tree, which tells the change's own diff, and which merges it
	// has. It is only read. It is empty if there is none.
	Checkout string
	// Roots, if there are any, are planned together, and stand in for State and Checkout. The engine runs in the first.
	Roots []Root
	// Report, if set, is told of each root in turn once there is a plan.
	Report func(Report)
	// Whole plans everything.
	Whole bool
	// Drift plans everything but what pull requests and running applies hold.
	Drift bool
	// Unsaved marks a plan that will not be applied, which the store need not hear of.
	Unsaved bool
	// Keep moves a state that could not be delivered to where it will last, and returns that path.
	Keep func(file string) (string, error)
	// Patience is how long an apply's last state waits for a server that is away. Zero means 20 seconds.
	Patience time.Duration
}

// Tool is OpenTofu or Terraform.
type Tool interface {
	engine.Engine
	engine.Inspectable
}

// Task is the work that an [Engine] is for.
type Task struct {
	protocol.Task
	// Pull is the number of its pull request, or 0.
	Pull int
	// Init has [Engine.Init] called the way that the workflow wants it. What needs installing depends on the slice.
	Init func(context.Context) error
	// Note adds a line to the log.
	Note func(text string)
}

// Engine is a Tool that sees only a slice of its directory. It serves one task, and must be closed.
type Engine struct {
	Tool
	setting Setting
	task    Task
	dir     *workdir
	// summary is set once a slice has been chosen, and ticket once it has a plan.
	summary *scope.Summary
	ticket  *ticket
	courier *courier
	// givenAgain holds the arguments by which the apply sets ephemeral variables.
	givenAgain []string
	// ready is true once the ticket's slice is laid out.
	ready bool
	// left is the state file as the apply left it, once it has ended.
	left *leftState
	// quiet is true once all that is left to do is out of sight.
	quiet bool
}

// New returns the engine for a task.
func New(tool Tool, setting Setting, task Task) *Engine {
	if setting.Cache == nil {
		setting.Cache = &source.Cache{} // A plan reads its configuration as it is, and as it was.
	}
	return &Engine{Tool: tool, setting: setting, task: task}
}

// Summary describes the slice of a root that is planned alone. It is nil if none has been chosen.
func (e *Engine) Summary() *scope.Summary { return e.summary }

// Prepare also fixes the workspace, which only a variable can select before the state exists.
func (e *Engine) Prepare(sh engine.Shell, scratch string) (map[string]string, error) {
	env, err := e.Tool.Prepare(sh, scratch)
	if err != nil {
		return nil, err
	}
	if e.task.SelectWorkspace {
		env["TF_WORKSPACE"] = e.task.Workspace
	}
	e.dir, err = openWorkdir(sh.Dir())
	return env, err
}

// SelectWorkspace has nothing left to do.
func (*Engine) SelectWorkspace(context.Context, engine.Shell, string) error { return nil }

// LocalBackend finds none, since the state in the directory is only on loan.
func (*Engine) LocalBackend(engine.Shell) (*engine.LocalBackend, error) { return nil, nil }

// LocalState finds none, like LocalBackend.
func (*Engine) LocalState(engine.Shell, string) (string, error) { return "", nil }

// Init readies the directory as it is, with a local backend in place of its own.
func (e *Engine) Init(ctx context.Context, sh engine.Shell, args []string, lock bool) error {
	if err := e.dir.overrideBackend(); err != nil {
		return err
	}
	if e.quiet {
		sh = silenced{sh}
	}
	sh, args = withoutFlags(sh, "init", args, backendFlags...)
	return e.Tool.Init(ctx, sh, e.toolArgs(args), lock)
}

// Secrets returns those of every root.
func (e *Engine) Secrets(sh engine.Shell, args []string) (secrets []string) {
	for _, root := range e.roots() {
		secrets = append(secrets, e.Tool.Secrets(root.shell(sh), args)...)
	}
	return secrets
}

// State describes the slice's state during an apply, and the whole of it otherwise.
func (e *Engine) State(ctx context.Context, sh engine.Shell) (state engine.State, err error) {
	if e.courier != nil {
		return e.Tool.State(ctx, sh)
	}
	request, _, err := e.survey(ctx, sh, e.roots()[0], nil, scope.Destroy)
	for _, r := range request.Outline.Records {
		state.Resources += r.Resources
	}
	return state, err
}

// Close leaves the directory as it was, but for a state that could be neither delivered nor kept.
func (e *Engine) Close() error {
	if e.dir == nil {
		return nil
	}
	if e.left != nil && e.left.changed() {
		e.task.Note(`A command changed the state after the apply. That change is not kept: the engine "stategraph" keeps only what its own plan does.`)
	}
	return e.dir.close()
}
