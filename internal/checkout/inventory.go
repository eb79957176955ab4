package checkout

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// tickWait is longer than a tick of any kernel's clock. A file system that keeps whole seconds is not waited for.
const tickWait = 25 * time.Millisecond

var errCoarseClock = errors.New("the file system's times are too coarse to show every change")

// stamp tells whether a file has been touched. A program can set a file's modification time back, but not its change
// time, which also moves with its mode, owner and links, and for a directory with each entry that comes or goes.
type stamp struct {
	inode   uint64
	changed int64
}

func stampAt(dirFD int, name string) (stamp, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(dirFD, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	return stamp{inode: stat.Ino, changed: stat.Ctim.Nano()}, err
}

// entry is something that git made. A tracked one is in the index: a file, a link, or a submodule's empty directory.
type entry struct {
	stamp
	tracked bool
}

// inventory is all that git made in a tree, by path. The root is ".", and .git is left out.
type inventory map[string]entry

func takeInventory(dir string) (inventory, error) {
	inv := inventory{}
	return inv, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if name == ".git" {
			return fs.SkipDir
		}
		if name != "." {
			inv[path.Dir(name)] = entry{stamp: inv[path.Dir(name)].stamp}
		}
		now, err := stampAt(unix.AT_FDCWD, filepath.Join(dir, name))
		inv[name] = entry{stamp: now, tracked: name != "."}
		return err
	})
}

// touched lists the paths that are no longer as they were made.
func (inv inventory) touched(dir string) (names []string, err error) {
	root, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	fd := int(root.Fd())
	// In order, the kernel finds them a third sooner.
	for _, name := range slices.Sorted(maps.Keys(inv)) {
		if now, err := stampAt(fd, name); err != nil || now != inv[name].stamp {
			names = append(names, name)
		}
	}
	return names, nil
}

// remove deletes paths with all that is under them, and the directories that this empties. It returns the tracked
// paths that went. Every touched path must be among them, or a link that was put in a directory's place would be followed.
func (inv inventory) remove(dir string, names []string) (lost []string, err error) {
	doomed := map[string]bool{}
	for _, name := range names {
		if _, known := inv[name]; known {
			doomed[name] = true
		}
	}
	if doomed["."] {
		return nil, errors.New("the tree's root has changed")
	} else if len(doomed) == 0 {
		return nil, nil
	}
	under := func(name string) bool {
		for name != "." && !doomed[name] {
			name = parent(name)
		}
		return name != "."
	}
	maps.DeleteFunc(inv, func(name string, e entry) bool {
		gone := under(name)
		if gone && e.tracked {
			lost = append(lost, name)
		}
		return gone
	})

	tops := slices.DeleteFunc(slices.Collect(maps.Keys(doomed)), func(name string) bool { return under(parent(name)) })
	for _, name := range tops {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	for _, name := range tops {
		for name = parent(name); name != "." && unix.Rmdir(filepath.Join(dir, name)) == nil; name = parent(name) {
			delete(inv, name)
		}
	}
	return lost, inv.restampAbove(dir, tops)
}

// add records tracked paths that git has just made.
func (inv inventory) add(dir string, names []string) error {
	for _, name := range names {
		now, err := stampAt(unix.AT_FDCWD, filepath.Join(dir, name))
		if err != nil {
			return err
		}
		for inv[name] = (entry{stamp: now, tracked: true}); name != "."; {
			name = parent(name)
			inv[name] = entry{}
		}
	}
	return inv.restampAbove(dir, names)
}

// restampAbove accepts the changes that we made to the root, and to the directories above some paths.
func (inv inventory) restampAbove(dir string, names []string) error {
	above := map[string]bool{".": true}
	for _, name := range names {
		for name = parent(name); !above[name]; name = parent(name) {
			above[name] = true
		}
	}
	for name := range above {
		if _, still := inv[name]; !still {
			continue
		}
		now, err := stampAt(unix.AT_FDCWD, filepath.Join(dir, name))
		if err != nil {
			return err
		}
		inv[name] = entry{stamp: now}
	}
	return nil
}

// awaitTick returns once the file system's clock has passed every stamp, so that any further change will show.
// It reads that clock by touching probe.
func (inv inventory) awaitTick(probe string) error {
	var newest int64
	for _, e := range inv {
		newest = max(newest, e.changed)
	}
	for deadline := time.Now().Add(tickWait); ; time.Sleep(tickWait / 50) {
		late := time.Now().After(deadline)
		if err := unix.Utimes(probe, nil); err != nil {
			return err
		}
		if now, err := stampAt(unix.AT_FDCWD, probe); err != nil || now.changed > newest {
			return err
		} else if late {
			return errCoarseClock
		}
	}
}

// parent is path.Dir for a path that is already clean, at a fraction of its cost.
func parent(name string) string {
	if dir, _ := path.Split(name); dir != "" {
		return dir[:len(dir)-1]
	}
	return "."
}
