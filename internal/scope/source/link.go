package source

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"stategraph/internal/diag"
	"stategraph/internal/scope"
)

// linker turns the paths that nodes use into edges.
type linker struct {
	*loader
	root     *module
	contents map[string]*content
	// written and derived hold the nodes that make each file.
	written, derived map[string][]string
	// rendersAll is true if a template may come from any file that is read or mentioned.
	rendersAll bool
}

// links is what one node depends on through its paths.
type links struct {
	node  string
	needs []string
	// open is true if it reads a path of which nothing is known.
	open     bool
	unproven string
	doubt    string
}

func (l *loader) newLinker(root *module, uses map[string][]use) *linker {
	k := &linker{loader: l, root: root, contents: map[string]*content{}, written: map[string][]string{}, derived: map[string][]string{}}
	for node, uses := range uses {
		for _, u := range uses {
			switch name, exact := k.name(u.path); {
			case u.how == evaluated, u.how == rendered && name == "":
				k.rendersAll = true
			case u.how == written && exact:
				k.written[name] = append(k.written[name], node)
			case u.how == derived && exact:
				k.derived[name] = append(k.derived[name], node)
			}
		}
	}
	return k
}

// name gives the file that a pattern names, or else the directory that it starts with, which is empty if there is none.
func (k *linker) name(p pattern) (name string, exact bool) {
	name, exact = p.known()
	if !exact {
		name = name[:strings.LastIndexByte(name, '/')+1]
	}
	if strings.HasPrefix(name, "~/") {
		name = cmp.Or(k.getenv("HOME"), "/~") + name[1:]
	}
	if name == "" {
		return "", exact
	}
	return k.disk.shorten(name), exact
}

func (k *linker) link(to *links, u use) {
	switch u.how {
	case written, derived:
	case volatile:
		to.unproven = "it calls " + string(u.path) + "(), whose result is new in every plan"
	case mentioned, named:
		k.mention(to, u)
	case globbed:
		k.glob(to, u.path)
	default:
		k.read(to, u)
	}
}

// read links what a function reads.
func (k *linker) read(to *links, u use) {
	name, exact := k.name(u.path)
	if _, rest, _ := strings.Cut(string(u.path), anything); slices.Contains(strings.Split(rest, "/"), "..") {
		to.unproven = `it reads a path that has ".." after a part that is not constant`
	}
	render := u.how == rendered
	switch {
	case exact && name == "":
	case exact && k.derived[name] != nil:
		to.needWriters(k.derived[name])
	case exact:
		if u.how != probed && k.isPruned(name) {
			to.readsPruned(name)
		}
		k.need(to, k.file(name), render)
	case name != "":
		k.need(to, k.tree(name), render)
	default:
		to.open = true
		k.need(to, k.tree("."), render)
		for _, dir := range slices.Sorted(maps.Keys(k.modules)) {
			if !holds(".", dir) {
				k.need(to, k.tree(dir), render)
			}
		}
	}
}

func (k *linker) glob(to *links, p pattern) {
	if glob, exact := p.known(); exact {
		for _, f := range k.root.files {
			if matched, _ := doublestar.Match(k.disk.shorten(glob), f.name); matched {
				to.readsPruned(f.name)
			}
		}
	}
	if wildcard := strings.IndexAny(string(p), `*?[{\`); wildcard >= 0 {
		p = p[:wildcard] + anything + p[wildcard:]
	}
	k.read(to, use{probed, p})
}

// mention links a string that a provider may take for a path.
func (k *linker) mention(to *links, u use) {
	before, rest, anchored := strings.Cut(string(u.path), anchor)
	if !anchored {
		k.mentionPath(to, u, false)
		return
	}
	if before != "" { // As in a command, which may have more of them.
		u.how = mentioned
	}
	for part := range strings.SplitSeq(rest, anchor) {
		if end := strings.IndexAny(part, " \t\r\n\"';&|,)"); end >= 0 {
			k.mentionPath(to, use{mentioned, pattern(part[:end])}, true)
			k.mentionPath(to, use{u.how, pattern(part)}, false)
		} else {
			k.mentionPath(to, use{u.how, pattern(part)}, true)
		}
	}
}

// mentionPath links a path. One that is not certain to be a path counts only if it exists.
func (k *linker) mentionPath(to *links, u use, certain bool) {
	name, exact := k.name(u.path)
	writers := slices.Concat(k.derived[name], k.written[name])
	switch {
	case name == "":
		if u.how == named && !exact {
			k.read(to, use{read, anything})
		}
		return
	case exact && len(writers) > 0:
		// The file changes when its writer does. A data source, though, sees that only in the plan after.
		if to.needWriters(writers); scope.KindOf(to.node) != scope.Data || k.derived[name] != nil {
			return
		}
		certain = true
	case path.IsAbs(name) && !certain:
		// Most such strings are paths on other machines, or in URLs.
		if u.how != named || name == "/" {
			return
		}
	case !certain && !k.disk.exists(name):
		return
	}
	if slices.ContainsFunc(strings.Split(name, "/"), isByproduct) && u.how == mentioned {
		return
	}
	info, err := k.disk.stat(name)
	isTree := !exact || err == nil && info.IsDir()
	if exact && (k.isPruned(name) || isTree && k.holdsRoot(name)) && u.how == named {
		to.readsPruned(name)
	}
	switch {
	case err != nil && !certain, k.isPruned(name):
	case isTree:
		k.need(to, k.tree(name), false)
	default:
		k.need(to, k.file(name), false)
	}
}

// need adds an edge. If the content is rendered, what it reads in turn is linked too.
func (k *linker) need(to *links, c *content, render bool) {
	to.needs = append(to.needs, c.address)
	if !render && !k.rendersAll || c.rendered {
		return
	}
	c.rendered = true
	nested := links{node: c.address}
	for _, name := range c.templates {
		src, err := k.disk.read(name, maxFileBytes)
		var uses []use
		if err == nil {
			uses, err = templateUses(src)
		}
		if err != nil {
			c.unreadable(name, err)
		}
		for _, u := range uses {
			k.link(&nested, u)
		}
	}
	c.nested = nested
}

// isPruned reports whether a file is one of those that pruning rewrites.
func (k *linker) isPruned(name string) bool {
	_, extension := splitExtension(name)
	return extension != "" && slices.ContainsFunc(k.root.files, func(f *file) bool { return f.name == name })
}

func (l *links) readsPruned(name string) {
	l.doubt = fmt.Sprintf("%s reads the configuration itself (%s), which pruning would change", l.node, diag.Quote(name))
}

// needWriters adds no edge between writers, nor from a variable, which would put them in every plan.
func (l *links) needWriters(writers []string) {
	if scope.KindOf(l.node) != scope.Variable && !slices.Contains(writers, l.node) {
		l.needs = append(l.needs, writers...)
	}
}
