package console

import (
	"testing"
	"time"

	"stategraph/internal/testkit/verify"
)

func TestTimesReadAsPeopleSayThem(t *testing.T) {
	now := time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)
	for gap, want := range map[time.Duration]string{
		0: "just now", -59 * time.Second: "just now", 30 * time.Second: "in under a minute", -5 * time.Minute: "5 min ago",
		-time.Hour: "1 hour ago", 3 * time.Hour: "in 3 hours", -2 * day: "2 days ago", -15 * day: "5 Mar 2026",
	} {
		verify.Equal(t, relative(now.Add(gap), now), want)
	}
	for took, want := range map[time.Duration]string{
		-time.Second: "0.0 s", 1230 * time.Millisecond: "1.2 s", 42 * time.Second: "42 s", 59900 * time.Millisecond: "1 min 0 s", 125 * time.Minute: "2 h 5 min",
	} {
		verify.Equal(t, Span(took), want)
	}
}

func TestAnErrorBecomesASentence(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "there is none": "There is none.", "acme/infra is gone": "acme/infra is gone.", "is it?": "Is it?", "line 1:\n  ^": "Line 1:\n  ^",
	} {
		verify.Equal(t, sentence(text), want)
	}
	verify.Equal(t, ticked("run `a`."), []piece{{Text: "run "}, {Text: "a", Code: true}, {Text: "."}})
	verify.Equal(t, ticked("a ` alone"), []piece{{Text: "a ` alone"}})
}
