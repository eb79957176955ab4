package joint

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var (
	// inertBlocks and inertResources keep a path without opening it.
	inertBlocks    = []string{"terraform", "locals", "variable", "output", "import"}
	inertResources = []string{"terraform_data", "null_resource"}
	// written are the attributes by which providers are told of files that need not exist yet.
	written = []string{"filename", "output_path"}
)

// refuseLeaks refuses a relative path that may reach a provider. That would open it from the working directory, and
// it cannot be rewritten, since the state keeps it.
func (m *module) refuseLeaks() error {
	if m.root.atHome() {
		return nil
	}
	for _, e := range m.expressions() {
		if e.inert || e.runs || e.name == "source" && e.block == "module" {
			continue
		}
		if at, leaks := m.leak(e, map[string]bool{}); leaks {
			return refuse(at, "a provider would look for this relative path in another directory, "+elsewhere, m.root.Label)
		}
	}
	return nil
}

func (b block) isInert(resolved []string) bool {
	if b.Type != "resource" {
		return slices.Contains(inertBlocks, b.Type) || slices.Contains(resolved, b.Type+"."+strings.Join(b.Labels, "."))
	}
	uploads := func(provisioner block) bool { return provisioner.Labels[0] != localExec }
	return slices.Contains(inertResources, b.Labels[0]) && !slices.ContainsFunc(b.inner("provisioner", "type"), uploads)
}

// leak finds a relative path in the value of an expression, or of the locals that it uses and that are not yet seen.
func (m *module) leak(e expression, seen map[string]bool) (at hcl.Range, found bool) {
	harmless := filePaths(e.Expression)
	_ = hclsyntax.VisitAll(e.Expression, func(node hclsyntax.Node) hcl.Diagnostics {
		t, isTemplate := node.(*hclsyntax.TemplateExpr)
		if found || !isTemplate || harmless.hold(t.Range()) {
			return nil
		}
		switch text, whole := m.prefix(t); {
		case m.isShared(text):
			harmless = append(harmless, t.Range())
		case m.isOwnPath(text, whole), t == e.Expression && slices.Contains(written, e.name) && text != "" && !path.IsAbs(text):
			at, found = e.at(t.Range()), true
		}
		return nil
	})
	for _, t := range e.Variables() {
		if name := head(t); !found && !harmless.hold(t.SourceRange()) && !seen[name] {
			seen[name] = true
			at, found = e.at(t.SourceRange()), m.leaksThrough(t, seen)
		}
	}
	return at, found
}

func (m *module) leaksThrough(t hcl.Traversal, seen map[string]bool) bool {
	switch step(t, 0) {
	case "path":
		return !m.isShared(m.ownDir()) || head(t) != "path.module"
	case "var":
		return m.holdsPath(m.value(head(t)))
	case "local":
		return slices.ContainsFunc(m.expressions(), func(e expression) bool {
			if e.block != "locals" || e.name != step(t, 1) {
				return false
			}
			_, found := m.leak(e, seen)
			return found
		})
	default:
		return false
	}
}

// isShared reports a path that leads to the same place from the root's directory as from the working directory.
func (m *module) isShared(name string) bool {
	return strings.HasPrefix(path.Clean(name), "../") && m.site.path(name) == m.site.path(path.Join(m.root.Dir, name))
}

// isOwnPath reports a text that looks like a path from the root's directory. A word that happens to name a
// subdirectory does not.
func (m *module) isOwnPath(text string, whole bool) bool {
	if text == "" || path.IsAbs(text) || m.isShared(text) {
		return false
	}
	if strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") {
		return true
	}
	info, err := fs.Stat(m.site.FS, m.site.path(path.Join(m.root.Dir, text)))
	return err == nil && (whole && !info.IsDir() || strings.Contains(text, "/"))
}

// prefix is the start of a template's value, as far as that is known.
func (m *module) prefix(t *hclsyntax.TemplateExpr) (text string, whole bool) {
	for _, part := range t.Parts {
		s, known := stringOf(m.evaluate(part, nil))
		if !known {
			return text, false
		}
		text += s
	}
	return text, true
}

// holdsPath reports whether any string in a value is a path of the root's own.
func (m *module) holdsPath(value cty.Value) bool {
	value, _ = value.UnmarkDeep()
	for _, part := range cty.DeepValues(value) {
		if s, ok := stringOf(part); ok && m.isOwnPath(s, true) {
			return true
		}
	}
	return false
}
