package placement

import (
	"strings"
	"testing"

	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

const withJobs = `
pools:
  large: {pod_template: large.yml, max_jobs: 2, allow: &any [{repos: ["**"]}]}
  warm: {token_env: A, allow: *any}
environments:
  plain: {allow: *any}
  split: {pod_template: read.yml, apply_pod_template: write.yml, allow: *any}
  writes: {apply_pod_template: write.yml, allow: *any}
`

func TestPodTemplateFor(t *testing.T) {
	b := must.Get(Parse("b.yml", []byte(withJobs)))
	b.PodTemplate = "default.yml"
	verify.Equal(t, b.PodTemplates(), []string{"default.yml", "large.yml", "read.yml", "write.yml"})
	for place, want := range map[Place][]string{
		{}:                  {"default.yml", "default.yml"},
		{"large", "plain"}:  {"large.yml", "large.yml"},
		{"large", "split"}:  {"read.yml", "write.yml"},
		{"large", "writes"}: {"large.yml", "write.yml"},
	} {
		verify.Equal(t, []string{b.PodTemplateFor(place, protocol.Plan), b.PodTemplateFor(place, protocol.Apply)}, want)
	}
}

func TestAnEnvironmentsTemplateIsNeverIgnored(t *testing.T) {
	b, use := must.Get(Parse("b.yml", []byte(withJobs))), Use{Tenant: tenant.OperatorName, Repo: "acme/infra"}
	must.Do(b.Check(Place{"large", "split"}, protocol.Apply, use))
	for _, pool := range []string{"", "warm"} {
		if err := b.Check(Place{pool, "split"}, protocol.Plan, use); err == nil || !strings.Contains(err.Error(), "Kubernetes Jobs") {
			t.Errorf("in the pool %q: %v", pool, err)
		}
	}

	_, err := Parse("b.yml", []byte(`
pools:
  both: {token_env: A, pod_template: a.yml, allow: &any [{repos: ["**"]}]}
  warm: {token_env: B, max_jobs: 2, allow: *any}
environments:
  tied: {pool: warm, pod_template: a.yml, allow: *any}
  emptied: {apply_pod_template: , allow: *any}
`))
	for _, want := range []string{"pools.both needs one of", "warm.max_jobs must", "tied.pod_template is of no use", "emptied.apply_pod_template is empty"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("missing %q in: %v", want, err)
		}
	}
}
