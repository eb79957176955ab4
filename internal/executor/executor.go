// Package executor gives each run of some pools a Kubernetes Job of its own.
//
// It keeps nothing in memory. A ticket in the database ties a Job to an attempt, so any server can watch and remove
// the Jobs that another started.
package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"stategraph/internal/applyhold"
	"stategraph/internal/kube"
	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/tenant"
)

// Defaults.
const (
	DefaultMaxJobs = 20
	// DefaultStartTimeout leaves time for an autoscaler to add a node, and for the node to pull the image.
	DefaultStartTimeout = 10 * time.Minute
)

// Settings is what an operator says about Jobs, besides the bindings.
type Settings struct {
	// Namespace is empty for that of the server's own credentials.
	Namespace string
	// ServerURL is where pods reach the server.
	ServerURL string
	Caps      Caps
	// StartTimeout is how long a pod may take to ask for its run.
	StartTimeout time.Duration
	Templates    Templates
}

// Executor starts and watches the Jobs. Any number of servers may each run one.
type Executor struct {
	Settings
	Bindings placement.Bindings
	Cluster  *kube.Client
	Queue    *run.Queue
	// Server is the same on all servers of one database, and on no other.
	Server string
	Log    *slog.Logger

	// swept is when Watch last asked the cluster.
	swept time.Time
}

func (e *Executor) identity() identity { return identity{e.Server, e.ServerURL} }

// lanes lists where the runs of the pools with Jobs queue. A tenant's builds do so under no pool's name.
func (e *Executor) lanes() (lanes []run.Lane) {
	if e.Bindings.HasJobs("") {
		lanes = append(lanes, run.Lane{Tenant: tenant.OperatorName})
	}
	for name, pool := range e.Bindings.Pools {
		if !e.Bindings.HasJobs(name) {
			continue
		}
		if lanes = append(lanes, run.Lane{Tenant: pool.Tenant.String(), Pool: name}); pool.Default {
			lanes = append(lanes, run.Lane{Tenant: pool.Tenant.String()})
		}
	}
	return lanes
}

// Dispatch starts a Job for each queued run that the caps have room for.
func (e *Executor) Dispatch(ctx context.Context) error {
	waiting, err := e.Queue.Demands(ctx, e.lanes(), e.Caps.All)
	if len(waiting) == 0 {
		return err
	}
	for i := range waiting {
		d := &waiting[i]
		d.Place.Pool = cmp.Or(d.Place.Pool, e.Bindings.DefaultPool(d.Tenant))
		d.Template = e.Bindings.PodTemplateOrigin(d.Place, d.Kind)
	}
	tickets, err := e.Queue.Issue(ctx, func(out []run.Ticket) []run.Demand {
		return e.Caps.choose(waiting, out, func(pool string) int { return e.Bindings.Pools[pool].MaxJobs })
	})
	if err != nil {
		return err
	}

	// A server that is stopping sees its launches through, or the runs would wait until it was missed.
	ctx = context.WithoutCancel(ctx)
	var launches sync.WaitGroup
	errs := make([]error, len(tickets))
	for i, t := range tickets {
		launches.Go(func() {
			if errs[i] = e.launch(ctx, t); errs[i] == nil {
				e.Log.Info("started a Job", "run", t.Run, "job", t.Job)
			} else {
				errs[i] = errors.Join(errs[i], e.carryOut(ctx, t, setback(errs[i])))
			}
		})
	}
	launches.Wait()
	return cmp.Or(errs...)
}

// launch makes the Job first, since the Secret must name its owner, and lets it start only once the Secret is there.
func (e *Executor) launch(ctx context.Context, t run.Ticket) error {
	ctx, cancel := context.WithTimeout(ctx, launchTime)
	defer cancel()
	job := e.identity().job(t, e.Templates[e.Bindings.PodTemplateFor(t.Place, t.Kind)])
	if err := e.Cluster.CreateJob(ctx, job); err != nil {
		return err
	}
	if err := e.Cluster.CreateSecret(ctx, secret(t, job)); err != nil {
		return err
	}
	return e.Cluster.ResumeJob(ctx, job.Name)
}

// setback rules on a launch that failed: the run waits if that may pass by itself.
func setback(err error) run.Ruling {
	switch {
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "quota"):
		return run.Ruling{Upshot: run.Withdraw, Delay: "the quota of its Kubernetes namespace is used up"}
	case apierrors.IsForbidden(err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsNotFound(err):
		return unstarted(told("Kubernetes refused the run's Job", err.Error()))
	default:
		return run.Ruling{Upshot: run.Withdraw, Delay: "the server cannot get Kubernetes to make its Job"}
	}
}

// carryOut makes a ruling count, and removes the Job of a ticket that it takes back. What fails here, Watch mends.
func (e *Executor) carryOut(ctx context.Context, t run.Ticket, r run.Ruling) error {
	if done, err := e.Queue.Rule(ctx, t, r); !done {
		return err
	}
	if news := cmp.Or(r.Mishap, r.Delay); news != "" {
		e.Log.Warn("a run's Job is in trouble", "run", t.Run, "job", t.Job, "trouble", news)
	}
	if !r.TakesBack(t) {
		return nil
	}
	_, err := e.remove(ctx, t.Job, t.Kind)
	return err
}

// remove spares an apply's Job while applies are on hold. A restored database does not know what the Job has done, and
// its pod may still be applying, or hold the only copy of a state. Once the hold ends, Watch finds it an orphan.
func (e *Executor) remove(ctx context.Context, job string, kind protocol.Kind) (removed bool, err error) {
	if kind == protocol.Apply {
		if err := applyhold.Check(ctx, e.Queue.Pool); errors.Is(err, applyhold.ErrHeld) {
			return false, nil
		} else if err != nil {
			return false, err
		}
	}
	if err := e.Cluster.DeleteJob(ctx, job); err != nil {
		return false, fmt.Errorf("delete the Job %s: %w", job, err)
	}
	return true, nil
}
