package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"
)

// markFile is in the slot of an apply from before its engine starts until its state is safe.
const markFile = "applying"

// Slot is a directory that one command has to itself.
type Slot struct {
	// Number finds the same slot again.
	Number int

	area Area
	dir  string
	lock *os.File
	mark *os.File
	// stranded is true if something of value could not be moved out.
	stranded atomic.Bool
	keeping  atomic.Bool
	// copied holds the files and links that Copy and Restore made, by their original paths, with the time of that.
	copied map[string]time.Time
}

// take reports whether the slot was free. It is then locked and empty.
func (s *Slot) take() (bool, error) {
	if s.marked() {
		return false, nil // Locking it, even briefly, would hide a leftover from another command.
	}
	for s.lock == nil {
		if err := os.Mkdir(s.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return false, err
		}
		lock, err := tryLock(s.dir)
		if lock == nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
		s.lock = lock
	}
	if s.marked() {
		return false, s.lock.Close()
	}
	// A plan that was killed has left its files.
	if err := errors.Join(os.RemoveAll(s.Path("/")), os.RemoveAll(s.Temp())); err != nil {
		return false, errors.Join(err, s.lock.Close())
	}
	return true, os.Mkdir(s.Temp(), 0o700)
}

func (s *Slot) marked() bool {
	_, err := os.Lstat(filepath.Join(s.dir, markFile))
	return err == nil
}

// Path is where the copy of an absolute path lies. All of the path is mirrored, so it does not move when a
// configuration comes to reach further up.
func (s *Slot) Path(original string) string { return filepath.Join(s.dir, "tree", original) }

// Temp is an empty directory beside the copy.
func (s *Slot) Temp() string { return filepath.Join(s.dir, "temp") }

// Mark protects the slot until Release, even if this process dies. work is where the engine will run.
func (s *Slot) Mark(work string) error {
	path := filepath.Join(s.dir, markFile)
	err := os.WriteFile(path, []byte(work), 0o600)
	if err == nil {
		// Not closed on exec: the engine inherits the lock, which so lasts as long as the engine does.
		var fd int
		if fd, err = syscall.Open(path, syscall.O_RDONLY, 0); err == nil {
			s.mark = os.NewFile(uintptr(fd), path)
			err = syscall.Flock(fd, syscall.LOCK_EX)
		}
	}
	if err != nil {
		return fmt.Errorf("mark %s as in use: %w", s.dir, err)
	}
	flush(path, s.dir)
	return nil
}

// Keep is [Area.Keep]. If it fails, Release leaves the slot as it is.
func (s *Slot) Keep(file string) (string, error) {
	s.keeping.Store(true)
	kept, err := s.area.Keep(file)
	if err != nil {
		s.stranded.Store(true)
	}
	return kept, err
}

// HadToKeep reports whether Keep has been called.
func (s *Slot) HadToKeep() bool { return s.keeping.Load() }

// Release removes the slot.
func (s *Slot) Release() error {
	defer s.lock.Close()
	if s.mark != nil {
		defer s.mark.Close()
	}
	if s.stranded.Load() {
		return nil
	}
	return os.RemoveAll(s.dir)
}

// tryLock returns nil, and no error, if someone else holds the lock.
func tryLock(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, f.Close()
	} else if err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", path, err), f.Close())
	}
	// Its last holder may have removed it after it was opened here.
	held, _ := f.Stat()
	if now, _ := os.Stat(path); !os.SameFile(held, now) {
		f.Close()
		return nil, fs.ErrNotExist
	}
	return f, nil
}

// isLocked is also true when it cannot tell.
func isLocked(path string) bool {
	lock, _ := tryLock(path)
	if lock != nil {
		lock.Close()
	}
	return lock == nil
}
