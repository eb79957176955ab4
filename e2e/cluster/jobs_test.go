//go:build system && linux

package cluster_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stategraph/e2e/cluster"
	"stategraph/e2e/stage"
	"stategraph/internal/sandbox"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAnApplyRunsAsAJobAndItsResourcesReachTheGraph(t *testing.T) {
	w := newWorld(t)
	w.install("server: {replicas: 2}")
	pull := w.applying(w.repo("infra", ""), "app")

	pod := w.pod("apply", 1)
	job := get[batchv1.Job](w, cluster.In("batch", w.workers, "jobs/"+pod.OwnerReferences[0].Name))
	verify.Equal(t, *job.Spec.BackoffLimit, 0)
	verify.Equal(t, pod.Spec.RestartPolicy, corev1.RestartPolicyNever)
	verify.Equal(t, *pod.Spec.TerminationGracePeriodSeconds, 3600)
	verify.Equal(t, hasToken(pod), false)
	secret := get[corev1.Secret](w, cluster.Core(w.workers, "secrets/"+job.Name))
	verify.Equal(t, secret.OwnerReferences[0].UID, job.UID)
	token := string(secret.Data["token"])
	if strings.Contains(job.String(), token) {
		t.Error("the Job shows its token")
	}
	w.opensNothing(pod, token)

	w.shell.Open("app")
	pull.said("Apply succeeded")
	verify.Equal(t, w.query("SELECT state_name, address FROM resources ORDER BY 2"),
		[]string{"acme/infra//app,terraform_data.first", "acme/infra//app,terraform_data.it"})
	verify.Equal(t, w.query("SELECT kind, worker FROM runs ORDER BY created_at"),
		[]string{"plan," + w.pod("plan", 1).OwnerReferences[0].Name, "apply," + job.Name})
	w.tidy()
	w.opensNothing(pod, token)
	for _, p := range w.node.Seen() {
		if strings.Contains(w.node.Log(p), token) {
			t.Errorf("the log of %s shows the token", p.Name)
		}
	}
}

// opensNothing checks that the token in a Job's Secret, which its worker has used, is good for no call.
func (w *world) opensNothing(pod corev1.Pod, token string) {
	w.Helper()
	run := "/runs/" + pod.Labels[runLabel]
	for path, body := range map[string]string{run + "/redeem": fmt.Sprintf(`{"token": %q}`, rand.Text()), run + "/heartbeat": "{}", "/claim": "{}"} {
		req := must.Get(http.NewRequestWithContext(w.Context(), http.MethodPost, w.url()+"/worker/v1"+path, strings.NewReader(body)))
		req.Header.Set("Authorization", "Bearer "+token)
		resp, err := http.DefaultClient.Do(req)
		must.Do(err)
		resp.Body.Close()
		if resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusGone {
			w.Errorf("POST %s with a used token: %s", path, resp.Status)
		}
	}
}

func TestPoolsAndEnvironmentsPickTheOperatorsTemplates(t *testing.T) {
	w := newWorld(t)
	for _, account := range []string{"reader", "deployer"} {
		w.create(cluster.Core(w.workers, "serviceaccounts"), "metadata: {name: "+account+"}")
	}
	w.secret(w.servers, "production", map[string]string{"TF_VAR_region": "a secret region"})
	w.install(`
pools:
  vpc:
    labels: [private]
    allow: [{repos: [acme/infra]}]
    pod: {nodeSelector: {network: private}, resources: {limits: {memory: 4Gi}}}
environments:
  production:
    pool: vpc
    secrets: production
    allow: [{repos: [acme/infra]}]
    pod: {serviceAccountName: reader}
    applyPod: {serviceAccountName: deployer}
  misspelt:
    allow: [{repos: [acme/infra]}]
    applyPod: {volumeMounts: [{name: no-such-volume, mountPath: /keys}]}
`)
	const config = `workflows:
  - {tag_query: "dir:inside", runs_on: [private]}
  - {tag_query: "dir:prod", environment: production}
  - {tag_query: "dir:typo", environment: misspelt}
`
	repo := w.repo("infra", config)
	ranAs := func(kind string, n int, want string) {
		t.Helper()
		spec := w.pod(kind, n).Spec
		verify.Equal(t, fmt.Sprintln(spec.ServiceAccountName, spec.NodeSelector, spec.Containers[0].Resources.Limits.Memory()), want+"\n")
	}

	w.open(repo, "inside", plainRoot).said("Plan: 1 to add")
	ranAs("plan", 1, "stategraph-worker-vpc map[network:private] 4Gi")

	prod := w.open(repo, "prod", "variable \"region\" {}\n"+plainRoot)
	prod.said("Plan: 1 to add")
	ranAs("plan", 2, "reader map[network:private] 4Gi")
	prod.say("stategraph apply")
	prod.said("Apply succeeded")
	ranAs("apply", 1, "deployer map[network:private] 4Gi")

	typo := w.open(repo, "typo", plainRoot)
	typo.said("Plan: 1 to add")
	ranAs("plan", 3, "stategraph-worker-default map[] 0")
	for range 2 { // The plan is kept, so the second apply gets as far.
		typo.say("stategraph apply")
		typo.said("Apply failed", "Kubernetes refused the run's Job.*no-such-volume", "Nothing was run")
	}
	doctor := stage.Run(t, w.node.Env(w.pods(w.servers)[0]), 1, "doctor")
	stage.Matches(t, doctor, `apply.misspelt.yml[^\n]*no-such-volume`, `apply.production.yml[^\n]*its Job is accepted`)

	w.open(w.repo("other", config), "prod", plainRoot).said("production.*acme/other|acme/other.*production")
	w.tidy()
	verify.Equal(t, len(w.started("plan"))+len(w.started("apply")), 4)
}

func TestCapsHoldAcrossServersAndAFreePlaceGoesToTheQuietRepository(t *testing.T) {
	w := newWorld(t)
	w.install("server: {replicas: 2}\nworkers: {jobs: {max: 3, maxPerRepo: 2}}")
	w.holdPods()
	busy := w.repo("busy", "")
	var pulls []*pull
	for i, repo := range []*sandbox.Repo{busy, busy, busy, w.repo("second", ""), w.repo("quiet", "")} {
		p := w.open(repo, fmt.Sprint("app", i), plainRoot)
		p.waits("")
		pulls = append(pulls, p)
	}
	repositoryOf := func(n int) string {
		return w.query(fmt.Sprintf("SELECT repository FROM runs WHERE id = '%s'", w.pod("plan", n).Labels[runLabel]))[0]
	}
	first := []string{repositoryOf(1), repositoryOf(2), repositoryOf(3)}
	slices.Sort(first)
	verify.Equal(t, first, []string{"acme/busy", "acme/busy", "acme/second"})
	verify.Equal(t, len(w.jobs()), 3)

	// The third run of the busy repository is older, and now under its cap.
	for n := 1; ; n++ {
		if repositoryOf(n) == "acme/busy" {
			w.holdPods(w.pod("plan", n))
			break
		}
	}
	verify.Equal(t, repositoryOf(4), "acme/quiet")
	verify.Equal(t, w.query("SELECT count(*) FROM runs WHERE ended_at IS NOT NULL"), []string{"1"})

	w.node.Admit(nil)
	for _, p := range pulls {
		p.said("Plan: 1 to add")
	}
	verify.Equal(t, len(w.started("plan")), len(pulls))
}

func TestAnOrphanIsRemovedAndAStrangersJobIsNot(t *testing.T) {
	w := newWorld(t)
	w.install("")
	w.holdPods()
	pull := w.open(w.repo("infra", ""), "app", plainRoot)
	pod := w.pod("plan", 1)
	own := w.jobs()[0]

	copyAs := func(name string, labels map[string]string) {
		w.do(http.MethodPost, cluster.In("batch", w.workers, "jobs"), batchv1.Job{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
			Spec:       batchv1.JobSpec{Suspend: new(true), Template: corev1.PodTemplateSpec{Spec: pod.Spec}},
		}, nil)
	}
	another := maps.Clone(own.Labels)
	another["stategraph/server"] = "another"
	copyAs("of-another-stategraph", another)
	copyAs("of-a-stranger", nil)
	copyAs("orphan", own.Labels)

	left := func() (names []string) {
		for _, job := range w.jobs() {
			names = append(names, job.Name)
		}
		return names
	}
	w.shell.Until("the orphan is gone", func() bool { return !slices.Contains(left(), "orphan") })
	w.node.Admit(nil)
	pull.said("Plan: 1 to add")
	w.shell.Until("the plan's Job is gone", func() bool { return !slices.Contains(left(), own.Name) })
	verify.Equal(t, left(), []string{"of-a-stranger", "of-another-stategraph"})
}
