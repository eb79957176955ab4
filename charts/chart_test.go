package charts_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	networking "k8s.io/api/networking/v1"
	rbac "k8s.io/api/rbac/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestLint(t *testing.T) {
	for _, example := range []string{"trial", "everything"} {
		if _, err := helm("lint", "--strict", chart, values(example)); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryPodIsRestricted(t *testing.T) {
	eachExample(t, func(t *testing.T, r release) {
		for key, pod := range r.pods() {
			spec, container := pod.Spec, pod.Spec.Containers[0].SecurityContext
			for rule, holds := range map[string]bool{
				"is not root":                       *spec.SecurityContext.RunAsNonRoot && *spec.SecurityContext.RunAsUser > 0,
				"has a seccomp profile":             spec.SecurityContext.SeccompProfile.Type == core.SeccompProfileTypeRuntimeDefault,
				"gains no privileges":               !*container.AllowPrivilegeEscalation,
				"drops all capabilities":            slices.Equal(container.Capabilities.Drop, []core.Capability{"ALL"}),
				"has a read-only root":              *container.ReadOnlyRootFilesystem,
				"has no service links":              !*spec.EnableServiceLinks,
				"has a token only if it makes Jobs": *spec.AutomountServiceAccountToken == (key == name && len(r.roles) > 0),
			} {
				if !holds {
					t.Errorf("it is not true that %s %s", key, rule)
				}
			}
		}
	})
}

func TestOnlyAServerThatMakesJobsHasRights(t *testing.T) {
	verify.Equal(t, len(warm().roles)+len(warm().bindings), 0)

	role, binding := everything().roles["stategraph-jobs"], everything().bindings["stategraph-jobs"]
	verify.Equal(t, []string{role.Namespace, binding.Namespace, variable(everything().server(), "STATEGRAPH_JOB_NAMESPACE")}, []string{"runs", "runs", "runs"})
	verify.Equal(t, binding.Subjects, []rbac.Subject{{Kind: "ServiceAccount", Name: everything().server().Spec.ServiceAccountName, Namespace: name}})
	verify.Equal(t, role.Rules, []rbac.PolicyRule{
		{APIGroups: []string{"batch"}, Resources: []string{"jobs"}, Verbs: []string{"create", "list", "patch", "delete"}},
		{APIGroups: []string{""}, Resources: []string{"pods", "events"}, Verbs: []string{"list"}},
		{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"create"}},
	})
}

func TestPodsAreLayered(t *testing.T) {
	pods := everything().pods()
	apply := pods["apply.production.yml"]
	verify.Equal(t, apply.Spec.Containers[0].Image, "registry.example.com/stategraph-aws:1")
	verify.Equal(t, apply.Spec.PriorityClassName, "urgent")
	verify.Equal(t, apply.Spec.NodeSelector, map[string]string{"role": "runs", "network": "private"})
	verify.Equal(t, len(apply.Spec.Tolerations), 2)
	verify.Equal(t, []string{variable(apply, "HTTPS_PROXY"), variable(apply, "REGION")}, []string{"http://proxy:3128", "eu-west-1"})
	// The pool's own label would have taken the pod out of the workers' network policy.
	verify.Equal(t, []string{apply.Labels["team"], apply.Labels["app.kubernetes.io/component"]}, []string{"network", "worker"})

	var volumes []string
	for _, v := range apply.Spec.Volumes {
		volumes = append(volumes, v.Name)
	}
	verify.Equal(t, volumes, []string{"home", "tmp", "data", "ssh"})
	verify.Equal(t, pods["pool.labs.yml"].Spec.NodeSelector, map[string]string{"role": "runs"})
}

func TestNoPoolGetsAnothersCredentials(t *testing.T) {
	accounts := map[string]string{}
	for key, pod := range everything().pods() {
		accounts[key] = pod.Spec.ServiceAccountName
		if got := len(pod.Spec.Containers[0].EnvFrom) > 0; got != (key == "pool.default.yml") {
			t.Errorf("%s has the default pool's Secret: %t", key, got)
		}
	}
	verify.Equal(t, accounts, map[string]string{
		"stategraph": "stategraph", "stategraph-worker-quick-plans": "stategraph-worker-quick-plans",
		"pool.default.yml": "stategraph-worker-default", "pool.vpc.yml": "stategraph-worker-vpc", "pool.labs.yml": "stategraph-worker-labs",
		"environment.production.yml": "reader", "apply.production.yml": "deployer", "apply.Labs.test.yml": "labs-deployer",
	})
	for key, account := range everything().accounts {
		if got := len(account.Annotations) > 0; got != (key == "stategraph-worker-default") {
			t.Errorf("%s has the default pool's cloud role: %t", key, got)
		}
	}
}

func TestGracePeriodsLeaveTimeToStop(t *testing.T) {
	for _, c := range []struct {
		pod         core.PodTemplateSpec
		flag        string
		wait, grace time.Duration
	}{
		{warm().server(), "STATEGRAPH_DRAIN_DELAY", 10 * time.Second, 100 * time.Second},
		{warm().pods()["stategraph-worker-default"], "STATEGRAPH_STOP_TIMEOUT", 45 * time.Minute, time.Hour},
		{everything().pods()["stategraph-worker-quick-plans"], "STATEGRAPH_STOP_TIMEOUT", time.Minute, 2 * time.Minute},
	} {
		verify.Equal(t, must.Get(time.ParseDuration(variable(c.pod, c.flag))), c.wait)
		verify.Equal(t, time.Duration(*c.pod.Spec.TerminationGracePeriodSeconds)*time.Second, c.grace)
	}
}

func TestServersRollWhenTheirFilesChangeAndNotOtherwise(t *testing.T) {
	verify.Equal(t, must.Get(render("trial")).server(), trial().server())
	changed := must.Get(render("trial", "--set", "workers.pod.nodeSelector.role=runs")).server()
	if changed.Annotations["checksum/config"] == trial().server().Annotations["checksum/config"] {
		t.Error("a new pod template leaves the servers running with the old one")
	}
	verify.Equal(t, trial().deployments[name].Spec.Strategy.RollingUpdate.MaxUnavailable.IntValue(), 0)
}

func TestMetricsAreNotExposed(t *testing.T) {
	r := everything()
	backend := r.ingresses[name].Spec.Rules[0].HTTP.Paths[0].Backend.Service
	public := r.services[backend.Name].Spec
	verify.Equal(t, len(public.Ports), 1)
	verify.Equal(t, []string{string(public.Type), backend.Port.Name, public.Ports[0].TargetPort.String()}, []string{"LoadBalancer", "http", "http"})
	verify.Equal(t, r.services["stategraph-metrics"].Spec.ClusterIP, core.ClusterIPNone)
	verify.Equal(t, r.objects["ServiceMonitor/stategraph-metrics"].Labels["release"], "prometheus")
}

// selected names the pods that a selector matches, in order.
func (r release) selected(selector *meta.LabelSelector) []string {
	matcher := must.Get(meta.LabelSelectorAsSelector(selector))
	pods := r.pods()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(pods)), func(key string) bool { return !matcher.Matches(labels.Set(pods[key].Labels)) })
}

func TestSelectorsMatchTheirOwnPods(t *testing.T) {
	eachExample(t, func(t *testing.T, r release) {
		for key, d := range r.deployments {
			verify.Equal(t, r.selected(d.Spec.Selector), []string{key})
			verify.Equal(t, r.selected(r.budgets[key].Spec.Selector), []string{key})
		}
		for key, s := range r.services {
			verify.Equal(t, r.selected(&meta.LabelSelector{MatchLabels: s.Spec.Selector}), []string{strings.TrimSuffix(key, "-metrics")})
		}
	})
}

// rule says what one rule of a network policy allows.
func (r release) rule(ports []networking.NetworkPolicyPort, peers []networking.NetworkPolicyPeer) string {
	var numbers, who []string
	for _, p := range ports {
		numbers = append(numbers, p.Port.String())
	}
	for _, p := range peers {
		switch {
		case p.IPBlock != nil:
			who = append(who, p.IPBlock.CIDR)
		case p.PodSelector == nil:
			who = append(who, p.NamespaceSelector.MatchLabels[core.LabelMetadataName]+"/*")
		case p.NamespaceSelector == nil:
			who = append(who, r.selected(p.PodSelector)...)
		default:
			who = append(who, p.NamespaceSelector.MatchLabels[core.LabelMetadataName]+"/"+p.PodSelector.MatchLabels["app.kubernetes.io/component"])
		}
	}
	return fmt.Sprint(numbers, who)
}

// traffic lists the rules of the network policies that hold for a pod, as "in [PORTS] [PEERS]". An empty list is any.
func (r release) traffic(pod string) (rules []string) {
	for _, p := range r.policies {
		if !slices.Contains(r.selected(&p.Spec.PodSelector), pod) {
			continue
		}
		for _, in := range p.Spec.Ingress {
			rules = append(rules, "in "+r.rule(in.Ports, in.From))
		}
		for _, out := range p.Spec.Egress {
			rules = append(rules, "out "+r.rule(out.Ports, out.To))
		}
	}
	slices.Sort(rules)
	return rules
}

func TestWorkersReachTheServerButNotTheDatabase(t *testing.T) {
	worker := []string{"out [53 53 5353 5353 443 22] []", "out [8080] [stategraph/server]"}
	verify.Equal(t, trial().traffic("pool.default.yml"), worker)
	verify.Equal(t, trial().traffic("stategraph-postgres"), []string{"in [5432] [stategraph]"})
	verify.Equal(t, trial().traffic(name), []string{"in [8080] []", "in [9090] [/*]"})

	r := everything()
	verify.Equal(t, r.traffic(name), []string{"in [8080] [runs/worker ingress/*]", "in [9090] [/*]"})
	verify.Equal(t, r.traffic("stategraph-worker-quick-plans"), worker)
	verify.Equal(t, r.traffic("apply.production.yml"), append(worker, "out [] [10.1.0.0/16]"))
	verify.Equal(t, r.policies["stategraph-workers"].Namespace, "runs")
	verify.Equal(t, r.policies["stategraph-workers"].Spec.PolicyTypes, []networking.PolicyType{"Ingress", "Egress"})
}

func TestOptionalPartsCanBeLeftOut(t *testing.T) {
	r := must.Get(render("warm", "--set", "networkPolicy.enabled=false,disruptionBudget.enabled=false,metrics.enabled=false",
		"--set", "defaultPool.mode=external,server.pod.serviceAccountName=mine,podSecurityContext.runAsUser=null"))
	verify.Equal(t, slices.Sorted(maps.Keys(r.objects)), []string{"ConfigMap/stategraph", "Deployment/stategraph", "Service/stategraph"})
	verify.Equal(t, variable(r.server(), "STATEGRAPH_METRICS_LISTEN"), "")
	verify.Equal(t, r.server().Spec.SecurityContext.RunAsUser, nil)
}
