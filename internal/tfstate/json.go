package tfstate

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// memberWriter appends the new value of an object's member.
type memberWriter func(out []byte, key string, value gjson.Result) []byte

// rewrite appends an object with the same keys, in the same order, and with the values that write appends.
func rewrite(out []byte, object string, write memberWriter) []byte {
	return rewriteWith(out, gjson.Parse(object), func(out []byte, key gjson.Result) []byte { return append(out, key.Raw...) }, write)
}

// storableObject is rewrite, with keys that PostgreSQL takes.
func storableObject(out []byte, object gjson.Result, write memberWriter) []byte {
	return rewriteWith(out, object, appendScalar, write)
}

func rewriteWith(out []byte, object gjson.Result, appendKey func([]byte, gjson.Result) []byte, write memberWriter) []byte {
	out = append(out, '{')
	start := len(out)
	for key, value := range object.ForEach {
		if len(out) > start {
			out = append(out, ',')
		}
		out = write(append(appendKey(out, key), ':'), key.Str, value)
	}
	return append(out, '}')
}

// join appends items between a pair of brackets.
func join[T any](out []byte, brackets string, items []T, write func([]byte, *T) []byte) []byte {
	out = append(out, brackets[0])
	for i := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = write(out, &items[i])
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return append(out, quoted...)
}

// dynamic returns the value within {"value": ..., "type": ...}, which is how an attribute of no fixed type is
// written. Anything else is returned as it is.
func dynamic(v gjson.Result) (inner gjson.Result, wrapped bool) {
	if !v.IsObject() {
		return v, false
	}
	typed := false
	for key, member := range v.ForEach {
		switch key.Str {
		case "value":
			inner = member
		case "type":
			typed = true
		default:
			return v, false
		}
	}
	if !typed || !inner.Exists() {
		return v, false
	}
	return inner, true
}

// eachString visits the strings in a value, each with the nearest key above it, but not those that spell a dynamic
// value's type.
func eachString(v gjson.Result, name string, visit func(name, text string)) {
	switch v, _ = dynamic(v); v.Type {
	case gjson.String:
		visit(name, v.Str)
	case gjson.JSON:
		for key, member := range v.ForEach {
			eachString(member, cmp.Or(key.Str, name), visit)
		}
	default:
	}
}
