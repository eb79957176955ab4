package joint

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// secret marks what comes of a sensitive variable.
const secret = "sensitive"

// functions are those that do here exactly what they do in the engines. Any other gives an unknown value.
var functions = map[string]function.Function{
	"concat": stdlib.ConcatFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc, "lookup": stdlib.LookupFunc,
	"lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "split": stdlib.SplitFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring": stdlib.MakeToFunc(cty.String),
}

func (m *module) learnVariables() {
	for _, d := range m.declared("variable") {
		if value, known := m.root.Values[d.name()]; known && d.is("sensitive") {
			m.values["var."+d.name()] = value.Mark(secret)
		} else if known {
			m.values["var."+d.name()] = value
		}
	}
}

// evaluate finds what an expression comes to in a plan of the root alone, as far as the configuration says. each is
// nil outside a block with for_each.
func (m *module) evaluate(expr hcl.Expression, each map[string]cty.Value) cty.Value {
	members := map[string]map[string]cty.Value{}
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	for _, t := range expr.Variables() {
		switch kind := step(t, 0); {
		case kind == "each" && each != nil:
			members[kind] = each
		case kind == "var" || kind == "local" || kind == "path" || kind == "terraform":
			if members[kind] == nil {
				members[kind] = map[string]cty.Value{}
			}
			members[kind][step(t, 1)] = m.value(head(t))
		default:
			ctx.Variables[kind] = cty.DynamicVal
		}
	}
	for kind, values := range members {
		ctx.Variables[kind] = cty.ObjectVal(values)
	}
	value, _ := expr.Value(ctx) // What cannot be worked out is unknown.
	return value
}

func (m *module) value(address string) cty.Value {
	if value, done := m.values[address]; done {
		return value
	}
	switch address {
	case "path.root":
		return cty.StringVal(".")
	case "path.module":
		return cty.StringVal(m.ownDir())
	case "terraform.workspace":
		return cty.StringVal(m.root.Workspace)
	}
	m.values[address] = cty.DynamicVal // This also ends a cycle.
	if name, isLocal := strings.CutPrefix(address, "local."); isLocal && m.locals[name] != nil {
		m.values[address] = m.evaluate(m.locals[name].Expr, nil)
	}
	return m.values[address]
}

// valueOf is null for an attribute that is not there.
func (m *module) valueOf(attr *hcl.Attribute, each map[string]cty.Value) cty.Value {
	if attr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return m.evaluate(attr.Expr, each)
}

// instances returns "each" for every instance of a block. That is one nil if it has no for_each, or one that is unknown.
func (m *module) instances(forEach *hcl.Attribute) (all []map[string]cty.Value, known bool) {
	value := m.valueOf(forEach, nil)
	if value.IsNull() || value.ContainsMarked() || !value.IsWhollyKnown() || !value.CanIterateElements() {
		return []map[string]cty.Value{nil}, forEach == nil
	}
	for key, element := range value.Elements() {
		all = append(all, map[string]cty.Value{"key": key, "value": element})
	}
	return all, true
}

// localSource returns the directory that a module call names, from the working directory, or "" for another source.
func (m *module) localSource(call declaration) (string, error) {
	source, known := stringOf(m.valueOf(call.attribute("source"), nil))
	switch {
	case !known && m.isRoot():
		return "", refuse(call[0].DefRange, "the source of this module cannot be worked out before the plan: write it out, or from variables")
	case !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../"):
		return "", nil
	case m.site.path(path.Join(m.dir, source)) == m.site.Dir:
		return "", refuse(call[0].DefRange, "this calls the first directory as a module, but the engine runs there: name another first")
	default:
		return path.Join(m.dir, source), nil
	}
}

func stringOf(v cty.Value) (string, bool) {
	if v, _ = v.Unmark(); v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
		return v.AsString(), true
	}
	return "", false
}

// membersOf is nil for what is not an object or a map. Each has the marks of the whole.
func membersOf(v cty.Value) map[string]cty.Value {
	v, marks := v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.Type().IsObjectType() && !v.Type().IsMapType() {
		return nil
	}
	members := map[string]cty.Value{}
	for name, member := range v.AsValueMap() {
		members[name] = member.WithMarks(marks)
	}
	return members
}
