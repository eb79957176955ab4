package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/internal/protocol"
)

const (
	// dataDir stays relative and keeps its usual name. It is part of path.module for every downloaded module,
	// so any other value would show up in plans as a change.
	dataDir          = ".terraform"
	lockFile         = ".terraform.lock.hcl"
	defaultWorkspace = "default"
	// exitChanges is what plan -detailed-exitcode returns for a plan with changes.
	exitChanges = 2
	// maxSourceFile bounds the files that are read here rather than by the engine.
	maxSourceFile = 4 << 20
	// maxGeneratedFile is for where a file cannot be passed over, and may be all of a synthesized stack.
	maxGeneratedFile = 64 << 20
)

// terraform drives Terraform and OpenTofu, whose command lines agree.
type terraform struct {
	identity protocol.Engine
	// tool is Terraform or Tofu, and label is what messages call the program.
	tool, label string
	toolVersion string
	program     string
	// launcher holds the arguments with which a program other than the tool is told to run it.
	launcher []string
	// workDir, if set, is where the tool works in place of the shell's directory.
	workDir string
}

func (t *terraform) dir(sh Shell) string { return cmp.Or(t.workDir, sh.Dir()) }

func (t *terraform) Identity() protocol.Engine { return t.identity }

func (t *terraform) command(args ...string) Command {
	cmd := Command{Label: t.label + " " + args[0], Program: t.program, Args: slices.Concat(t.launcher, args), Dir: t.workDir}
	if t.launcher != nil {
		cmd.Dir, cmd.Unset = "", oldTerragruntVariables // It finds its own way to workDir.
	}
	return cmd
}

// configurationFiles lists what the named engine would read in dir.
func configurationFiles(dir, engine string) []string {
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		ext := filepath.Ext(strings.TrimSuffix(name, ".json"))
		if (ext == ".tf" || ext == ".tofu" && engine == Tofu) && !entry.IsDir() && name[0] != '.' {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

func (t *terraform) Enter(_ context.Context, sh Shell) error {
	switch {
	case len(configurationFiles(t.dir(sh), t.tool)) > 0:
		return nil
	case len(configurationFiles(t.dir(sh), Tofu)) > 0:
		return errors.New("the directory holds only .tofu files, which Terraform ignores: set engine.name to tofu")
	default:
		return errors.New("the directory holds no configuration, so the engine was not run there")
	}
}

// clear removes what could be committed, or be left by another workspace, and would pass for this task's own.
func (t *terraform) clear(sh Shell) error {
	return errors.Join(os.RemoveAll(filepath.Join(t.dir(sh), dataDir)), os.RemoveAll(t.UnsavedState(sh)))
}

func (t *terraform) Prepare(sh Shell, scratch string) (map[string]string, error) {
	if err := t.clear(sh); err != nil {
		return nil, err
	}
	// An init rewrites a shared cache under another task's plan. The variable also beats the CLI configuration.
	plugins := filepath.Join(scratch, "plugins")
	return map[string]string{"TF_DATA_DIR": dataDir, "TF_PLUGIN_CACHE_DIR": plugins}, os.Mkdir(plugins, 0o700)
}

// withFlags puts our flags after the user's, because the last one wins.
func withFlags(subcommand string, args []string, flags ...string) []string {
	return slices.Concat([]string{subcommand}, args, []string{"-no-color", "-input=false"}, flags)
}

func (t *terraform) Init(ctx context.Context, sh Shell, args []string, lock bool) error {
	args = withFlags("init", args)
	if !lock {
		args = append(args, "-lock=false")
	}
	_, err := sh.Run(ctx, t.command(args...))
	return err
}

func (t *terraform) SelectWorkspace(ctx context.Context, sh Shell, name string) error {
	if name == defaultWorkspace {
		return nil
	}
	_, err := sh.Run(ctx, t.command("workspace", "select", "-no-color", "-or-create=true", name))
	return err
}

func (t *terraform) Plan(ctx context.Context, sh Shell, req PlanRequest) (Plan, error) {
	plan, _, err := t.plan(ctx, sh, req)
	return plan, err
}

// runPlan has the plan saved, and reports whether it has changes.
func (t *terraform) runPlan(ctx context.Context, sh Shell, req PlanRequest) (output string, hasChanges bool, err error) {
	args := withFlags("plan", req.Args, "-lock=false", "-detailed-exitcode", "-out="+req.File)
	if req.Destroy {
		args = append(args, "-destroy")
	}
	if req.Quick {
		args = append(args, "-refresh=false")
	}
	output, err = sh.Run(ctx, t.command(args...))
	exit, ok := errors.AsType[*ExitError](err)
	switch hasChanges = ok && exit.Code == exitChanges && isFile(req.File); {
	case hasChanges && req.Quick:
		req.Quick = false
		if err := os.Remove(req.File); err != nil {
			return "", false, err
		}
		return t.runPlan(ctx, sh, req)
	case hasChanges:
		return output, true, nil
	default:
		return output, false, err
	}
}

// plan also returns all that the engine printed.
func (t *terraform) plan(ctx context.Context, sh Shell, req PlanRequest) (plan Plan, output string, err error) {
	defer func() {
		if err != nil {
			_ = os.Remove(req.File) // A failed plan may or may not have written one.
		}
	}()
	if err := refuseStateFlags(sh, "plan", req.Args); err != nil {
		return plan, output, err
	}
	if output, plan.HasChanges, err = t.runPlan(ctx, sh, req); err != nil {
		return plan, output, err
	}
	if plan.Saved, err = readSavedPlan(req.File); err != nil {
		return plan, output, err
	}
	plan.Output, plan.Fingerprint, plan.Changing = PlanAccount(output), fingerprint(planJSON{}, ""), Outputs{}
	if plan.HasChanges || req.AllSecrets || t.overridesVariables(sh, req.Args) {
		show := t.command("show", "-no-color", "-json", req.File)
		show.Read = func(stdout *os.File) error {
			doc, err := readPlan(stdout, req, &plan)
			plan.Variables = t.givenValues(sh, req.Args, doc)
			return err
		}
		if _, err := sh.Run(ctx, show); err != nil {
			return plan, output, err
		}
	}

	lock, err := readSmallFile(filepath.Join(t.dir(sh), lockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return plan, output, nil
	}
	plan.Files = map[string][]byte{lockFile: lock}
	return plan, output, err
}

// ErrPlanTooLarge is a plan that the server would not take.
var ErrPlanTooLarge = fmt.Errorf("the plan is over %d MiB: split the root into smaller ones", protocol.MaxPlan>>20)

func readSavedPlan(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil {
		return nil, fmt.Errorf("the engine saved no plan: %w", err)
	}
	if info.Size() >= protocol.MaxPlan {
		return nil, ErrPlanTooLarge
	}
	return os.ReadFile(file)
}

func (t *terraform) Restore(sh Shell, files map[string][]byte) error {
	return writeLockFile(sh.Dir(), files)
}

func writeLockFile(dir string, files map[string][]byte) error {
	lock, ok := files[lockFile]
	if !ok {
		return nil
	}
	// A committed lock file may be a link, which must not be written through.
	path := filepath.Join(dir, lockFile)
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.WriteFile(path, lock, 0o644)
}

func (t *terraform) Apply(ctx context.Context, sh Shell, req ApplyRequest) (string, error) {
	if err := refuseStateFlags(sh, "apply", req.Args); err != nil {
		return "", err
	}
	var flags []string
	if len(req.Variables) > 0 {
		// In a file, since they may be secrets, and anyone can read a command line.
		file := req.File + ".tfvars.json"
		defer func() { _ = os.Remove(file) }() // One that stays goes with the plan file.
		if err := req.Variables.write(file); err != nil {
			return "", fmt.Errorf("write the plan's variables: %w", err)
		}
		flags = append(flags, "-var-file="+file)
	}
	apply := t.command(withFlags("apply", req.Args, append(flags, cmp.Or(req.File, "-auto-approve"))...)...)
	apply.Mutates = true
	return sh.Run(ctx, apply)
}

// refuseStateFlags guards LocalState, which cannot see a state that the legacy flags have moved.
func refuseStateFlags(sh Shell, subcommand string, args []string) error {
	for _, arg := range AllArgs(sh, subcommand, args) {
		if name, _, _ := SplitFlag(arg); name == "state" || name == "state-out" {
			return fmt.Errorf("the flag -%s could put the state where it is lost: configure a backend instead", name)
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readSmallFile reads a file that a pull request controls, and so could be huge, or a link to a device.
func readSmallFile(path string) ([]byte, error) { return readPlainFile(path, maxSourceFile) }

func readPlainFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("%s must be a plain file of at most %d MiB", filepath.Base(path), limit>>20)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
