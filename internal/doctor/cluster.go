package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"stategraph/internal/executor"
	"stategraph/internal/kube"
	"stategraph/internal/vcs"
)

// checkCluster has Kubernetes judge a Job from each pod template.
func checkCluster(ctx context.Context, jobs executor.Settings) (findings []vcs.Finding) {
	var warnings []string
	cluster, err := kube.Connect(jobs.Namespace, func(text string) { warnings = append(warnings, text) })
	if err != nil {
		return []vcs.Finding{vcs.Fault("cluster", err.Error(), "")}
	}
	for _, file := range slices.Sorted(maps.Keys(jobs.Templates)) {
		warnings = nil
		ctx, cancel := context.WithTimeout(ctx, checkTime)
		err := executor.Rehearse(ctx, cluster, jobs.Templates[file])
		cancel()
		switch {
		case err != nil:
			findings = append(findings, vcs.Fault(file, strings.ReplaceAll(err.Error(), "\n", "; "),
				"Mend the template, or let the server create, list, patch and delete Jobs, list pods and events, and create Secrets in "+cluster.Namespace+"."))
		case warnings != nil:
			findings = append(findings, vcs.Doubt(file, strings.Join(warnings, "; "), "Mend the template, or its pods may be refused."))
		default:
			findings = append(findings, vcs.Fine(file, "its Job is accepted in the namespace "+cluster.Namespace))
		}
	}
	return findings
}
