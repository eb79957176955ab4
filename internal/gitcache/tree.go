package gitcache

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"stategraph/dirspace"
)

const (
	// maxLinks and maxLinkLength are Linux's limits on symbolic links.
	maxLinks      = 40
	maxLinkLength = 4096
	// maxRememberedBlob keeps one large file from pushing out many small ones. It is below the size at which
	// Read cuts a file short, so a remembered blob is whole.
	maxRememberedBlob = 1 << 20
)

// listing is a commit's files, sorted by path.
type listing []dirspace.File

func (l listing) size() int {
	const perFile = 96 // the struct, and the rest of the line of output that its strings keep alive
	size := 0
	for _, file := range l {
		size += perFile + len(file.Path)
	}
	return size
}

// search returns the index of the first file at or after path.
func (l listing) search(path string) (int, bool) {
	return slices.BinarySearchFunc(l, path, func(f dirspace.File, path string) int { return strings.Compare(f.Path, path) })
}

func (l listing) hasDir(path string) bool {
	i, _ := l.search(path + "/")
	return i < len(l) && strings.HasPrefix(l[i].Path, path+"/")
}

// share has l use the strings of another listing where the two agree, as those of one repository nearly do. That
// frees the output that l was parsed from, which is two thirds of its size.
func (l listing) share(other listing) {
	for i, file := range l {
		for len(other) > 0 && other[0].Path < file.Path {
			other = other[1:]
		}
		if len(other) > 0 && other[0] == file {
			l[i] = other[0]
		} else {
			l[i].Path, l[i].ID = strings.Clone(file.Path), strings.Clone(file.ID)
		}
	}
}

// Tree is the files of one commit.
type Tree struct {
	ctx    context.Context // for Read, to which dirspace.Tree gives none
	mirror *Mirror
	commit string
	files  listing
}

var _ dirspace.Tree = (*Tree)(nil)

// Tree lists a commit's files, without its submodules. The tree can be read until ctx ends.
func (m *Mirror) Tree(ctx context.Context, commit string) (*Tree, error) {
	if err := checkIDs(commit); err != nil {
		return nil, err
	}
	files, err := m.cache.trees.do(key{m.id, commit, ""}, func() (listing, error) {
		out, err := m.output(ctx, m.command("ls-tree", "-r", "-z", commit), commit)
		if err != nil {
			return nil, err
		}
		files := parseListing(string(out))
		if last := m.lastListed.Swap(&commit); last != nil {
			if known, ok := m.cache.trees.get(key{m.id, *last, ""}); ok {
				files.share(known)
			}
		}
		return files, nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the files of %s: %w", commit, err)
	}
	return &Tree{ctx, m, commit, files}, nil
}

// parseListing reads entries of the form "MODE TYPE ID\tPATH\x00".
func parseListing(out string) listing {
	files := make(listing, 0, strings.Count(out, "\x00"))
	for entry := range strings.SplitSeq(out, "\x00") {
		header, path, _ := strings.Cut(entry, "\t")
		if mode, id, isBlob := strings.Cut(header, " blob "); isBlob {
			files = append(files, dirspace.File{Path: path, ID: id, Link: mode == "120000"})
		}
	}
	// Git's order is this one already, unless the tree was made by hand.
	slices.SortFunc(files, func(a, b dirspace.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Files returns every file, sorted by path.
func (t *Tree) Files() []dirspace.File { return slices.Clone(t.files) }

// Read returns the contents of files, in order, running git at most once. A link's content is its target.
// Content past [dirspace.MaxFileSize]+1 bytes is left out.
func (t *Tree) Read(files []dirspace.File) ([][]byte, error) {
	m := t.mirror
	contents := make([][]byte, len(files))
	var unread []int
	var request strings.Builder
	for i, file := range files {
		if at, ok := t.files.search(file.Path); !ok || t.files[at].ID != file.ID {
			return nil, fmt.Errorf("read %q at %s: %w", file.Path, t.commit, fs.ErrNotExist)
		}
		if data, ok := m.cache.blobs.get(key{m.id, file.ID, ""}); ok {
			contents[i] = bytes.Clone(data)
			continue
		}
		unread = append(unread, i)
		request.WriteString(file.ID + "\n")
	}
	if len(unread) == 0 {
		return contents, nil
	}

	blobs, err := t.readBatch(request.String())
	if err != nil {
		return nil, fmt.Errorf("read files at %s: %w", t.commit, err)
	}
	for n, i := range unread {
		contents[i] = blobs[n]
		m.rememberBlob(files[i].ID, blobs[n])
	}
	return contents, nil
}

// readBatch reads the blobs whose ids are the lines of request.
func (t *Tree) readBatch(request string) ([][]byte, error) {
	m := t.mirror
	generation := m.generation.Load()
	out := batch{limit: dirspace.MaxFileSize + 1}
	cmd := m.command("cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin, cmd.Stdout = strings.NewReader(request), &out
	switch err := m.run(t.ctx, cmd, t.commit); {
	case out.err == nil:
		return out.blobs, hideNotExist(err)
	case errors.Is(out.err, ErrTooLarge) || m.notKept(t.commit):
		return nil, out.err
	default:
		return nil, m.discard(generation, out.err)
	}
}

func (m *Mirror) rememberBlob(id string, data []byte) {
	if len(data) <= maxRememberedBlob {
		m.cache.blobs.put(key{m.id, id, ""}, bytes.Clone(data))
	}
}

// ReadFile returns the start of a file: at most limit+1 bytes, so that the caller can tell that there is more. It
// follows symbolic links that stay inside the tree. The error wraps [fs.ErrNotExist] if the path leads to no
// file, and only then.
func (m *Mirror) ReadFile(ctx context.Context, commit, path string, limit int) ([]byte, error) {
	tree, err := m.Tree(ctx, commit)
	if err != nil {
		return nil, hideNotExist(err)
	}
	file, err := tree.resolve(path)
	if err == nil {
		var data []byte
		if data, err = tree.head(file, min(max(limit, 0), maxOutput)+1); err == nil {
			return data, nil
		}
	}
	return nil, fmt.Errorf("read %q at %s: %w", path, commit, err)
}

// hideNotExist keeps a missing cache directory or git program from passing for a file that the commit lacks.
func hideNotExist(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New(err.Error())
	}
	return err
}

// resolve finds the file that path leads to.
func (t *Tree) resolve(path string) (dirspace.File, error) {
	file, err := t.walk(path)
	if err == nil && file.ID == "" {
		return dirspace.File{}, fmt.Errorf("it is a directory: %w", fs.ErrNotExist)
	}
	return file, err
}

// walk follows path as the kernel would in a checkout. A directory has only its Path, which is empty for the root.
func (t *Tree) walk(path string) (dirspace.File, error) {
	var dir []string
	ahead := strings.Split(path, "/")
	for links := 0; len(ahead) > 0; {
		name := ahead[0]
		ahead = ahead[1:]
		switch {
		case name == "" || name == ".":
			continue
		case name == ".." && len(dir) == 0:
			return dirspace.File{}, errLeavesTree
		case name == "..":
			dir = dir[:len(dir)-1]
			continue
		}
		here := strings.Join(append(dir, name), "/")
		i, isFile := t.files.search(here)
		switch {
		case !isFile && t.files.hasDir(here):
			dir = append(dir, name)
			continue
		case isFile && !t.files[i].Link && len(ahead) == 0:
			return t.files[i], nil
		case !isFile || !t.files[i].Link:
			return dirspace.File{}, fs.ErrNotExist
		}
		target, err := t.head(t.files[i], maxLinkLength+1)
		if err != nil {
			return dirspace.File{}, err
		}
		if links++; links > maxLinks || len(target) > maxLinkLength {
			return dirspace.File{}, fmt.Errorf("its symbolic links never end: %w", fs.ErrNotExist)
		}
		if bytes.HasPrefix(target, []byte("/")) {
			return dirspace.File{}, errLeavesTree
		}
		ahead = append(strings.Split(string(target), "/"), ahead...)
	}
	return dirspace.File{Path: strings.Join(dir, "/")}, nil
}

var errLeavesTree = fmt.Errorf("it leads out of the repository: %w", fs.ErrNotExist)

// head returns up to n bytes of a file, and stops git there.
func (t *Tree) head(file dirspace.File, n int) ([]byte, error) {
	m := t.mirror
	if data, ok := m.cache.blobs.get(key{m.id, file.ID, ""}); ok {
		return bytes.Clone(data[:min(n, len(data))]), nil
	}
	out := capped{limit: n}
	cmd := m.command("cat-file", "blob", file.ID)
	cmd.Stdout = &out
	cmd.Config = append(cmd.Config, "core.bigFileThreshold=1m") // so that git streams it too
	if err := m.run(t.ctx, cmd, t.commit); out.full {
		return out.data, nil
	} else if err != nil {
		return nil, hideNotExist(err)
	}
	m.rememberBlob(file.ID, out.data)
	return out.data, nil
}
