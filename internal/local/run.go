package local

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"stategraph/internal/planfile"
	"stategraph/internal/protocol"
	"stategraph/internal/scope/source"
	"stategraph/internal/scoped"
	"stategraph/internal/scratch"
	"stategraph/internal/workflow"
)

var stateName = regexp.MustCompile(`\.tfstate(?:\.backup)?$|^terraform\.tfstate\.d$`)

// claim takes a slot and copies the root modules into it, with all that they are known to read.
func (s *Session) claim(in inputs, cfg *source.Config, wanted int) (*scratch.Slot, error) {
	slot, err := s.area.Claim(in.key(), wanted)
	if err != nil {
		return nil, err
	}
	tree, members := scratch.Tree{Top: in.reach(), Skip: s.uncopied(in.Root)}, in.members
	if members == nil {
		members = []member{{Member: Member{Root: in.Root}, cfg: cfg}}
	}
	for _, m := range members {
		tree.Include(m.Dir, m.reach())
		for _, path := range m.cfg.Paths {
			tree.Paths = append(tree.Paths, filepath.Join("/", path))
		}
	}
	if err := slot.Copy(tree); err != nil {
		return nil, errors.Join(err, slot.Release())
	}
	return slot, nil
}

// uncopied reports what is no input of a configuration, or would pass for the engine's own.
func (s *Session) uncopied(root Root) func(string, fs.DirEntry) bool {
	return func(path string, entry fs.DirEntry) bool {
		name := entry.Name()
		if name == ".git" || name == ".terraform" || stateName.MatchString(name) || path == filepath.Join(root.Dir, source.SliceDir) || path == s.CacheDir {
			return true
		}
		return !entry.IsDir() && !configName.MatchString(name) && planfile.Is(path)
	}
}

// release removes a slot. By then the work is done, so a failure is only mentioned.
func (s *Session) release(slot *scratch.Slot) {
	if err := slot.Release(); err != nil {
		s.notef("The scratch copy could not be removed, and may hold secrets: %v", err)
	}
}

// job is an init and one more step in a slot.
func (s *Session) job(in inputs, slot *scratch.Slot, op protocol.Op, last protocol.Step, log io.Writer) workflow.Job {
	setting := &scoped.Setting{Store: explaining{cmp.Or(in.store, s.Store), in.Workspace}, State: in.state(), Checkout: in.Dir, Roots: in.roots(), Cache: &s.parses.Cache, Keep: slot.Keep}
	return workflow.Job{
		Site: workflow.Site{Root: slot.Path(cmp.Or(in.Top, in.Dir)), Scratch: slot.Temp(), Environ: in.environ, Masked: []string{s.Key}, Log: log},
		Task: protocol.Task{
			Op: op, Dir: in.Path(), Workspace: in.Workspace, SelectWorkspace: true, Engine: in.engine,
			// OpenTofu takes variables in the sources of modules.
			Steps: []protocol.Step{{Type: protocol.StepInit, ExtraArgs: in.variables.stepArgs()}, last},
		},
		Repo: in.Dir, Versions: &s.versions, Providers: s.providers, Graph: setting, CallerReports: true,
	}
}

// failure prints what a program said as it failed, and returns the reason.
func (s *Session) failure(result protocol.Result) error {
	if output := strings.TrimSpace(result.Output); output != "" {
		s.notef("%s\n", output)
	}
	return errors.New(result.Error)
}
