//go:build system

package operations

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"stategraph/internal/testkit/must"
)

// balancer takes turns among the servers that were ready when it last asked. It keeps connections alive, and tries
// nothing twice.
type balancer struct {
	*httptest.Server
	t *testing.T

	mu     sync.Mutex
	ready  []*url.URL
	turn   int
	faults []string
}

func newBalancer(t *testing.T) *balancer {
	b := &balancer{t: t}
	b.Server = httptest.NewServer(&httputil.ReverseProxy{
		Transport: &http.Transport{MaxIdleConnsPerHost: 16},
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(b.pick()) },
		ModifyResponse: func(resp *http.Response) error {
			if resp.StatusCode >= http.StatusInternalServerError {
				b.fault(resp.Request, resp.Status)
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil { // Otherwise the client has left.
				b.fault(r, err.Error())
			}
			w.WriteHeader(http.StatusBadGateway)
		},
	})
	t.Cleanup(func() {
		b.CloseClientConnections()
		b.Close()
	})
	return b
}

func (b *balancer) pick() *url.URL {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.turn++; len(b.ready) == 0 {
		return &url.URL{} // which fails the request
	}
	return b.ready[b.turn%len(b.ready)]
}

func (b *balancer) fault(r *http.Request, what string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, fmt.Sprint(r.Method, " ", r.URL, ": ", what))
}

// failures lists the requests that got no answer, or a 5xx.
func (b *balancer) failures() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.faults)
}

// add takes in a server that is ready, and follows its readiness until the test ends.
func (b *balancer) add(server *process) {
	target := must.Get(url.Parse(server.url))
	probe := func(ctx context.Context) {
		ready := send(must.Get(http.NewRequestWithContext(ctx, http.MethodHead, server.url+"/readyz", nil))).Status == http.StatusOK
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.ready = slices.DeleteFunc(b.ready, func(u *url.URL) bool { return u == target }); ready {
			b.ready = append(b.ready, target)
		}
	}
	probe(b.t.Context())
	go every(b.t.Context(), 250*time.Millisecond, probe)
}

func every(ctx context.Context, interval time.Duration, do func(context.Context)) {
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			do(ctx)
		}
	}
}
