package joint

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// block is a block, and the file that it is in.
type block struct {
	*hcl.Block
	file *text
	// native is nil in a JSON file.
	native *hclsyntax.Block
}

// blocksIn leaves it to the engine to report what is out of place.
func blocksIn(body hcl.Body, schema *hcl.BodySchema, file *text) (blocks []block) {
	natives := map[hcl.Range]*hclsyntax.Block{}
	if body, isNative := body.(*hclsyntax.Body); isNative {
		for _, b := range body.Blocks {
			natives[b.TypeRange] = b
		}
	}
	content, _, _ := body.PartialContent(schema)
	for _, b := range content.Blocks {
		blocks = append(blocks, block{b, file, natives[b.TypeRange]})
	}
	return blocks
}

// declaration is a block with all that overrides it.
type declaration []block

// name is its last label.
func (d declaration) name() string { return d[0].Labels[len(d[0].Labels)-1] }

// attribute is nil if none of the blocks has it.
func (d declaration) attribute(name string) *hcl.Attribute {
	for _, b := range slices.Backward(d) {
		if attr := b.attribute(name); attr != nil {
			return attr
		}
	}
	return nil
}

// is reports whether an attribute is there, and true.
func (d declaration) is(name string) bool {
	attr := d.attribute(name)
	if attr == nil {
		return false
	}
	value, _ := attr.Expr.Value(nil)
	return value.RawEquals(cty.True) || value.RawEquals(cty.StringVal("true"))
}

func (b block) attribute(name string) *hcl.Attribute {
	content, _, _ := b.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return content.Attributes[name]
}

// inner returns the blocks of a type within this one.
func (b block) inner(blockType string, labels ...string) []block {
	return blocksIn(b.Body, only(blockType, labels...), b.file)
}

func only(blockType string, labels ...string) *hcl.BodySchema {
	return &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: labels}}}
}
