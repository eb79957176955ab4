// Package charset reads text in the encodings that editors and shells save it in.
package charset

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// Decode returns data as UTF-8, without a byte order mark. It knows UTF-16, which PowerShell writes, by that mark
// or by the zero bytes of two ASCII characters at the start: one would not tell it from the output of "git diff -z".
// Anything else is taken to be UTF-8, valid or not.
func Decode(data []byte) string { return string(UTF8(data)) }

// UTF8 is [Decode] for a large text, which it does not copy unless it must.
func UTF8(data []byte) []byte { return bytes.TrimPrefix(toUTF8(data), []byte("\ufeff")) }

func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch long := len(data) >= 4; {
	case len(data)%2 != 0:
		return data
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), long && data[1] == 0 && data[3] == 0:
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), long && data[0] == 0 && data[2] == 0:
		order = binary.BigEndian
	default:
		return data
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}
