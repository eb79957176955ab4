package metrics

import (
	"context"
	"errors"
	"time"

	"stategraph/internal/installation"
	"stategraph/internal/jobs"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/vcs"
)

var runKinds = labelOf("kind", protocol.Plan, protocol.Apply, protocol.Build)

func (m *Metrics) declareWork() {
	m.forgeCalls = m.timed("forge_call", "Calls to the forges", forges, labelOf("outcome", "ok", "declined", "rate_limited", "unauthorized", "failed"))
	m.jobs = m.timed("job", "Tries at background jobs", labelOf("queue", jobs.Reconcile, jobs.Send, jobs.Drift), labelOf("outcome", "ok", "postponed", "failed"))
	m.loopFailures = m.counter("loop_failures_total", "Failed rounds of a periodic task.", label{name: "loop"})

	m.runsEnded = m.counter("runs_ended_total", "Runs that have ended, or been lost.", runKinds, labelOf("status", "succeeded", "failed", "lost"))
	m.leasesExpired = m.counter("leases_expired_total", "Attempts whose worker fell silent.", runKinds)
	m.runWait = m.histogram("run_wait_seconds", "How long runs were queued before their first claim.", runBuckets, runKinds)
	m.runDuration = m.histogram("run_duration_seconds", "How long runs worked.", runBuckets, runKinds)
}

// ForgeCall counts an operation on a forge, which may have been several requests.
func (m *Metrics) ForgeCall(forge installation.Kind, took time.Duration, err error) {
	outcome := "failed"
	switch {
	case errors.Is(err, context.Canceled):
		return // It says nothing of the forge.
	case err == nil:
		outcome = "ok"
	case errors.Is(err, vcs.ErrUnauthorized):
		outcome = "unauthorized"
	case errors.As(err, new(*vcs.RateLimitError)):
		outcome = "rate_limited"
	case errors.Is(err, vcs.ErrNotFound), errors.Is(err, vcs.ErrRejected), errors.Is(err, vcs.ErrNotReady):
		outcome = "declined"
	}
	m.forgeCalls.observe(string(forge), outcome, took)
}

// Job counts and times the tries at one kind of job.
func (m *Metrics) Job(kind jobs.Kind, next jobs.Handler) jobs.Handler {
	return func(ctx context.Context, id int64, last bool) error {
		start, outcome := time.Now(), "failed" // as it is after a panic
		defer func() { m.jobs.observe(string(kind), outcome, time.Since(start)) }()
		err := next(ctx, id, last)
		if err == nil {
			outcome = "ok"
		} else if errors.As(err, new(jobs.Later)) || vcs.Waits(err) {
			outcome = "postponed"
		}
		return err
	}
}

// Loop returns the function that counts a failure of a periodic task. name must be a constant.
func (m *Metrics) Loop(name string) (failed func()) { return m.loopFailures.WithLabelValues(name).Inc }

// RunEvent counts a step in the life of a run.
func (m *Metrics) RunEvent(e run.Event) {
	kind := string(e.Kind)
	if e.Expired {
		m.leasesExpired.WithLabelValues(kind).Inc()
	}
	switch e.What {
	case run.WasClaimed:
		if e.Attempt == 1 {
			m.runWait.WithLabelValues(kind).Observe(e.Age.Seconds())
		}
	case run.HasEnded, run.WasLost:
		m.runsEnded.WithLabelValues(kind, e.Status).Inc()
		if e.Worked > 0 && !e.Expired {
			m.runDuration.WithLabelValues(kind).Observe(e.Worked.Seconds())
		}
	case run.WasRequeued:
	}
}
