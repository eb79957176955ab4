package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stategraph/internal/scope"
)

// scanner gathers the references and the paths in a block's expressions.
type scanner struct {
	block
	// lenient is true where the engine may not take a traversal for a reference.
	lenient bool
	// inert is true where a new value plans no change, as in a provisioner.
	inert bool
	// ignored holds the values of which the same is true by their keys.
	ignored []hcl.Range
	// iterators are those of the enclosing dynamic blocks, and bound the names of the enclosing for expressions.
	iterators []string
	bound     []map[string]struct{}
	// described holds the expressions that are part of a pattern already.
	described map[hclsyntax.Expression]bool
}

func newScanner(b block, lenient bool) *scanner {
	return &scanner{block: b, lenient: lenient, described: map[hclsyntax.Expression]bool{}}
}

var fileFunctions = map[string]usage{
	"file": read, "filebase64": read, "filebase64sha256": read, "filebase64sha512": read, "filemd5": read,
	"filesha1": read, "filesha256": read, "filesha512": read, "fileexists": probed, "fileset": globbed,
	"templatefile": rendered, "templatestring": evaluated,
}

var volatileFunctions = []string{"bcrypt", "plantimestamp", "timestamp", "uuid"}

func (s *scanner) scan(expr hclsyntax.Expression) { _ = hclsyntax.Walk(expr, s) }

func (s *scanner) scanLeniently(scan func()) {
	was := s.lenient
	s.lenient = true
	scan()
	s.lenient = was
}

func (s *scanner) scanInert(inert bool, scan func()) {
	was := s.inert
	s.inert = was || inert
	scan()
	s.inert = was
}

// Enter implements [hclsyntax.Walker].
func (s *scanner) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch e := node.(type) {
	case hclsyntax.ChildScope:
		s.bound = append(s.bound, e.LocalNames)
	case *hclsyntax.ScopeTraversalExpr:
		s.refer(e.Traversal)
		if e.Traversal.RootName() == "path" {
			s.mention(e)
		}
	case *hclsyntax.TemplateExpr:
		s.mention(e)
	case *hclsyntax.LiteralValueExpr:
		// An escaped template, which templatestring may render.
		if text, _ := stringOf(e.Val); mayRead([]byte(text)) {
			uses, _ := templateUses([]byte(text))
			s.uses = append(s.uses, uses...)
		}
	case *hclsyntax.FunctionCallExpr:
		s.call(e)
		s.mention(e)
	}
	return nil
}

// Exit implements [hclsyntax.Walker].
func (s *scanner) Exit(node hclsyntax.Node) hcl.Diagnostics {
	if _, ok := node.(hclsyntax.ChildScope); ok {
		s.bound = s.bound[:len(s.bound)-1]
	}
	return nil
}

func (s *scanner) isBound(name string) bool {
	return slices.Contains(s.iterators, name) || slices.ContainsFunc(s.bound, func(names map[string]struct{}) bool {
		_, ok := names[name]
		return ok
	})
}

// refer records a reference. One that a bound name hides stays a possible edge, in case the engine scopes it otherwise.
func (s *scanner) refer(traversal hcl.Traversal) {
	if address, ok := addressOf(traversal); ok {
		root := traversal.RootName()
		sure := !s.lenient && !s.isBound(root) && root != "action"
		s.refs = append(s.refs, ref{address: address, at: traversal[0].SourceRange().Start.Byte, sure: sure})
	}
}

func (s *scanner) call(call *hclsyntax.FunctionCallExpr) {
	if rest, ok := strings.CutPrefix(call.Name, "provider::"); ok {
		names := strings.Split(rest, "::") // NAME, perhaps ALIAS, and the function
		s.needProvider(names[:len(names)-1])
		return
	}
	name := functionName(call)
	how, ok := fileFunctions[name]
	switch {
	case slices.Contains(volatileFunctions, name) && !s.plansNoChange(call):
		s.uses = append(s.uses, use{volatile, pattern(name)})
	case !ok || len(call.Args) == 0:
	case how == evaluated || call.ExpandFinal:
		s.uses = append(s.uses, use{how, anything})
	case how == read && s.isComputed(call.Args[0]):
	case how == globbed:
		s.uses = append(s.uses, use{how, s.joined(call.Args, "/")})
	default:
		s.uses = append(s.uses, use{how, s.patternOf(call.Args[0])})
	}
}

func (s *scanner) needProvider(names []string) {
	if len(names) > 0 {
		s.refs = append(s.refs, ref{address: scope.Provider.Address(strings.Join(names, "."))})
	}
}

// mention records a string that a provider may take for a path.
func (s *scanner) mention(expr hclsyntax.Expression) {
	if s.described[expr] {
		return
	}
	p := s.patternOf(expr)
	// Such a string is a separator far more often than a directory. See [scanner.argument].
	if strings.Trim(string(p), "./"+anything) == "" && !strings.HasPrefix(string(p), "../") {
		return
	}
	if !strings.Contains(string(p), "\n") || strings.ContainsAny(string(p), symbolMark+anchor) {
		s.uses = append(s.uses, use{mentioned, p})
	}
}

// addressOf names the node that a traversal refers to, if it can refer to any.
func addressOf(traversal hcl.Traversal) (string, bool) {
	names := leadingNames(traversal)
	if len(names) < 2 {
		return "", false
	}
	switch names[0] {
	case "count", "each", "self", "path", "terraform", "tofu":
		return "", false
	case "var", "local", "module":
		return names[0] + "." + names[1], true
	case "data", "ephemeral", "resource":
		if len(names) < 3 {
			return "", false
		}
		return scope.Kind(names[0]).Address(names[1] + "." + names[2]), true
	default:
		return scope.Resource.Address(names[0] + "." + names[1]), true
	}
}

// leadingNames lists a traversal's steps up to the first that is neither an attribute nor a string.
func leadingNames(traversal hcl.Traversal) []string {
	names := make([]string, 0, len(traversal))
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			key, ok := stringOf(step.Key)
			if !ok {
				return names
			}
			names = append(names, key)
		}
	}
	return names
}

// unquoted parses an address that is written as a string, as in JSON and in old configurations.
func unquoted(expr hclsyntax.Expression) hclsyntax.Expression {
	if text, ok := constantString(expr); ok {
		if parsed, ok := parseExpression(text); ok {
			return parsed
		}
	}
	return expr
}

// target gives the start of an address such as aws_instance.web[each.key], and scans its keys.
func (s *scanner) target(expr hclsyntax.Expression) hcl.Traversal {
	for expr = unquoted(expr); ; {
		switch e := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			return e.Traversal
		case *hclsyntax.RelativeTraversalExpr:
			expr = e.Source
		case *hclsyntax.IndexExpr:
			s.scanLeniently(func() { s.scan(e.Key) })
			expr = e.Collection
		case *hclsyntax.ParenthesesExpr:
			expr = e.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = e.Wrapped
		default:
			return nil
		}
	}
}
