package query

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"stategraph/internal/diag"
	"stategraph/internal/refusal"
)

// statement is a query without its semicolon, so that it can stand in parentheses. Its lines and columns are those
// that the user wrote.
type statement string

const onlyReads = "a query only reads: it is one SELECT, WITH, VALUES or TABLE"

var queryWords = []string{"SELECT", "WITH", "VALUES", "TABLE"}

// readStatement finds the one query in sql. Safety does not rest on it: PostgreSQL parses what it returns.
func readStatement(sql string) (statement, error) {
	if len(sql) > MaxSQL {
		return "", refusal.TooLarge.Errorf("the query has %d bytes, and the limit is %d KiB; shorten it", len(sql), MaxSQL>>10)
	}
	sql = strings.TrimPrefix(sql, "\ufeff")
	if !utf8.ValidString(sql) || strings.Contains(sql, "\x00") {
		return "", refusal.Invalid.Errorf("the query is not UTF-8 text; save it as UTF-8")
	}
	first, end := "", len(sql)
	for at := 0; at < len(sql); {
		size, blank := nextToken(sql[at:])
		switch token := sql[at : at+size]; {
		case blank:
		case token == ";":
			end = min(end, at)
		case end < at:
			return "", statement(sql).place(at).refuse(refusal.Forbidden, "a second statement starts here; send one query at a time")
		case first == "" && token != "(":
			first = token
			if err := checkFirstWord(first, statement(sql).place(at)); err != nil {
				return "", err
			}
		}
		at += size
	}
	if first == "" {
		return "", refusal.Invalid.Errorf("the query is empty; try SELECT name FROM states, or %s", seeSchema)
	}
	return statement(sql[:end]), nil
}

func checkFirstWord(word string, place Place) error {
	if slices.Contains(queryWords, strings.ToUpper(word)) {
		return nil
	}
	if hint := diag.DidYouMean(word, queryWords); hint != "" {
		return place.refuse(refusal.Invalid, "syntax error at or near %s; %s", diag.Quote(word), hint)
	} else if !identifier.MatchString(word) {
		return place.refuse(refusal.Invalid, "syntax error at or near %s; %s", diag.Quote(word), onlyReads)
	}
	return place.refuse(refusal.Forbidden, "%s is not allowed; %s", diag.Quote(word), onlyReads)
}

var (
	spaceOrComment = regexp.MustCompile(`^(?:[ \t\r\n\f\v]+|--[^\r\n]*)`)
	// A doubled quote in a plain string or name reads as two tokens, which hides the same text.
	quoted     = regexp.MustCompile(`^(?s:[eE]'(?:[^'\\]|\\.|'\s*')*'|'[^']*'|"[^"]*")`)
	dollarTag  = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)
	identifier = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*`)
)

// nextToken measures the token that s starts with, as finely as it takes to tell the semicolons that count. What is
// never closed runs to the end, for PostgreSQL to report.
func nextToken(s string) (size int, blank bool) {
	if space := spaceOrComment.FindString(s); space != "" {
		return len(space), true
	}
	if strings.HasPrefix(s, "/*") {
		return blockComment(s)
	}
	if text := quoted.FindString(s); text != "" {
		return len(text), false
	}
	if s[0] == '\'' || s[0] == '"' || strings.HasPrefix(s, "E'") || strings.HasPrefix(s, "e'") {
		return len(s), false
	}
	if tag := dollarTag.FindString(s); tag != "" {
		_, rest, _ := strings.Cut(s[len(tag):], tag)
		return len(s) - len(rest), false
	}
	return max(len(identifier.FindString(s)), 1), false
}

func blockComment(s string) (size int, closed bool) {
	for depth := 0; size+1 < len(s); size++ {
		switch s[size : size+2] {
		case "/*":
			depth, size = depth+1, size+1
		case "*/":
			if depth, size = depth-1, size+1; depth == 0 {
				return size + 1, true
			}
		}
	}
	return len(s), false
}
