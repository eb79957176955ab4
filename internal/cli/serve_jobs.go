package cli

import (
	"github.com/spf13/pflag"

	"stategraph/internal/executor"
)

func jobFlags(f *pflag.FlagSet, s *executor.Settings, podTemplate *string) {
	f.StringVar(podTemplate, "pod-template", "", "the `file` with a pod template: each run of the default pool gets a Kubernetes Job, and the built-in worker is off")
	f.StringVar(&s.Namespace, "job-namespace", "", "the `namespace` for Jobs (default: the server's own)")
	f.StringVar(&s.ServerURL, "job-server-url", "", "the `URL` at which pods reach this server (default: the public URL)")
	f.IntVar(&s.Caps.All, "max-jobs", executor.DefaultMaxJobs, "the most `Jobs` at once, over all servers")
	f.IntVar(&s.Caps.Tenant, "max-tenant-jobs", 0, "the most `Jobs` at once for one tenant (default: any number)")
	f.IntVar(&s.Caps.Repository, "max-repo-jobs", 0, "the most `Jobs` at once for one repository (default: any number)")
	f.DurationVar(&s.StartTimeout, "job-start-timeout", executor.DefaultStartTimeout, "how long a pod may take to start before its run fails")
}
