package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"stategraph/internal/protocol"
	"stategraph/internal/toolchain"
)

// The engines' names. All but the last two are also their programs' names.
const (
	Terraform  = "terraform"
	Tofu       = "tofu"
	Terragrunt = "terragrunt"
	CDKTF      = "cdktf"
	Pulumi     = "pulumi"
	Stategraph = "stategraph"
	Custom     = "custom"
)

var (
	terragruntVersion = regexp.MustCompile(`(?m)^terragrunt version v?([\w.+-]{1,60})`)
	pulumiVersion     = regexp.MustCompile(`(?m)^v?(\d[\w.+-]{1,60})`)
	// oldTerragrunt matches the versions below 0.80, not all of which have `run` and `info print`.
	oldTerragrunt = regexp.MustCompile(`^0\.[1-7]?\d\.`)
)

// Choice is the engine that a task asks for, and the programs that it takes.
type Choice struct {
	// asked has the name filled in, and a version file's version.
	asked           protocol.Engine
	root, workspace string
	// planned is true when the versions are those of a saved plan.
	planned bool
	// tf is the zero value for an engine that runs neither Terraform nor OpenTofu.
	tf tool
	// terragrunt is the program, once it has been found.
	terragrunt string
}

// Choose reads which engine a task asks for. Its tree is at root.
func Choose(task protocol.Task, root string) (c Choice, err error) {
	c = Choice{asked: task.Engine, root: root, workspace: task.Workspace, planned: task.Op == protocol.OpApply}
	switch c.asked.Name {
	case "", Terraform, Tofu:
		c.tf, err = chooseTool(task, root, "engine.name")
		c.asked.Name = c.tf.name
	case Terragrunt, CDKTF:
		task.Engine = protocol.Engine{Name: cmp.Or(c.asked.TFName, Terraform), Version: c.asked.TFVersion, Command: c.asked.Command}
		c.tf, err = chooseTool(task, root, "engine.tf_cmd")
	case Stategraph:
		task.Engine = protocol.Engine{Name: c.asked.TFName, Version: c.asked.TFVersion, Command: c.asked.Command}
		c.tf, err = chooseTool(task, root, "engine.tf_cmd")
	case Pulumi, Custom:
	default:
		err = fmt.Errorf("this worker has no engine %q: use terraform, tofu, terragrunt, cdktf, pulumi, stategraph or custom, or upgrade the worker", c.asked.Name)
	}
	if err == nil && c.asked.Name == Terragrunt && !c.planned {
		version, file, err := toolchain.ReadVersionFile(toolchain.Terragrunt, root, task.Dir)
		if file != "" {
			c.asked.Version = version
		}
		return c, err
	}
	return c, err
}

// Name is the engine that was asked for.
func (c Choice) Name() string { return c.asked.Name }

// Command is Terraform or OpenTofu as the configuration names it. It is empty for an engine that runs neither.
func (c Choice) Command() string { return c.tf.command }

// RunsCode reports an engine that runs the repository's programs in every step, as a command would.
func (c Choice) RunsCode() bool { return c.asked.Name != c.tf.name && c.asked.Name != Stategraph }

// Env returns the variables that tell a version manager, if a program is one, which version to run.
func (c Choice) Env() map[string]string {
	env := map[string]string{}
	if c.tf.version != "" {
		env[versionVars[c.tf.name]] = c.tf.version
	}
	if c.asked.Name == Terragrunt {
		if version, _ := toolchain.ParseVersion(c.asked.Version); version != "" {
			env["TG_DEFAULT_VERSION"] = version
		}
		maps.Copy(env, terragruntVariables(c.tf.command))
	}
	return env
}

func terragruntVariables(tf string) map[string]string {
	return map[string]string{"TG_TF_PATH": tf, "TERRAGRUNT_TFPATH": tf, "TG_TF_FORWARD_STDOUT": "true", "TERRAGRUNT_FORWARD_TF_STDOUT": "true"}
}

// Fixed returns, after Open, the variables that the engine relies on, and that a workflow therefore cannot change.
func (c Choice) Fixed() map[string]string {
	switch c.asked.Name {
	case Terragrunt:
		env := terragruntVariables(c.tf.program)
		// The first would delete a state in the cache, and the others would reach past the one unit.
		maps.Copy(env, map[string]string{"TG_SOURCE_UPDATE": "false", "TG_ALL": "false", "TG_GRAPH": "false", "TG_NO_COLOR": "true"})
		return env
	case CDKTF:
		return map[string]string{"TERRAFORM_BINARY_NAME": c.tf.program}
	case Pulumi:
		return map[string]string{"PULUMI_EXPERIMENTAL": "true", "PULUMI_SKIP_UPDATE_CHECK": "true"}
	default:
		return nil
	}
}

// Path returns the PATH on which a step finds the chosen programs by their names.
func (c Choice) Path(inherited string) string {
	dirs := filepath.SplitList(inherited)
	if installed, _ := exec.LookPath(Terragrunt); c.terragrunt != "" && c.terragrunt != installed {
		dirs = append([]string{filepath.Dir(c.terragrunt)}, dirs...)
	}
	if c.tf.downloaded {
		dirs = append([]string{filepath.Dir(c.tf.program)}, dirs...)
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// Open checks the chosen programs' names and versions, and returns them as an Engine. If the worker lacks a version,
// c is changed to a download of it.
func (v *Versions) Open(ctx context.Context, sh Shell, c *Choice) (Engine, error) {
	switch c.asked.Name {
	case Custom:
		return &custom{commands: *cmp.Or(c.asked.Commands, &protocol.Commands{})}, nil
	case Pulumi:
		return openPulumi(ctx, sh, c)
	}
	found, err := v.openTool(ctx, sh, &c.tf)
	if err != nil {
		return nil, err
	}
	tf := terraform{identity: found, tool: found.Name, label: found.Name, toolVersion: found.Version, program: c.tf.program}
	if c.asked.Name == c.tf.name {
		return &tf, nil
	}
	tf.identity = protocol.Engine{Name: c.asked.Name, Command: found.Command, TFName: found.Name, TFVersion: found.Version}
	switch c.asked.Name {
	case Stategraph:
		return &tf, nil // Package scoped wraps it.
	case CDKTF:
		return &cdktf{terraform: tf, stack: c.workspace}, nil
	}
	if tf.identity.Version, err = v.findTerragrunt(ctx, sh, c); err != nil {
		return nil, err
	}
	tf.label, tf.program, tf.launcher = Terragrunt, c.terragrunt, []string{"run", "--"}
	return &terragrunt{terraform: tf}, nil
}

// Supply downloads those of the chosen programs that are pinned and not installed, so that Path finds them.
// Unlike Open, it runs no program of the repository's.
func (v *Versions) Supply(ctx context.Context, sh Shell, c *Choice) (err error) {
	if c.tf.canDownload() {
		_, err = v.openTool(ctx, sh, &c.tf)
	}
	if version, _ := toolchain.ParseVersion(c.asked.Version); err == nil && c.asked.Name == Terragrunt && version != "" {
		_, err = v.findTerragrunt(ctx, sh, c)
	}
	return err
}

// findTerragrunt sets c.terragrunt, and returns its version.
func (v *Versions) findTerragrunt(ctx context.Context, sh Shell, c *Choice) (version string, err error) {
	pinned := c.asked.Version
	if c.planned && !toolchain.IsExact(pinned) {
		pinned = "" // Some builds have a word for a version, which only the installed one can match.
	}
	if v.Tools != nil {
		c.terragrunt, err = v.Tools.Ensure(ctx, toolchain.Terragrunt, pinned)
	} else if c.terragrunt, err = exec.LookPath(Terragrunt); err != nil {
		err = errors.New("terragrunt is not on PATH: install it on the machine that runs the steps")
	}
	if err != nil {
		return "", err
	}
	if version, err = askVersion(ctx, sh, Command{Label: "terragrunt --version", Program: c.terragrunt, Args: []string{"--version"}}, terragruntVersion); err != nil {
		return "", err
	}
	switch exact, ok := toolchain.ParseVersion(pinned); {
	case c.planned:
		return version, c.checkPlanned(version)
	case !ok || exact != "" && exact != version:
		return "", fmt.Errorf("terragrunt %s is asked for, but %s is installed: install that version, or change the one asked for", pinned, version)
	case oldTerragrunt.MatchString(version):
		return "", fmt.Errorf("terragrunt %s is too old: install or pin 0.80.0 or later", version)
	default:
		return version, nil
	}
}

func openPulumi(ctx context.Context, sh Shell, c *Choice) (Engine, error) {
	program, err := sh.LookPath(Pulumi)
	if err != nil {
		return nil, errors.New("pulumi is not on PATH: install it on the machine that runs the steps")
	}
	version, err := askVersion(ctx, sh, Command{Label: "pulumi version", Program: program, Args: []string{"version"}}, pulumiVersion)
	if err == nil {
		err = c.checkPlanned(version)
	}
	if err != nil {
		return nil, err
	}
	return &pulumi{identity: protocol.Engine{Name: Pulumi, Version: version}, program: program, root: c.root}, nil
}

func (c Choice) checkPlanned(version string) error {
	if c.planned && version != c.asked.Version {
		return fmt.Errorf("the plan was made by %s %s, but %s is installed: plan again", c.asked.Name, c.asked.Version, version)
	}
	return nil
}

// askVersion returns the first group of a pattern in what a command prints.
func askVersion(ctx context.Context, sh Shell, cmd Command, pattern *regexp.Regexp) (version string, err error) {
	cmd.Read = func(stdout *os.File) error {
		text, err := io.ReadAll(io.LimitReader(stdout, 64<<10))
		match := pattern.FindSubmatch(text)
		if match == nil {
			return cmp.Or(err, errors.New("it names no version"))
		}
		version = string(match[1])
		return nil
	}
	_, err = sh.Run(ctx, cmd)
	return version, err
}
