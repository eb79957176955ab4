package local

import (
	"os"
	"path/filepath"
	"slices"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/worktree"
)

// program is Terraform or OpenTofu as a repository's config asks for it. Either field may be empty.
type program struct{ name, version string }

func programOf(e config.Engine) program {
	switch e.Name {
	case config.EngineUnset, config.EngineTerraform, config.EngineTofu:
		return program{string(e.Name), e.Version}
	default:
		return program{e.TFCmd, e.TFVersion}
	}
}

// configuredProgram returns what the root's pull requests run. Another program would name its providers otherwise
// in the state, and a later version could write what theirs cannot read.
func (r Root) configuredProgram() (program, error) {
	cfg, err := r.repositoryConfig()
	if cfg == nil || err != nil {
		return program{}, err
	}
	usual := programOf(cfg.Engine)
	if !slices.ContainsFunc(cfg.Workflows, func(w config.Workflow) bool { return programOf(w.Engine) != usual }) {
		return usual, nil // Finding the root's tags means listing the whole repository.
	}
	tree, err := worktree.Open(r.Top)
	if err != nil {
		return usual, err
	}
	defer tree.Close()
	catalog, err := dirspace.Discover(cfg, tree, dirspace.Options{})
	if err != nil {
		return usual, err
	}
	if d, found := catalog.Lookup(dirspace.Key{Dir: r.Path(), Workspace: r.Workspace}); found {
		return programOf(cfg.WorkflowFor(d.Subject()).Engine), nil
	}
	return usual, nil
}

// repositoryConfig returns nil if there is none.
func (r Root) repositoryConfig() (*config.Config, error) {
	for _, name := range config.Paths {
		path := filepath.Join(r.Top, name)
		if info, err := os.Stat(path); r.Top == "" || err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return config.Parse(name, data)
	}
	return nil, nil
}
