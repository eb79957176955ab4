// Package mask hides known secrets in text.
package mask

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Placeholder stands where a secret was.
const Placeholder = "***"

// minLine is the shortest line of a multi-line secret that is hidden on its own. Shorter ones, such as the braces
// of a JSON key file, give nothing away and occur everywhere.
const minLine = 6

// Masker replaces secrets with Placeholder. It never changes, so it is safe for concurrent use.
// A nil Masker hides nothing.
type Masker struct {
	patterns []string
}

// New returns a Masker for the secrets, leaving out blank ones. It also knows each in its quoted and URL-escaped
// forms, and knows the lines of a multi-line secret one by one, since programs indent and prefix what they print.
func New(secrets ...string) *Masker {
	return (*Masker)(nil).With(secrets...)
}

// With returns a Masker that hides the secrets as well as all that m hides.
func (m *Masker) With(secrets ...string) *Masker {
	var patterns []string
	if m != nil {
		patterns = slices.Clone(m.patterns)
	}
	for _, secret := range secrets {
		patterns = append(patterns, forms(secret)...)
	}
	slices.Sort(patterns)
	return &Masker{patterns: slices.Compact(patterns)}
}

// Join returns a Masker that hides all that m and other hide.
func (m *Masker) Join(other *Masker) *Masker {
	if other == nil {
		return m
	}
	joined := m.With()
	joined.patterns = append(joined.patterns, other.patterns...)
	slices.Sort(joined.patterns)
	joined.patterns = slices.Compact(joined.patterns)
	return joined
}

// Distinctive reports whether a secret is unlikely to turn up in a text by chance. One such as "test" or "terraform"
// does, and hiding it there would both spoil the text and give the secret away.
func Distinctive(secret string) bool {
	const minMixed, minWord = 8, 16
	secret = strings.TrimSpace(secret)
	isWord := strings.Trim(secret, "abcdefghijklmnopqrstuvwxyz") == ""
	return len(secret) >= minWord || len(secret) >= minMixed && !isWord
}

// NewDistinctive is New for text that has no reason to hold the secrets. It hides only the [Distinctive] ones.
func NewDistinctive(secrets ...string) *Masker {
	return New(slices.DeleteFunc(slices.Clone(secrets), func(s string) bool { return !Distinctive(s) })...)
}

// Spellings lists a secret as it is, and in its quoted and URL-escaped forms.
func Spellings(secret string) []string {
	unquote := func(s string) string { return s[1 : len(s)-1] }
	all := []string{secret, unquote(strconv.Quote(secret)), url.QueryEscape(secret), url.PathEscape(secret)}
	if quoted, err := json.Marshal(secret); err == nil {
		all = append(all, unquote(string(quoted)))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func forms(secret string) []string {
	secret = strings.TrimSpace(secret)
	if secret == "" {
		return nil
	}
	all := Spellings(secret)
	if strings.Contains(secret, "\n") {
		all = append(all, strings.ReplaceAll(secret, "\r\n", "\n"))
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= minLine {
				all = append(all, line)
			}
		}
	}
	return all
}

// String returns s with every secret hidden. Secrets that overlap become one Placeholder.
func (m *Masker) String(s string) string {
	spans := m.find(s)
	if len(spans) == 0 {
		return s
	}
	var b strings.Builder
	done := 0
	for _, sp := range spans {
		b.WriteString(s[done:sp.start])
		b.WriteString(Placeholder)
		done = sp.end
	}
	b.WriteString(s[done:])
	return b.String()
}

type span struct{ start, end int }

// find returns the parts of s that secrets cover, in order and disjoint. Replacing one secret at a time would
// leave a piece of another that overlaps it.
func (m *Masker) find(s string) []span {
	if m == nil {
		return nil
	}
	var found []span
	for _, p := range m.patterns {
		for from := 0; ; from++ {
			i := strings.Index(s[from:], p)
			if i < 0 {
				break
			}
			from += i
			found = append(found, span{from, from + len(p)})
		}
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := found[:0]
	for _, sp := range found {
		if n := len(merged); n > 0 && sp.start < merged[n-1].end {
			merged[n-1].end = max(merged[n-1].end, sp.end)
		} else {
			merged = append(merged, sp)
		}
	}
	return merged
}

// undecided returns the index from which s could be the beginning of a secret, or len(s).
func (m *Masker) undecided(s string) int {
	first := len(s)
	if m == nil {
		return first
	}
	for _, p := range m.patterns {
		for i := max(0, len(s)-len(p)+1); i < first; i++ {
			if s[i] == p[0] && strings.HasPrefix(p, s[i:]) {
				first = i
			}
		}
	}
	return first
}
