//go:build system && linux

package cluster_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stategraph/e2e/cluster"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// rights asks the API server for all that a user may do in a namespace.
func (w *world) rights(user cluster.API, namespace string) (rights []string) {
	review := authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	must.Do(user.Do(w.Context(), http.MethodPost, "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", review, &review))
	for _, rule := range review.Status.ResourceRules {
		for _, resource := range rule.Resources {
			if !strings.HasPrefix(resource, "selfsubject") { // Everyone may ask about themselves.
				rights = append(rights, resource+": "+strings.Join(slices.Sorted(slices.Values(rule.Verbs)), " "))
			}
		}
	}
	slices.Sort(rights)
	return rights
}

func TestTheAccountsHaveNoMoreRightsThanTheyNeed(t *testing.T) {
	w := newWorld(t)
	w.helm("install", "")
	server := must.Get(kube.Admin.As(t.Context(), w.servers, release))
	worker := must.Get(kube.Admin.As(t.Context(), w.workers, release+"-worker-default"))

	w.shell.Until("the role is in force", func() bool { return len(w.rights(server, w.workers)) > 0 })
	verify.Equal(t, w.rights(server, w.workers), []string{"events: list", "jobs: create delete list patch", "pods: list", "secrets: create"})
	verify.Equal(t, w.rights(server, w.servers), nil)
	verify.Equal(t, w.rights(server, "default"), nil)
	verify.Equal(t, w.rights(worker, w.workers), nil)
	verify.Equal(t, w.rights(worker, w.servers), nil)

	for _, call := range [][2]string{
		{http.MethodGet, cluster.Core(w.workers, "secrets")},
		{http.MethodGet, cluster.Core(w.servers, "secrets/stategraph")},
		{http.MethodPost, cluster.Core(w.workers, "pods/any/exec")},
		{http.MethodPost, cluster.In("batch", w.servers, "jobs")},
		{http.MethodGet, "/apis/batch/v1/jobs"},
	} {
		if err := server.Do(t.Context(), call[0], call[1], nil, nil); !apierrors.IsForbidden(err) {
			t.Errorf("%s as the server: %v, want it forbidden", call, err)
		}
	}
}

func TestAWarmPoolPlansWithoutTheClustersAPI(t *testing.T) {
	w := newWorld(t)
	for _, namespace := range []string{w.servers, w.workers} {
		w.secret(namespace, "pool", map[string]string{"worker-token": "token-of-the-warm-pool"})
	}
	w.install("defaultPool: {mode: warm, replicas: 1, token: {name: pool}}")

	w.open(w.repo("infra", ""), "app", plainRoot).said("Plan: 1 to add")
	verify.Equal(t, w.query("SELECT worker FROM runs"), []string{w.pods(w.workers)[0].Name})
	verify.Equal(t, len(w.node.Seen()), 2)
	for _, p := range w.node.Seen() {
		verify.Equal(t, hasToken(p), false)
	}
}

func hasToken(p corev1.Pod) bool {
	return slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool { return v.Projected != nil })
}

// There is no node here, so nothing runs. A pod that exists has passed validation and Pod Security.
func TestTheClusterAcceptsEveryObjectOfTheChart(t *testing.T) {
	w := newWorld(t)
	w.workers += "-made"
	w.helm("install", `
database: {url: {name: ""}, trial: {enabled: true, password: {name: stategraph}}}
ingress: {enabled: true, host: stategraph.example.com, className: nginx, tlsSecret: tls}
workers: {createNamespace: true}
networkPolicy: {serverFrom: [{namespaceSelector: {matchLabels: {role: ingress}}}]}
pools:
  vpc:
    mode: warm
    replicas: 1
    token: {name: vpc}
    allow: [{repos: [acme/infra]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]
`)
	w.shell.Until("the server, PostgreSQL and the worker each have a pod", func() bool {
		return len(w.pods(w.servers)) == 2 && len(w.pods(w.workers)) == 1
	})
	var objects []string
	for _, kind := range [][2]string{{"networking.k8s.io", "ingresses"}, {"networking.k8s.io", "networkpolicies"}, {"policy", "poddisruptionbudgets"}} {
		for _, namespace := range []string{w.servers, w.workers} {
			for _, object := range list[metav1.PartialObjectMetadata](w, cluster.In(kind[0], namespace, kind[1])) {
				objects = append(objects, fmt.Sprint(kind[1], "/", object.Name))
			}
		}
	}
	verify.Equal(t, objects, []string{
		"ingresses/stategraph",
		"networkpolicies/stategraph", "networkpolicies/stategraph-postgres", "networkpolicies/stategraph-worker-vpc", "networkpolicies/stategraph-workers",
		"poddisruptionbudgets/stategraph", "poddisruptionbudgets/stategraph-worker-vpc",
	})
	verify.Equal(t, get[corev1.Namespace](w, "/api/v1/namespaces/"+w.workers).Labels["pod-security.kubernetes.io/enforce"], "restricted")

	kube.Helm(t, "uninstall", release, "--namespace", w.servers)
	w.shell.Until("the pods are gone", func() bool { return len(w.pods(w.servers))+len(w.pods(w.workers)) == 0 })
	verify.Equal(t, len(list[corev1.PersistentVolumeClaim](w, cluster.Core(w.servers, "persistentvolumeclaims"))), 1)
}
