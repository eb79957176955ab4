package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stategraph/internal/scope"
)

// labelsOf names the labels of each type of top-level block that is understood.
var labelsOf = map[string][]string{
	"resource": {"TYPE", "NAME"}, "data": {"TYPE", "NAME"}, "ephemeral": {"TYPE", "NAME"},
	"module": {"NAME"}, "variable": {"NAME"}, "output": {"NAME"}, "check": {"NAME"}, "provider": {"NAME"},
	"locals": nil, "terraform": nil, "moved": nil, "removed": nil, "import": nil,
}

// extractor turns syntax trees into blocks.
type extractor struct {
	src    []byte
	json   bool
	blocks []block
}

func (x *extractor) scanner(kind blockKind, name string, span hcl.Range, hash digest) *scanner {
	return newScanner(block{kind: kind, name: name, start: span.Start.Byte, end: span.End.Byte, hash: hash}, x.json)
}

func (x *extractor) file(body *hclsyntax.Body) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, attr := range attributes(body) {
		diags = append(diags, mistakeAt(attr.SrcRange.Start.Byte,
			"the argument "+attr.Name+" is outside any block", "move it into a block, or into a .tfvars file")...)
	}
	for _, b := range body.Blocks {
		if labels, ok := labelsOf[b.Type]; ok && len(labels) != len(b.Labels) {
			form := strings.Join(append([]string{b.Type}, labels...), " ")
			diags = append(diags, mistakeAt(b.TypeRange.Start.Byte,
				fmt.Sprintf("this %s block has the wrong number of labels", b.Type), "write "+form+" { ... }")...)
			continue
		}
		x.block(b)
	}
	return diags
}

func (x *extractor) block(b *hclsyntax.Block) {
	s := x.scanner(declaration, "", b.Range(), hashBlock(b))
	name := strings.Join(b.Labels, ".")
	switch b.Type {
	case "resource", "data", "ephemeral":
		s.name = scope.Kind(b.Type).Address(name)
		s.resource(b)
	case "module":
		s.name = scope.Module.Address(name)
		s.moduleCall(b.Body)
	case "output":
		s.name = scope.Output.Address(name)
		s.body(b.Body, "type", "description")
		if len(b.Body.Blocks) > 0 {
			s.setFlag(setGuard, true)
		}
	case "variable": // It is never pruned, so the engine checks it.
		s.name, s.lenient = scope.Variable.Address(name), true
		s.variable(b.Body, x.src)
	case "provider":
		if attr, ok := b.Body.Attributes["alias"]; ok {
			if alias, _ := constantString(attr.Expr); alias != "" {
				name += "." + alias
			}
		}
		s.name, s.lenient = scope.Provider.Address(name), true
		s.body(b.Body, "alias")
	case "check":
		s.name = scope.Check.Address(name)
		x.check(s, b)
		return
	case "locals":
		x.locals(b)
		return
	case "terraform":
		x.terraform(b)
		return
	case "moved", "removed", "import":
		s.companion(b)
	default:
		s.kind, s.name = unknownBlock, b.Type
	}
	x.blocks = append(x.blocks, s.block)
}

func (x *extractor) check(s *scanner, b *hclsyntax.Block) {
	var scoped []block
	for _, nested := range b.Body.Blocks {
		if nested.Type != "data" || len(nested.Labels) != 2 {
			s.nested(nested)
			continue
		}
		data := x.scanner(declaration, scope.Data.Address(strings.Join(nested.Labels, ".")), b.Range(), hashBlock(nested))
		data.resource(nested)
		s.with = append(s.with, data.name)
		scoped = append(scoped, data.block)
	}
	x.blocks = append(x.blocks, s.block)
	for _, data := range scoped {
		data.with = append([]string{s.name}, s.with...)
		x.blocks = append(x.blocks, data)
	}
}

func (x *extractor) locals(b *hclsyntax.Block) {
	attrs := attributes(b.Body)
	slices.SortFunc(attrs, func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
	whole := x.scanner(localsBlock, "", b.Range(), digest{}).block
	for _, attr := range attrs {
		whole.with = append(whole.with, scope.Local.Address(attr.Name))
	}
	if len(b.Body.Blocks) == 0 { // Otherwise it stays, for the engine to refuse.
		x.blocks = append(x.blocks, whole)
	}
	for _, attr := range attrs {
		s := x.scanner(declaration, scope.Local.Address(attr.Name), attr.SrcRange, hashExpression(attr.Expr))
		s.scan(attr.Expr)
		s.set(setValue, string(s.patternOf(attr.Expr)))
		x.blocks = append(x.blocks, s.block)
	}
}

func (s *scanner) companion(b *hclsyntax.Block) {
	s.kind = companion
	for _, end := range []string{"from", "to"} {
		if attr, ok := b.Body.Attributes[end]; ok {
			address, ok := addressOf(s.target(attr.Expr))
			if !ok {
				s.with = nil
				break
			}
			s.with = append(s.with, address)
		}
	}
	if s.with == nil {
		s.kind, s.name = unknownBlock, b.Type
	}
	s.provider(b.Body)
	s.lenient = s.lenient || b.Type == "removed"
	s.body(b.Body, "from", "to", "provider")
}

// terraform leaves the backend out of every hash, since the engine never uses it.
func (x *extractor) terraform(b *hclsyntax.Block) {
	s := x.scanner(terraformBlock, "", b.Range(), digest{})
	s.lenient = true
	for _, attr := range attributes(b.Body) {
		s.scan(attr.Expr)
	}
	for _, nested := range b.Body.Blocks {
		label := strings.Join(nested.Labels, ".")
		switch nested.Type {
		case "required_providers":
			for _, attr := range attributes(nested.Body) {
				x.requirement(attr)
			}
			continue
		case "provider_meta":
			x.blocks = append(x.blocks, block{kind: requirement, name: label, hash: hashBlock(nested)})
		case "backend":
			s.set(setBackend, label)
		case "cloud":
			s.set(setBackend, "cloud")
		case "encryption":
			s.set(setEncryption, "")
		}
		s.body(nested.Body)
	}
	s.uses = nil
	x.blocks = append(x.blocks, s.block)
}

func (x *extractor) requirement(attr *hclsyntax.Attribute) {
	source := ""
	if object, ok := attr.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if keyOf(item) == "source" {
				source, _ = constantString(item.ValueExpr)
			}
		}
	}
	x.blocks = append(x.blocks, block{
		kind: requirement, name: attr.Name, hash: hashExpression(attr.Expr), settings: []setting{{setSource, source}},
	})
}
