package source

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// member says which block a JSON object is the body of.
type member struct {
	blockType string
	labels    []string
	// inArray is true if it is an array's element, and not a property's value.
	inArray bool
}

// nestedLabels counts the labels of the nested blocks that matter, by their parent's type. Without a provider's schema
// other nested blocks cannot be told from objects, and need not be.
var nestedLabels = map[string]map[string]int{
	"resource":  {"lifecycle": 0},
	"data":      {"lifecycle": 0},
	"ephemeral": {"lifecycle": 0},
	"variable":  {"validation": 0},
	"check":     {"data": 2, "assert": 0},
	"terraform": {"required_providers": 0, "provider_meta": 1, "backend": 1, "cloud": 0, "encryption": 0},
}

const jsonComment = "//"

// splitJSON finds the bodies of a file's blocks. What has the wrong shape stays in a pruned file, for the engine to refuse.
func splitJSON(src []byte) ([]chunk, hcl.Diagnostics) {
	if diags := checkJSONDepth(src); diags != nil {
		return nil, diags
	}
	if !json.Valid(src) {
		if _, diags := hcljson.Parse(src, ""); diags.HasErrors() {
			return nil, diags
		}
	}
	var chunks []chunk
	root := gjson.Parse(string(src))
	root.Index = len(src) - len(root.Raw)
	eachProperty(root, func(key, value gjson.Result) {
		labels, known := labelsOf[key.Str]
		switch {
		case known:
			eachBody(value, len(labels), member{blockType: key.Str}, func(m member, body gjson.Result) {
				chunks = append(chunks, chunk{start: body.Index, end: body.Index + len(body.Raw), member: &m})
			})
		case key.Str != jsonComment:
			chunks = append(chunks, chunk{start: key.Index, end: key.Index, member: &member{blockType: key.Str}})
		}
	})
	return chunks, nil
}

// eachProperty visits the properties of an object, or of an array of objects.
func eachProperty(object gjson.Result, visit func(key, value gjson.Result)) {
	if !object.IsObject() && !object.IsArray() {
		return
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if object.IsObject() {
			visit(key, value)
		} else if value.IsObject() {
			eachProperty(value, visit)
		}
		return true
	})
}

// eachBody visits the bodies under so many levels of labels.
func eachBody(value gjson.Result, labels int, m member, visit func(member, gjson.Result)) {
	switch {
	case labels > 0:
		eachProperty(value, func(key, value gjson.Result) {
			inner := m
			inner.labels = append(slices.Clip(m.labels), key.Str)
			eachBody(value, labels-1, inner, visit)
		})
	case value.IsObject():
		visit(m, value)
	case value.IsArray():
		m.inArray = true
		value.ForEach(func(_, body gjson.Result) bool {
			if body.IsObject() || body.IsArray() {
				visit(m, body)
			}
			return true
		})
	}
}

// parse reads a body as if it were in native syntax.
func (m member) parse(src []byte) ([]block, hcl.Diagnostics) {
	var t translator
	b := t.block(m, gjson.ParseBytes(src))
	x := extractor{src: src, json: true}
	x.block(b)
	return x.blocks, t.diags
}

// translator turns JSON into native syntax trees.
type translator struct{ diags hcl.Diagnostics }

func (t *translator) block(m member, value gjson.Result) *hclsyntax.Block {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	eachProperty(value, func(key, value gjson.Result) {
		if labels, ok := nestedLabels[m.blockType][key.Str]; ok {
			eachBody(value, labels, member{blockType: key.Str}, func(m member, value gjson.Result) {
				body.Blocks = append(body.Blocks, t.block(m, value))
			})
			return
		}
		if key.Str == jsonComment {
			return
		}
		expr := t.expression(value)
		if earlier, ok := body.Attributes[key.Str]; ok { // A repeated nested block.
			if m.blockType == "locals" {
				t.diags = append(t.diags, mistakeAt(key.Index, "local."+key.Str+" is declared twice", "remove or rename one")...)
			}
			expr = &hclsyntax.TupleConsExpr{Exprs: []hclsyntax.Expression{earlier.Expr, expr}}
		}
		body.Attributes[key.Str] = &hclsyntax.Attribute{
			Name: key.Str, Expr: expr, SrcRange: span(key.Index, value.Index+len(value.Raw)), EqualsRange: span(value.Index, value.Index),
		}
	})
	whole := span(value.Index, value.Index+len(value.Raw))
	return &hclsyntax.Block{Type: m.blockType, Labels: m.labels, Body: body, TypeRange: whole, CloseBraceRange: whole}
}

func span(start, end int) hcl.Range {
	return hcl.Range{Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}

func (t *translator) expression(value gjson.Result) hclsyntax.Expression {
	switch {
	case value.IsObject():
		object := &hclsyntax.ObjectConsExpr{}
		eachProperty(value, func(key, value gjson.Result) {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: t.expression(key), ValueExpr: t.expression(value)})
		})
		return object
	case value.IsArray():
		tuple := &hclsyntax.TupleConsExpr{}
		value.ForEach(func(_, element gjson.Result) bool {
			tuple.Exprs = append(tuple.Exprs, t.expression(element))
			return true
		})
		return tuple
	case value.Type == gjson.String:
		return t.template(value)
	case value.IsBool():
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(value.Bool())}
	default:
		number, err := cty.ParseNumberVal(value.Raw)
		if err != nil {
			number = cty.NullVal(cty.DynamicPseudoType)
		}
		return &hclsyntax.LiteralValueExpr{Val: number}
	}
}

// template takes a string that is no valid template literally, as the engine does in a description or a default.
func (t *translator) template(value gjson.Result) hclsyntax.Expression {
	if strings.Contains(value.Str, "${") || strings.Contains(value.Str, "%{") {
		expr, diags := parseTemplate([]byte(value.Str))
		if !diags.HasErrors() {
			return expr
		}
		if isPastLimit(diags) {
			t.diags = append(t.diags, pastLimit(value.Index, diags[0].Summary)...)
		}
	}
	return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{&hclsyntax.LiteralValueExpr{Val: cty.StringVal(value.Str)}}}
}

// dropStrayCommas makes JSON valid again, in place, after members were blanked.
func dropStrayCommas(src []byte) []byte {
	out := src[:0]
	comma, last := -1, byte(0) // where in out a comma awaits its value, and the last byte that is not a space
	for i := 0; i < len(src); i++ {
		c, start := src[i], i
		switch {
		case c <= ' ':
			out = append(out, c)
			continue
		case c == ',' && bytes.IndexByte([]byte("{[,"), last) >= 0:
			continue
		case c == ',':
			comma = len(out)
		case last == ',' && (c == '}' || c == ']'):
			out[comma] = ' '
		case c == '"':
			i = endOfString(src, i)
		}
		out, last = append(out, src[start:i+1]...), c
	}
	return out
}
