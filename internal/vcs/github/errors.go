package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"

	"stategraph/internal/vcs"
	"stategraph/internal/vcs/adapter"
)

// need is what to check when GitHub refuses a call with 403.
type need string

const (
	needPullsRead     need = `the credentials need the "Pull requests: read" permission`
	needPullsWrite    need = `the credentials need the "Pull requests: write" permission`
	needStatusesRead  need = `the credentials need the "Commit statuses: read" permission`
	needStatusesWrite need = `the credentials need the "Commit statuses: write" permission`
	needChecksRead    need = `the credentials need the "Checks: read" permission, which an App or a classic token with the repo scope can have`
	needContentsWrite need = `the credentials need the "Contents: write" permission`
	needIssuesWrite   need = `the credentials need the "Issues: write" permission`
	needMetadataRead  need = `the credentials need the "Metadata: read" permission, and a token's owner needs write access`
	needMembersRead   need = `the credentials need the organization's "Members: read" permission, or the read:org scope`
	needNoAllowList   need = `check that no IP allow list keeps this server out`
	needActiveApp     need = `check that the App's installation is not suspended, and that no IP allow list keeps this server out`
)

// maxQuote is how many characters of GitHub's own words an error repeats.
const maxQuote = 500

// credentialError is a failure to get a token, as opposed to a failure of the call that needed it.
type credentialError struct{ err error }

func (e *credentialError) Error() string { return e.err.Error() }
func (e *credentialError) Unwrap() error { return e.err }

// explain translates an error of go-github's into the terms of package vcs, and says what to do about it.
func explain(err error, n need) error {
	if failed, ok := errors.AsType[*credentialError](err); ok {
		return failed.err
	}
	if limit, ok := errors.AsType[*vcs.RateLimitError](err); ok {
		return limit
	}
	// go-github makes this up, with no request, when the previous page spent the last call.
	if limit, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return &vcs.RateLimitError{RetryAfter: adapter.BoundWait(time.Until(limit.Rate.Reset.Time))}
	}
	refusal, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return err
	}
	switch answer := describe(refusal); refusal.Response.StatusCode {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w: %s", vcs.ErrNotFound, answer)
	case http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %s", vcs.ErrRejected, answer)
	case http.StatusUnauthorized:
		return fmt.Errorf("%w: %s: check that the token has not expired or been revoked; for an App, check its id, its private key and this server's clock",
			vcs.ErrUnauthorized, answer)
	case http.StatusForbidden:
		return fmt.Errorf("%s: %s", answer, n)
	default:
		return errors.New(answer)
	}
}

// refusalOf returns the status and the words with which GitHub refused a call, or zero if err is anything else.
func refusalOf(err error) (status int, answer string) {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode, describe(refusal)
	}
	return 0, ""
}

func describe(refusal *gh.ErrorResponse) string {
	status := refusal.Response.StatusCode
	parts := []string{cmp.Or(refusal.Message, http.StatusText(status))}
	for _, detail := range refusal.Errors {
		parts = append(parts, cmp.Or(detail.Message, detail.Field+" "+detail.Code))
	}
	return fmt.Sprintf("GitHub answered %d (%s)", status, adapter.Shorten(adapter.OneLine(strings.Join(parts, ": ")), maxQuote))
}

// written is the outcome of a write whose reply is not needed. go-github reports 202 Accepted as an error.
func written(err error, n need) error {
	if _, accepted := errors.AsType[*gh.AcceptedError](err); accepted {
		return nil
	}
	return explain(err, n)
}
