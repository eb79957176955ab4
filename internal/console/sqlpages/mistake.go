package sqlpages

import (
	"regexp"
	"strings"

	"stategraph/internal/query"
)

// margin is how many characters of a line show on each side of a mistake.
const margin = 60

// mistake is the line at which a query was refused, cut around the word in question.
type mistake struct {
	query.Place
	Before, Word, After string
}

var firstWord = regexp.MustCompile(`^(?:[\pL\pN_.]+|.)`)

func newMistake(sql string, at query.Place) *mistake {
	line := []rune(strings.Split(sql, "\n")[at.Line-1])
	column := min(at.Column-1, len(line))
	m := &mistake{Place: at, Before: string(line[max(0, column-margin):column])}
	if column > margin {
		m.Before = ellipsis + m.Before
	}
	rest, _ := clip(string(line[column:]), margin)
	m.Word = firstWord.FindString(rest)
	m.After = rest[len(m.Word):]
	return m
}
