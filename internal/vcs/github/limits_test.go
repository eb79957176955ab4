package github

import (
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
	"stategraph/internal/vcs/ratelimit"
)

// standIn answers in place of the network, and counts the requests.
type standIn struct {
	answer func(*http.Request) (int, http.Header)
	sent   int
}

func (s *standIn) RoundTrip(req *http.Request) (*http.Response, error) {
	s.sent++
	status, header := s.answer(req)
	body := io.NopCloser(strings.NewReader(`{"id": 1, "token": "minted"}`))
	return &http.Response{StatusCode: status, Header: header, Body: body, ContentLength: -1, Request: req}, nil
}

func limited(opts Options, answer func(*http.Request) (int, http.Header)) (*Client, *standIn) {
	opts.Limits = ratelimit.NewBoard(slog.New(slog.DiscardHandler))
	c, forge := must.Get(New(opts)), &standIn{answer: answer}
	c.pool = forge
	return c, forge
}

var infra = vcs.Repo{Path: "acme/infra", Installation: 1}

func TestNoCallFollowsWordOfALimit(t *testing.T) {
	spent := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)}}
	for name, tc := range map[string]struct {
		status int
		header http.Header
		sent   int
	}{
		"429":           {429, http.Header{}, 1},
		"secondary":     {403, http.Header{"Retry-After": {"600"}}, 1},
		"spent":         {403, spent, 1},
		"the last call": {200, spent, 1},
		"forbidden":     {403, http.Header{}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			c, forge := limited(Options{Token: "token"}, func(*http.Request) (int, http.Header) { return tc.status, tc.header })
			verify.Equal(t, verify.ErrOf(c.PullRequest(t.Context(), infra, 1)) == nil, tc.status == http.StatusOK)
			verify.Equal(t, vcs.Waits(verify.ErrOf(c.Comment(t.Context(), infra, 1, "text"))), tc.sent == 1)
			verify.Equal(t, forge.sent, tc.sent)
		})
	}

	t.Run("GraphQL has its own allowance", func(t *testing.T) {
		c, _ := limited(Options{Token: "token"}, func(*http.Request) (int, http.Header) { return http.StatusOK, spent })
		must.Do(c.HideComment(t.Context(), infra, 1, vcs.CommentRef{Node: "n"}))
		verify.Equal(t, vcs.Waits(c.HideComment(t.Context(), infra, 1, vcs.CommentRef{Node: "n"})), true)
		must.Get(c.PullRequest(t.Context(), infra, 1))
	})
}

func TestEachInstallationOfAnAppWaitsByItself(t *testing.T) {
	keys := must.Get(sandbox.Start(sandbox.Options{Dir: t.TempDir(), App: true}))
	defer keys.Close()
	c, _ := limited(Options{AppID: 1, PrivateKey: must.Get(keys.AppPrivateKey())}, func(req *http.Request) (int, http.Header) {
		if req.URL.Path == "/repos/acme/infra/pulls/1" {
			return http.StatusTooManyRequests, http.Header{}
		}
		return http.StatusOK, http.Header{}
	})
	waits := func(path string, installation int64) bool {
		return vcs.Waits(verify.ErrOf(c.PullRequest(t.Context(), vcs.Repo{Path: path, Installation: installation}, 1)))
	}
	verify.Equal(t, []bool{waits("acme/infra", 1), waits("acme/other", 1), waits("labs/infra", 2)}, []bool{true, true, false})
}

func TestCommentsArePacedOnlyOnGitHubsOwnSites(t *testing.T) {
	for apiURL, want := range map[string]int{"": 72, "https://acme.ghe.com": 72, "https://github.example.com/api/v3": 100} {
		c, forge := limited(Options{APIURL: apiURL, Token: "token"}, func(*http.Request) (int, http.Header) { return http.StatusOK, http.Header{} })
		for i := range 100 {
			verify.Equal(t, vcs.Waits(verify.ErrOf(c.Comment(t.Context(), infra, 1, "text"))), i >= want)
		}
		verify.Equal(t, forge.sent, want)
		must.Get(c.PullRequest(t.Context(), infra, 1))
	}
}
