// Package secretfile writes a key to disk whole or not at all.
package secretfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write saves a line as a draft that only its owner can read, and has place put that at path, as [os.Rename] would.
func Write(path, line string, place func(draft, path string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = fmt.Fprintln(draft, line)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := place(draft.Name(), path); err != nil {
		return err
	}
	if parent, err := os.Open(filepath.Dir(path)); err == nil {
		_ = parent.Sync() // not every file system can
		parent.Close()
	}
	return nil
}
