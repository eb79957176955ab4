//go:build system

package pitfalls

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/e2e/stage"
	"stategraph/internal/testkit/must"
)

const stateFile = "terraform.tfstate"

// stock is a copy of a root in which the engine runs by itself, with all of the state in a local file.
type stock struct {
	*stage.Shell
	engine string
}

func (r *root) stock() stock {
	r.T.Helper()
	s := stock{r.Clone(unique("stock")), r.engine}
	s.Write(stateFile, r.export())
	// Most roots need no init, and the process that is saved adds up.
	if config := s.Read("main.tf"); strings.Contains(config, "required_providers") || strings.Contains(config, `module "`) {
		s.do("init")
	}
	return s
}

// settled ends the test unless the engine by itself, planning everything, finds nothing to do.
func (r *root) settled(args ...string) {
	r.T.Helper()
	r.stock().settled(args...)
}

func (s stock) settled(args ...string) {
	s.T.Helper()
	s.do("plan", append(args, "-detailed-exitcode")...)
}

func (s stock) start(command string, args ...string) *stage.Running {
	s.T.Helper()
	return s.Start(s.engine, slices.Concat([]string{command, "-no-color"}, args)...)
}

// do returns the output of a command that must succeed.
func (s stock) do(command string, args ...string) string {
	s.T.Helper()
	stdout, _ := s.start(command, args...).Exits(0)
	return stdout
}

// fails ends the test unless a command fails in some words, wherever the engine has wrapped them.
func (s stock) fails(pattern, command string, args ...string) {
	s.T.Helper()
	stdout, stderr := s.start(command, args...).Exits(1)
	stage.Matches(s.T, strings.Join(strings.Fields(stdout+stderr), " "), pattern)
}

func (s stock) plan(args ...string) printed {
	s.T.Helper()
	return printed{s.T, s.do("plan", args...)}
}

func (s stock) apply(args ...string) printed {
	s.T.Helper()
	return printed{s.T, s.do("apply", append(args, "-auto-approve")...)}
}

// without removes a file, as a pruner that missed an edge would its blocks.
func (s stock) without(name string) stock {
	must.Do(os.Remove(s.Path(name)))
	return s
}

// forgetting removes resources from the state, as a pruner would their rows.
func (s stock) forgetting(addresses ...string) stock {
	s.T.Helper()
	s.Run(s.engine, append([]string{"state", "rm", "-backup=" + filepath.Join(s.Home, "backup")}, addresses...)...)
	return s
}

func (s stock) stored() state { return parseState(s.Read(stateFile)) }
