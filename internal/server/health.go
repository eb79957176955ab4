package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"stategraph/internal/run"
)

const pingTime = 2 * time.Second

// watch gives the probes and the metrics a connection each. A server whose own pools are used up is busy, not
// broken: calling it unready would pass its load to the others, and scrapes would fail when they are most needed.
func (s *server) watch() (err error) {
	config := s.store.Pool.Config()
	config.MaxConns, config.MinConns, config.MinIdleConns = 2, 0, 0
	if s.store.watchPool, err = pgxpool.NewWithConfig(context.Background(), config); err != nil {
		return err
	}
	s.metrics.WatchBacklog(s.store.watchPool, s.Log)
	s.metrics.WatchPool("main", s.store.Pool)
	s.metrics.WatchPool("api", s.store.apiPool)
	return nil
}

func (s *server) observeRun(e run.Event) {
	e.Log(s.Log)
	s.metrics.RunEvent(e)
}

// serveMetrics listens apart from everything else, so that the metrics need no guard against the public.
func (s *server) serveMetrics(ctx context.Context, fail func(error)) (stop func(), err error) {
	if s.MetricsListen == "" {
		return func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.MetricsListen)
	if err != nil {
		return nil, fmt.Errorf("%w; give --metrics-listen a free address, such as :9090", err)
	}
	web := s.httpServer(s.metrics.Handler(s.Log))
	go func() { fail(web.Serve(listener)) }()
	s.Log.Info("serving metrics", "url", localURL(listener.Addr().(*net.TCPAddr))+"/metrics")
	return func() { web.Close() }, nil
}

func (s *server) probes(r chi.Router) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		r.MethodFunc(method, "/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
		r.MethodFunc(method, "/readyz", s.readyz)
	}
}

// readyz fails without the database, even though that may take every server out at once. None could store a webhook
// then, so nothing more is lost, while a server that is cut off alone must make way for the others.
func (s *server) readyz(w http.ResponseWriter, _ *http.Request) {
	switch {
	case s.draining.Load():
		http.Error(w, "the server is stopping", http.StatusServiceUnavailable)
	case s.ping() != nil:
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// ping shares one round trip among all who ask meanwhile, since anyone may.
func (s *server) ping() error {
	_, err, _ := s.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), pingTime)
		defer cancel()
		return nil, s.store.watchPool.Ping(ctx)
	})
	return err
}
