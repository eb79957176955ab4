package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Everything that comes from a repository, an engine or a person reaches a comment through one of the functions
// in this file, and so stays text.

// gap is a zero-width space. It splits what Markdown would read as syntax without changing how it looks.
const gap = "\u200b"

// maxInline bounds a name or a sentence, so that no single one can crowd out a comment.
const maxInline = 1000

var (
	backticks = regexp.MustCompile("``+")
	// A backslash of the text's own must not cancel the one that escapes a pipe.
	pipes = strings.NewReplacer(`\|`, `\`+gap+`\|`, "|", `\|`)
	// blockStart is what makes a line a list, a rule or one of GitLab's quick actions.
	blockStart = regexp.MustCompile(`^([-+=/]|\d+[.)])`)
	escaper    = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "~", `\~`, "|", `\|`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@"+gap, "#", `\#`+gap, "://", ":"+gap+"//", "www.", "www"+gap+".",
	)
)

// splitBackticks leaves no two backticks side by side, so that the text can close neither a span nor a fence.
func splitBackticks(s string) string {
	return backticks.ReplaceAllStringFunc(s, func(run string) string { return strings.Join(strings.Split(run, ""), gap) })
}

func oneLine(s string) string {
	if len(s) > maxInline {
		s = s[:maxInline] + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(s, "\uFFFD"))
}

// code shows a name as it is.
func code(s string) string {
	// With nothing between them, two backticks would open a span instead of being one.
	if s = cmp.Or(oneLine(s), " "); strings.Contains(s, "`") {
		return "`` " + splitBackticks(s) + " ``"
	}
	return "`" + s + "`"
}

// cell is code for a table, whose columns are split before spans are read.
func cell(s string) string { return pipes.Replace(code(s)) }

// prose shows a sentence. Its own `code spans` are kept.
func prose(s string) string {
	if s = strings.TrimSpace(oneLine(s)); blockStart.MatchString(s) {
		s = gap + s
	}
	parts := strings.Split(s, "`")
	if len(parts)%2 == 0 || strings.Contains(s, "``") {
		return escaper.Replace(s)
	}
	for i, part := range parts {
		if parts[i] = escaper.Replace(part); i%2 == 1 {
			parts[i] = code(part)
		}
	}
	return strings.Join(parts, "")
}

// plainLines must come before any escaping: dropping a character afterwards could join its neighbours into syntax.
func plainLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "").Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

// fence shows lines as they are.
func fence(language, text string) string {
	text = "\n" + splitBackticks(strings.Trim(plainLines(text), "\n"))
	// GitLab runs a line that starts with a slash as a command.
	return "```" + language + strings.ReplaceAll(text, "\n/", "\n /") + "\n```"
}

// listed is how many items a sentence names before it counts the rest.
const listed = 10

// list joins items that are already Markdown.
func list[T any](items []T, show func(T) string) string { return listOf(listed, items, show) }

// listOf is list for sentences that have room for fewer.
func listOf[T any](most int, items []T, show func(T) string) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	if more := len(items) - most; more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	if len(shown) < 2 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:len(shown)-1], ", ") + " and " + shown[len(shown)-1]
}

// pick returns the form that agrees with a count.
func pick(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func count(n int, noun string) string { return fmt.Sprintf("%d %s", n, pick(n, noun, noun+"s")) }
