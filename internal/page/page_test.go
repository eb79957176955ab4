package page

import (
	"testing"

	"stategraph/internal/refusal"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestACursorGivesItsKeyBack(t *testing.T) {
	for _, key := range []string{"a", `file.it["\u0000"]`, `\\u0000`, `<"é">`} {
		verify.Equal(t, must.Get(Start(Request{After: Cursor(key)}, "")), key)
	}
}

func TestWhatNoListingMadeIsRefused(t *testing.T) {
	for _, after := range []string{"!", Cursor(1), Cursor("\x00"), Cursor("\\\x00")} {
		_, err := Start(Request{After: after}, "")
		verify.Equal(t, refusal.KindOf(err), refusal.Invalid)
	}
}
