package source

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// pathArguments are taken for paths even where they are absolute or not constant.
var pathArguments = []string{"filename", "source", "source_dir", "source_file"}

// inertBlocks are in no state.
var inertBlocks = []string{"assert", "postcondition", "precondition", "provisioner", "validation"}

// body scans the arguments and nested blocks of a body, but for the arguments to skip.
func (s *scanner) body(body *hclsyntax.Body, skip ...string) {
	for _, attr := range attributes(body) {
		if !slices.Contains(skip, attr.Name) {
			s.argument(attr)
		}
	}
	for _, nested := range body.Blocks {
		s.nested(nested)
	}
}

func (s *scanner) argument(attr *hclsyntax.Attribute) {
	switch text, _ := constantString(attr.Expr); {
	case attr.Name == "depends_on" || attr.Name == "replace_triggered_by":
		s.quotedAddresses(attr.Expr)
	case holdsLabels(attr.Name):
		s.scanLabels(attr.Expr)
		return
	case slices.Contains(pathArguments, attr.Name) && !s.isComputed(attr.Expr):
		s.uses = append(s.uses, use{named, s.patternOf(attr.Expr)})
	case text == "." || text == "./" || text == "..":
		s.uses = append(s.uses, use{mentioned, pattern(text)})
	}
	s.scan(attr.Expr)
}

func (s *scanner) quotedAddresses(list hclsyntax.Expression) {
	if tuple, ok := list.(*hclsyntax.TupleConsExpr); ok {
		for _, element := range tuple.Exprs {
			if parsed := unquoted(element); parsed != element {
				s.scanLeniently(func() { s.scan(parsed) })
			}
		}
	}
}

func (s *scanner) nested(b *hclsyntax.Block) {
	switch {
	case b.Type == "dynamic" && len(b.Labels) == 1:
		s.dynamic(b)
	case b.Type == "connection": // It is not evaluated unless there is a provisioner.
		s.scanLeniently(func() { s.body(b.Body) })
	default:
		s.scanInert(slices.Contains(inertBlocks, b.Type), func() { s.body(b.Body) })
	}
}

func (s *scanner) dynamic(b *hclsyntax.Block) {
	iterator := b.Labels[0]
	if attr, ok := b.Body.Attributes["iterator"]; ok {
		iterator = hcl.ExprAsKeyword(unquoted(attr.Expr))
	}
	if attr, ok := b.Body.Attributes["for_each"]; ok {
		s.scan(attr.Expr)
	}
	s.iterators = append(s.iterators, iterator)
	s.body(b.Body, "iterator", "for_each")
	s.iterators = s.iterators[:len(s.iterators)-1]
}

// resource scans a resource, a data source or an ephemeral resource.
func (s *scanner) resource(b *hclsyntax.Block) {
	s.provider(b.Body)
	s.ignored = ignoredKeys(b)
	output, how := outputArgument(b)
	for _, attr := range attributes(b.Body) {
		switch attr.Name {
		case "provider":
		case output:
			path := s.patternOf(attr.Expr)
			s.uses = append(s.uses, use{how, path})
			s.set(setValue, string(path))
			s.scan(attr.Expr)
		default:
			s.scanInert(ignoresChanges(b, attr.Name), func() { s.argument(attr) })
		}
	}
	for _, nested := range b.Body.Blocks {
		if nested.Type == "lifecycle" {
			s.body(nested.Body, "ignore_changes")
		} else {
			s.scanInert(ignoresChanges(b, nested.Type), func() { s.nested(nested) })
		}
	}
}

// outputArgument names the argument, if any is known, that says where a block writes a file.
func outputArgument(b *hclsyntax.Block) (string, usage) {
	switch b.Type + " " + b.Labels[0] {
	case "resource local_file", "resource local_sensitive_file":
		return "filename", written
	case "resource archive_file":
		return "output_path", written
	case "data archive_file":
		return "output_path", derived
	default:
		return "", mentioned
	}
}

func (s *scanner) provider(body *hclsyntax.Body) {
	if attr, ok := body.Attributes["provider"]; ok {
		s.set(setProvider, "")
		s.providerConfig(attr.Expr)
	}
}

func (s *scanner) providerConfig(expr hclsyntax.Expression) {
	names := leadingNames(s.target(expr))
	s.needProvider(names[:min(len(names), 2)])
}

func (s *scanner) moduleCall(body *hclsyntax.Body) {
	for _, attr := range attributes(body) {
		switch attr.Name {
		case "source":
			s.set(setSource, string(s.patternOf(attr.Expr)))
			s.scan(attr.Expr)
		case "version":
			s.set(setVersion, string(s.patternOf(attr.Expr)))
			s.scan(attr.Expr)
		case "providers":
			if passed, ok := attr.Expr.(*hclsyntax.ObjectConsExpr); ok {
				for _, item := range passed.Items {
					s.providerConfig(item.ValueExpr)
				}
			}
		default:
			s.argument(attr)
		}
	}
	for _, nested := range body.Blocks {
		s.nested(nested)
	}
}

// variable keeps the type and the default as text, since only a root module's are evaluated.
func (s *scanner) variable(body *hclsyntax.Body, src []byte) {
	for _, attr := range attributes(body) {
		text := strings.TrimSpace(string(src[attr.EqualsRange.End.Byte:attr.SrcRange.End.Byte]))
		switch attr.Name {
		case "type":
			s.set(setType, text)
		case "default":
			s.set(setDefault, text)
			s.argument(attr)
		case "ephemeral":
			s.setFlag(setEphemeral, isTrue(attr.Expr))
		case "sensitive":
			s.setFlag(setSensitive, isTrue(attr.Expr))
		}
	}
	for _, nested := range body.Blocks {
		s.nested(nested)
	}
}

func (s *scanner) set(key settingKey, value string) {
	s.settings = append(s.settings, setting{key, value})
}

func (s *scanner) setFlag(key settingKey, value bool) { s.set(key, strconv.FormatBool(value)) }
