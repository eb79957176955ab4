package engine

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// minSensitive is the shortest value that is masked. Hiding every "1" or "on" would only garble the plan.
const minSensitive = 5

// Secrets finds the values that the root's sensitive variables may get: from defaults, TF_VAR_ variables, variable
// files and flags. The plan's JSON has them for certain, but it comes after the output, and not at all after a
// failure. Files that cannot be read are the engine's to report.
//
// Only HCL's scanner is used. It reads a file with a syntax error, whose lines the engine will quote,
// and unlike the parser it cannot be made to overflow the worker's stack.
func (t *terraform) Secrets(sh Shell, args []string) []string {
	sensitive := map[string][]string{}
	for _, file := range configurationFiles(t.dir(sh), t.tool) {
		if src, _ := readSmallFile(file); bytes.Contains(src, []byte("sensitive")) {
			if strings.HasSuffix(file, ".json") {
				declaredInJSON(src, sensitive)
			} else {
				declaredInHCL(src, sensitive)
			}
		}
	}
	if len(sensitive) == 0 {
		return nil
	}

	var values []string
	for _, defaults := range sensitive {
		values = append(values, defaults...)
	}
	t.assignments(sh, slices.Concat(AllArgs(sh, "plan", args), AllArgs(sh, "apply", nil)), func(name string, literals []string) {
		if _, ok := sensitive[name]; ok {
			values = append(values, literals...)
		}
	})
	return worthMasking(values)
}

func worthMasking(values []string) []string {
	values = slices.DeleteFunc(values, func(v string) bool { return len(v) < minSensitive || v == "false" })
	slices.Sort(values)
	return slices.Compact(values)
}

// declaredInHCL records each sensitive variable with the literals of its default.
func declaredInHCL(src []byte, sensitive map[string][]string) {
	for _, block := range hclItems(scan(src)) {
		open := slices.IndexFunc(block, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenOBrace })
		if string(block[0].Bytes) != "variable" || open < 2 {
			continue
		}
		var marked bool
		var defaults []string
		for _, attr := range hclItems(block[open+1:]) {
			switch string(attr[0].Bytes) {
			case "sensitive":
				marked = len(attr) > 2 && string(attr[2].Bytes) != "false"
			case "default":
				defaults = hclLiterals(attr[1:])
			}
		}
		if marked {
			// The label is the middle token, whether or not it is quoted.
			name := string(block[(1+open)/2].Bytes)
			sensitive[name] = append(sensitive[name], defaults...)
		}
	}
}

func declaredInJSON(src []byte, sensitive map[string][]string) {
	for name, block := range jsonObject(jsonObject(src)["variable"]) {
		if attrs := jsonObject(block); string(attrs["sensitive"]) == "true" {
			sensitive[name] = append(sensitive[name], jsonLiterals(attrs["default"])...)
		}
	}
}

func scan(src []byte) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos)
	return tokens
}

// hclItems splits a body into its attributes and blocks, none of them empty.
func hclItems(body hclsyntax.Tokens) []hclsyntax.Tokens {
	var items []hclsyntax.Tokens
	var item hclsyntax.Tokens
	depth := 0
	for _, token := range body {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen:
			depth = max(0, depth-1)
		default:
		}
		// A line comment holds its own newline.
		comment := token.Type == hclsyntax.TokenComment
		endsLine := token.Type == hclsyntax.TokenNewline || comment && bytes.HasSuffix(token.Bytes, []byte("\n"))
		switch {
		case endsLine && depth == 0:
			if item != nil {
				items, item = append(items, item), nil
			}
		case endsLine || !comment:
			item = append(item, token)
		}
	}
	if item != nil {
		items = append(items, item)
	}
	return items
}

// hclLiterals returns the strings and numbers of an expression, but not its objects' keys.
func hclLiterals(expr hclsyntax.Tokens) []string {
	var literals []string
	var text []byte
	for i, token := range expr {
		switch token.Type {
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			text = append(text, token.Bytes...)
			continue
		case hclsyntax.TokenNumberLit:
			text = append(text, token.Bytes...)
		default:
		}
		isKey := i+1 < len(expr) && (expr[i+1].Type == hclsyntax.TokenEqual || expr[i+1].Type == hclsyntax.TokenColon)
		if len(text) > 0 && !isKey {
			literals = append(literals, string(text))
			if unescaped, err := strconv.Unquote(`"` + string(text) + `"`); err == nil {
				literals = append(literals, strings.NewReplacer("$${", "${", "%%{", "%{").Replace(unescaped))
			}
		}
		text = text[:0]
	}
	return append(literals, string(text))
}

// rawLiterals reads a value from a flag or the environment, which is an expression if the variable's type is complex.
func rawLiterals(raw string) []string {
	if raw = strings.TrimSpace(raw); strings.HasPrefix(raw, "[") || strings.HasPrefix(raw, "{") {
		return append(hclLiterals(scan([]byte(raw))), raw)
	}
	return []string{raw}
}

// jsonObject returns the members of an object, and none for anything else.
func jsonObject(src []byte) map[string]json.RawMessage {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(bytes.TrimPrefix(src, []byte("\uFEFF")), &members)
	return members
}

// jsonLiterals returns the strings and numbers of a value, but not its objects' keys.
func jsonLiterals(value json.RawMessage) []string {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	var literals []string
	for {
		token, err := decoder.Token()
		if err != nil {
			return literals
		}
		if rest := bytes.TrimLeft(value[decoder.InputOffset():], " \t\r\n"); bytes.HasPrefix(rest, []byte(":")) {
			continue
		}
		switch literal := token.(type) {
		case string:
			literals = append(literals, literal)
		case json.Number:
			literals = append(literals, literal.String())
		}
	}
}
