package source

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A configuration past one of these limits is refused.
const (
	maxSourceBytes = 32 << 20 // a configuration or variable file
	maxBlockBytes  = 4 << 20  // what is parsed at once, which takes a hundred times as much memory
	maxNesting     = 256      // HCL's parser recurses, and a stack overflow cannot be recovered from
	maxOperators   = 10_000   // in one expression, for the same reason
	maxModuleDepth = 64
	maxModules     = 5_000 // directories
	maxMistakes    = 50    // reported at once
)

// What is past one of these is unproven.
const (
	maxFileBytes   = 256 << 20
	maxTreeBytes   = 1 << 30
	maxTreeEntries = 100_000
	maxTreeDepth   = 64
	maxPathBytes   = 4096
	maxLinks       = 40
)

type lexer func(src []byte, name string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// bracket is an open one, with the number of operators that were pending before it.
type bracket struct {
	closer    hclsyntax.TokenType
	operators int
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen: hclsyntax.TokenCParen, hclsyntax.TokenOBrack: hclsyntax.TokenCBrack, hclsyntax.TokenOBrace: hclsyntax.TokenCBrace,
	hclsyntax.TokenTemplateInterp: hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// checkSize refuses native syntax that is not safe to parse.
func checkSize(src []byte, lex lexer) hcl.Diagnostics {
	if len(src) > maxBlockBytes {
		return pastLimit(0, fmt.Sprintf("this is longer than %d MiB", maxBlockBytes>>20))
	}
	if len(src) < maxOperators && bytes.Count(src, []byte("("))+bytes.Count(src, []byte("["))+bytes.Count(src, []byte("{")) < maxNesting/2 {
		return nil
	}
	tokens, _ := lex(src, "", hcl.InitialPos)
	var (
		outer     []bracket
		operators int
		controls  int // open %{if} and %{for}
	)
	for i, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			outer = append(outer, bracket{closers[token.Type], operators})
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			if last := len(outer) - 1; last >= 0 && outer[last].closer == token.Type {
				operators, outer = outer[last].operators, outer[:last]
			}
			if token.Type == hclsyntax.TokenCBrack {
				operators++
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			operators = 0
			if len(outer) > 0 {
				operators = outer[len(outer)-1].operators
			}
		case hclsyntax.TokenIdent:
			controls = max(0, controls+controlStep(tokens[:i+1]))
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			operators++
		default:
		}
		if len(outer)+controls > maxNesting {
			return tooDeep(token.Range.Start.Byte)
		}
		if operators > maxOperators {
			return pastLimit(token.Range.Start.Byte, fmt.Sprintf("this expression has more than %d operators", maxOperators))
		}
	}
	return nil
}

// controlStep is 1 if the last token opens a template directive, and -1 if it closes one.
func controlStep(tokens hclsyntax.Tokens) int {
	step := 0
	switch string(tokens[len(tokens)-1].Bytes) {
	case "if", "for":
		step = 1
	case "endif", "endfor":
		step = -1
	}
	for i := len(tokens) - 2; i >= 0; i-- {
		switch tokens[i].Type {
		case hclsyntax.TokenTemplateControl:
			return step
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		default:
			return 0
		}
	}
	return 0
}

// checkJSONDepth refuses JSON that is not safe to parse.
func checkJSONDepth(src []byte) hcl.Diagnostics {
	depth := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = endOfString(src, i)
		case '{', '[':
			if depth++; depth > maxNesting {
				return tooDeep(i)
			}
		case '}', ']':
			depth = max(0, depth-1)
		}
	}
	return nil
}

// endOfString finds the last byte of the JSON string that opens at i. One that is not closed ends with its line.
func endOfString(src []byte, i int) int {
	for i++; i < len(src) && src[i] != '"' && src[i] >= ' '; i++ {
		if src[i] == '\\' {
			i++
		}
	}
	return min(i, len(src)-1)
}

func tooDeep(at int) hcl.Diagnostics {
	return pastLimit(at, fmt.Sprintf("this is nested more than %d deep", maxNesting))
}

const splitHint = "split it into smaller parts"

func pastLimit(at int, message string) hcl.Diagnostics { return mistakeAt(at, message, splitHint) }

func mistakeAt(at int, message, hint string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: message, Detail: hint, Subject: &hcl.Range{Start: hcl.Pos{Byte: at}}}}
}

// parseBody parses native syntax within the limits.
func parseBody(src []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := checkSize(src, hclsyntax.LexConfig); diags != nil {
		return nil, diags
	}
	syntax, diags := hclsyntax.ParseConfig(src, "", hcl.InitialPos)
	return syntax.Body.(*hclsyntax.Body), diags
}

// parseExpression parses text that may span lines, within the limits.
func parseExpression(text string) (hclsyntax.Expression, bool) {
	src := []byte(text + "\n") // A heredoc ends with a newline.
	if checkSize(src, hclsyntax.LexExpression) != nil {
		return nil, false
	}
	expr, diags := hclsyntax.ParseExpression(src, "", hcl.InitialPos)
	return expr, !diags.HasErrors()
}

// parseTemplate parses a template within the limits.
func parseTemplate(src []byte) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkSize(src, hclsyntax.LexTemplate); diags != nil {
		return nil, diags
	}
	return hclsyntax.ParseTemplate(src, "", hcl.InitialPos)
}

func isPastLimit(diags hcl.Diagnostics) bool { return len(diags) > 0 && diags[0].Detail == splitHint }
