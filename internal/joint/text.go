package joint

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// text is a file, or the template in a string of a JSON file, with the changes to make to it.
type text struct {
	src   []byte
	json  bool
	edits []edit
}

// edit replaces some bytes by others or, if inner is set, by that as a JSON string.
type edit struct {
	start, end int
	with       string
	inner      *text
}

func (t *text) replace(r hcl.Range, with string) {
	t.edits = append(t.edits, edit{start: r.Start.Byte, end: r.End.Byte, with: with})
}

func (t *text) insert(at hcl.Pos, with string) { t.replace(hcl.Range{Start: at, End: at}, with) }

// render drops the edits that lie within an earlier one.
func (t *text) render() (out []byte) {
	done := 0
	for _, e := range slices.SortedStableFunc(slices.Values(t.edits), func(a, b edit) int { return cmp.Compare(a.start, b.start) }) {
		if e.start < done || e.inner != nil && len(e.inner.edits) == 0 {
			continue
		}
		with := []byte(e.with)
		if e.inner != nil {
			with, _ = json.Marshal(string(e.inner.render())) // A string always encodes.
		}
		out, done = append(append(out, t.src[done:e.start]...), with...), e.end
	}
	return append(out, t.src[done:]...)
}

// remove leaves the lines of what follows as they were. In JSON it makes the block a comment.
func (b block) remove() {
	if b.native == nil {
		b.file.replace(b.TypeRange, `"//"`)
		return
	}
	whole := b.native.Range()
	b.file.replace(whole, strings.Repeat("\n", whole.End.Line-whole.Start.Line))
}

// expression is an attribute's value or, in JSON, one string of it.
type expression struct {
	hclsyntax.Expression
	// name is the attribute's, and block the type of the top-level block that it is in.
	name, block string
	text        *text
	// within is where a string of a JSON file is reported.
	within *hcl.Range
	// runs is true in a local-exec provisioner, and inert where no provider gets the value.
	runs, inert bool
}

// at is the position of a part of the expression.
func (e expression) at(part hcl.Range) hcl.Range { return *cmp.Or(e.within, &part) }

// expressions lists them once, so that all edits to a string of a JSON file meet in one text.
func (m *module) expressions() []expression {
	if m.listed != nil {
		return m.listed
	}
	for _, b := range m.blocks {
		inert := b.isInert(m.resolved)
		for _, e := range b.expressions() {
			e.block, e.inert = b.Type, inert
			m.listed = append(m.listed, e)
		}
	}
	return m.listed
}

func (b block) expressions() (all []expression) {
	if b.native != nil {
		return nativeExpressions(b.native.Body, b.file, false)
	}
	attrs, _ := b.Body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attrs)) {
		where := attrs[name].Expr.Range()
		value := gjson.ParseBytes(where.SliceBytes(b.file.src))
		value.Index = 0
		eachString(value, func(s gjson.Result) {
			inner, start := &text{src: []byte(s.Str)}, where.Start.Byte+s.Index
			if template, diags := hclsyntax.ParseTemplate(inner.src, "", hcl.InitialPos); !diags.HasErrors() {
				b.file.edits = append(b.file.edits, edit{start: start, end: start + len(s.Raw), inner: inner})
				all = append(all, expression{Expression: template, name: name, text: inner, within: &where})
			}
		})
	}
	return all
}

func nativeExpressions(body *hclsyntax.Body, file *text, runs bool) (all []expression) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		all = append(all, expression{Expression: body.Attributes[name].Expr, name: name, text: file, runs: runs})
	}
	for _, inner := range body.Blocks {
		all = append(all, nativeExpressions(inner.Body, file, inner.Type == "provisioner" && slices.Contains(inner.Labels, localExec))...)
	}
	return all
}

// eachString visits the keys too, which are also templates.
func eachString(v gjson.Result, visit func(gjson.Result)) {
	switch v.Type {
	case gjson.String:
		visit(v)
	case gjson.JSON:
		for key, member := range v.ForEach {
			eachString(key, visit)
			eachString(member, visit)
		}
	default:
	}
}

// literal spells a known value in HCL.
func literal(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

func quote(s string) string { return literal(cty.StringVal(s)) }

// step is the name at a place in a traversal, however it is spelled, or "".
func step(t hcl.Traversal, n int) string {
	if n >= len(t) {
		return ""
	}
	switch s := t[n].(type) {
	case hcl.TraverseRoot:
		return s.Name
	case hcl.TraverseAttr:
		return s.Name
	case hcl.TraverseIndex:
		name, _ := stringOf(s.Key)
		return name
	default:
		return ""
	}
}

// head is the first two names of a traversal, as in path.module or var.region.
func head(t hcl.Traversal) string { return step(t, 0) + "." + step(t, 1) }
