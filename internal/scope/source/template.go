package source

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
)

var outsideCall = regexp.MustCompile(`(file\w*|templatestring|timestamp|uuid|bcrypt)\s*[(#/]`)

// mayRead is a quick test that passes every template that reads a file, the clock or chance.
func mayRead(src []byte) bool {
	return (bytes.Contains(src, []byte("${")) || bytes.Contains(src, []byte("%{"))) && outsideCall.Match(src)
}

// templateUses lists what a template reads. Text that is no template reads nothing.
func templateUses(src []byte) ([]use, error) {
	expr, diags := parseTemplate(src)
	if isPastLimit(diags) {
		return nil, errors.New("it is too large or too deeply nested to parse")
	}
	if diags.HasErrors() {
		return nil, nil
	}
	s := newScanner(block{}, true)
	s.scan(expr)
	uses := withoutMentions(s.uses)
	for i, u := range uses {
		// A template has only the names that it is passed, so even its path.module may be anything.
		text := u.path.expand(func(string) pattern { return anything })
		uses[i].path = pattern(strings.ReplaceAll(string(text), anchor, anything))
	}
	return uses, nil
}
