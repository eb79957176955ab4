package metrics

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"stategraph/internal/api"
	"stategraph/internal/installation"
	"stategraph/internal/protocol"
	"stategraph/webhook"
)

// routes are the classes of request. A request is of the first whose prefix its path has, and else the console's.
var routes = []struct{ prefix, class string }{
	{"/webhooks/", "webhook"},
	{protocol.Prefix + "/claim", "claim"}, // long polls, which would drown the times of the workers' other calls
	{protocol.Prefix + "/", "worker"},
	{api.Prefix + "/", "api"},
	{"/.well-known/", "identity"},
	{"/healthz", "health"},
	{"/readyz", "health"},
}

const consoleRoute = "console"

var forges = labelOf("forge", installation.GitHub, installation.GitLab)

func (m *Metrics) declareHTTP() {
	classes := labelOf("route", consoleRoute)
	for _, r := range routes {
		classes.values = append(classes.values, r.class)
	}
	m.requests = m.timed("http_request", "HTTP requests", classes, labelOf("code", "2xx", "3xx", "4xx", "5xx"))
	m.webhooks = m.timed("webhook", "Webhooks", forges, labelOf("outcome", "stored", "ignored", "refused", "unverified", "malformed", "failed"))
}

func routeOf(path string) string {
	for _, r := range routes {
		if strings.HasPrefix(path, r.prefix) {
			return r.class
		}
	}
	return consoleRoute
}

// Requests counts and times all that next serves.
func (m *Metrics) Requests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route := routeOf(r.URL.Path)
		measure(next, w, r, func(status int, took time.Duration) {
			m.requests.observe(route, strconv.Itoa(min(max(status/100, 2), 5))+"xx", took)
		})
	})
}

// measure serves a request, and tells done of it. One whose handler panics counts as a 500.
func measure(next http.Handler, w http.ResponseWriter, r *http.Request, done func(status int, took time.Duration)) {
	start, status := time.Now(), http.StatusInternalServerError
	defer func() { done(status, time.Since(start)) }()
	answer := middleware.NewWrapResponseWriter(w, r.ProtoMajor)
	next.ServeHTTP(answer, r)
	status = cmp.Or(answer.Status(), http.StatusOK)
}

// storedKey is the context's key for a *bool. The status does not tell a stored webhook from an ignored one.
type storedKey struct{}

// Webhooks counts and times the requests under /webhooks/FORGE. The stores behind next must come from [Store].
func (m *Metrics) Webhooks(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, forge := range forges.values {
			if strings.HasPrefix(r.URL.Path+"/", "/webhooks/"+forge+"/") {
				var stored bool
				measure(next, w, r.WithContext(context.WithValue(r.Context(), storedKey{}, &stored)), func(status int, took time.Duration) {
					m.webhooks.observe(forge, webhookOutcome(status, stored), took)
				})
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func webhookOutcome(status int, stored bool) string {
	switch {
	case stored:
		return "stored"
	case status == http.StatusOK:
		return "ignored"
	case status == http.StatusUnauthorized:
		return "unverified"
	case status == http.StatusForbidden:
		return "refused"
	case status < http.StatusInternalServerError:
		return "malformed"
	}
	return "failed"
}

// Store tells [Metrics.Webhooks] of what s stores.
func Store(s webhook.Store) webhook.Store { return store{s} }

type store struct{ next webhook.Store }

func (s store) StoreDelivery(ctx context.Context, d webhook.Delivery) error {
	err := s.next.StoreDelivery(ctx, d)
	if stored, ok := ctx.Value(storedKey{}).(*bool); ok {
		*stored = err == nil
	}
	return err
}

func (s store) Skipped(id, repository string, why error) {
	if observer, ok := s.next.(webhook.Observer); ok {
		observer.Skipped(id, repository, why)
	}
}
