package scratch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// The bounds of a copy, which is made for every plan.
const (
	maxBytes   = 1 << 30
	maxEntries = 100_000
	maxLinks   = 40
)

// Tree says what to copy. Its paths are absolute.
type Tree struct {
	// Paths are the files and directories that are really copied. One that does not exist is passed over.
	Paths []string
	// Top is the highest directory whose other entries are linked to, so that a path such as ../scripts/run.sh works.
	Top string
	// Skip reports an entry within one of Paths that is left out.
	Skip Filter
}

// Include adds a path, and raises Top until it holds another directory.
func (t *Tree) Include(path, top string) {
	for t.Paths = append(t.Paths, path); !within(t.Top, top); {
		t.Top = filepath.Dir(t.Top)
	}
}

// Copy fills the slot. Nothing within the copy of one of tree's Paths is a link to a file that can be read, so writing there is safe.
func (s *Slot) Copy(tree Tree) error {
	s.copied = map[string]time.Time{}
	c := copier{Tree: tree, slot: s, passed: map[string]bool{}, whole: map[string]bool{}}
	for _, path := range tree.Paths {
		if err := c.include(path, 0); err != nil {
			return fmt.Errorf("copy %s for the engine: %w", path, err)
		}
	}
	for dir := range c.passed {
		if within(tree.Top, dir) && !c.whole[dir] {
			if err := c.linkEntries(dir); err != nil {
				return fmt.Errorf("link to what is in %s: %w", dir, err)
			}
		}
	}
	return nil
}

type copier struct {
	Tree
	slot *Slot
	// passed holds the directories on the way to what is copied, and whole those that are copied.
	passed, whole map[string]bool
	bytes         int64
	entries       int
}

// include copies a path, and makes again each link to a directory on the way, since the engine resolves those
// in path.module.
func (c *copier) include(path string, links int) error {
	if links > maxLinks {
		return fmt.Errorf("%s is behind too many symbolic links", path)
	}
	dir := "/"
	names := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, name := range names {
		next := filepath.Join(dir, name)
		info, err := os.Stat(next)
		if err != nil {
			return nil //nolint:nilerr // The engine says so, if it needs the file.
		}
		if !c.passed[dir] {
			c.passed[dir] = true
			if err := os.MkdirAll(c.slot.Path(dir), 0o700); err != nil {
				return err
			}
		}
		if !info.IsDir() {
			return c.copyFile(next, info)
		}
		if target, err := os.Readlink(next); err == nil {
			return c.copyLink(next, target, filepath.Join(names[i+1:]...), links)
		}
		dir = next
	}
	return c.copyDir(dir)
}

// copyLink makes a link to a directory again, and copies what lies below it. An absolute one leads out of the copy.
func (c *copier) copyLink(link, target, below string, links int) error {
	if err := c.symlink(target, link); err != nil || filepath.IsAbs(target) {
		return err
	}
	return c.include(filepath.Join(filepath.Dir(link), target, below), links+1)
}

func (c *copier) copyDir(dir string) error {
	if c.whole[dir] {
		return nil
	}
	c.whole[dir] = true
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	// The owner must be able to fill it, and to remove it.
	if err := errors.Join(os.MkdirAll(c.slot.Path(dir), 0o700), os.Chmod(c.slot.Path(dir), info.Mode().Perm()|0o700)); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if path == c.slot.area.dir || c.Skip(path, entry) {
			continue
		}
		if c.entries++; c.entries > maxEntries {
			return tooLarge(fmt.Sprintf("%d files", maxEntries), dir)
		}
		if err := c.copyEntry(path, entry); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) copyEntry(path string, entry fs.DirEntry) error {
	// Most likely nothing needs it, as with a container's volume. What does gets the same error as in the original.
	if errors.Is(unix.Access(path, unix.R_OK), fs.ErrPermission) {
		return c.symlink(path, path)
	}
	if entry.IsDir() {
		return c.copyDir(path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil //nolint:nilerr // It is a link that leads nowhere, or has just been removed.
	case info.IsDir():
		return c.include(path, 0)
	default:
		return c.copyFile(path, info)
	}
}

// copyFile passes over sockets, pipes and devices.
func (c *copier) copyFile(path string, info fs.FileInfo) error {
	if _, done := c.slot.copied[path]; done || !info.Mode().IsRegular() {
		return nil
	}
	if c.bytes += info.Size(); c.bytes > maxBytes {
		return tooLarge(fmt.Sprintf("%d MiB", maxBytes>>20), path)
	}
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(c.slot.Path(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, copyErr := io.Copy(to, from)
	written, err := to.Stat()
	if err := errors.Join(copyErr, err, to.Chmod(info.Mode().Perm()), to.Close()); err != nil {
		return err
	}
	c.slot.copied[path] = written.ModTime()
	return nil
}

// linkEntries links to each entry of a directory that the copy lacks. Git must not take the copy for the work tree.
func (c *copier) linkEntries(dir string) error {
	entries, _ := os.ReadDir(dir) // One that cannot be listed may still be passed through.
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		path := filepath.Join(dir, entry.Name())
		if err := c.symlink(path, path); err != nil {
			return err
		}
	}
	return nil
}

// symlink leaves what the copy already has at an original path.
func (c *copier) symlink(target, path string) error {
	if err := os.Symlink(target, c.slot.Path(path)); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return c.slot.note(path)
}

func tooLarge(limit, at string) error {
	return fmt.Errorf("it comes to over %s, reached at %s: move what the configuration does not read out of its directories", limit, at)
}

// within reports whether path is dir or lies under it, by their names alone.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
