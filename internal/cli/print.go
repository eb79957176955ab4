package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// minuteLayout is how a listing gives a time.
const minuteLayout = "2006-01-02 15:04 MST"

func checkFormat(format string) error {
	if format != "table" && format != "json" {
		return fmt.Errorf("--format is %q; use table or json", format)
	}
	return nil
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printLine prints one line, in which a repository's text cannot steer the terminal.
func printLine(w io.Writer, depth int, format string, args ...any) {
	fmt.Fprintln(w, strings.Repeat("  ", depth)+strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

// terminalSafe quotes text that holds control characters, which would break a table or drive the terminal.
func terminalSafe(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
