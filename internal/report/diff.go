package report

import (
	"regexp"
	"strings"
)

var (
	actionLine  = regexp.MustCompile(`^( *)([-+~]|-/\+|\+/-) `)
	heredocOpen = regexp.MustCompile(`<<-?EOT( # forces replacement)?$`)
)

// asDiff moves a plan's action signs to the start of their lines, where a forge colours them.
func asDiff(plan string) string {
	lines := strings.Split(plan, "\n")
	for i, sign := range Signs(lines) {
		if sign != "" {
			lines[i] = strings.Replace(sign, "~", "!", 1) + strings.Replace(lines[i], sign, "", 1)
		}
	}
	return strings.Join(lines, "\n")
}

// Signs returns the action sign, if any, of each line of a plan. Within a heredoc only one column holds signs; a dash
// elsewhere is the text's own, as in a YAML list, and must not look like a removal.
func Signs(lines []string) []string {
	signs := make([]string, len(lines))
	heredocColumn := -1
	for i, line := range lines {
		text := strings.TrimLeft(line, " ")
		indent, action := len(line)-len(text), actionLine.FindStringSubmatch(line)
		switch {
		case heredocColumn < 0 && heredocOpen.MatchString(line):
			if heredocColumn = indent + 2; action != nil {
				heredocColumn += 2
			}
		case heredocColumn >= 0 && indent < heredocColumn && strings.HasPrefix(text, "EOT"):
			heredocColumn = -1
		case heredocColumn >= 0 && indent != heredocColumn:
			continue
		}
		if action != nil {
			signs[i] = action[2]
		}
	}
	return signs
}

// ending keeps the last lines of a long text, which is where an engine says what went wrong.
func ending(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	if _, rest, found := strings.Cut(text, "\n"); found && rest != "" {
		text = rest
	}
	return "[…]\n" + text
}
