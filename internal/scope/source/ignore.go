package source

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// ignoresChanges reports whether a resource ignores changes to the whole of an argument.
func ignoresChanges(b *hclsyntax.Block, name string) bool {
	for _, nested := range b.Body.Blocks {
		attr := nested.Body.Attributes["ignore_changes"]
		if nested.Type != "lifecycle" || attr == nil || name == "count" || name == "for_each" {
			continue
		}
		list, ok := attr.Expr.(*hclsyntax.TupleConsExpr)
		if !ok {
			return hcl.ExprAsKeyword(unquoted(attr.Expr)) == "all"
		}
		return slices.ContainsFunc(list.Exprs, func(e hclsyntax.Expression) bool { return hcl.ExprAsKeyword(unquoted(e)) == name })
	}
	return false
}

// ignoredKeys finds the values to which a resource ignores changes by their keys, as with tags["Created"].
func ignoredKeys(b *hclsyntax.Block) (values []hcl.Range) {
	for _, nested := range b.Body.Blocks {
		attr := nested.Body.Attributes["ignore_changes"]
		if nested.Type != "lifecycle" || attr == nil {
			continue
		}
		list, _ := hcl.ExprList(attr.Expr)
		for _, element := range list {
			traversal, _ := hcl.AbsTraversalForExpr(element)
			if names := leadingNames(traversal); len(traversal) == 2 && len(names) == 2 && b.Body.Attributes[names[0]] != nil {
				values = append(values, valuesAt(b.Body.Attributes[names[0]].Expr, names[1])...)
			}
		}
	}
	return values
}

// valuesAt finds what an object, or a merge of objects, has written under a key.
func valuesAt(expr hclsyntax.Expression, key string) (values []hcl.Range) {
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			if keyOf(item) == key {
				values = append(values, item.ValueExpr.Range())
			}
		}
	case *hclsyntax.FunctionCallExpr:
		if functionName(e) == "merge" {
			for _, arg := range e.Args {
				values = append(values, valuesAt(arg, key)...)
			}
		}
	}
	return values
}

// keyOf is empty for a key that is not constant.
func keyOf(item hclsyntax.ObjectConsItem) string {
	quoted, _ := constantString(hcl.UnwrapExpression(item.KeyExpr).(hclsyntax.Expression))
	return cmp.Or(quoted, hcl.ExprAsKeyword(item.KeyExpr))
}

// plansNoChange reports whether a new value of an expression would go unnoticed.
func (s *scanner) plansNoChange(expr hclsyntax.Expression) bool {
	return s.inert || slices.ContainsFunc(s.ignored, expr.Range().Overlaps)
}
