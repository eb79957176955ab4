package local

import (
	"io/fs"
	"path/filepath"
	"slices"

	"stategraph/internal/joint"
	"stategraph/internal/scope/source"
	"stategraph/internal/scratch"
	"stategraph/internal/shellword"
)

// engineNames are what the engine itself keeps in a root module's directory.
var engineNames = []string{source.SliceDir, joint.Dir, ".terraform", lockFile, unsavedState}

func (r Root) isEngines(path string, entry fs.DirEntry) bool {
	return filepath.Dir(path) == r.Dir && slices.Contains(engineNames, entry.Name())
}

// isEnginesOrPruned is for a copy whose configuration may still be the slice's.
func (r Root) isEnginesOrPruned(path string, entry fs.DirEntry) bool {
	return r.isEngines(path, entry) || filepath.Dir(path) == r.Dir && configName.MatchString(entry.Name())
}

// keepWritten saves what an apply did to the files of its copy, and says how to do the same to the person's own.
func (s *Session) keepWritten(root Root, slot *scratch.Slot) {
	removed := slot.Removed()
	written, err := slot.KeepWritten(root.Dir, root.isEngines)
	s.reportWritten(root, "The apply", written)
	if err != nil {
		s.notef("\nThe files that the apply wrote could not be moved out of %s: %v", slot.Path(root.Dir), err)
	}
	if len(removed) > 0 {
		s.notef("\nThe apply removed %s only from its copy of your directory. Remove your own if you no longer need that.", root.nameFiles(removed))
	}
}

// discard removes a leftover, once what its apply wrote is safe.
func (s *Session) discard(root Root, left scratch.Leftover) {
	written, err := s.area.KeepWritten(left, root.Dir, root.isEnginesOrPruned)
	s.reportWritten(root, "An earlier apply here", written)
	if err != nil {
		s.notef("The files that an earlier apply wrote could not be moved out of %s: %v\n", left.Work, err)
		return
	}
	_ = left.Discard() // The next command tries again.
}

func (s *Session) reportWritten(root Root, apply string, w scratch.Written) {
	if len(w.Files) > 0 {
		s.notef("\n%s wrote %s in a copy of your directory. To move what it wrote into place:\n  cp -R %s %s && rm -r %s",
			apply, root.nameFiles(w.Files), shellword.Quote(w.Dir+"/."), shellword.Quote(w.Base), shellword.Quote(w.Dir))
	}
}

// nameFiles lists absolute paths as the configuration would name them.
func (r Root) nameFiles(paths []string) string {
	names := make([]string, len(paths))
	for n, path := range paths {
		names[n], _ = filepath.Rel(r.Dir, path) // Both are absolute.
	}
	return inWords(names)
}
