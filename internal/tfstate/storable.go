package tfstate

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// maxNumber bounds the digits and the exponent of a number in a masked copy, as PostgreSQL does further out.
const maxNumber = 1000

// StorableKey returns the instance's key as JSON that PostgreSQL takes, or nil.
func (i *Instance) StorableKey() []byte {
	if i.Key == "" {
		return nil
	}
	return appendScalar(nil, gjson.Parse(i.Key))
}

// appendScalar writes a value in a form that PostgreSQL takes: it refuses NUL, half a surrogate pair, and numbers
// past a size, which become strings.
func appendScalar(out []byte, v gjson.Result) []byte {
	switch v.Type {
	case gjson.String:
		if strings.Contains(v.Raw, `\u`) {
			return appendString(out, strings.ReplaceAll(v.Str, "\x00", "\uFFFD"))
		}
	case gjson.Number:
		_, exponent, scaled := strings.Cut(strings.ToLower(v.Raw), "e")
		if n, err := strconv.Atoi(exponent); len(v.Raw) > maxNumber || scaled && (err != nil || n > maxNumber || n < -maxNumber) {
			return appendString(out, v.Raw)
		}
	default:
	}
	return append(out, v.Raw...)
}
