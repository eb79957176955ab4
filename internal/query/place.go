package query

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"stategraph/internal/refusal"
)

// Place is a point in a query's text. Lines and columns count from 1, and columns count characters.
type Place struct{ Line, Column int }

// placedError is a refusal that is about one place.
type placedError struct {
	refusal error
	place   Place
}

func (e *placedError) Error() string { return e.refusal.Error() }
func (e *placedError) Unwrap() error { return e.refusal }

// PlaceOf returns the place that an error from [Service.Run] is about, if it has one.
func PlaceOf(err error) (Place, bool) {
	if placed, ok := errors.AsType[*placedError](err); ok {
		return placed.place, true
	}
	return Place{}, false
}

func (p Place) refuse(kind refusal.Kind, format string, args ...any) error {
	return &placedError{kind.Errorf("line %d, column %d: %s", p.Line, p.Column, fmt.Sprintf(format, args...)), p}
}

// place finds the text at a byte offset.
func (s statement) place(offset int) Place {
	before := string(s[:offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return Place{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}

// offsetOf turns a position of PostgreSQL's, which counts characters from 1, into a byte offset.
func offsetOf(text string, position int) int {
	for offset := range text {
		if position--; position <= 0 {
			return offset
		}
	}
	return len(text)
}
