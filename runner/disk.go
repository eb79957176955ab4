package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/google/uuid"

	"stategraph/internal/checkout"
)

// The layout of the data directory.
const (
	lockName     = "worker.lock"
	objectsDir   = "objects"   // a bare repository for each RepoID
	workDir      = "work"      // a folder for each checkout
	spareDir     = "spare"     // large trees that plans have finished with
	trashDir     = "trash"     // folders on their way out
	rescuedDir   = "rescued"   // states that the server never got
	enginesDir   = "engines"   // downloaded versions
	providersDir = "providers" // the provider cache
	// applyMarker, in a folder, says that an apply may have begun there.
	applyMarker = "APPLY"
)

// minSpare is the number of files below which a new checkout is as quick as the update of a used one.
const minSpare = 200

// disk is the worker's data directory.
type disk struct {
	dir     string
	logger  *slog.Logger
	lock    *os.File
	objects *checkout.Store
	spares  *checkout.Spares
	chores  sync.WaitGroup
}

// openDisk takes the data directory for this worker alone, and clears what an earlier one left.
func openDisk(dir string, spares int, logger *slog.Logger) (_ *disk, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the worker's data directory: %w", err)
		}
	}()
	for _, sub := range []string{objectsDir, workDir, spareDir, trashDir} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return nil, err
		}
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}

	// Go opens files close-on-exec, so an apply that outlives its worker does not keep the next one out.
	lock, err := os.OpenFile(filepath.Join(dir, lockName), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = fmt.Errorf("another worker is using %s: give each its own", dir)
		}
		return nil, errors.Join(err, lock.Close())
	}
	d := &disk{dir: dir, logger: logger, lock: lock, objects: checkout.NewStore(filepath.Join(dir, objectsDir))}
	d.spares = &checkout.Spares{Store: d.objects, Dir: filepath.Join(dir, spareDir), Max: spares, MinEntries: minSpare, Discard: d.discard}
	d.clearLeftovers()
	return d, nil
}

func (d *disk) close() {
	d.spares.Close()
	d.chores.Wait()
	d.objects.Close()
	// A child between fork and exec shares the lock, so closing alone might not free it yet.
	_ = syscall.Flock(int(d.lock.Fd()), syscall.LOCK_UN)
	d.lock.Close()
}

func (d *disk) list(sub string) []string {
	entries, _ := os.ReadDir(filepath.Join(d.dir, sub))
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(d.dir, sub, entry.Name())
	}
	return paths
}

func (d *disk) clearLeftovers() {
	for _, path := range d.list(trashDir) {
		d.chores.Go(func() { d.remove(path) })
	}
	for _, path := range d.list(spareDir) {
		d.discard(path)
	}
	for _, path := range d.list(workDir) {
		if !mayHaveApplied(path) {
			d.discard(path)
			continue
		}
		d.logger.Warn("an apply was cut off here, and its engine may still be running; recover any state from the folder, then remove it", "path", path)
	}
	for _, path := range d.list(rescuedDir) {
		d.logger.Warn("this state never reached the server; recover it, then remove it", "path", path)
	}
}

func mayHaveApplied(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, applyMarker))
	return !errors.Is(err, fs.ErrNotExist)
}

// holdsState reports whether a run that has ended left a state aside, or a checkout that has one.
func (d *disk) holdsState() bool {
	return len(d.list(rescuedDir)) > 0 || slices.ContainsFunc(d.list(workDir), mayHaveApplied)
}

// newFolder makes the folder for a source's key, or one with a new name if that is taken.
func (d *disk) newFolder(key string) (string, error) {
	path := filepath.Join(d.dir, workDir, key)
	err := os.Mkdir(path, 0o700)
	if errors.Is(err, fs.ErrExist) {
		return os.MkdirTemp(filepath.Dir(path), key+"-")
	}
	return path, err
}

// discard frees a folder's name at once, and removes it in the background.
func (d *disk) discard(path string) {
	if trash := filepath.Join(d.dir, trashDir, uuid.NewString()); os.Rename(path, trash) == nil {
		path = trash
	}
	d.chores.Go(func() { d.remove(path) })
}

func (d *disk) remove(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	// Some tools leave read-only directories. What cannot be mended shows in the second try.
	_ = filepath.WalkDir(path, func(dir string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(dir, 0o700)
		}
		return nil
	})
	if err := os.RemoveAll(path); err != nil {
		d.logger.Warn("cannot remove a checkout", "path", path, "error", err)
	}
}

// rescue moves a file to where it is never cleared.
func (d *disk) rescue(file, name string) (string, error) {
	path := filepath.Join(d.dir, rescuedDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.Rename(file, path)
}
