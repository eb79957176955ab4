package joint

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// manifest is where an init lists the modules that it has installed.
const manifest = ".terraform/modules/modules.json"

// CheckModules follows an init. It refuses what would come out otherwise than in a plan of its own root, in the
// modules that the roots call. Those are not rewritten, since roots may share them.
func (j *Joint) CheckModules() error {
	var installed struct{ Modules []struct{ Key, Dir string } }
	data, err := fs.ReadFile(j.site.FS, j.site.path(manifest))
	if err == nil {
		err = json.Unmarshal(data, &installed)
	}
	if err != nil {
		return fmt.Errorf("read the list of installed modules: %w", err)
	}
	checked := map[[2]string]bool{}
	for _, entry := range installed.Modules {
		name, _, called := strings.Cut(entry.Key, ".")
		n := slices.IndexFunc(j.modules, func(m *module) bool { return m.root.Name == name })
		if !called || n < 0 || checked[[2]string{name, entry.Dir}] {
			continue
		}
		checked[[2]string{name, entry.Dir}] = true
		m, err := readModule(j.site, j.modules[n].root, path.Clean(entry.Dir))
		if err == nil {
			err = m.checkCalled()
		}
		if err == nil {
			err = j.refuseBuriedReads(m, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *module) checkCalled() error {
	for _, e := range m.expressions() {
		if err := m.checkReferences(e); err != nil {
			return err
		}
		if m.root.atHome() {
			continue
		}
		if err := m.refuseAway(e); err != nil {
			return err
		}
		for _, call := range calls(e.Expression, fileFunction.MatchString) {
			if !m.isAnchored(call.Args[0]) {
				return refuse(e.at(call.NameRange), "this path does not start with path.module, so it may be opened in another directory, "+elsewhere, m.root.Label)
			}
		}
	}
	if commands := m.commands(); len(commands) > 0 && !m.root.atHome() {
		return refuse(commands[0].DefRange, "a module's command would run in another directory, "+elsewhere, m.root.Label)
	}
	return m.refuseLeaks()
}

func (m *module) checkReferences(e expression) error {
	opened := filePaths(e.Expression)
	for _, t := range e.Variables() {
		at, kept := e.at(t.SourceRange()), !e.runs && !opened.hold(t.SourceRange())
		switch name := head(t); {
		case name == "terraform.workspace" && m.root.Workspace != m.site.Workspace:
			return refuse(at, "terraform.workspace would be that of the first directory, %q: name %s first, or apply it on its own", m.site.Workspace, m.root.Label)
		case name == "path.module" && kept && m.isDownloaded():
			return refuse(at, "a downloaded module lies at another path in a plan of several states, and this value may end up in the state: apply %s on its own", m.root.Label)
		case name == "path.module" && kept && m.ownDir() != m.dir, name == "path.root" && !m.root.atHome():
			return refuse(at, "%s would be another path than in a plan of its own, "+elsewhere, name, m.root.Label)
		}
	}
	return nil
}

// isAnchored reports a path that is right from any working directory.
func (m *module) isAnchored(expr hclsyntax.Expression) bool {
	if name, _ := stringOf(m.evaluate(expr, nil)); path.IsAbs(name) {
		return true
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return len(e.Parts) > 0 && m.isAnchored(e.Parts[0])
	case *hclsyntax.TemplateWrapExpr:
		return m.isAnchored(e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return head(e.Traversal) == "path.module"
	default:
		return false
	}
}
