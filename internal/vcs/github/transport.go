package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/adapter"
	"stategraph/internal/vcs/ratelimit"
)

const (
	// apiVersion is pinned because later versions drop merge_commit_sha.
	apiVersion = "2022-11-28"
	// requestTimeout covers one request, its redirects and its body. GitHub itself gives up after ten seconds.
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
	maxReply       = 64 << 20
)

// credentials supplies the bearer token of each request. go-github's WithAuthToken cannot replace a token.
type credentials struct {
	token func(context.Context) (string, error)
	// refused, if set, is told of a token that got a 401, after which token is asked once more.
	refused func(token string)
	// account is what GitHub counts the calls against. It is asked after token, which may have found an App's installation.
	account func() ratelimit.Account
}

// transport authenticates requests, and turns rate limits into errors before go-github, which misses a 429, sees them.
type transport struct {
	next   http.RoundTripper
	origin *url.URL
	hosted bool
	creds  credentials
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !adapter.SameOrigin(req.URL, t.origin) {
		return nil, fmt.Errorf("refusing a redirect away from %s://%s: check the GitHub API URL", t.origin.Scheme, t.origin.Host)
	}
	resp, token, err := t.send(req)
	if err == nil && resp.StatusCode == http.StatusUnauthorized && t.creds.refused != nil {
		// GitHub did nothing with the request, so even a comment is safe to send again.
		resp.Body.Close()
		t.creds.refused(token)
		resp, _, err = t.send(req)
	}
	return resp, err
}

func (t *transport) send(original *http.Request) (resp *http.Response, token string, err error) {
	if token, err = t.creds.token(original.Context()); err != nil {
		return nil, "", &credentialError{err}
	}
	account := t.creds.account()
	if err := t.admit(account, original); err != nil {
		return nil, "", err
	}
	req := original.Clone(original.Context())
	if req.GetBody != nil {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, "", err
		}
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	req.Header.Set("X-GitHub-Api-Version", apiVersion)
	if resp, err = t.next.RoundTrip(req); err != nil {
		return nil, "", err
	}
	resp.Request = original // go-github's errors keep the request, so give them the one without the token.
	err = screen(resp, token)
	heed(account, resp, vcs.Waits(err))
	if err != nil {
		resp.Body.Close()
		return nil, "", err
	}
	return resp, token, nil
}

// screen bounds a response's body, and returns an error for a response that go-github would misread.
func screen(resp *http.Response, token string) error {
	if resp.StatusCode == http.StatusOK && resp.ContentLength == 0 && resp.Request.Method == http.MethodGet {
		// go-github would take it for an empty list, and no checks means no failing checks.
		return errors.New("the reply is empty")
	}
	if resp.StatusCode < http.StatusBadRequest {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxReply)
		return nil
	}
	if body := adapter.RedactError(resp, token); isRateLimit(resp, body) {
		return &vcs.RateLimitError{RetryAfter: retryAfter(resp.Header)}
	}
	return nil
}

func isRateLimit(resp *http.Response, body []byte) bool {
	if resp.StatusCode != http.StatusForbidden {
		return resp.StatusCode == http.StatusTooManyRequests
	}
	body = bytes.ToLower(body)
	return resp.Header.Get("Retry-After") != "" || resp.Header.Get("X-RateLimit-Remaining") == "0" ||
		bytes.Contains(body, []byte("rate limit")) || bytes.Contains(body, []byte("rate-limit"))
}

// retryAfter follows GitHub's advice: Retry-After, else the reset of a spent limit, else a minute.
func retryAfter(h http.Header) time.Duration {
	// The times are by GitHub's clock, so they are compared with GitHub's clock.
	now, err := http.ParseTime(h.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		return adapter.BoundWait(time.Duration(seconds) * time.Second)
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return adapter.BoundWait(at.Sub(now))
	}
	if reset, err := strconv.ParseInt(h.Get("X-RateLimit-Reset"), 10, 64); err == nil && h.Get("X-RateLimit-Remaining") == "0" {
		return adapter.BoundWait(time.Unix(reset, 0).Sub(now))
	}
	return time.Minute
}

// checkRedirect lets a renamed repository be followed. The transport keeps redirects on one host.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if req.Method != via[0].Method {
		// The GET would succeed, and the write would seem to have been made.
		return fmt.Errorf("refusing a redirect that turns a %s into a %s", via[0].Method, req.Method)
	}
	return nil
}
