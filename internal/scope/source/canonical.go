package source

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file records syntax trees without their layout, to be hashed.

var operations = []*hclsyntax.Operation{
	hclsyntax.OpLogicalOr, hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalNot, hclsyntax.OpEqual, hclsyntax.OpNotEqual,
	hclsyntax.OpGreaterThan, hclsyntax.OpGreaterThanOrEqual, hclsyntax.OpLessThan, hclsyntax.OpLessThanOrEqual,
	hclsyntax.OpAdd, hclsyntax.OpSubtract, hclsyntax.OpMultiply, hclsyntax.OpDivide, hclsyntax.OpModulo, hclsyntax.OpNegate,
}

func hashBlock(b *hclsyntax.Block) digest {
	r := make(record, 0, 256)
	r.block(b)
	return r.sum()
}

func hashExpression(expr hclsyntax.Expression) digest {
	var r record
	r.expression(expr)
	return r.sum()
}

// block keeps the order of nested blocks, which can matter, and not that of arguments.
func (r *record) block(b *hclsyntax.Block) {
	r.text(b.Type)
	r.number(len(b.Labels))
	for _, label := range b.Labels {
		r.text(label)
	}
	r.number(len(b.Body.Attributes))
	for _, attr := range attributes(b.Body) {
		r.text(attr.Name)
		r.expression(attr.Expr)
	}
	r.number(len(b.Body.Blocks))
	for _, nested := range b.Body.Blocks {
		r.block(nested)
	}
}

// attributes lists a body's arguments by name.
func attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	attrs := make([]*hclsyntax.Attribute, 0, len(body.Attributes))
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attrs = append(attrs, body.Attributes[name])
	}
	return attrs
}

func (r *record) expression(expr hclsyntax.Expression) { _ = hclsyntax.Walk(expr, recorder{r}) }

type recorder struct{ *record }

func (r recorder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if isLayout(node) {
		return nil
	}
	r.text(reflect.TypeOf(node).String())
	switch e := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		r.value(e.Val)
	case *hclsyntax.ScopeTraversalExpr:
		r.traversal(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		r.traversal(e.Traversal)
	case *hclsyntax.FunctionCallExpr:
		r.text(e.Name)
		r.flag(e.ExpandFinal)
	case *hclsyntax.BinaryOpExpr:
		r.number(slices.Index(operations, e.Op))
	case *hclsyntax.UnaryOpExpr:
		r.number(slices.Index(operations, e.Op))
	case *hclsyntax.ObjectConsKeyExpr:
		r.text(hcl.ExprAsKeyword(e.Wrapped))
		r.flag(e.ForceNonLiteral)
	case *hclsyntax.ForExpr:
		r.text(e.KeyVar)
		r.text(e.ValVar)
		r.flag(e.KeyExpr != nil)
		r.flag(e.Group)
	}
	return nil
}

func (r recorder) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if !isLayout(node) {
		r.text("")
	}
	return nil
}

// isLayout is true of parentheses, and of the empty strings that a heredoc's indentation leaves.
func isLayout(node hclsyntax.Node) bool {
	switch e := node.(type) {
	case *hclsyntax.ParenthesesExpr:
		return true
	case *hclsyntax.LiteralValueExpr:
		text, ok := stringOf(e.Val)
		return ok && text == ""
	default:
		return false
	}
}

func (r *record) traversal(traversal hcl.Traversal) {
	r.number(len(traversal))
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			r.text(step.Name)
		case hcl.TraverseAttr:
			r.text(step.Name)
		case hcl.TraverseIndex:
			r.text("[")
			r.value(step.Key)
		}
	}
}

func (r *record) value(v cty.Value) {
	switch t := v.Type(); {
	case v.IsNull() || !v.IsKnown():
		r.text("null")
	case t == cty.String:
		r.text("string")
		r.text(v.AsString())
	case t == cty.Number:
		r.text("number")
		r.text(v.AsBigFloat().Text('p', 0)) // Exact, and short however large the exponent.
	case t == cty.Bool:
		r.text("bool")
		r.flag(v.True())
	default:
		r.text("collection")
		r.flag(t.IsMapType() || t.IsObjectType())
		r.number(v.LengthInt())
		for key, element := range v.Elements() {
			if !t.IsSetType() {
				r.value(key)
			}
			r.value(element)
		}
	}
}

func stringOf(v cty.Value) (string, bool) {
	if v.Type() != cty.String || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	return v.AsString(), true
}
