//go:build system && linux

package cluster_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stategraph/e2e/cluster"
	"stategraph/internal/testkit/verify"
)

func (w *world) remove(p corev1.Pod) {
	w.Helper()
	w.do(http.MethodDelete, cluster.Core(p.Namespace, "pods/"+p.Name), nil, nil)
}

// drain evicts a pod through the API, as kubectl drain does. Unlike a kubelet's eviction, that leaves it its grace period.
func (w *world) drain(p corev1.Pod) {
	w.Helper()
	w.create(cluster.Core(p.Namespace, "pods/"+p.Name+"/eviction"), "{apiVersion: policy/v1, kind: Eviction, metadata: {name: "+p.Name+"}}")
}

func TestAPlanWhosePodIsLostGetsAnother(t *testing.T) {
	w := newWorld(t)
	w.install("")
	for i, c := range []struct {
		name, says string
		lose       func(corev1.Pod)
	}{
		{"evicted", "was evicted: The node was low on resource: memory", w.node.Evict},
		{"oom", "ran out of memory", w.node.OOMKill},
		// The worker hands its plan back, and its pod may be gone before a server has seen why.
		{"drained", "(was evicted|was deleted|stopped before it had finished)", w.drain},
	} {
		pull := w.open(w.repo(c.name, gatedPlans(c.name)), "app", plainRoot)
		w.shell.Reach(c.name)
		first := w.pod("plan", 2*i+1)
		c.lose(first)
		second := w.pod("plan", 2*i+2)
		// A plan that ends before a server has looked at its first Job says nothing of that.
		w.shell.Until("only the second Job is left", func() bool { return len(w.jobs()) == 1 })
		w.shell.Open(c.name)
		pull.said("Plan: 1 to add", "pod of the Job "+first.OwnerReferences[0].Name+" "+c.says)
		verify.Equal(t, second.Labels[runLabel], first.Labels[runLabel])
	}
	w.tidy()
}

func TestAnApplyWhosePodIsKilledIsLostAndNeverRunAgain(t *testing.T) {
	w := newWorld(t)
	w.install("")
	pull := w.applying(w.repo("infra", ""), "app")
	pod := w.pod("apply", 1)
	w.node.Evict(pod)
	pull.said("Apply outcome unknown", "was evicted: The node was low on resource: memory")

	pull.say("stategraph apply")
	pull.said("Apply refused", "lost its worker")
	w.shell.Until("only the Job of the lost apply is left", func() bool {
		jobs := w.jobs()
		return len(jobs) == 1 && jobs[0].UID == pod.OwnerReferences[0].UID && jobs[0].Status.Failed == 1
	})

	w.exec("admin", "resolve", pod.Labels[runLabel])
	pull.said("Apply failed")
	w.tidy()
	verify.Equal(t, len(w.started("apply")), 1)
	verify.Equal(t, pull.made(), 1)
}

func TestAnApplyWhosePodIsDeletedGoesOnUntilItsStopTimeout(t *testing.T) {
	w := newWorld(t)
	w.install(`
pools:
  hurried:
    allow: [{repos: [acme/hurried]}]
    pod: {env: [{name: STATEGRAPH_STOP_TIMEOUT, value: 100ms}]}
`)
	pull := w.applying(w.repo("infra", ""), "app")
	pod := w.pod("apply", 1)
	w.remove(pod)
	w.shell.Until("the worker is told to stop", func() bool { return w.node.Signalled(pod) })
	w.shell.Until("the Job controller has given the pod up", func() bool {
		return slices.ContainsFunc(w.jobs(), func(j batchv1.Job) bool { return j.UID == pod.OwnerReferences[0].UID && j.Status.Failed == 1 })
	})
	w.shell.Open("app")
	pull.said("Apply succeeded")

	pull = w.applying(w.repo("hurried", "workflows: [{tag_query: '', runs_on: [hurried]}]"), "slow")
	w.drain(w.pod("apply", 2))
	pull.said("Apply failed", "interrupted")
	// What the engine had made by then is in the state.
	verify.Equal(t, w.query("SELECT state_name FROM resources WHERE name = 'first' ORDER BY 1"), []string{"acme/hurried//slow", "acme/infra//app"})
	w.tidy()
	verify.Equal(t, len(w.started("apply")), 2)
}

// Kubernetes promises no more than that a Job runs at least once.
func TestTwoPodsOfOneJobApplyOnce(t *testing.T) {
	w, pull := applyWithItsPodHeld(t)
	late := w.pod("apply", 1)

	// The controller would delete a second pod that it knew of.
	owner := late.OwnerReferences[0]
	owner.Controller = nil
	twin := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "twin", Labels: maps.Clone(late.Labels), OwnerReferences: []metav1.OwnerReference{owner}}, Spec: late.Spec}
	maps.DeleteFunc(twin.Labels, func(key, _ string) bool { return strings.HasSuffix(key, "controller-uid") })
	w.do(http.MethodPost, cluster.Core(w.workers, "pods"), twin, &twin)
	w.holdPods(twin)
	w.shell.Reach("app")

	w.node.Admit(nil)
	w.logged(late, "another worker has it")
	w.shell.Until("the Job looks complete", func() bool {
		return get[batchv1.Job](w, cluster.In("batch", w.workers, "jobs/"+owner.Name)).Status.Succeeded == 1
	})
	w.shell.Open("app")
	pull.said("Apply succeeded")
	w.tidy()
	verify.Equal(t, pull.made(), 1)
}

func TestAnUpgradeRollsTheServersUnderAnApply(t *testing.T) {
	w := newWorld(t)
	w.install("server: {replicas: 2}")
	repo := w.repo("infra", "")
	pull := w.applying(repo, "app")
	old := w.pods(w.servers)

	w.helm("upgrade", "server: {replicas: 2}\nlog: {level: debug}")
	during := w.open(repo, "other", plainRoot)
	w.rolledOut()
	for _, p := range w.pods(w.servers) {
		if p.UID == old[0].UID || p.UID == old[1].UID {
			t.Errorf("%s was not replaced", p.Name)
		}
	}
	w.shell.Open("app")
	pull.said("Apply succeeded")
	during.said("Plan: 1 to add")
	w.tidy()
	verify.Equal(t, pull.made(), 1)
}
