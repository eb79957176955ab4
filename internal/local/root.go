package local

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/uuid"

	"stategraph/config"
	"stategraph/internal/scratch"
	"stategraph/internal/statedir"
)

// ErrNoState is a directory that is tied to no state.
var ErrNoState = errors.New("there is no " + statedir.FileName + " here")

var errNoDirectory = errors.New("there is no directory")

// configName matches the files that an engine may read as configuration.
var configName = regexp.MustCompile(`^[^.].*\.(?:tf|tofu)(?:\.json)?$`)

// Root is a root module's directory, and the state that it is tied to.
type Root struct {
	// Dir is absolute, and free of symbolic links.
	Dir string
	// Top is the top of its git work tree, or empty.
	Top       string
	Group     uuid.UUID
	Workspace string
}

// OpenRoot reads a directory. Given no workspace, it takes the one that is selected there.
func OpenRoot(dir, workspace string) (r Root, err error) {
	if r.Dir, err = filepath.Abs(dir); err != nil {
		return r, err
	}
	if r.Dir, err = filepath.EvalSymlinks(r.Dir); errors.Is(err, fs.ErrNotExist) {
		return r, fmt.Errorf("%w %s", errNoDirectory, dir)
	} else if err != nil {
		return r, err
	}
	if r.Group, err = statedir.Group(r.Dir); err != nil {
		return r, err
	} else if r.Group == uuid.Nil {
		return r, ErrNoState
	}
	r.Top, r.Workspace = gitTop(r.Dir), cmp.Or(workspace, statedir.Selected(r.Dir), "default")
	return r, config.ValidWorkspace(r.Workspace)
}

// gitTop asks no git, which would cost a process.
func gitTop(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == "/" {
			return ""
		}
	}
}

// Path is the directory's path from the top of its work tree, or "." if it is in none.
func (r Root) Path() string {
	rel, _ := filepath.Rel(cmp.Or(r.Top, r.Dir), r.Dir) // Both are absolute.
	return rel
}

// Configured reports whether the directory holds any configuration.
func (r Root) Configured() bool { return r.holds(configName) }

func (r Root) holds(name *regexp.Regexp) bool {
	entries, _ := os.ReadDir(r.Dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() && name.MatchString(e.Name()) })
}

// state is how the store knows it.
func (r Root) state() string { return fmt.Sprintf("%s:%s", r.Group, r.Workspace) }

// reach is the highest directory that it may read. Outside a repository nothing says how far up a script may lie, and
// one level is the usual.
func (r Root) reach() string { return cmp.Or(r.Top, filepath.Dir(r.Dir)) }

func (r Root) key() scratch.Key { return scratch.KeyOf(r.Dir, r.Workspace) }

// resolve takes a path as an engine that runs in the directory would.
func (r Root) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}
