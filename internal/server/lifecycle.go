package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"stategraph/internal/jobs"
	"stategraph/migrations"
)

// How long a stopping server waits. A caller who is cut off tries again, and so does a job, on any server.
const (
	requestTime = time.Minute
	// quietTime is for the queue to run dry, which it never does while other servers feed it.
	quietTime = 2 * time.Second
	jobTime   = 10 * time.Second
)

const schemaPoll = 2 * time.Second

// serve runs the server's parts until ctx ends or one of them fails, and then stops them in order.
func (s *server) serve(ctx context.Context, listener net.Listener, ready func(url string)) error {
	// Everything but the worker outlives ctx: a draining worker still needs the server.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	defer loops.Wait()
	defer stopBackground()
	failed := make(chan error, 1)
	fail := func(err error) {
		select {
		case failed <- err:
		default: // The first failure is the cause.
		}
	}

	stopMetrics, err := s.serveMetrics(ctx, fail)
	if err != nil {
		return err
	}
	defer stopMetrics()
	if err := s.startJobs(background); err != nil {
		return err
	}
	for _, loop := range s.loops() {
		loops.Go(func() { loop(background) })
	}
	loops.Go(func() { s.watchSchema(background, fail) })
	web := s.httpServer(s.metrics.Requests(s.shedConnections(s.handler)))
	go func() { fail(web.Serve(listener)) }()

	working, stopWorker := context.WithCancel(ctx)
	defer stopWorker()
	var worker sync.WaitGroup
	if s.HasWorker() {
		worker.Go(func() { fail(s.work(working)) })
	}
	s.Log.Info("listening", "url", s.localURL, "public_url", s.baseURL, "version", s.Version)
	ready(s.localURL)

	var failure error
	select {
	case <-ctx.Done():
	case failure = <-failed:
	case <-s.store.died():
		// The worker could not report anyway. Its applies outlive this process, as after a kill.
		return errors.Join(errors.New("the private database stopped; its log is in the data directory"), s.stop(background, web))
	}

	s.draining.Store(true)
	s.Log.Info("stopping once running applies have finished; a second signal stops at once", "drain_delay", s.DrainDelay.String())
	stopWorker()
	time.Sleep(s.DrainDelay)
	worker.Wait()
	return errors.Join(failure, s.stop(background, web))
}

// watchSchema stops a server that a later release's migration has shut out, rather than let it misread the database.
func (s *server) watchSchema(ctx context.Context, fail func(error)) {
	s.repeat(ctx, "check the schema", schemaPoll, func() (time.Duration, error) {
		err := migrations.Check(ctx, s.store.Pool)
		if errors.Is(err, migrations.ErrNewerDatabase) {
			fail(err)
		}
		return schemaPoll, err
	})
}

func (s *server) httpServer(h http.Handler) *http.Server {
	return &http.Server{
		Handler: h, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

func (s *server) startJobs(ctx context.Context) error {
	handlers := map[jobs.Kind]jobs.Handler{jobs.Reconcile: s.orchestrator.Reconcile, jobs.Send: s.sender.Send, jobs.Drift: s.drift.Look}
	for kind, h := range handlers {
		handlers[kind] = s.metrics.Job(kind, h)
	}
	if err := s.store.Jobs.Start(ctx, handlers); err != nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	return nil
}

// shedConnections has each client of a draining server hang up after its answer, and so come back through the load
// balancer. Closing idle connections from this side could cross with a webhook, which nobody would send again.
func (s *server) shedConnections(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

// stop ends the requests first, since they queue jobs.
func (s *server) stop(ctx context.Context, web *http.Server) error {
	close(s.closing)
	requests, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	if web.Shutdown(requests) != nil {
		s.Log.Warn("cutting off the requests that are still open", "waited", requestTime.String())
		web.Close()
	}
	if err := s.flushJournal(ctx); err != nil {
		s.Log.Warn("could not record what became of webhooks", "error", err)
	}

	quiet, cancel := context.WithTimeout(ctx, quietTime)
	defer cancel()
	s.store.Jobs.Drain(quiet)
	running, cancel := context.WithTimeout(ctx, jobTime)
	defer cancel()
	if err := s.store.Jobs.Stop(running); err != nil {
		return fmt.Errorf("stop the job queue: %w", err)
	}
	s.Log.Info("stopped")
	return nil
}
