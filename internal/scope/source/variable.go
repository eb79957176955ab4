package source

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"stategraph/internal/scope"
)

// variable is a root module's variable with its value.
type variable struct {
	hash  digest
	given bool
	// value is null if it is missing, invalid or not to be used.
	value cty.Value
	// known is true if value is the variable's own, and assigned if it does not take its default.
	known, assigned bool
}

// Variables is what a root module's variables come to, by name. It holds secrets.
type Variables struct {
	// Values lacks those that are ephemeral, missing or not constant.
	Values map[string]cty.Value
	// Assigned holds those that do not take their defaults.
	Assigned map[string]bool
}

func (all Variables) add(d *decl, v variable) {
	name := strings.TrimPrefix(d.address, scope.Variable.Address(""))
	if all.Assigned[name] = v.assigned; v.known {
		all.Values[name] = v.value
	}
}

// evaluate finds a variable's value. What is wrong with it is for the engine to say, since variables are never pruned.
func (a *assignments) evaluate(d *decl) variable {
	assigned, isAssigned := a.values[strings.TrimPrefix(d.address, string(scope.Variable)+".")]
	v := variable{given: assigned.given, assigned: isAssigned, value: cty.NullVal(cty.DynamicPseudoType)}
	var r record
	r.digest(d.hash())
	if d.is(setEphemeral) {
		v.hash = r.sum()
		return v
	}
	t := typeOf(d)
	expr := assigned.expr
	switch {
	case !isAssigned:
		expr = defaultOf(d)
	case expr != nil:
	case t.literal:
		expr = hcl.StaticExpr(cty.StringVal(assigned.text), hcl.Range{})
	default:
		if parsed, ok := parseExpression(assigned.text); ok {
			expr = parsed
		}
	}
	if value, ok := constantValue(expr); ok {
		v.value, v.known = t.conform(value), true
		r.value(v.value)
	} else if native, ok := expr.(hclsyntax.Expression); ok {
		r.expression(native)
	} else {
		r.text(assigned.text)
	}
	v.hash = r.sum()
	return v
}

func (d *decl) is(flag settingKey) bool {
	value, _, _ := lastSetting(d.blocks, flag)
	return value == "true"
}

func defaultOf(d *decl) hcl.Expression {
	text, b, ok := lastSetting(d.blocks, setDefault)
	switch {
	case !ok:
	case b.file.isJSON():
		if expr, diags := hcljson.ParseExpression([]byte(text), ""); !diags.HasErrors() {
			return expr
		}
	default:
		if expr, ok := parseExpression(text); ok {
			return expr
		}
	}
	return nil
}

// constraint is a variable's type.
type constraint struct {
	cty.Type
	defaults *typeexpr.Defaults
	// literal is true if text from a flag or the environment is a string, and not an expression.
	literal bool
}

func typeOf(d *decl) constraint {
	text, b, ok := lastSetting(d.blocks, setType)
	if !ok {
		return constraint{Type: cty.DynamicPseudoType, literal: true}
	}
	if b.file.isJSON() {
		text = gjson.Parse(text).Str
	}
	if expr, ok := parseExpression(text); ok && isCheap(expr) {
		if t, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr); !diags.HasErrors() {
			return constraint{Type: t, defaults: defaults, literal: t.IsPrimitiveType()}
		}
	}
	return constraint{Type: cty.DynamicPseudoType}
}

// conform converts a value if it can, so that "1" from a flag is the 1 of a file.
func (c constraint) conform(value cty.Value) cty.Value {
	if isVast(value) {
		return value
	}
	if c.defaults != nil && !value.IsNull() {
		value = c.defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, c.Type); err == nil {
		return converted
	}
	return value
}

func constantValue(expr hcl.Expression) (cty.Value, bool) {
	if native, ok := expr.(hclsyntax.Expression); expr == nil || ok && !isCheap(native) {
		return cty.NilVal, false
	}
	value, diags := expr.Value(nil)
	return value, !diags.HasErrors() && value.IsWhollyKnown()
}

// isCheap is false where a short expression can have a vast value.
func isCheap(expr hclsyntax.Expression) bool {
	cheap := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.BinaryOpExpr:
			cheap = false
		case *hclsyntax.LiteralValueExpr:
			cheap = cheap && !isVast(e.Val)
		}
		return nil
	})
	return cheap
}

var vastNumber = regexp.MustCompile(`^[-+]?[\d.]+[eEpP][-+]?\d{4,}$`)

// isVast is true of a value with a number that takes long to write out.
func isVast(value cty.Value) bool {
	const maxExponent = 4096
	for _, v := range cty.DeepValues(value) {
		if text, ok := stringOf(v); ok && vastNumber.MatchString(text) {
			return true
		}
		if v.Type() == cty.Number && !v.IsNull() {
			if exponent := v.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent {
				return true
			}
		}
	}
	return false
}

// mentions lists the strings in a variable's value that may be paths.
func (l *loader) mentions(value cty.Value) []use {
	var uses []use
	for _, element := range cty.DeepValues(value) {
		if text, ok := stringOf(element); ok && l.mayBePath(literalPattern(text)) {
			uses = append(uses, use{mentioned, literalPattern(text)})
		}
	}
	return uses
}
