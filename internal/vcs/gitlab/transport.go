package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	gl "gitlab.com/gitlab-org/api/client-go"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/adapter"
	"stategraph/internal/vcs/ratelimit"
)

const (
	// requestTimeout covers one request and its body. GitLab itself gives up after a minute.
	requestTimeout = 65 * time.Second
	// maxReply has room for a page of the longest notes.
	maxReply = 128 << 20
	// maxQuote is how many characters of GitLab's own words an error repeats.
	maxQuote = 500
)

type noLimit struct{}

func (noLimit) Wait(context.Context) error { return nil }

// transport bounds replies, keeps the token out of them, and turns rate limits and redirects into errors.
type transport struct {
	next    http.RoundTripper
	token   string
	account ratelimit.Account
	hosted  bool
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := t.admit(req); err != nil {
		return nil, err
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	t.heed(resp)
	if resp.StatusCode < http.StatusMultipleChoices {
		resp.Body = http.MaxBytesReader(nil, resp.Body, maxReply)
		return resp, nil
	}
	adapter.RedactError(resp, t.token)
	switch {
	case resp.StatusCode == http.StatusTooManyRequests:
		return nil, &vcs.RateLimitError{RetryAfter: retryAfter(resp.Header)}
	case resp.StatusCode < http.StatusBadRequest:
		// Go would carry the token's header to any host.
		return nil, &redirect{resp.StatusCode, resp.Header.Get("Location")}
	}
	return resp, nil
}

// redirect is one that was not followed.
type redirect struct {
	status   int
	location string
}

func (r *redirect) Error() string {
	return fmt.Sprintf("refusing a redirect (%d): check the GitLab API URL, and that the project has not moved", r.status)
}

var projectURL = regexp.MustCompile(`/api/v4/projects/(\d+)$`)

// movedProject returns the id by which GitLab points from a project's former path to the project, or "".
func movedProject(err error) string {
	if r, ok := errors.AsType[*redirect](err); ok {
		if match := projectURL.FindStringSubmatch(r.location); match != nil {
			return match[1]
		}
	}
	return ""
}

// refusal is GitLab's answer to a call that it did not carry out.
type refusal struct {
	status int
	words  string
}

func (r *refusal) Error() string { return fmt.Sprintf("GitLab answered %d (%s)", r.status, r.words) }

// refusalOf returns the refusal in an explained error, or the zero one.
func refusalOf(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	return &refusal{}
}

// explain translates an error of the library's into the terms of package vcs, and says what to do about it.
func explain(err error) error {
	if limit, ok := errors.AsType[*vcs.RateLimitError](err); ok {
		return limit
	}
	if errors.Is(err, gl.ErrNotFound) {
		return fmt.Errorf("%w: %w", vcs.ErrNotFound, &refusal{http.StatusNotFound, "Not Found"})
	}
	answer, ok := errors.AsType[*gl.ErrorResponse](err)
	if !ok {
		return err
	}
	status := answer.Response.StatusCode
	r := &refusal{status, wordsOf(status, answer.Body)}
	switch status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %w", vcs.ErrRejected, r)
	case http.StatusUnauthorized:
		return fmt.Errorf("%w: %w: the access token has expired or was revoked; make a new one", vcs.ErrUnauthorized, r)
	case http.StatusForbidden:
		return fmt.Errorf("%w: the token needs the api scope and the Developer role, or Maintainer for a protected branch", r)
	default:
		return r
	}
}
