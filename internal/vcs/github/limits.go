package github

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"stategraph/internal/vcs/ratelimit"
)

// hostedCreations is how much content GitHub's own sites let an account create in a minute. On Enterprise Server the
// limits are its administrator's.
const hostedCreations = 80

// creating matches the paths at which a POST makes a comment or an issue.
var creating = regexp.MustCompile(`/repos/[^/]+/[^/]+/issues(/\d+/comments)?$`)

// admit refuses a request that GitHub has said, or is about to say, that it does not want.
func (t *transport) admit(account ratelimit.Account, req *http.Request) error {
	if err := cmp.Or(account.Check(), hourly(account, req).Check()); err != nil {
		return err
	}
	if t.hosted && req.Method == http.MethodPost && creating.MatchString(req.URL.Path) {
		return account.Create(hostedCreations)
	}
	return nil
}

// hourly is the allowance that a request draws on. GraphQL has its own.
func hourly(account ratelimit.Account, req *http.Request) ratelimit.Account {
	if strings.HasSuffix(req.URL.Path, "/graphql") && req.Method == http.MethodPost {
		return account.Part("graphql")
	}
	return account
}

// heed takes note of a reply that refused a call for a rate limit, or that spent the last one.
func heed(account ratelimit.Account, resp *http.Response, refused bool) {
	switch spent := resp.Header.Get("X-RateLimit-Remaining") == "0"; {
	case spent:
		hourly(account, resp.Request).Pause(retryAfter(resp.Header))
	case refused:
		account.Pause(retryAfter(resp.Header))
	}
}
