package gitlab

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/ratelimit"
)

func limited(hosted bool) *transport {
	return &transport{account: ratelimit.NewBoard(slog.New(slog.DiscardHandler)).Account("it"), hosted: hosted}
}

func TestNoCallFollowsWordOfALimit(t *testing.T) {
	counted := func(remaining string) http.Header {
		return http.Header{"Ratelimit-Remaining": {remaining}, "Ratelimit-Reset": {"1200"}, "Date": {"Thu, 01 Jan 1970 00:00:00 GMT"}}
	}
	for name, tc := range map[string]struct {
		status  int
		header  http.Header
		minutes float64
	}{
		"told how long": {429, http.Header{"Retry-After": {"600"}}, 10},
		"not told":      {429, http.Header{}, 1},
		"another limit": {429, counted("595"), 1},
		"the last call": {200, counted("0"), 20},
		"calls to come": {200, counted("1"), 0},
	} {
		t.Run(name, func(t *testing.T) {
			sender := limited(false)
			sender.heed(&http.Response{StatusCode: tc.status, Header: tc.header})
			var minutes float64
			if limit, ok := errors.AsType[*vcs.RateLimitError](sender.admit(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))); ok {
				minutes = limit.RetryAfter.Round(time.Minute).Minutes()
			}
			verify.Equal(t, minutes, tc.minutes)
		})
	}
}

func TestNotesArePacedOnlyOnGitLabsOwnSite(t *testing.T) {
	const notes = "/api/v4/projects/1/merge_requests/1/notes"
	for hosted, want := range map[bool]int{true: 54, false: 100} {
		sender := limited(hosted)
		for i := range 100 {
			verify.Equal(t, vcs.Waits(sender.admit(httptest.NewRequestWithContext(t.Context(), http.MethodPost, notes, nil))), i >= want)
			verify.Equal(t, sender.admit(httptest.NewRequestWithContext(t.Context(), http.MethodGet, notes, nil)), nil)
		}
	}
}
