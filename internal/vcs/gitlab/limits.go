package gitlab

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"stategraph/internal/vcs/adapter"
)

// hostedNotes is how many notes gitlab.com lets a user write in a minute. Elsewhere the limit is the administrator's.
const hostedNotes = 60

// admit refuses a request that GitLab has said, or is about to say, that it does not want.
func (t *transport) admit(req *http.Request) error {
	if err := t.account.Check(); err != nil {
		return err
	}
	if t.hosted && req.Method == http.MethodPost && strings.HasSuffix(req.URL.Path, "/notes") {
		return t.account.Create(hostedNotes)
	}
	return nil
}

// heed takes note of a reply that refused a call for a rate limit, or that spent the last one.
func (t *transport) heed(resp *http.Response) {
	if resp.StatusCode == http.StatusTooManyRequests || resp.Header.Get("RateLimit-Remaining") == "0" {
		t.account.Pause(retryAfter(resp.Header))
	}
}

// retryAfter is a minute, the period of GitLab's limits, for those that send no header, such as the one on notes.
func retryAfter(h http.Header) time.Duration {
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		return adapter.BoundWait(time.Duration(seconds) * time.Second)
	}
	// The reset is by GitLab's clock, and says nothing of a limit other than the one that is counted.
	reset, err := strconv.ParseInt(h.Get("RateLimit-Reset"), 10, 64)
	if now, undated := http.ParseTime(h.Get("Date")); err == nil && undated == nil && h.Get("RateLimit-Remaining") == "0" {
		return adapter.BoundWait(time.Unix(reset, 0).Sub(now))
	}
	return time.Minute
}
