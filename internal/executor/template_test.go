package executor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	core "k8s.io/api/core/v1"

	"stategraph/internal/placement"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const plain = "spec:\n  containers:\n    - name: worker\n      image: stategraph\n"

func read(t *testing.T, text string) (core.PodTemplateSpec, error) {
	file := filepath.Join(t.TempDir(), "pod.yml")
	must.Do(os.WriteFile(file, []byte(text), 0o600))
	templates, err := LoadTemplates(placement.Bindings{PodTemplate: file})
	return templates[file], err
}

func TestATemplateReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := must.Get(read(t, plain))
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"# a comment\n---\n" + plain + "---\n",
		"metadata:\n" + plain + "  nodeSelector:\n",
		"apiVersion: v1\nkind: Pod\nmetadata: {name: mine, namespace: other}\n" + plain,
	} {
		verify.Equal(t, must.Get(read(t, text)), want)
	}
}

func TestATemplatesMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "needs one with the name worker",
		"spec: [":                                    "line 1",
		plain + "      imag: x\n":                    `unknown field "spec.containers[0].imag"`,
		plain + "  serviceaccountname: x\n":          `unknown field "spec.serviceaccountname"`,
		plain + "      image: again\n":               `"image" already set`,
		plain + "  nodeSelector: {spot: true}":       "nodeSelector",
		plain + "---\n" + plain:                      "more than one YAML document",
		"kind: Job\nspec: {template: {}}":            "this is a Job",
		"spec: {containers: [{name: worker}]}":       "needs an image",
		plain + "  restartPolicy: OnFailure":         "could apply twice",
		plain + "      restartPolicy: Always":        "could apply twice",
		plain + "  terminationGracePeriodSeconds: 0": "no time to save its state",
		plain + "      env: [{name: STATEGRAPH_RUN_TOKEN, value: x}]": "the server sets",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "pod.yml: ") {
			t.Errorf("for %q, want %q in: %v", text, want, err)
		}
	}
}

func TestAJobKeepsItsTemplatesChoices(t *testing.T) {
	stopTimeout := func(pod core.PodTemplateSpec) (values []string) {
		for _, v := range pod.Spec.Containers[0].Env {
			if v.Name == stopVariable {
				values = append(values, v.Value)
			}
		}
		return values
	}
	podOf := func(text string) core.PodTemplateSpec {
		template := must.Get(read(t, text))
		job := identity{server: "ours"}.job(run.Ticket{Demand: run.Demand{Kind: protocol.Apply}}, template)
		verify.Equal(t, template, must.Get(read(t, text)))
		return job.Spec.Template
	}
	verify.Equal(t, stopTimeout(podOf(plain)), []string{"45m0s"})
	verify.Equal(t, stopTimeout(podOf(plain+"  terminationGracePeriodSeconds: 120")), []string{"1m0s"})
	verify.Equal(t, stopTimeout(podOf(plain+"      env: [{name: STATEGRAPH_STOP_TIMEOUT, value: 1s}]")), []string{"1s"})

	pod := podOf("metadata: {labels: {team: a, stategraph/server: theirs}, annotations: {karpenter.sh/do-not-disrupt: 'false'}}\n" + plain)
	verify.Equal(t, []string{pod.Labels["team"], pod.Labels[serverLabel], pod.Annotations["karpenter.sh/do-not-disrupt"]}, []string{"a", "ours", "false"})
}
