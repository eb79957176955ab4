package server

import (
	"cmp"
	"context"
	"errors"
	"time"

	"stategraph/internal/executor"
	"stategraph/internal/kube"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
)

const (
	// dispatchPoll is how soon a place that has come free is filled. A run that is queued rings the bell.
	dispatchPoll = time.Second
	// dispatchPause keeps a cluster that refuses or is away from being asked again at once.
	dispatchPause = 5 * time.Second
	// watchPoll is well under a lease, so that a pod's fate is known by the time that its run would count as lost.
	watchPoll = 2 * time.Second
)

// HasWorker reports whether the server runs the built-in worker.
func (c Config) HasWorker() bool { return !c.NoWorker && !c.Bindings.HasJobs("") }

func (c Config) checkJobs() error {
	j := c.Jobs
	switch {
	case len(j.Templates) == 0:
		return nil
	case c.Bindings.HasJobs("") && c.WorkerToken != "":
		return errors.New("--pod-template and --worker-token both say who does the default pool's runs: give one, and the other a pool in --bindings")
	case j.ServerURL == "" && c.PublicURL == "":
		return errors.New("pods need an address for the server: give --job-server-url or --public-url")
	case j.ServerURL != "" && !protocol.IsServerURL(j.ServerURL):
		return errors.New("--job-server-url must look like http://stategraph.stategraph.svc:8080")
	case j.Caps.All < 1 || j.Caps.Tenant < 0 || j.Caps.Repository < 0:
		return errors.New("--max-jobs must be 1 or more, and --max-tenant-jobs and --max-repo-jobs 0 or more")
	case j.StartTimeout < time.Second:
		return errors.New("--job-start-timeout must be at least 1s")
	}
	return nil
}

// wireExecutor makes one only if there is a pod template.
func (s *server) wireExecutor(ctx context.Context) error {
	if len(s.Jobs.Templates) == 0 {
		return nil
	}
	cluster, err := kube.Connect(s.Jobs.Namespace, func(text string) { s.Log.Warn("Kubernetes warns", "warning", text) })
	if err != nil {
		return err
	}
	operator, err := tenant.Operator(ctx, s.store.Pool)
	if err != nil {
		return err
	}
	s.executor = &executor.Executor{Settings: s.Jobs, Bindings: s.Bindings, Cluster: cluster, Queue: s.runs, Server: operator.String(), Log: s.Log}
	s.executor.ServerURL = cmp.Or(s.Jobs.ServerURL, s.baseURL)
	return nil
}

func (s *server) executorLoops() []func(context.Context) {
	if s.executor == nil {
		return nil
	}
	return []func(context.Context){s.dispatchJobs, s.watchJobs}
}

func (s *server) dispatchJobs(ctx context.Context) {
	s.repeat(ctx, "start Jobs", 0, func() (time.Duration, error) {
		rung := s.bell.Next()
		if err := s.executor.Dispatch(ctx); err != nil {
			return dispatchPause, err
		}
		select {
		case <-rung:
		case <-time.After(dispatchPoll):
		case <-ctx.Done():
		}
		return 0, nil
	})
}

func (s *server) watchJobs(ctx context.Context) {
	s.repeat(ctx, "watch the Jobs", 0, func() (time.Duration, error) { return min(watchPoll, s.Lease/4), s.executor.Watch(ctx) })
}
