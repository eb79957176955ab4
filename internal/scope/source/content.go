package source

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"stategraph/internal/diag"
)

// content is the node of a file or of a tree.
type content struct {
	address string
	name    string
	isTree  bool
	hash    digest
	// writers lists the nodes that make the files that were left out.
	writers []string
	// templates lists the files that would read others if they were rendered.
	templates []string
	// nested is what those read, once something does render them.
	nested   links
	rendered bool
	unproven string
}

// file gives the node of a file, which need not exist.
func (k *linker) file(name string) *content {
	c, isNew := k.content("file", name)
	if isNew {
		k.disk.visit(name)
		switch src, err := k.disk.read(name, maxFileBytes); {
		case isAbsent(err):
		case err != nil:
			c.unreadable(name, err)
		default:
			c.hash = c.add(name, src)
		}
	}
	return c
}

// tree gives the node of all the files under a directory, which need not exist.
func (k *linker) tree(dir string) *content {
	c, isNew := k.content("files", dir)
	if isNew {
		c.isTree = true
		k.disk.visit(dir)
		w := walk{linker: k, content: c, skipHCL: k.holdsModule(dir)}
		if located, err := k.disk.locate(dir); err == nil {
			w.top, _ = k.disk.followLinks(located)
		}
		for name, writers := range k.derived {
			if k.treeHolds(dir, name) {
				c.writers = append(c.writers, writers...)
			}
		}
		if err := w.directory(dir, 0); err != nil {
			c.unreadable(dir, err)
		} else {
			c.hash = w.listing.sum()
		}
	}
	return c
}

func (k *linker) treeHolds(dir, name string) bool {
	return holds(dir, name) || k.holdsRoot(dir) && holds(".", name)
}

// within lists the nodes that stand for parts of a tree. It needs them, so that an edit of a file conflicts with a new
// reader of that file, whichever node each of them knows it by.
func (k *linker) within(tree *content) (addresses []string) {
	if !tree.isTree {
		return nil
	}
	for address, c := range k.contents {
		if k.treeHolds(tree.name, c.name) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func contentAddress(function, name string) string { return function + "(" + strconv.Quote(name) + ")" }

func (k *linker) content(function, name string) (c *content, isNew bool) {
	address := contentAddress(function, name)
	if c = k.contents[address]; c != nil {
		return c, false
	}
	k.contents[address] = &content{address: address, name: name}
	return k.contents[address], true
}

func (c *content) add(name string, src []byte) digest {
	if mayRead(src) {
		c.templates = append(c.templates, name)
	}
	return digestOf(src)
}

func (c *content) unreadable(name string, err error) {
	c.unproven = fmt.Sprintf("%s cannot be read: %v", diag.Quote(name), cause(err))
}

// holdsModule reports whether a directory is, or is above, the root module or one that it calls.
func (k *linker) holdsModule(dir string) bool {
	for name := range k.modules {
		if holds(dir, name) {
			return true
		}
	}
	return k.holdsRoot(dir)
}

func (k *linker) holdsRoot(dir string) bool {
	located, err := k.disk.locate(dir)
	return err == nil && (holds(located, k.disk.dir) || holds(located, k.disk.realDir))
}

// isByproduct is true of what the tools leave beside a configuration, and of what has nodes of its own.
func isByproduct(base string) bool {
	switch base {
	case ".git", ".terraform", ".stategraph", SliceDir, "stategraph.json", lockFile:
		return true
	default:
		return strings.Contains(base, ".tfstate") || strings.HasSuffix(base, backendOverride) ||
			strings.HasSuffix(strings.TrimSuffix(base, ".json"), ".tfvars")
	}
}

// walk hashes a tree. Directories count only by their files, since git keeps no empty ones.
type walk struct {
	*linker
	content *content
	top     string // in the file system, without links
	skipHCL bool
	listing record
	entries int
	bytes   int
}

func (w *walk) directory(dir string, depth int) error {
	entries, err := w.disk.list(dir)
	switch w.entries += len(entries); {
	case isAbsent(err):
		return nil
	case err != nil:
		return err
	case depth > maxTreeDepth:
		return fmt.Errorf("it is more than %d directories deep", maxTreeDepth)
	case w.entries > maxTreeEntries:
		return fmt.Errorf("it has more than %d files", maxTreeEntries)
	}
	for _, entry := range entries {
		if !isByproduct(entry.Name()) {
			if err := w.entry(w.disk.shorten(path.Join(dir, entry.Name())), entry.Type(), depth); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *walk) entry(name string, mode fs.FileMode, depth int) error {
	if mode&fs.ModeSymlink != 0 {
		w.disk.visit(name)
		info, err := w.disk.stat(name)
		if isAbsent(err) || err == nil && info.IsDir() && w.leadsBack(name) {
			return nil
		} else if err != nil {
			return err
		}
		mode = info.Mode()
	}
	if mode.IsDir() {
		return w.directory(name, depth+1)
	}
	if _, extension := splitExtension(name); !mode.IsRegular() || w.skipHCL && extension != "" || w.derived[name] != nil {
		return nil
	}
	src, err := w.disk.read(name, maxFileBytes)
	if err != nil || bytes.HasPrefix(src, []byte(PlanMagic)) {
		return err
	}
	if w.bytes += len(src); w.bytes > maxTreeBytes {
		return fmt.Errorf("it is larger than %d GiB", maxTreeBytes>>30)
	}
	w.listing.text(name)
	w.listing.digest(w.content.add(name, src))
	return nil
}

// leadsBack reports whether a link is to a directory of the tree above it, whose files are counted anyway.
func (w *walk) leadsBack(link string) bool {
	located, _ := w.disk.locate(link)
	target, err := w.disk.followLinks(located)
	parent, _ := w.disk.followLinks(path.Dir(located))
	return err == nil && holds(target, parent) && holds(w.top, target)
}
