// Package shellword keeps a text one word in a shell's command line.
package shellword

import (
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[\w./:+=@-]+$`)

// Quote puts a text in quotes, unless it needs none.
func Quote(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
