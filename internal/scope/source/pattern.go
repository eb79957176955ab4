package source

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// pattern is what the syntax alone says of a string: its text, with these marks. No real path has them.
type pattern string

const (
	// symbolMark stands on both sides of a name, such as local.dir, whose value belongs there.
	symbolMark = "\x00"
	// anything stands for text that is not known.
	anything = "\x01"
	// anchor stands before the value of path.module, path.root or path.cwd.
	anchor = "\x02"
	// madeAbsolute stands after a path that the engine makes absolute. It is kept relative, so that hashes do not
	// depend on where the tree lies.
	madeAbsolute = "\x03"

	marks = symbolMark + anything + anchor + madeAbsolute
)

func literalPattern(text string) pattern {
	if len(text) > maxPathBytes || strings.ContainsAny(text, marks) {
		return anything
	}
	return pattern(text)
}

// patternOf describes a string, and notes the expressions that are thereby accounted for.
func (s *scanner) patternOf(expr hclsyntax.Expression) pattern {
	var p pattern
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		text, ok := stringOf(e.Val)
		if !ok {
			return anything
		}
		return literalPattern(text)
	case *hclsyntax.ParenthesesExpr:
		return s.patternOf(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.patternOf(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		p = s.joined(e.Parts, "")
	case *hclsyntax.ScopeTraversalExpr:
		p = s.symbol(e)
	case *hclsyntax.FunctionCallExpr:
		p = s.result(e)
	default:
		return anything
	}
	s.described[expr] = true
	return p
}

func (s *scanner) joined(parts []hclsyntax.Expression, separator pattern) pattern {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = string(s.patternOf(part))
	}
	return pattern(strings.Join(texts, string(separator)))
}

func (s *scanner) symbol(e *hclsyntax.ScopeTraversalExpr) pattern {
	names := leadingNames(e.Traversal)
	if len(names) != len(e.Traversal) || s.isBound(names[0]) {
		return anything
	}
	name := strings.Join(names, ".")
	switch {
	case name == "path.root":
		return anchor + "."
	case name == "path.cwd":
		return anchor + "." + madeAbsolute
	case name == "tofu.workspace":
		name = "terraform.workspace"
	case name == "path.module", name == "terraform.workspace":
	case len(names) == 2 && (names[0] == "local" || names[0] == "var"):
	case len(names) == 4 && names[0] == "data" && names[3] == "output_path":
		name = strings.Join(names[:3], ".")
	default:
		return anything
	}
	return pattern(symbolMark + name + symbolMark)
}

// result describes what a function returns.
func (s *scanner) result(call *hclsyntax.FunctionCallExpr) pattern {
	if call.ExpandFinal || len(call.Args) == 0 {
		return anything
	}
	switch functionName(call) {
	case "pathexpand", "tostring":
		return s.patternOf(call.Args[0])
	case "abspath":
		return s.patternOf(call.Args[0]) + madeAbsolute
	case "dirname":
		if p := s.patternOf(call.Args[0]); strings.HasSuffix(string(p), madeAbsolute) {
			return p + "/.." + madeAbsolute
		}
		delete(s.described, call.Args[0])
	case "basename":
		s.patternOf(call.Args[0]) // A directory's name, as in a tag, is no path to it.
	case "format":
		return s.formatted(call.Args[0], call.Args[1:])
	case "join":
		separator, constant := constantString(call.Args[0])
		if list, ok := call.Args[len(call.Args)-1].(*hclsyntax.TupleConsExpr); ok && constant && len(call.Args) == 2 && separator == "/" {
			s.described[call.Args[0]] = true
			return s.joined(list.Exprs, "/")
		}
	}
	return anything
}

// formatted follows a format as far as its verbs are all %s.
func (s *scanner) formatted(format hclsyntax.Expression, args []hclsyntax.Expression) pattern {
	rest := string(s.patternOf(format))
	if strings.ContainsAny(rest, anything) || strings.Contains(strings.ReplaceAll(rest, symbolMark+"path.module"+symbolMark, ""), symbolMark) {
		delete(s.described, format) // What is not known may hold verbs.
		return anything
	}
	var p pattern
	for {
		text, verb, found := strings.Cut(rest, "%")
		p += pattern(text)
		if !found {
			return p
		}
		if !strings.HasPrefix(verb, "s") || len(args) == 0 || len(p) > maxPathBytes {
			return p + anything
		}
		p += s.patternOf(args[0])
		rest, args = verb[1:], args[1:]
	}
}

func functionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// constantString gives the text of a quoted string without interpolations.
func constantString(expr hclsyntax.Expression) (string, bool) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return stringOf(e.Val)
	case *hclsyntax.ParenthesesExpr:
		return constantString(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return constantString(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		var whole strings.Builder
		for _, part := range e.Parts {
			text, ok := constantString(part)
			if !ok {
				return "", false
			}
			whole.WriteString(text)
		}
		return whole.String(), true
	default:
		return "", false
	}
}

func isTrue(expr hclsyntax.Expression) bool {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.RawEquals(cty.True) {
		return true
	}
	text, _ := constantString(expr)
	return text == "true"
}

// expand replaces a pattern's symbols by their values.
func (p pattern) expand(value func(symbol string) pattern) pattern {
	if !strings.Contains(string(p), symbolMark) {
		return p
	}
	var out strings.Builder
	isSymbol := false
	for part := range strings.SplitSeq(string(p), symbolMark) {
		if isSymbol {
			part = string(value(part))
		}
		if out.WriteString(part); out.Len() > maxPathBytes {
			return pattern(out.String()[:maxPathBytes]) + anything
		}
		isSymbol = !isSymbol
	}
	return pattern(out.String())
}

// known gives the text with which an expanded pattern starts, and whether that is all of it.
func (p pattern) known() (text string, exact bool) {
	if !strings.ContainsAny(string(p), marks) {
		return string(p), true
	}
	text, _, open := strings.Cut(string(p), anything)
	text = strings.ReplaceAll(strings.ReplaceAll(text, anchor, ""), madeAbsolute+"/", "/")
	if before, after, found := strings.Cut(text, madeAbsolute); found {
		if strings.Trim(after, madeAbsolute) != "" {
			return before + "/../", false // It lengthens the directory's own name.
		}
		if text = before; open {
			text += "/"
		}
	}
	return text, !open
}
