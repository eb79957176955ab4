package executor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
)

// launchTime is how long a server has to make a ticket's Job. Past twice that, the server is taken to have died.
const launchTime = 20 * time.Second

// keepFailed is how long the log of a pod that failed at its start can be read.
const keepFailed = time.Hour

// sighting is what the cluster shows of a ticket.
type sighting struct {
	// job is nil if there is none.
	job  *batch.Job
	pods []core.Pod
	// warning is the latest event about a Job or pod that is slow to start. Some faults show nowhere else.
	warning string
}

// finding goes by a pod that may still be working, if there is one. A Job has two only in a rare race.
func (s sighting) finding() finding {
	var f finding
	for _, pod := range s.pods {
		if f = examine(pod); !f.ended {
			return f
		}
	}
	if len(s.pods) == 0 && s.job != nil && slices.ContainsFunc(s.job.Status.Conditions, func(c batch.JobCondition) bool {
		return (c.Type == batch.JobFailed || c.Type == batch.JobComplete) && c.Status == core.ConditionTrue
	}) {
		return finding{disrupted: true, story: "was deleted"}
	}
	return f
}

// judge decides what becomes of a ticket. The sighting is a moment older than the ticket's stage.
func judge(t run.Ticket, s sighting, startTimeout time.Duration) run.Ruling {
	f := s.finding()
	var r run.Ruling
	switch t.Stage {
	case run.Unused:
		r = judgeStart(t, s, f, startTimeout)
	case run.InUse, run.Stranded:
		// A pod that is merely gone from the API may still be running, so that is left to the lease.
		if f.ended || f.disrupted {
			r.Mishap = about(t, f.story)
		}
		if f.ended && t.Stage == run.InUse {
			r.Upshot = run.Vanish
		}
	case run.Returned:
		r.Upshot = run.Withdraw
		if f.disrupted {
			r.Mishap = about(t, f.story)
		} else if t.Kind == protocol.Plan && !strings.Contains(t.Mishap, t.Job) { // an apply also returns to wait for a build
			r.Mishap = about(t, "stopped before it had finished")
		}
	case run.Spent:
		if !worthKeeping(t, s, f) {
			r.Upshot = run.Withdraw
		}
	}

	// The first word on a pod is the best: one that was evicted is later seen only to have been deleted.
	if r.Upshot != run.Fail && strings.Contains(t.Mishap, t.Job) {
		r.Mishap = ""
	}
	if r.Delay == t.Delay {
		r.Delay = ""
	}
	return r
}

// worthKeeping reports whether an operator may still need the pod of a run that has ended.
func worthKeeping(t run.Ticket, s sighting, f finding) bool {
	switch {
	case f.disrupted:
		return false
	case t.Attempted:
		// An apply's worker stays if it holds a state that it could not deliver. Otherwise it is about to exit.
		return t.Kind == protocol.Apply && len(s.pods) > 0 && !f.ended
	default:
		return t.Age < keepFailed && slices.ContainsFunc(s.pods, func(p core.Pod) bool { return p.Status.Phase == core.PodFailed })
	}
}

func judgeStart(t run.Ticket, s sighting, f finding, timeout time.Duration) run.Ruling {
	switch unlaunched := s.job == nil || s.job.Spec.Suspend != nil && *s.job.Spec.Suspend; {
	case f.disrupted:
		return run.Ruling{Upshot: run.Vanish, Mishap: about(t, f.story)}
	case f.ended, f.hopeless:
		return unstarted(about(t, f.story))
	case unlaunched && t.Age > 2*launchTime:
		return run.Ruling{Upshot: run.Vanish, Mishap: fmt.Sprintf("The Job %s was deleted or suspended before it started", t.Job)}
	case unlaunched:
		return run.Ruling{}
	}

	if len(s.pods) == 0 && s.warning != "" {
		f = finding{delay: "Kubernetes refuses to make its pod", story: told("could not be made", s.warning)}
	} else if f.delay == "" && s.warning != "" {
		f = finding{delay: "its pod cannot start", story: told("could not start", s.warning)}
	}
	if t.Age < timeout {
		return run.Ruling{Delay: f.delay}
	}
	silent := "had not reached the server; --job-server-url must be an address that pods can reach"
	if len(s.pods) == 0 || s.pods[0].Status.Phase != core.PodRunning {
		silent = "did not start"
	}
	return unstarted(fmt.Sprintf("After %s, the pod of the Job %s %s", timeout, t.Job, cmp.Or(f.story, silent)))
}

func about(t run.Ticket, story string) string {
	return fmt.Sprintf("The pod of the Job %s %s", t.Job, story)
}

// unstarted fails a run for a fault that another Job would meet too.
func unstarted(why string) run.Ruling {
	return run.Ruling{Upshot: run.Fail, Mishap: strings.TrimRight(why, ".") + ". Nothing was run. Ask again once the server's operator has mended this."}
}
