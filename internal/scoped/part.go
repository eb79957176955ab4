package scoped

import (
	"cmp"
	"fmt"
	"path/filepath"

	"stategraph/internal/engine"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
	"stategraph/internal/tfstate"
)

// Root is one of several root modules that are planned together.
type Root struct {
	// Name is the module that the plan shows it as, and Label what the person called its directory.
	Name, Label string
	// Dir is its path from the directory that the engine runs in.
	Dir       string
	Workspace string
	// State and Checkout are as in a [Setting].
	State, Checkout string
}

// Report is what a plan of several root modules does in one of them.
type Report struct {
	Scope    scope.Summary `json:"scope"`
	Warnings []string      `json:"warnings,omitempty"`
}

func (e *Engine) isJoined() bool { return len(e.setting.Roots) > 0 }

// roots gives a root that is planned alone no name.
func (e *Engine) roots() []Root {
	if e.isJoined() {
		return e.setting.Roots
	}
	return []Root{{Dir: ".", Workspace: e.task.Workspace, State: e.setting.State, Checkout: e.setting.Checkout}}
}

// blame says which root an error is about, if there are several.
func (r Root) blame(err error) error {
	if err == nil || r.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", r.Label, err)
}

// shell is the one that a plan of the root alone would have. It is not for running programs.
func (r Root) shell(sh engine.Shell) engine.Shell {
	if r.Name == "" {
		return sh
	}
	return rooted{sh, r}
}

type rooted struct {
	engine.Shell
	root Root
}

func (r rooted) Dir() string { return filepath.Join(r.Shell.Dir(), r.root.Dir) }

func (r rooted) Getenv(name string) string {
	if name == "TF_WORKSPACE" {
		return r.root.Workspace
	}
	return r.Shell.Getenv(name)
}

func workspaceOf(sh engine.Shell) string { return cmp.Or(sh.Getenv("TF_WORKSPACE"), "default") }

// part is a root's share of a plan that is being made.
type part struct {
	Root
	request scope.Request
	config  *source.Config
	choice  *scope.Choice
	// stored holds its outputs as they are, once another root has needed them.
	stored []tfstate.Output
	// unset holds the outputs that a plan has found to be null.
	unset map[string]bool
}
