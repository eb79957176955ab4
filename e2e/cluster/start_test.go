//go:build system && linux

package cluster_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"stategraph/e2e/cluster"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/vcs"
)

func TestAPodThatCannotStartIsExplained(t *testing.T) {
	w := newWorld(t)
	faults := []struct{ pool, pod, status, comment string }{
		{"no-node", "{nodeSelector: {gpu: large}}", "no node can take its pod", "could not be scheduled: 0/1 nodes are available"},
		{"no-image", "{image: registry.example/typo:1}", "image cannot be pulled", "could not pull the image registry.example/typo:1.*not found"},
		{"no-secret", "{envFrom: [{secretRef: {name: cloud}}]}", "its pod cannot start", "could not start its container worker.*cloud.* not found"},
		{"no-account", "{serviceAccountName: nobody}", "refuses to make its pod", "could not be made.*serviceaccount.*nobody.* not found"},
		{"too-large", "{resources: {requests: {cpu: 200}}}", "refuses to make its pod", "could not be made.*exceeded quota: cpus"},
		{"host-path", "{volumes: [{name: host, hostPath: {path: /srv}}]}", "refuses to make its pod", "could not be made.*violates PodSecurity.*hostPath"},
	}
	values, config := "pools:\n", "workflows:\n"
	for _, f := range faults {
		values += fmt.Sprintf("  %s: {allow: [{repos: [acme/infra]}], pod: %s}\n", f.pool, f.pod)
		config += fmt.Sprintf("  - {tag_query: 'dir:%[1]s', runs_on: [%[1]s]}\n", f.pool)
	}
	w.create(cluster.Core(w.workers, "resourcequotas"), "{metadata: {name: cpus}, spec: {hard: {requests.cpu: 100}}}")
	w.install(values)
	repo := w.repo("infra", config)
	var pulls []*pull
	for _, f := range faults {
		pulls = append(pulls, w.open(repo, f.pool, plainRoot))
	}
	for i, f := range faults {
		pulls[i].waits(f.status)
	}

	// The timeout is cut only now, so that a slow machine cannot meet it before the cause is known.
	w.helm("upgrade", values, "--set", "workers.jobs.startTimeout=1s")
	for i, f := range faults {
		pulls[i].said("Plan failed", "After 1s, the pod of the Job stategraph-plan-\\S+ "+f.comment, "Nothing was run")
	}
	w.shell.Until("every plan's status has failed", func() bool {
		return !slices.ContainsFunc(pulls, func(p *pull) bool { return repo.Status(p.Head(), "stategraph plan").State != vcs.StatusFailure })
	})
	w.tidy()
}

func TestARunWaitsForRoomInTheQuota(t *testing.T) {
	w := newWorld(t)
	w.install("")
	repo := w.repo("infra", "")
	// Without room for the Secret, the Job is made and must be taken back.
	for i, resource := range []string{"count/jobs.batch", "count/secrets"} {
		quotas := cluster.Core(w.workers, "resourcequotas")
		w.create(quotas, "{metadata: {name: full}, spec: {hard: {"+resource+": 0}}}")
		w.shell.Until("the quota is in force", func() bool { return len(get[corev1.ResourceQuota](w, quotas+"/full").Status.Used) > 0 })
		pull := w.open(repo, fmt.Sprint("app", i), plainRoot)
		pull.waits("quota")
		verify.Equal(t, len(w.started("plan")), i)

		w.do(http.MethodDelete, quotas+"/full", nil, nil)
		pull.said("Plan: 1 to add")
		w.tidy()
	}
}

func TestAnApplyThatHasNotStartedCanBeCancelledOrGetAnotherPod(t *testing.T) {
	w, pull := applyWithItsPodHeld(t)
	w.pod("apply", 1)
	pull.say("stategraph cancel")
	pull.said("[Cc]ancel")
	w.tidy()

	pull.say("stategraph apply")
	w.remove(w.pod("apply", 2))
	last := w.pod("apply", 3)
	w.node.Admit(nil)
	w.shell.Reach("app")

	// Without its Job and Secret, the worker still has its grace period and its own token.
	w.do(http.MethodDelete, cluster.In("batch", w.workers, "jobs/"+last.OwnerReferences[0].Name+"?propagationPolicy=Background"), nil, nil)
	w.shell.Until("the worker is told to stop", func() bool { return w.node.Signalled(last) && len(w.runSecrets()) == 0 })
	w.shell.Open("app")
	pull.said("Apply succeeded")
	w.tidy()
	verify.Equal(t, pull.made(), 1)
}

// applyWithItsPodHeld asks for an apply, whose pod the node does not start yet.
func applyWithItsPodHeld(t *testing.T) (*world, *pull) {
	w := newWorld(t)
	w.install("")
	p := w.open(w.repo("infra", ""), "app", gatedRoot("app"))
	p.said("Plan: 2 to add")
	w.holdPods()
	p.say("stategraph apply")
	return w, p
}
