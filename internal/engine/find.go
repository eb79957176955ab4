package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"stategraph/internal/protocol"
	"stategraph/internal/toolchain"
)

// versionVars holds, for each engine, the variable by which its version manager picks a version.
var versionVars = map[string]string{Terraform: "TFENV_TERRAFORM_DEFAULT_VERSION", Tofu: "TOFUENV_TOFU_DEFAULT_VERSION"}

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v(\S+)`)

// tool is Terraform or OpenTofu, and the version that it must have.
type tool struct {
	name, command string
	// key is the setting that gave the name.
	key string
	// program is empty while a version that can be downloaded is not installed.
	program string
	// version is empty for any. origin says who asked for it.
	version, origin string
	// planned is true when name and version are those of a saved plan.
	planned bool
	// downloaded is true when program is not the one on PATH.
	downloaded bool
}

// chooseTool finds the program for a task whose tree is at root.
func chooseTool(task protocol.Task, root, key string) (tool, error) {
	c := tool{key: key, name: task.Engine.Name, version: task.Engine.Version, origin: "the configuration"}
	c.planned = task.Op == protocol.OpApply && c.name != ""
	if c.name == "" {
		c.name = Terraform
		if _, err := exec.LookPath(Terraform); err != nil {
			c.name = Tofu
		}
	}
	if _, ok := versionVars[c.name]; !ok {
		return c, fmt.Errorf("%s is %q, but must be terraform or tofu: override_tf_cmd is for another program", key, c.name)
	}

	c.command = cmp.Or(task.Engine.Command, c.name)
	program := c.command
	if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(root, task.Dir, program)
	}
	if found, err := exec.LookPath(program); err == nil {
		c.program = found
	}

	if !c.planned {
		version, file, err := toolchain.ReadVersionFile(toolchain.Tool(c.name), root, task.Dir)
		if err != nil {
			return c, err
		}
		if file != "" {
			c.version, c.origin = version, file
		}
	}
	var ok bool
	if c.version, ok = toolchain.ParseVersion(c.version); !ok {
		return c, fmt.Errorf("%s must give the engine's version in full, such as 1.9.0, or say latest", c.origin)
	}
	if c.program == "" && !c.canDownload() {
		return c, missingProgram(task.Engine, key)
	}
	return c, nil
}

// canDownload is false for a command of the repository's own, for which no download is a substitute.
func (c tool) canDownload() bool { return c.version != "" && c.command == c.name }

func missingProgram(want protocol.Engine, key string) error {
	switch {
	case want.Command != "":
		return fmt.Errorf("there is no program %q: install it on the machine that runs the steps, or correct the engine's command, "+
			"which is one program name or path and takes no arguments", want.Command)
	case want.Name == "":
		return errors.New("neither terraform nor tofu is on PATH: install one of them on the machine that runs the steps")
	default:
		return fmt.Errorf("%s is not on PATH: install it on the machine that runs the steps, or set %s to an engine that is", want.Name, key)
	}
}

// Versions remembers what each program said it is, since asking costs as much as a small plan.
// The zero value is ready, and safe for concurrent use.
type Versions struct {
	// Tools supplies the versions that are not installed. If it is nil, there are none.
	Tools *toolchain.Store
	// Dir, if set, is where the answers last from one process to the next.
	Dir string

	mu    sync.Mutex
	known map[programKey]protocol.Engine
}

// maxPrograms bounds Versions: a program kept in the repository has a new path in every checkout.
const maxPrograms = 256

type programKey struct {
	path           string
	size, modified int64
	// asked is the version wanted, by which a version manager's shim picks the real program.
	asked string
}

// openTool checks the chosen program's name and version, and returns them. If the worker lacks the version,
// c is changed to a download of it.
func (v *Versions) openTool(ctx context.Context, sh Shell, c *tool) (protocol.Engine, error) {
	var found protocol.Engine
	err := missingProgram(protocol.Engine{Name: c.name}, c.key)
	if c.program != "" {
		found, err = v.identify(ctx, sh, *c)
	}
	// A version manager's shim fails when it lacks the version.
	lacking := err != nil || found.Version != c.version || c.planned && found.Name != c.name
	if lacking && c.canDownload() && v.Tools != nil && ctx.Err() == nil {
		if err := v.download(ctx, c); err != nil {
			return found, err
		}
		found, err = v.identify(ctx, sh, *c)
	}
	if err != nil {
		return found, err
	}
	switch mismatch := c.version != "" && c.version != found.Version; {
	case c.planned && (mismatch || c.name != found.Name):
		return found, fmt.Errorf("the plan was made by %s %s, but %s %s is installed: plan again",
			c.name, c.version, found.Name, found.Version)
	case mismatch:
		return found, fmt.Errorf("%s asks for %s %s, but %s %s is installed: install that version, or change the one asked for",
			c.origin, c.name, c.version, found.Name, found.Version)
	}
	if c.command != found.Name {
		found.Command = c.command
	}
	return found, nil
}

func (v *Versions) download(ctx context.Context, c *tool) error {
	program, err := v.Tools.Fetch(ctx, toolchain.Tool(c.name), c.version)
	switch {
	case err == nil:
		c.program, c.downloaded = program, true
		return nil
	case c.planned:
		return fmt.Errorf("the plan was made by %s %s, which is not installed: %w", c.name, c.version, err)
	default:
		return fmt.Errorf("%s asks for %s %s: %w", c.origin, c.name, c.version, err)
	}
}

func (v *Versions) identify(ctx context.Context, sh Shell, c tool) (protocol.Engine, error) {
	info, err := os.Stat(c.program)
	if err != nil {
		return protocol.Engine{}, err
	}
	key := programKey{c.program, info.Size(), info.ModTime().UnixNano(), c.version}
	v.mu.Lock()
	found, ok := v.known[key]
	v.mu.Unlock()
	if ok {
		return found, nil
	} else if found, ok = v.recall(key); ok {
		return found, nil
	}

	// Only the plain form says which of the two engines this is.
	_, err = sh.Run(ctx, Command{Label: c.command + " version", Program: c.program, Args: []string{"version"}, Read: func(stdout *os.File) error {
		text, err := io.ReadAll(io.LimitReader(stdout, 64<<10))
		if err != nil {
			return err
		}
		match := versionLine.FindStringSubmatch(string(text))
		if match == nil || !toolchain.IsExact(match[2]) {
			return errors.New("it names neither Terraform nor OpenTofu")
		}
		found = protocol.Engine{Name: Terraform, Version: match[2]}
		if match[1] == "OpenTofu" {
			found.Name = Tofu
		}
		return nil
	}})
	if err != nil {
		return found, err
	}
	v.memorize(key, found)
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.known == nil || len(v.known) >= maxPrograms {
		v.known = map[programKey]protocol.Engine{}
	}
	v.known[key] = found
	return found, nil
}
