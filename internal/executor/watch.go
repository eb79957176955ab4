package executor

import (
	"context"
	"errors"
	"fmt"
	"time"

	core "k8s.io/api/core/v1"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

const (
	// orphanPoll is how often the cluster is asked while no ticket is out.
	orphanPoll = 30 * time.Second
	// usualStart is how long a pod may take before its events are looked at.
	usualStart = 5 * time.Second
)

// Watch rules on every ticket by its Job and pod, and removes the Jobs that have none. Only one call may run at a time.
func (e *Executor) Watch(ctx context.Context) error {
	if tickets, err := run.Tickets(ctx, e.Queue.Pool); err != nil || len(tickets) == 0 && time.Since(e.swept) < orphanPoll {
		return err
	}
	e.swept = time.Now()
	// The cluster is read first: a ticket is older than its Job, so a Job that lacks one then is an orphan.
	seen, err := e.look(ctx)
	if err != nil {
		return err
	}
	tickets, err := run.Tickets(ctx, e.Queue.Pool)
	if err != nil {
		return err
	}

	var errs []error
	for _, t := range tickets {
		s := seen[t.Job]
		delete(seen, t.Job)
		if t.Stage == run.Unused && t.Age > min(usualStart, e.StartTimeout) {
			s.warning, err = e.warning(ctx, s)
			errs = append(errs, err)
		}
		if r := judge(t, s, e.StartTimeout); r != (run.Ruling{}) {
			errs = append(errs, e.carryOut(ctx, t, r))
		}
	}
	for name, s := range seen {
		if s.job != nil && s.job.DeletionTimestamp == nil {
			removed, err := e.remove(ctx, name, protocol.Kind(s.job.Labels[kindLabel]))
			if removed {
				e.Log.Info("removed a Job that no run needs", "job", name)
			}
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// look returns this server's Jobs and their pods, by the Job's name.
func (e *Executor) look(ctx context.Context) (map[string]sighting, error) {
	jobs, err := e.Cluster.Jobs(ctx, e.identity().labels())
	if err != nil {
		return nil, fmt.Errorf("list the Jobs: %w", err)
	}
	pods, err := e.Cluster.Pods(ctx, e.identity().labels())
	if err != nil {
		return nil, fmt.Errorf("list the pods: %w", err)
	}
	seen := map[string]sighting{}
	for i := range jobs {
		seen[jobs[i].Name] = sighting{job: &jobs[i]}
	}
	for _, pod := range pods {
		s := seen[pod.Labels[jobLabel]]
		s.pods = append(s.pods, pod)
		seen[pod.Labels[jobLabel]] = s
	}
	return seen, nil
}

// warning reads the events of a Job that has no pod, or of a pod that is pending with no word of why.
func (e *Executor) warning(ctx context.Context, s sighting) (warning string, err error) {
	switch {
	case s.job == nil:
	case len(s.pods) == 0:
		warning, err = e.Cluster.LastWarning(ctx, s.job.UID)
	case s.pods[0].Status.Phase == core.PodPending && s.finding().story == "":
		warning, err = e.Cluster.LastWarning(ctx, s.pods[0].UID)
	}
	if err != nil {
		return "", fmt.Errorf("read the events of the Job %s: %w", s.job.Name, err)
	}
	return warning, nil
}
