// Package adapter holds what the adapters of all forges need: connections, origins, waits and fitted text.
package adapter

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// NewPool keeps enough idle connections for a burst of jobs; the standard transport keeps two.
func NewPool() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
		MaxIdleConnsPerHost: 32,
		IdleConnTimeout:     90 * time.Second,
	}
}

// IsBare reports whether a URL has no user, query or fragment.
func IsBare(u *url.URL) bool {
	return u.User == nil && u.RawQuery == "" && !u.ForceQuery && u.Fragment == ""
}

// SameOrigin reports whether credentials that are meant for one URL may be sent to the other.
func SameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && hostPort(a) == hostPort(b) }

// CheckCloneURL refuses a URL that is not on a forge's site, since credentials would be sent to it.
func CheckCloneURL(cloneURL, forge string, site *url.URL) error {
	u, err := url.Parse(cloneURL)
	switch {
	case err != nil || u.Host == "":
		return fmt.Errorf("the clone URL is not a URL on %s://%s", site.Scheme, site.Host)
	case !IsBare(u) || strings.Contains(cloneURL, "#"):
		return errors.New("the clone URL has a user, a query or a fragment")
	case !SameOrigin(u, site):
		return fmt.Errorf("the clone URL is on %s://%s, but this %s is %s://%s: check the %[3]s API URL", u.Scheme, u.Host, forge, site.Scheme, site.Host)
	}
	return nil
}

func hostPort(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	// Only ASCII is folded: some other letters fold to ASCII ones, yet name another host.
	host := strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, u.Hostname())
	return net.JoinHostPort(host, cmp.Or(u.Port(), port))
}

const maxErrorReply = 64 << 10

// RedactError replaces the body of an error reply with its start, less the token, since a proxy may quote the request.
// It returns the new body. The status says what went wrong even if that is cut short.
func RedactError(resp *http.Response, token string) []byte {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorReply))
	resp.Body.Close()
	if token != "" {
		body = bytes.ReplaceAll(body, []byte(token), []byte("[redacted]"))
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// BoundWait keeps a bad header from causing a busy loop or a stall. No forge's rate limit lasts over an hour.
func BoundWait(d time.Duration) time.Duration { return min(max(d, time.Second), time.Hour) }
