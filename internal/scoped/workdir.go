package scoped

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stategraph/internal/engine"
	"stategraph/internal/joint"
	"stategraph/internal/scope/source"
)

const (
	// ownDir holds the slice's state, and the files that pruned ones stand in for.
	ownDir   = source.SliceDir
	lockFile = ".terraform.lock.hcl"
	// overrideFile sorts last, since the last override wins.
	overrideFile = "~_stategraph_override.tf"
	override     = `terraform {
  backend "local" {
    path          = "` + ownDir + `/default/terraform.tfstate"
    workspace_dir = "` + ownDir + `"
  }
}
`
)

// workdir is the root module's directory, whose files can be swapped for others and put back. The next task there
// must find it as it was.
type workdir struct {
	path string
	// swapped holds the names that are not the directory's own, and whether each has an original to put back.
	swapped map[string]bool
	// spare is true once it holds the only copy of a state.
	spare bool
}

func openWorkdir(path string) (*workdir, error) {
	d := &workdir{path: path, swapped: map[string]bool{}}
	if err := d.close(); err != nil { // A repository can hold files of these names.
		return nil, err
	}
	return d, nil
}

// aside is where an original waits. No workspace can have this name.
func (d *workdir) aside(name string) string { return filepath.Join(d.path, ownDir, "set aside", name) }

func (d *workdir) stateFile(sh engine.Shell) string {
	return filepath.Join(d.path, ownDir, filepath.Base(workspaceOf(sh)), "terraform.tfstate")
}

func (d *workdir) writeState(sh engine.Shell, state []byte) error {
	file := d.stateFile(sh)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, state, 0o600)
}

func (d *workdir) overrideBackend() error {
	return os.WriteFile(filepath.Join(d.path, overrideFile), []byte(override), 0o644)
}

// lay makes the directory its own files but for these. Init drops from the lock file what a slice does not use, so it
// gets a copy.
func (d *workdir) lay(files map[string][]byte) error {
	if err := d.putBack(slices.Collect(maps.Keys(d.swapped))); err != nil {
		return err
	}
	if _, given := files[lockFile]; !given {
		lock, err := engine.ReadStateFile(filepath.Join(d.path, lockFile))
		if err == nil {
			err = d.swap(lockFile, lock)
		}
		if err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := d.swap(name, data); err != nil {
			return err
		}
	}
	return nil
}

// swap moves a file aside rather than writing to it, since it may be a link to one that other roots share. The
// directory of joined roots is moved as a whole.
func (d *workdir) swap(name string, data []byte) error {
	top, _, nested := strings.Cut(name, "/")
	if nested && top != joint.Dir || name != filepath.Clean(name) || !filepath.IsLocal(name) {
		return fmt.Errorf("%q is no file of the root module", name)
	}
	// The engine pays for each file in every command. An empty .tofu file still hides the .tf file of its name.
	blank := !nested && filepath.Ext(name) == ".tf" && len(bytes.TrimSpace(data)) == 0
	if err := d.setAside(top); err != nil || blank || name == lockFile && data == nil {
		return err
	}
	path := filepath.Join(d.path, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func (d *workdir) setAside(name string) error {
	if _, done := d.swapped[name]; done {
		return nil
	}
	if err := os.MkdirAll(d.aside(""), 0o700); err != nil {
		return err
	}
	err := os.Rename(filepath.Join(d.path, name), d.aside(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	d.swapped[name] = err == nil
	return nil
}

// unprune gives later steps the whole configuration. The lock file stays with the providers that are installed.
func (d *workdir) unprune() error {
	return d.putBack(slices.DeleteFunc(slices.Collect(maps.Keys(d.swapped)), func(name string) bool { return name == lockFile }))
}

func (d *workdir) putBack(names []string) error {
	for _, name := range names {
		path := filepath.Join(d.path, name)
		err := os.RemoveAll(path)
		if err == nil && d.swapped[name] {
			err = os.Rename(d.aside(name), path)
		}
		if err != nil {
			return fmt.Errorf("put back %s: %w", name, err)
		}
		delete(d.swapped, name)
	}
	return nil
}

func (d *workdir) close() error {
	err := errors.Join(d.putBack(slices.Collect(maps.Keys(d.swapped))), os.RemoveAll(filepath.Join(d.path, overrideFile)))
	if err != nil || d.spare {
		return err
	}
	return os.RemoveAll(filepath.Join(d.path, ownDir))
}
