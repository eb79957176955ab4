package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"stategraph/internal/testkit/must"
)

// element is a block that can be written in either syntax.
type element struct {
	// header is its type and its labels.
	header    []string
	arguments []argument
	lifecycle []argument
	loose     bool
}

// argument has its value in both syntaxes.
type argument struct {
	name, native string
	json         any
}

func quoted(name, template string) argument { return argument{name, `"` + template + `"`, template} }

func computed(name, expression string) argument {
	return argument{name, expression, "${" + expression + "}"}
}

func boolean(name string, value bool) argument { return argument{name, fmt.Sprint(value), value} }

func address(name, to string) argument { return argument{name, to, to} }

func addresses(name string, to []string) argument {
	return argument{name, "[" + strings.Join(to, ", ") + "]", to}
}

func nativeFile(elements []element) []byte {
	var b strings.Builder
	for _, e := range elements {
		format := "  %s = %s\n"
		if e.loose {
			format = "\n\t%s   =   %s # A { remark.\n"
			b.WriteString("/* resource \"terraform_data\" \"none\" {\n} */\n")
		}
		b.WriteString(e.header[0])
		for _, label := range e.header[1:] {
			fmt.Fprintf(&b, " %q", label)
		}
		b.WriteString(" {\n")
		for _, a := range e.arguments {
			fmt.Fprintf(&b, format, a.name, a.native)
		}
		if len(e.lifecycle) > 0 {
			b.WriteString("  lifecycle {\n")
			for _, a := range e.lifecycle {
				fmt.Fprintf(&b, "  "+format, a.name, a.native)
			}
			b.WriteString("  }\n")
		}
		b.WriteString("}\n\n")
	}
	return []byte(b.String())
}

type object = map[string]any

func jsonFile(elements []element) []byte {
	top := object{}
	for _, e := range elements {
		body := jsonBody(e.arguments)
		if len(e.lifecycle) > 0 {
			body["lifecycle"] = jsonBody(e.lifecycle)
		}
		parent, last := top, e.header[len(e.header)-1]
		for _, name := range e.header[:len(e.header)-1] {
			if parent[name] == nil {
				parent[name] = object{}
			}
			parent = parent[name].(object)
		}
		if len(e.header) > 1 {
			parent[last] = body
		} else {
			others, _ := parent[last].([]object)
			parent[last] = append(others, body)
		}
	}
	return append(must.Get(json.MarshalIndent(top, "", "  ")), '\n')
}

func jsonBody(arguments []argument) object {
	body := object{}
	for _, a := range arguments {
		body[a.name] = a.json
	}
	return body
}
