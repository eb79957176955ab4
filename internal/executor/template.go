package executor

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	core "k8s.io/api/core/v1"
	documents "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"stategraph/internal/placement"
)

// workerContainer names the container that runs `stategraph worker`.
const workerContainer = "worker"

// minGrace leaves an engine that is interrupted some seconds to save its state.
const minGrace = 10

// Templates holds the operator's pod templates, by file.
type Templates map[string]core.PodTemplateSpec

// LoadTemplates reads every template that the bindings name, and reports the mistakes of all.
func LoadTemplates(b placement.Bindings) (Templates, error) {
	var errs []error
	templates := Templates{}
	for _, file := range b.PodTemplates() {
		text, err := placement.ReadText(file)
		if err != nil {
			errs = append(errs, fmt.Errorf("read a pod template: %w", err))
			continue
		}
		template, mistakes := parseTemplate(text)
		for _, mistake := range mistakes {
			errs = append(errs, fmt.Errorf("%s: %w", file, mistake))
		}
		templates[file] = template
	}
	return templates, errors.Join(errs...)
}

// parseTemplate also takes the manifest of a Pod, which is what people have at hand.
func parseTemplate(text string) (core.PodTemplateSpec, []error) {
	document, err := onlyDocument(text)
	if err != nil {
		return core.PodTemplateSpec{}, []error{err}
	}
	var pod core.Pod
	unknown, err := json.UnmarshalStrict(document, &pod)
	switch {
	case pod.Kind != "" && pod.Kind != "Pod":
		return core.PodTemplateSpec{}, []error{fmt.Errorf("this is a %.40s; give only its pod's metadata and spec", pod.Kind)}
	case err != nil:
		return core.PodTemplateSpec{}, []error{errors.New(strings.TrimPrefix(err.Error(), "json: "))}
	}
	template := core.PodTemplateSpec{Spec: pod.Spec}
	template.Labels, template.Annotations = pod.Labels, pod.Annotations
	return template, append(unknown, checkSpec(pod.Spec)...)
}

// onlyDocument returns the JSON of a file's one YAML document.
func onlyDocument(text string) ([]byte, error) {
	only, reader := []byte("{}"), documents.NewYAMLReader(bufio.NewReader(strings.NewReader(text)))
	for found := false; ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return only, nil
		} else if err == nil {
			document, err = yaml.YAMLToJSONStrict(document)
		}
		switch {
		case err != nil:
			return nil, err
		case bytes.Equal(document, []byte("null")):
		case found:
			return nil, errors.New("it holds more than one YAML document; keep only the pod's")
		default:
			only, found = document, true
		}
	}
}

func checkSpec(spec core.PodSpec) (mistakes []error) {
	require := func(ok bool, mistake string) {
		if !ok {
			mistakes = append(mistakes, errors.New(mistake))
		}
	}
	const once = "a second try could apply twice, so leave it out"
	require(spec.RestartPolicy == "" || spec.RestartPolicy == core.RestartPolicyNever, "spec.restartPolicy is not Never; "+once)
	require(spec.TerminationGracePeriodSeconds == nil || *spec.TerminationGracePeriodSeconds >= minGrace,
		fmt.Sprintf("spec.terminationGracePeriodSeconds leaves an engine no time to save its state; give %d or more, or leave it out for an hour", minGrace))
	worker := workerOf(&spec)
	if worker == nil {
		return append(mistakes, errors.New("spec.containers needs one with the name "+workerContainer))
	}
	require(worker.Image != "", "the container "+workerContainer+" needs an image")
	require(worker.RestartPolicy == nil && worker.RestartPolicyRules == nil, "the container "+workerContainer+" has a restart policy; "+once)
	for _, v := range worker.Env {
		require(!slices.Contains(ownVariables, v.Name), "the container "+workerContainer+" sets "+v.Name+", which the server sets for each run; leave it out")
	}
	return mistakes
}

func workerOf(spec *core.PodSpec) *core.Container {
	if i := slices.IndexFunc(spec.Containers, func(c core.Container) bool { return c.Name == workerContainer }); i >= 0 {
		return &spec.Containers[i]
	}
	return nil
}
