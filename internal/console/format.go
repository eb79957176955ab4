package console

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const day = 24 * time.Hour

func ago(t time.Time) string { return relative(t, time.Now()) }

// relative changes at most once a minute, so that a live page keeps still.
func relative(t, now time.Time) string {
	gap := now.Sub(t).Abs()
	var amount string
	switch {
	case gap < time.Minute && !t.After(now.Add(time.Second)):
		return "just now"
	case gap < time.Minute:
		amount = "under a minute"
	case gap < time.Hour:
		amount = fmt.Sprintf("%d min", gap/time.Minute)
	case gap < day:
		amount = Plural(int(gap/time.Hour), "hour")
	case gap < 14*day:
		amount = Plural(int(gap/day), "day")
	default:
		return t.UTC().Format("2 Jan 2006")
	}
	if t.After(now) {
		return "in " + amount
	}
	return amount + " ago"
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// Span writes how long something took.
func Span(d time.Duration) string {
	switch whole := d.Round(time.Second); {
	case whole < 10*time.Second:
		return fmt.Sprintf("%.1f s", max(d, 0).Seconds())
	case whole < time.Minute:
		return fmt.Sprintf("%d s", whole/time.Second)
	case whole < time.Hour:
		return fmt.Sprintf("%d min %d s", whole/time.Minute, whole%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%d h %d min", whole/time.Hour, whole%time.Hour/time.Minute)
	}
}

// Number writes a count with its thousands marked.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Plural writes a count of something whose plural ends in s.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Clip returns the first characters of a text, and what follows them.
func Clip(text string, most int) (start, rest string) {
	for at := range text {
		if most--; most < 0 {
			return text[:at], text[at:]
		}
	}
	return text, ""
}

// Badge is a status whose tone components.css does not know by its words. Its tone may be empty.
type Badge struct{ Text, Tone string }

func short(commit string) string { return fmt.Sprintf("%.7s", commit) }

// sentence makes one of an error's text. A first word that is not plain, such as a path, keeps its case.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsFunc(strings.TrimRight(word, ",:"), func(r rune) bool { return !unicode.IsLower(r) }) {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if strings.Contains(text, "\n") || strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}

// piece is a run of prose, or of code.
type piece struct {
	Text string
	Code bool
}

// ticked splits a message at the backticks that it puts around commands.
func ticked(text string) []piece {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return []piece{{Text: text}}
	}
	pieces := make([]piece, len(parts))
	for i, part := range parts {
		pieces[i] = piece{Text: part, Code: i%2 == 1}
	}
	return pieces
}
