package report

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stategraph/internal/pull"
	"stategraph/internal/testkit/verify"
)

func TestSpansFindCodeAndPullRequests(t *testing.T) {
	verify.Equal(t, Spans(code("a#1")+" is locked by !12, said "+prose("<b>@ann</b> in #3 & *more*")), pull.Sentence{
		{Text: "a#1", Code: true}, {Text: " is locked by "}, {Text: "!12", Pull: 12}, {Text: ", said <b>@ann</b> in #3 & *more*"},
	})
}

func TestSpansGiveBackWhatWasWritten(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"`", "``", " ", `\`, "*", "<", "&lt;", "&", "#1", "[x](y)", "://", "é", "a"}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		name, words := strings.Join(pieces.Draw(t, "name"), ""), strings.Join(pieces.Draw(t, "words"), "")
		got := Spans(code(name) + ": " + escaper.Replace(words))
		if len(got) != 2 || got[0] != (pull.Span{Text: name, Code: true}) || got[1] != (pull.Span{Text: ": " + words}) {
			t.Fatalf("got %+v", got)
		}
	})
}
