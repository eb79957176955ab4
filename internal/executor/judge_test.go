package executor

import (
	"strings"
	"testing"
	"time"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// Pods, as a scheduler and a kubelet leave them.
const (
	pending       = `status: {phase: Pending}`
	running       = `status: {phase: Running, containerStatuses: [{name: worker, state: {running: {}}}]}`
	unschedulable = `status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: "0/3 nodes are available"}]}`
	pullFailed    = `status: {phase: Pending, containerStatuses: [{name: worker, image: "x:1", state: {waiting: {reason: ImagePullBackOff, message: Back-off}}}]}`
	badImage      = `status: {phase: Pending, initContainerStatuses: [{name: init, image: "X Y", state: {waiting: {reason: InvalidImageName}}}]}`
	noSecret      = `status: {phase: Pending, containerStatuses: [{name: worker, state: {waiting: {reason: CreateContainerConfigError, message: 'secret "aws" not found'}}}]}`
	evicted       = `status: {phase: Failed, reason: Evicted, message: "The node was low\non memory.", containerStatuses: [{name: worker, state: {terminated: {exitCode: 137}}}]}`
	draining      = `{metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}, status: {phase: Running, conditions: [{type: DisruptionTarget, status: "True", message: "Eviction API: evicting"}]}}`
	outOfMemory   = `status: {phase: Running, containerStatuses: [{name: worker, state: {terminated: {exitCode: 137, reason: OOMKilled}}}, {name: proxy, state: {running: {}}}]}`
	gaveUp        = `status: {phase: Failed, containerStatuses: [{name: worker, state: {terminated: {exitCode: 1, message: "+ KEY=hunter2\nstategraph: no route\n"}}}]}`
	crashed       = `status: {phase: Failed, containerStatuses: [{name: worker, state: {terminated: {exitCode: 2, message: "+ KEY=hunter2"}}}]}`
	initFailed    = `status: {phase: Failed, initContainerStatuses: [{name: vault, state: {terminated: {exitCode: 3}}}]}`
	second        = `status: {phase: Succeeded, containerStatuses: [{name: worker, state: {terminated: {exitCode: 0}}}]}`
)

func seen(pods ...string) sighting {
	s := sighting{job: &batch.Job{}, pods: make([]core.Pod, len(pods))}
	for i, pod := range pods {
		must.Do(yaml.UnmarshalStrict([]byte(pod), &s.pods[i]))
	}
	return s
}

func TestThePodOfARunThatHasEndedStaysWhileItIsOfUse(t *testing.T) {
	applied := run.Ticket{Demand: run.Demand{Kind: protocol.Apply}, Stage: run.Spent, Attempted: true}
	unstarted := run.Ticket{Demand: run.Demand{Kind: protocol.Plan}, Stage: run.Spent}
	old := unstarted
	old.Age = keepFailed
	stays := func(t run.Ticket, pods ...string) bool { return !judge(t, seen(pods...), time.Minute).TakesBack(t) }

	verify.Equal(t, []bool{stays(applied, running), stays(unstarted, crashed)}, []bool{true, true})
	verify.Equal(t, []bool{stays(applied, second), stays(applied, draining), stays(applied), stays(unstarted, pullFailed), stays(old, crashed)}, make([]bool, 5))
}

func TestJudge(t *testing.T) {
	const timeout = 10 * time.Minute
	warned := func(s sighting, warning string) sighting { s.warning = warning; return s }
	suspended := sighting{job: &batch.Job{Spec: batch.JobSpec{Suspend: new(true)}}}
	failedJob := sighting{job: &batch.Job{Status: batch.JobStatus{Conditions: []batch.JobCondition{{Type: batch.JobFailed, Status: core.ConditionTrue}}}}}

	for name, c := range map[string]struct {
		stage  run.Stage
		age    time.Duration
		seen   sighting
		upshot run.Upshot
		// Each is a part of the text, or empty if there must be none.
		delay, mishap string
	}{
		"being launched":            {stage: run.Unused, seen: suspended},
		"its server died launching": {stage: run.Unused, age: time.Minute, seen: suspended, upshot: run.Vanish, mishap: "before it started"},
		"starting":                  {stage: run.Unused, age: time.Minute, seen: seen(pending)},
		"unschedulable for now":     {stage: run.Unused, seen: seen(unschedulable), delay: "no node"},
		"unschedulable for good":    {stage: run.Unused, age: timeout, seen: seen(unschedulable), upshot: run.Fail, mishap: "could not be scheduled: 0/3 nodes are available. Nothing was run"},
		"pull fails for now":        {stage: run.Unused, seen: seen(pullFailed), delay: "image"},
		"pull fails for good":       {stage: run.Unused, age: timeout, seen: seen(pullFailed), upshot: run.Fail, mishap: "could not pull the image x:1: Back-off"},
		"no such image can be":      {stage: run.Unused, seen: seen(badImage), upshot: run.Fail, mishap: "image X Y"},
		"a Secret is missing":       {stage: run.Unused, age: timeout, seen: seen(noSecret), upshot: run.Fail, mishap: `secret "aws" not found`},
		"a volume is missing":       {stage: run.Unused, age: timeout, seen: warned(seen(pending), "MountVolume failed"), upshot: run.Fail, mishap: "MountVolume failed"},
		"the pod is refused":        {stage: run.Unused, seen: warned(seen(), "exceeded quota"), delay: "refuses to make its pod"},
		"never calls":               {stage: run.Unused, age: timeout, seen: seen(running), upshot: run.Fail, mishap: "--job-server-url"},
		"gives up":                  {stage: run.Unused, seen: seen(gaveUp), upshot: run.Fail, mishap: "status 1: no route"},
		"crashes":                   {stage: run.Unused, seen: seen(crashed), upshot: run.Fail, mishap: "status 2. Nothing"},
		"an init container fails":   {stage: run.Unused, seen: seen(initFailed), upshot: run.Fail, mishap: "vault exited with status 3"},
		"evicted before its start":  {stage: run.Unused, seen: seen(evicted), upshot: run.Vanish, mishap: "was evicted"},
		"deleted before its start":  {stage: run.Unused, seen: failedJob, upshot: run.Vanish, mishap: "was deleted"},

		"working past the start timeout": {stage: run.InUse, age: 2 * timeout, seen: seen(running)},
		"started since the cluster read": {stage: run.InUse},
		"a second pod has left":          {stage: run.InUse, seen: seen(second, running)},
		"finishing on a drained node":    {stage: run.InUse, seen: seen(draining), mishap: "was evicted: Eviction API"},
		"force-deleted, and may run on":  {stage: run.InUse, seen: failedJob, mishap: "was deleted"},
		"evicted at work":                {stage: run.InUse, seen: seen(evicted), upshot: run.Vanish, mishap: "was evicted: The node was low on memory."},
		"out of memory beside a sidecar": {stage: run.InUse, seen: seen(outOfMemory), upshot: run.Vanish, mishap: "ran out of memory"},

		"a lost apply's Job stays": {stage: run.Stranded, age: 2 * timeout, seen: seen(evicted), mishap: "was evicted"},
		"a plan was handed back":   {stage: run.Returned, seen: seen(), upshot: run.Withdraw, mishap: "stopped before it had finished"},
		"done":                     {stage: run.Spent, seen: seen(second), upshot: run.Withdraw},
	} {
		t.Run(name, func(t *testing.T) {
			ticket := run.Ticket{Demand: run.Demand{Kind: protocol.Plan}, Job: "job-1", Stage: c.stage, Age: c.age}
			got := judge(ticket, c.seen, timeout)
			has := func(text, part string) bool { return strings.Contains(text, part) && (text == "") == (part == "") }
			if got.Upshot != c.upshot || !has(got.Delay, c.delay) || !has(got.Mishap, c.mishap) || strings.Contains(got.Mishap, "hunter2") {
				t.Fatalf("got %+v", got)
			}
			ticket.Delay, ticket.Mishap = got.Delay, got.Mishap
			if again := judge(ticket, c.seen, timeout); got.Upshot == run.CarryOn && again != (run.Ruling{}) {
				t.Errorf("the same is said twice: %+v", again)
			}
		})
	}
}
