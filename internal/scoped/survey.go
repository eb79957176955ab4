package scoped

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/statedir"
)

// loader reads a root module in the way that a plan with some arguments would.
type loader struct {
	inputs source.Inputs
	cache  *source.Cache
}

func (e *Engine) loader(sh engine.Shell, args []string) loader {
	return loader{cache: e.setting.Cache, inputs: source.Inputs{
		Tofu: e.Identity().TFName == engine.Tofu, Workspace: workspaceOf(sh),
		Args: engine.AllArgs(sh, "plan", args), Environ: sh.Environ(), Host: true,
	}}
}

func (l loader) load(fsys fs.FS, dir string) (*source.Config, error) {
	return source.Load(fsys, inFS(dir), l.inputs, l.cache)
}

// inFS turns an absolute path into one of the machine's file system.
func inFS(path string) string { return cmp.Or(strings.TrimPrefix(filepath.ToSlash(path), "/"), ".") }

func machine() fs.FS { return os.DirFS("/") }

// survey gathers all that the choice of a slice goes by.
func (e *Engine) survey(ctx context.Context, sh engine.Shell, root Root, args []string, mode scope.Mode) (r scope.Request, config *source.Config, err error) {
	sh, r = root.shell(sh), scope.Request{Pull: e.task.Pull, Mode: mode}
	var (
		asking  errgroup.Group
		changed change
		loader  = e.loader(sh, args)
		history = history{dir: root.Checkout}
	)
	asking.Go(func() (err error) {
		r.Outline, err = e.setting.Store.Outline(ctx, root.State)
		return err
	})
	if mode == scope.Changed || mode == scope.Full {
		asking.Go(func() (err error) {
			changed, err = history.change(ctx, e.task.Task, loader)
			return err
		})
	}
	config, err = loader.load(machine(), sh.Dir())
	if err := cmp.Or(err, asking.Wait()); err != nil {
		return r, nil, err
	}
	r.Config, r.Own = config.Graph, changed.own(config)
	r.Lacks = history.lacks(ctx, scope.Landings(r.Config, r.Outline))

	if config.Encrypted || loader.inputs.Tofu && strings.TrimSpace(sh.Getenv("TF_ENCRYPTION")) != "" {
		return r, nil, errors.New(`this root encrypts its state, which the engine "stategraph" cannot take apart: remove the encryption block and TF_ENCRYPTION, ` +
			"since the server encrypts what it stores, or use the engine tofu")
	}
	if err := checkGroup(sh, root, r.Outline); err != nil || r.Outline.Written {
		return r, config, err
	}
	return r, config, e.refuseStateElsewhere(sh, root, config, changed.before)
}

// checkGroup refuses a directory whose stategraph.json names another state than the one that it is given.
func checkGroup(sh engine.Shell, root Root, outline scope.Outline) error {
	group, err := statedir.Group(sh.Dir())
	if err != nil || group == uuid.Nil || group == outline.Group {
		return err
	}
	return fmt.Errorf("%s names the group %s, and no state of that group is bound to this directory and workspace. If one should be, "+
		"an administrator can run `stategraph states bind %s:%s`, with --repo and --dir. Otherwise remove the file", statedir.FileName, group, group, root.Workspace)
}

// refuseStateElsewhere guards an empty state, from which a plan would create again all that another state has.
func (e *Engine) refuseStateElsewhere(sh engine.Shell, root Root, config, before *source.Config) error {
	var sign string
	switch {
	case config.Backend != "":
		sign = fmt.Sprintf("this root has the backend %q", config.Backend)
	case before != nil && before.Backend != "":
		sign = fmt.Sprintf("this root had the backend %q before this change", before.Backend)
	case hasLocalState(cmp.Or(root.Checkout, sh.Dir()), root.Workspace):
		sign = "this root has a state file in its directory"
	default:
		return nil
	}
	return fmt.Errorf("%s, and Stategraph has no state for it, so a plan would create everything again. Move the state first, in that directory: "+
		"`%s state pull | stategraph import tf --name NAME --workspace %s -`. A root that is new needs no backend block", sign, e.Identity().TFName, root.Workspace)
}

// hasLocalState counts a file that it cannot read as one.
func hasLocalState(dir, workspace string) bool {
	if workspace != "default" {
		dir = filepath.Join(dir, "terraform.tfstate.d", workspace)
	}
	data, err := engine.ReadStateFile(filepath.Join(dir, "terraform.tfstate"))
	if err != nil {
		return true
	}
	state, err := engine.ReadState(bytes.NewReader(data))
	return err != nil || state.Resources > 0 || state.Encrypted
}
