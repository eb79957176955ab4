package scoped

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// overlay is a file system with some of its files replaced or removed. A replacement is fetched when it is first used.
type overlay struct {
	base fs.FS
	// files holds nil for one that is removed.
	files map[string]func() ([]byte, error)
	// dirs holds the names in each directory that lead to a replacement.
	dirs map[string][]string
}

func newOverlay(base fs.FS) *overlay {
	return &overlay{base: base, files: map[string]func() ([]byte, error){}, dirs: map[string][]string{}}
}

func (o *overlay) remove(name string) { o.files[name] = nil }

func (o *overlay) replace(name string, fetch func() ([]byte, error)) {
	o.files[name] = sync.OnceValues(fetch)
	for known := false; name != "." && !known; name = path.Dir(name) {
		_, known = o.dirs[path.Dir(name)]
		o.dirs[path.Dir(name)] = append(o.dirs[path.Dir(name)], path.Base(name))
	}
}

func (o *overlay) ReadFile(name string) ([]byte, error) {
	switch fetch, ours := o.files[name]; {
	case !ours:
		return fs.ReadFile(o.base, name)
	case fetch == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	default:
		return fetch()
	}
}

func (o *overlay) Open(name string) (fs.File, error) {
	if _, ours := o.files[name]; !ours {
		return o.base.Open(name)
	}
	data, err := o.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return replacement{bytes.NewReader(data), info{name: path.Base(name), size: int64(len(data))}}, nil
}

func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	if _, ours := o.files[name]; ours {
		data, err := o.ReadFile(name)
		return info{name: path.Base(name), size: int64(len(data))}, err
	}
	if o.dirs[name] != nil {
		return info{name: path.Base(name), mode: fs.ModeDir}, nil
	}
	return fs.Stat(o.base, name)
}

func (o *overlay) Lstat(name string) (fs.FileInfo, error) {
	if _, ours := o.files[name]; ours || o.dirs[name] != nil {
		return o.Stat(name)
	}
	return fs.Lstat(o.base, name)
}

func (o *overlay) ReadLink(name string) (string, error) { return fs.ReadLink(o.base, name) }

func (o *overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.base, dir)
	if err != nil && o.dirs[dir] == nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		name := path.Join(dir, e.Name())
		_, ours := o.files[name]
		return ours || o.dirs[name] != nil
	})
	for _, name := range o.dirs[dir] {
		found, err := o.Stat(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		entries = append(entries, fs.FileInfoToDirEntry(found))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// replacement is an open file of an overlay's own.
type replacement struct {
	*bytes.Reader
	info info
}

func (r replacement) Stat() (fs.FileInfo, error) { return r.info, nil }
func (replacement) Close() error                 { return nil }

type info struct {
	name string
	size int64
	mode fs.FileMode
}

func (i info) Name() string      { return i.name }
func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.mode }
func (info) ModTime() time.Time  { return time.Time{} }
func (i info) IsDir() bool       { return i.mode.IsDir() }
func (info) Sys() any            { return nil }
