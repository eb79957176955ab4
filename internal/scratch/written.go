package scratch

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Written is what an apply wrote in its copy, moved to where no command removes anything.
type Written struct {
	// Dir holds the files as they would lie in Base, which is an original path.
	Dir, Base string
	// Files are original paths.
	Files []string
}

// KeepWritten saves the files that have been written in the copy since it was made. from is the original directory
// that the engine ran in, and skip gets original paths. If it fails, Release leaves the slot as it is.
func (s *Slot) KeepWritten(from string, skip Filter) (Written, error) {
	written, err := s.keepWritten(from, skip, s.isWritten)
	if err != nil {
		s.stranded.Store(true)
	}
	return written, err
}

// KeepWritten is [Slot.KeepWritten] for a leftover, of which only the time of its mark is known.
func (a Area) KeepWritten(l Leftover, from string, skip Filter) (Written, error) {
	mark, err := os.Stat(filepath.Join(l.Dir, markFile))
	if err != nil {
		return Written{}, err
	}
	slot := Slot{area: a, dir: l.Dir}
	return slot.keepWritten(from, skip, func(_ string, info fs.FileInfo) bool { return info.ModTime().After(mark.ModTime()) })
}

func (s *Slot) keepWritten(from string, skip Filter, isWritten func(string, fs.FileInfo) bool) (Written, error) {
	w := Written{Base: from}
	err := s.walk(skip, func(path string, info fs.FileInfo) error {
		if isWritten(path, info) && !s.isAsOriginal(path, info) {
			for w.Files = append(w.Files, path); !within(w.Base, path); {
				w.Base = filepath.Dir(w.Base)
			}
		}
		return nil
	})
	if err != nil || w.Files == nil {
		return Written{}, err
	}
	place := filepath.Join(s.area.dir, "written")
	if err := os.MkdirAll(place, 0o700); err != nil {
		return Written{}, err
	}
	if w.Dir, err = os.MkdirTemp(place, ""); err != nil {
		return Written{}, err
	}
	for n, path := range w.Files {
		kept := filepath.Join(w.Dir, strings.TrimPrefix(path, w.Base))
		if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o755), os.Rename(s.Path(path), kept)); err != nil {
			w.Files = w.Files[:n]
			return w, err
		}
	}
	return w, nil
}

// isAsOriginal reports a file that was only written again.
func (s *Slot) isAsOriginal(path string, info fs.FileInfo) bool {
	if original, err := os.Stat(path); err != nil || !original.Mode().IsRegular() || original.Mode() != info.Mode() || original.Size() != info.Size() {
		return false
	}
	was, wasErr := os.ReadFile(path)
	is, isErr := os.ReadFile(s.Path(path))
	return wasErr == nil && isErr == nil && bytes.Equal(was, is)
}

// Removed lists the original files that have gone from the copy since it was made.
func (s *Slot) Removed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.copied)), func(path string) bool { return exists(s.Path(path)) || !exists(path) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
