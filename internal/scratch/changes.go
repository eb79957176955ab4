package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Filter reports an entry, by its original path, that is to be left out.
type Filter func(path string, entry fs.DirEntry) bool

// note records that a file or link of the copy is as the slot itself has made it.
func (s *Slot) note(path string) error {
	info, err := os.Lstat(s.Path(path))
	if err == nil {
		s.copied[path] = info.ModTime()
	}
	return err
}

func (s *Slot) isWritten(path string, info fs.FileInfo) bool {
	return !info.ModTime().Equal(s.copied[path])
}

// walk visits the files and links of the copy, by their original paths.
func (s *Slot) walk(skip Filter, visit func(path string, info fs.FileInfo) error) error {
	return filepath.WalkDir(s.Path("/"), func(copied string, entry fs.DirEntry, err error) error {
		path := strings.TrimPrefix(copied, s.Path("/"))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && skip(path, entry):
			return fs.SkipDir
		case entry.Type()&^fs.ModeSymlink != 0 || skip(path, entry):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(path, info)
	})
}
