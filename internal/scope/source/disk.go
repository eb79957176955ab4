package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

var (
	errOutside    = errors.New("it is outside the repository")
	errIrregular  = errors.New("it is not a regular file")
	errHiddenLink = errors.New("it is behind a symbolic link that cannot be followed")
)

// disk reads files by the names that the engine would use: clean paths from the root module, or absolute ones.
type disk struct {
	fsys fs.FS
	host bool
	// dir is the root module, and realDir the same without symbolic links, from which ".." leads.
	dir, realDir string
	listings     map[string]listing
	// visited holds the file system's paths of what was read.
	visited map[string]bool
}

type listing struct {
	entries []fs.DirEntry
	err     error
}

func newDisk(fsys fs.FS, dir string, host bool) *disk {
	d := &disk{fsys: fsys, host: host, dir: dir, realDir: dir, listings: map[string]listing{}, visited: map[string]bool{}}
	if resolved, err := d.followLinks(dir); err == nil {
		d.realDir = resolved
	}
	return d
}

func leadsUp(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// holds reports whether a name is a directory's own, or lies under it.
func holds(dir, name string) bool {
	if dir == "." {
		return !leadsUp(name) && !path.IsAbs(name)
	}
	return name == dir || strings.HasPrefix(name, dir+"/")
}

// locate gives the file system's path for a name.
func (d *disk) locate(name string) (string, error) {
	switch {
	case path.IsAbs(name) && d.host:
		return path.Join(".", name), nil
	case path.IsAbs(name):
		return "", errOutside
	case !leadsUp(name):
		return path.Join(d.dir, name), nil
	}
	located := path.Join(d.realDir, name)
	if leadsUp(located) {
		return "", errOutside
	}
	return located, nil
}

// nameOf is the shortest name of a path of the file system.
func (d *disk) nameOf(located string) string {
	up := ""
	for dir := d.realDir; ; dir, up = path.Dir(dir), up+"../" {
		if dir == "." {
			return path.Clean(up + located)
		}
		if holds(dir, located) {
			return path.Clean(up + "." + located[len(dir):])
		}
	}
}

// shorten gives one name to a file that has several, such as x and ../root/x.
func (d *disk) shorten(name string) string {
	if name = path.Clean(name); leadsUp(name) {
		if located, err := d.locate(name); err == nil {
			return d.nameOf(located)
		}
	}
	return name
}

func (d *disk) stat(name string) (fs.FileInfo, error) {
	located, err := d.locate(name)
	if err != nil {
		return nil, err
	}
	return fs.Stat(d.fsys, located)
}

func (d *disk) read(name string, limit int64) ([]byte, error) {
	info, err := d.stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errIrregular
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	located, _ := d.locate(name)
	return fs.ReadFile(d.fsys, located)
}

// list gives a directory's entries by name.
func (d *disk) list(name string) ([]fs.DirEntry, error) {
	l, ok := d.listings[name]
	if !ok {
		var located string
		if located, l.err = d.locate(name); l.err == nil {
			l.entries, l.err = fs.ReadDir(d.fsys, located)
		}
		slices.SortFunc(l.entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		d.listings[name] = l
	}
	return l.entries, l.err
}

// exists looks for a relative name in listings, since most strings name nothing and a call for each would be slow.
func (d *disk) exists(name string) bool {
	dir, rest := ".", name
	for rest != "" {
		var first string
		if first, rest, _ = strings.Cut(rest, "/"); first != ".." && first != "." {
			entries, _ := d.list(dir)
			if _, found := slices.BinarySearchFunc(entries, first, func(e fs.DirEntry, name string) int {
				return strings.Compare(e.Name(), name)
			}); !found {
				return false
			}
		}
		dir = path.Join(dir, first)
	}
	_, err := d.locate(name)
	return err == nil
}

// followLinks gives a path of the file system without its symbolic links.
func (d *disk) followLinks(located string) (string, error) {
	done, rest := ".", located
	for links := 0; rest != ""; {
		var first string
		first, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, first)
		if leadsUp(next) {
			return "", errOutside
		}
		if !d.isLink(next) {
			done = next
			continue
		}
		target, err := fs.ReadLink(d.fsys, next)
		if links++; err != nil || links > maxLinks {
			return "", errHiddenLink
		}
		if path.IsAbs(target) {
			if !d.host {
				return "", errOutside
			}
			done = "."
		}
		rest = target + "/" + rest
	}
	return done, nil
}

func (d *disk) isLink(located string) bool {
	if links, ok := d.fsys.(fs.ReadLinkFS); ok {
		info, err := links.Lstat(located)
		return err == nil && info.Mode()&fs.ModeSymlink != 0
	}
	if holds(located, d.dir) {
		return false // Listing every directory above the root module could be slow.
	}
	entries, _ := d.list(d.nameOf(path.Dir(located)))
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == path.Base(located) && e.Type()&fs.ModeSymlink != 0
	})
}

// visit notes that the configuration reads a file or a directory, and what that is a link to.
func (d *disk) visit(name string) {
	if located, err := d.locate(name); err == nil && !path.IsAbs(name) && !d.visited[located] {
		d.visited[located] = true
		if target, err := d.followLinks(located); err == nil {
			d.visited[target] = true
		}
	}
}

// paths lists what was visited, but for the root module and the files directly in it.
func (d *disk) paths() []string {
	var paths []string
	for located := range d.visited {
		if located == d.dir || located == d.realDir {
			continue
		}
		if parent := path.Dir(located); parent == d.dir || parent == d.realDir {
			if info, err := fs.Stat(d.fsys, located); err != nil || !info.IsDir() {
				continue
			}
		}
		paths = append(paths, located)
	}
	slices.Sort(paths)
	return paths
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// cause drops the path from an error, since it says where the tree lies.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
