// Package scratch keeps throwaway copies of a person's directories, at paths that stay the same from run to run.
//
// An [Area] holds slots, and a [Slot] holds one copy. The slot of an apply is marked, and is neither removed nor reused
// while it may hold the only record of what an engine made.
package scratch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// maxSlots bounds the slots of one key.
const maxSlots = 64

// keptDir holds the states that a server may lack.
const keptDir = "undelivered"

// Area is the private directory that holds one user's slots.
type Area struct{ dir string }

// DefaultDir is where the user's area belongs. A state may be left there, so it is no cache or temporary directory.
func DefaultDir() (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is nowhere to run the engine: set HOME, or XDG_STATE_HOME to the absolute path of a lasting directory")
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "stategraph"), nil
}

// Open returns the area at an absolute path, and makes it if need be.
func Open(dir string) (Area, error) {
	err := os.MkdirAll(filepath.Join(dir, "scratch"), 0o700)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Area{}, fmt.Errorf("make a place to run the engine: %w; XDG_STATE_HOME chooses another", err)
	}
	return Area{dir}, nil
}

// Key names the slots of one thing that is planned.
type Key string

// KeyOf returns the key for some names, such as a directory and a workspace.
func KeyOf(names ...string) Key {
	sum := sha256.Sum256([]byte(strings.Join(names, "\x00")))
	return Key(hex.EncodeToString(sum[:6]))
}

func (a Area) slotDir(key Key, number int) string {
	return filepath.Join(a.dir, "scratch", string(key)+"-"+strconv.Itoa(number))
}

// Claim takes an empty slot: the one with the wanted number if that is free, and otherwise the next that is.
func (a Area) Claim(key Key, wanted int) (*Slot, error) {
	for i := range maxSlots {
		number := (max(wanted, 0) + i) % maxSlots
		slot := &Slot{Number: number, area: a, dir: a.slotDir(key, number)}
		if taken, err := slot.take(); err != nil {
			return nil, fmt.Errorf("make a place to run the engine: %w", err)
		} else if taken {
			return slot, nil
		}
	}
	return nil, fmt.Errorf("%d commands are running here, or have left their states in %s: wait for them, or deliver those", maxSlots, a.dir)
}

// Leftover is the slot of an apply whose command died.
type Leftover struct {
	Dir string
	// Running is true while the engine, or anything that it started, is alive.
	Running bool
	// Work is the directory that was given to [Slot.Mark].
	Work string
}

// Leftovers lists the marked slots of a key that no command holds.
func (a Area) Leftovers(key Key) (found []Leftover) {
	entries, _ := os.ReadDir(filepath.Join(a.dir, "scratch")) // Claim reports an area that cannot be used.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), string(key)+"-") {
			continue
		}
		dir := filepath.Join(a.dir, "scratch", entry.Name())
		if work, err := os.ReadFile(filepath.Join(dir, markFile)); err == nil && !isLocked(dir) {
			found = append(found, Leftover{Dir: dir, Running: isLocked(filepath.Join(dir, markFile)), Work: string(work)})
		}
	}
	return found
}

// Discard removes a leftover that is known to hold nothing of value.
func (l Leftover) Discard() error {
	lock, err := tryLock(l.Dir)
	if lock == nil {
		return err
	}
	defer lock.Close()
	// Since it was listed, another command may have discarded it and begun an apply there.
	if _, err := os.Lstat(filepath.Join(l.Dir, markFile)); err != nil || isLocked(filepath.Join(l.Dir, markFile)) {
		return nil
	}
	return os.RemoveAll(l.Dir)
}

// Keep moves a file of a slot to where no command removes anything, and returns that path.
func (a Area) Keep(file string) (string, error) {
	dir := filepath.Join(a.dir, keptDir)
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	place, err := os.CreateTemp(dir, "*.tfstate")
	if err != nil {
		return "", err
	}
	place.Close()
	if err := os.Rename(file, place.Name()); err != nil {
		return "", errors.Join(err, os.Remove(place.Name()))
	}
	flush(place.Name(), dir)
	return place.Name(), nil
}

// Kept lists the files that Keep has moved, of any slot.
func (a Area) Kept() (files []string) {
	entries, _ := os.ReadDir(filepath.Join(a.dir, keptDir)) // There may be none.
	for _, entry := range entries {
		files = append(files, filepath.Join(a.dir, keptDir, entry.Name()))
	}
	return files
}

// flush has files and directories written to disk, where the file system can.
func flush(paths ...string) {
	for _, path := range paths {
		if f, err := os.Open(path); err == nil {
			_ = f.Sync()
			f.Close()
		}
	}
}
