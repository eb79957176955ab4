package joint

import (
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// hoistImports moves a root's import blocks to the joined root, the only place where the engines allow them. Nothing
// of the root can be referred to from there, so they are written as constants.
func (m *module) hoistImports(root io.Writer) error {
	for b := range m.each("import") {
		b.remove()
		instances, known := m.instances(b.attribute("for_each"))
		for _, each := range instances {
			key := "id"
			if b.attribute(key) == nil {
				key = "identity"
			}
			value := m.valueOf(b.attribute(key), each)
			to, found := m.address(b.target(), each)
			if !known || !found || !isPlain(value) {
				return refuse(b.DefRange, "this import cannot be worked out before the plan: write it from constants and variables that are not sensitive, or apply %s on its own", m.root.Label)
			}
			fmt.Fprintf(root, "import {\n  to = module.%s.%s\n  %s = %s\n}\n", m.root.Name, to, key, literal(value))
		}
	}
	return nil
}

func isPlain(v cty.Value) bool { return v.IsWhollyKnown() && !v.IsNull() && !v.ContainsMarked() }

// target is nil if the import has none that can be read.
func (b block) target() hcl.Expression {
	to := b.attribute("to")
	if to == nil {
		return nil
	} else if !b.file.json {
		return to.Expr
	}
	expr, _ := hclsyntax.ParseExpression([]byte(gjson.ParseBytes(to.Expr.Range().SliceBytes(b.file.src)).Str), "", hcl.InitialPos)
	return expr
}

// address spells an import's target with constant keys.
func (m *module) address(expr hcl.Expression, each map[string]cty.Value) (string, bool) {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return spell(e.Traversal), true
	case *hclsyntax.RelativeTraversalExpr:
		start, ok := m.address(e.Source, each)
		return start + spell(e.Traversal), ok
	case *hclsyntax.IndexExpr:
		start, ok := m.address(e.Collection, each)
		if key := m.evaluate(e.Key, each); ok && isPlain(key) {
			return start + "[" + literal(key) + "]", true
		}
	}
	return "", false
}

func spell(t hcl.Traversal) (text string) {
	for _, step := range t {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			text += s.Name
		case hcl.TraverseAttr:
			text += "." + s.Name
		case hcl.TraverseIndex:
			text += "[" + literal(s.Key) + "]"
		}
	}
	return text
}
