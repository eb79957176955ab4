package local

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stategraph/internal/planfile"
	"stategraph/internal/scope/source"
)

// absolutePath matches the ways in which a configuration can learn where it runs.
var absolutePath = regexp.MustCompile(`\bpath\.cwd\b|\babspath\s*\(`)

// reread reads a root module with a plan's inputs, and refuses one that is not what was planned. The configuration is
// returned even then, if it could be read.
func (s *Session) reread(root Root, plan *planfile.Plan, variables Variables) (inputs, *source.Config, error) {
	in := inputs{Root: root, engine: plan.Engine, variables: variables}
	if root.Path() != plan.Root.Dir {
		return in, nil, fmt.Errorf("the plan was made in the directory %q of a repository, and this is %q: apply it there, or plan again", plan.Root.Dir, root.Path())
	}
	// The planner's program may lie elsewhere on this machine. Its name and version are checked either way.
	if command, err := s.command(); err != nil {
		return in, nil, err
	} else if _, err := os.Stat(in.engine.Command); command != "" || filepath.IsAbs(in.engine.Command) && err != nil {
		in.engine.Command = command
	}

	in.environ = replaceVariables(s.Environ, plan.Root.Environ, isVariable)
	cfg, err := s.load(in)
	if err != nil {
		return in, nil, err
	}
	if cfg.Digest() != plan.Root.Digest {
		return in, cfg, fmt.Errorf("the configuration is not the one that was planned, since %s: plan again", difference(cfg, plan.Root.Hashes))
	}
	// Only now is it known which of the environment's variables are ephemeral, and so still wanted.
	in.environ = replaceVariables(s.Environ, plan.Root.Environ, func(entry string) bool { return isLasting(cfg, entry) })
	return in, cfg, nil
}

// difference names what has changed among the nodes whose hashes were saved.
func difference(cfg *source.Config, hashes map[string]string) string {
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(hashes)), func(address string) bool { return cfg.Nodes[address].Hash == hashes[address] })
	switch len(changed) {
	case 0:
		return "something outside the plan's scope has changed"
	case 1:
		return inWords(changed) + " has changed"
	default:
		return inWords(changed) + " have changed"
	}
}

// checkMovable refuses to apply a plan at another path than it was made at, if that path may be part of it.
func checkMovable(root Root, cfg *source.Config, plan *planfile.Plan) error {
	uses := strings.Contains(plan.Output, plan.Scratch) || usesOwnPath(root.Dir)
	if uses || slices.ContainsFunc(cfg.Paths, func(path string) bool { return usesOwnPath(filepath.Join("/", path)) }) {
		return fmt.Errorf("the configuration uses path.cwd or abspath, and the plan was made in %s, which is in use or on another machine: "+
			"wait for any other command in this directory to end, or plan again", oneLine(plan.Scratch))
	}
	return nil
}

// usesOwnPath searches the configuration at or below a path.
func usesOwnPath(path string) bool {
	found := errors.New("found")
	return filepath.WalkDir(path+"/.", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // It is no directory, or one that the engine cannot read either.
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case configName.MatchString(entry.Name()):
			if text, _ := os.ReadFile(path); absolutePath.Match(text) {
				return found
			}
		}
		return nil
	}) != nil
}
