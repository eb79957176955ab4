package joint

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	localExec = "local-exec"
	// elsewhere ends the refusal of what only the working directory's own root can do.
	elsewhere = "since the engine runs in the first directory: name %s first, or apply it on its own"
)

var (
	fileFunction   = regexp.MustCompile(`^(?:core::)?(?:file(?:exists|set|md5|(?:base64)?(?:sha\d+)?)|templatefile)$`)
	pathInTemplate = regexp.MustCompile(`[$%]\{[^}]*\b(?:file\w*|templatefile|abspath)\(`)
)

// calls returns the function calls in an expression that have arguments.
func calls(expr hclsyntax.Expression, name func(string) bool) (found []*hclsyntax.FunctionCallExpr) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && name(call.Name) {
			found = append(found, call)
		}
		return nil
	})
	return found
}

func isAbspath(name string) bool { return strings.TrimPrefix(name, "core::") == "abspath" }

// ranges are parts of one expression.
type ranges []hcl.Range

func (rs ranges) hold(r hcl.Range) bool {
	return slices.ContainsFunc(rs, func(outer hcl.Range) bool { return outer.ContainsOffset(r.Start.Byte) })
}

// filePaths returns the paths that the engine itself opens. They are no part of the expression's value.
func filePaths(expr hclsyntax.Expression) (paths ranges) {
	for _, call := range calls(expr, fileFunction.MatchString) {
		paths = append(paths, call.Args[0].Range())
	}
	return paths
}

// relocate gives a root's path and workspace the values that they have in a plan of it alone, since they can end up
// in its state, and has its files and commands found from the working directory.
func (m *module) relocate() error {
	for _, e := range m.expressions() {
		if !m.root.atHome() {
			if err := m.refuseAway(e); err != nil {
				return err
			}
			for _, p := range filePaths(e.Expression) {
				m.rebase(e.text, p)
			}
			if e.runs && e.name == "working_dir" {
				m.rebase(e.text, e.Range())
			}
		}
		for _, t := range e.Variables() {
			if name := head(t); name == "path.module" || name == "path.root" || name == "terraform.workspace" {
				e.text.replace(t[:2].SourceRange(), literal(m.value(name)))
			}
		}
	}
	if m.root.atHome() {
		return nil
	}
	for _, p := range m.commands() {
		if p.native == nil {
			return refuse(p.DefRange, "a command in a JSON file would run in another directory, "+elsewhere, m.root.Label)
		}
		if p.attribute("working_dir") == nil {
			p.file.insert(p.native.OpenBraceRange.End, "\nworking_dir = "+quote(m.dir)+"\n")
			p.file.insert(p.native.CloseBraceRange.Start, "\n")
		}
	}
	return nil
}

// rebase has a path start from the root's directory, unless it turns out to be absolute.
func (m *module) rebase(t *text, p hcl.Range) {
	t.insert(p.Start, "replace(")
	t.insert(p.End, fmt.Sprintf(`, "/^([^/~])/", %s)`, quote(strings.ReplaceAll(m.dir, "$", "$$")+"/$1")))
}

func (m *module) commands() (found []block) {
	for _, b := range m.blocks {
		if b.Type == "resource" || b.Type == "removed" {
			found = append(found, slices.DeleteFunc(b.inner("provisioner", "type"), func(p block) bool { return p.Labels[0] != localExec })...)
		}
	}
	return found
}

// refuseAway refuses what no rewriting makes right outside the working directory.
func (m *module) refuseAway(e expression) error {
	for _, t := range e.Variables() {
		if head(t) == "path.cwd" {
			return refuse(e.at(t.SourceRange()), "path.cwd would be another directory, "+elsewhere, m.root.Label)
		}
	}
	if found := calls(e.Expression, isAbspath); len(found) > 0 {
		return refuse(e.at(found[0].NameRange), "abspath would start from another directory, "+elsewhere, m.root.Label)
	}
	for _, call := range calls(e.Expression, func(name string) bool { return strings.HasSuffix(name, "templatefile") }) {
		if file := m.templateWithPaths(call.Args[0]); file != "" {
			return refuse(e.at(call.NameRange), "the template %s would look for its files in another directory, "+elsewhere, file, m.root.Label)
		}
	}
	return nil
}

// templateWithPaths names a template that an expression may stand for, and that opens files itself.
func (m *module) templateWithPaths(expr hcl.Expression) (found string) {
	start := m.site.path(m.dir)
	if value := m.evaluate(expr, nil); !value.IsMarked() {
		if name, known := stringOf(value); known && path.IsAbs(name) {
			start = path.Clean(name)[1:]
		} else if known {
			start = m.site.path(path.Join(m.root.Dir, name))
		}
	}
	_ = fs.WalkDir(m.site.FS, start, func(name string, entry fs.DirEntry, _ error) error { // The engine reports what it cannot read.
		if entry == nil || entry.IsDir() || configName.MatchString(entry.Name()) {
			return nil
		}
		if src, _ := fs.ReadFile(m.site.FS, name); pathInTemplate.Match(src) {
			found = entry.Name()
			return fs.SkipAll
		}
		return nil
	})
	return found
}
