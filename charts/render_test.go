// Package charts_test renders the chart with Helm, and holds the result to Kubernetes' types and to the program.
package charts_test

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	networking "k8s.io/api/networking/v1"
	policy "k8s.io/api/policy/v1"
	rbac "k8s.io/api/rbac/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stategraph/internal/testkit/must"
)

const (
	chart = "./stategraph"
	// name is that of the release and of its namespace.
	name = "stategraph"
)

// The files of values in testdata, each rendered once.
var (
	trial      = sync.OnceValue(func() release { return must.Get(render("trial")) })
	warm       = sync.OnceValue(func() release { return must.Get(render("warm")) })
	everything = sync.OnceValue(func() release { return must.Get(render("everything")) })

	examples = map[string]func() release{"trial": trial, "warm": warm, "everything": everything}
)

// release holds objects by name.
type release struct {
	// objects has every one, as KIND/NAME.
	objects      map[string]meta.PartialObjectMetadata
	accounts     map[string]core.ServiceAccount
	bindings     map[string]rbac.RoleBinding
	budgets      map[string]policy.PodDisruptionBudget
	configMaps   map[string]core.ConfigMap
	deployments  map[string]apps.Deployment
	ingresses    map[string]networking.Ingress
	policies     map[string]networking.NetworkPolicy
	roles        map[string]rbac.Role
	services     map[string]core.Service
	statefulSets map[string]apps.StatefulSet
}

func helm(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("helm", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w\n%s%s", args[0], err, out, &stderr)
	}
	return string(out), nil
}

func values(example string) string { return "--values=testdata/" + example + ".yaml" }

// render takes an example, and more arguments for Helm.
func render(example string, more ...string) (release, error) {
	out, err := helm(append([]string{"template", name, chart, "--namespace", name, values(example)}, more...)...)
	if err != nil {
		return release{}, err
	}
	r := release{objects: map[string]meta.PartialObjectMetadata{}}
	for document := range strings.SplitSeq(out, "\n---\n") {
		if err := r.add([]byte(document)); err != nil {
			return release{}, fmt.Errorf("%w\n%s", err, document)
		}
	}
	return r, nil
}

func (r *release) add(document []byte) error {
	var object meta.PartialObjectMetadata
	if err := yaml.Unmarshal(document, &object); err != nil {
		return err
	}
	id := object.Kind + "/" + object.Name
	if _, taken := r.objects[id]; taken {
		return fmt.Errorf("there are two of %s", id)
	}
	r.objects[id] = object

	switch object.Kind {
	case "ConfigMap":
		return decode(&r.configMaps, object.Name, document)
	case "Deployment":
		return decode(&r.deployments, object.Name, document)
	case "Ingress":
		return decode(&r.ingresses, object.Name, document)
	case "NetworkPolicy":
		return decode(&r.policies, object.Name, document)
	case "PodDisruptionBudget":
		return decode(&r.budgets, object.Name, document)
	case "Role":
		return decode(&r.roles, object.Name, document)
	case "RoleBinding":
		return decode(&r.bindings, object.Name, document)
	case "Service":
		return decode(&r.services, object.Name, document)
	case "ServiceAccount":
		return decode(&r.accounts, object.Name, document)
	case "StatefulSet":
		return decode(&r.statefulSets, object.Name, document)
	case "Namespace", "ServiceMonitor":
		return nil
	default: // a Secret or a ClusterRole, above all
		return fmt.Errorf("the chart must not make a %q", object.Kind)
	}
}

func decode[T any](into *map[string]T, key string, document []byte) error {
	var object T
	if err := yaml.UnmarshalStrict(document, &object); err != nil {
		return err
	}
	if *into == nil {
		*into = map[string]T{}
	}
	(*into)[key] = object
	return nil
}

func (r release) server() core.PodTemplateSpec { return r.deployments[name].Spec.Template }

// pods holds every template: a workload's by its name, and a Job's by its file.
func (r release) pods() map[string]core.PodTemplateSpec {
	pods := map[string]core.PodTemplateSpec{}
	for key, d := range r.deployments {
		pods[key] = d.Spec.Template
	}
	for key, s := range r.statefulSets {
		pods[key] = s.Spec.Template
	}
	for file, text := range r.configMaps[name].Data {
		if file != "bindings.yml" {
			must.Do(decode(&pods, file, []byte(text)))
		}
	}
	return pods
}

// variable is the plain value that a pod's container has for a name.
func variable(pod core.PodTemplateSpec, key string) string {
	for _, v := range pod.Spec.Containers[0].Env {
		if v.Name == key {
			return v.Value
		}
	}
	return ""
}

func eachExample(t *testing.T, test func(*testing.T, release)) {
	for example, r := range examples {
		t.Run(example, func(t *testing.T) { test(t, r()) })
	}
}
