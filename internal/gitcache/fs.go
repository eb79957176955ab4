package gitcache

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"stategraph/dirspace"
)

// readAhead is how many files of a directory one run of git reads, since whoever wants one usually wants them all.
const readAhead = 32

// FS returns the tree as a checkout would show it. Symbolic links are followed while they stay inside.
func (t *Tree) FS() fs.FS { return treeFS{t} }

type treeFS struct{ *Tree }

var (
	_ fs.ReadLinkFS = treeFS{}
	_ fs.StatFS     = treeFS{}
)

func (t treeFS) Open(name string) (fs.File, error) {
	e, err := t.find("open", name)
	if err != nil {
		return nil, err
	} else if e.IsDir() {
		return &openDir{entry: e, unread: t.list(e.file.Path)}, nil
	}
	data, err := t.content(e.file)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return openFile{e, bytes.NewReader(data)}, nil
}

func (t treeFS) Stat(name string) (fs.FileInfo, error) {
	e, err := t.find("stat", name)
	if err != nil {
		return nil, err
	}
	return e.Info()
}

func (t treeFS) Lstat(name string) (fs.FileInfo, error) {
	if link, ok := t.link(name); ok {
		return link.Info()
	}
	return t.Stat(name)
}

func (t treeFS) ReadLink(name string) (string, error) {
	link, ok := t.link(name)
	if !ok {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.head(link.file, maxLinkLength)
	return string(target), err
}

func (t treeFS) find(op, name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	file, err := t.walk(name)
	if err != nil {
		return entry{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	return entry{tree: t, name: path.Base(name), file: file}, nil
}

func (t treeFS) link(name string) (entry, bool) {
	dir, err := t.find("lstat", path.Dir(name))
	if err != nil || !fs.ValidPath(name) {
		return entry{}, false
	}
	i, ok := t.files.search(path.Join(dir.file.Path, path.Base(name)))
	if !ok || !t.files[i].Link {
		return entry{}, false
	}
	return entry{tree: t, name: path.Base(name), file: t.files[i]}, true
}

// list returns a directory's entries. The root is "".
func (t treeFS) list(dir string) (entries []fs.DirEntry) {
	prefix := strings.TrimPrefix(dir+"/", "/")
	for i, _ := t.files.search(prefix); i < len(t.files) && strings.HasPrefix(t.files[i].Path, prefix); {
		name, _, below := strings.Cut(t.files[i].Path[len(prefix):], "/")
		e := entry{tree: t, name: name, file: t.files[i]}
		if i++; below {
			e.file = dirspace.File{Path: prefix + name}
			i, _ = t.files.search(prefix + name + "0") // "0" follows "/"
		}
		entries = append(entries, e)
	}
	return entries
}

func (t treeFS) content(file dirspace.File) ([]byte, error) {
	if _, remembered := t.mirror.cache.blobs.get(key{t.mirror.id, file.ID, ""}); !remembered {
		i, _ := t.files.search(file.Path)
		neighbours := slices.DeleteFunc(slices.Clone(t.files[i:min(i+readAhead, len(t.files))]), func(f dirspace.File) bool {
			return path.Dir(f.Path) != path.Dir(file.Path)
		})
		if _, err := t.Read(neighbours); err != nil {
			return nil, hideNotExist(err)
		}
	}
	data, err := t.head(file, maxOutput+1)
	if len(data) > maxOutput {
		return nil, ErrTooLarge
	}
	return data, err
}

// entry is a file, a link or, with no ID, a directory.
type entry struct {
	tree treeFS
	name string
	file dirspace.File
}

func (e entry) Name() string               { return e.name }
func (e entry) IsDir() bool                { return e.file.ID == "" }
func (e entry) Stat() (fs.FileInfo, error) { return e.Info() }
func (entry) Close() error                 { return nil }

func (e entry) Type() fs.FileMode {
	switch {
	case e.IsDir():
		return fs.ModeDir
	case e.file.Link:
		return fs.ModeSymlink
	}
	return 0
}

// Info reads the file, since a listing has no sizes.
func (e entry) Info() (fs.FileInfo, error) {
	if e.IsDir() {
		return info{entry: e}, nil
	}
	data, err := e.tree.content(e.file)
	return info{e, int64(len(data))}, err
}

type info struct {
	entry
	size int64
}

func (i info) Size() int64       { return i.size }
func (i info) Mode() fs.FileMode { return i.Type() | 0o444 }
func (info) ModTime() time.Time  { return time.Time{} }
func (info) Sys() any            { return nil }

type openFile struct {
	entry
	*bytes.Reader
}

type openDir struct {
	entry
	unread []fs.DirEntry
}

func (d *openDir) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.name, Err: fs.ErrInvalid}
}

func (d *openDir) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	} else if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	entries := d.unread[:n:n]
	d.unread = d.unread[n:]
	return entries, nil
}
