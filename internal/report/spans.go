package report

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"stategraph/internal/policy"
	"stategraph/internal/pull"
)

// inline matches all the syntax that markdown.go puts within a sentence: an escape, an entity, the two kinds of code
// span, and a reference to a pull request.
var inline = regexp.MustCompile("\\\\([[:punct:]])|(&(?:lt|gt|amp);)|`` (.*?) ``|`([^`]+)`|\\B[#!](\\d{1,9})\\b")

// Spans reads back a sentence that this package wrote, for a reader that is no forge. What a person or a repository
// wrote comes out as the text that it was.
func Spans(markdown string) pull.Sentence {
	var spans pull.Sentence
	add := func(s pull.Span) {
		s.Text = strings.ReplaceAll(s.Text, gap, "")
		isProse := func(s pull.Span) bool { return !s.Code && s.Pull == 0 }
		if last := len(spans) - 1; last >= 0 && isProse(s) && isProse(spans[last]) {
			spans[last].Text += s.Text
		} else if s.Text != "" {
			spans = append(spans, s)
		}
	}
	var end int
	for _, at := range inline.FindAllStringSubmatchIndex(markdown, -1) {
		group := func(n int) string { return markdown[max(at[2*n], 0):max(at[2*n+1], 0)] }
		add(pull.Span{Text: markdown[end:at[0]]})
		end = at[1]
		switch number, _ := strconv.Atoi(group(5)); {
		case group(5) != "":
			add(pull.Span{Text: group(0), Pull: number})
		case group(1)+group(2) != "":
			add(pull.Span{Text: group(1) + html.UnescapeString(group(2))})
		default:
			add(pull.Span{Text: group(3) + group(4), Code: true})
		}
	}
	add(pull.Span{Text: markdown[end:]})
	return spans
}

// PlainReasons gives reasons as a terminal would show them, with names between backticks.
func (w Writer) PlainReasons(reasons []policy.Reason) []string {
	var lines []string
	for _, r := range reasons {
		var line strings.Builder
		for _, s := range Spans(w.explain(r)) {
			if s.Code {
				s.Text = "`" + s.Text + "`"
			}
			line.WriteString(s.Text)
		}
		lines = append(lines, line.String())
	}
	return lines
}
