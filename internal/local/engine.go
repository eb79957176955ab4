package local

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
	"stategraph/internal/toolchain"
	"stategraph/internal/workflow"
)

// commandVariable names the program to run.
const commandVariable = "TF_CMD"

const lockFile = ".terraform.lock.hcl"

var tofuName = regexp.MustCompile(`^[^.].*\.tofu(?:\.json)?$`)

// chooseEngine says what to plan with. Until the program has run, TFName is only what its name suggests.
func (s *Session) chooseEngine(root Root) (protocol.Engine, error) {
	e := protocol.Engine{Name: engine.Stategraph, TFName: engine.Tofu}
	command, err := s.command()
	if err != nil {
		return e, err
	}
	if command == "" {
		return defaultEngine(root)
	}
	if strings.HasPrefix(filepath.Base(command), engine.Terraform) {
		e.TFName = engine.Terraform
	}
	if command != e.TFName {
		e.Command = command
	}
	return e, nil
}

// defaultEngine is the one that the repository's config names, or else the one that is installed.
func defaultEngine(root Root) (protocol.Engine, error) {
	configured, err := root.configuredProgram()
	if err != nil {
		return protocol.Engine{}, fmt.Errorf("the repository's config cannot say which engine to run, so mend it or set %s:\n%s", commandVariable, workflow.PlainText(err.Error()))
	}
	installed := engine.Tofu
	if _, err := exec.LookPath(engine.Terraform); err == nil && !root.isTofus() {
		installed = engine.Terraform
	}
	return protocol.Engine{Name: engine.Stategraph, TFName: cmp.Or(configured.name, installed), TFVersion: configured.version}, nil
}

// isTofus reports a root that is plainly OpenTofu's. Terraform would pass over the versions in its lock file.
func (r Root) isTofus() bool {
	lock, _ := os.ReadFile(filepath.Join(r.Dir, lockFile)) // There may be none.
	return r.holds(tofuName) || bytes.Contains(lock, []byte(`provider "registry.opentofu.org/`))
}

// checkInstalled refuses an engine that is neither on PATH nor pinned to a version that could be downloaded.
func checkInstalled(root Root, e protocol.Engine) error {
	if _, err := exec.LookPath(cmp.Or(e.Command, e.TFName)); err == nil || e.TFVersion != "" {
		return nil
	}
	if _, file, err := toolchain.ReadVersionFile(toolchain.Tool(e.TFName), cmp.Or(root.Top, root.Dir), root.Path()); file != "" || err != nil {
		return err
	}
	return fmt.Errorf("%s is not on PATH: install it, or set %s to tofu, terraform or the path of one", e.TFName, commandVariable)
}

// command returns the program that the person has named, if any, in a form that holds in the scratch copy too.
func (s *Session) command() (string, error) {
	command := strings.TrimSpace(lookup(s.Environ, commandVariable))
	if command == "" || command == engine.Terraform || command == engine.Tofu {
		return command, nil // A pinned version of these can be downloaded.
	}
	if _, err := exec.LookPath(command); errors.Is(err, fs.ErrPermission) {
		return "", fmt.Errorf("%s is %q, which is not executable: run `chmod +x` on it", commandVariable, command)
	} else if err != nil {
		return "", fmt.Errorf("%s is %q, and there is no such program: set it to tofu, terraform or the path of one, with no arguments", commandVariable, command)
	}
	if strings.Contains(command, "/") {
		return filepath.Abs(command)
	}
	return command, nil
}

// lookup reads a variable from a list such as os.Environ's.
func lookup(environ []string, name string) (value string) {
	for _, entry := range environ {
		if v, ok := strings.CutPrefix(entry, name+"="); ok {
			value = v
		}
	}
	return value
}
