package placement

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"stategraph/internal/protocol"
	"stategraph/internal/repo"
)

// Bindings is the operator's file. The zero value has only the operator's default pool, which any repository of
// the operator's tenant may use.
type Bindings struct {
	Pools        map[string]Pool        `yaml:"pools"`
	Environments map[string]Environment `yaml:"environments"`

	// PodTemplate, if set, has the operator's default pool run as Jobs. It comes from the server's settings.
	PodTemplate string `yaml:"-"`
}

// Pool is a set of workers that share a token, or of Kubernetes Jobs that share a template. They get only their tenant's runs that ask for the pool.
type Pool struct {
	Tenant TenantName `yaml:"tenant"`
	// Default also gives the pool its tenant's runs that ask for none.
	Default bool `yaml:"default"`
	// A pool has one of TokenEnv, TokenFile and PodTemplate.
	TokenEnv    string `yaml:"token_env"`
	TokenFile   string `yaml:"token_file"`
	PodTemplate string `yaml:"pod_template"`
	// MaxJobs is zero if only the server's caps hold.
	MaxJobs int      `yaml:"max_jobs"`
	Labels  []string `yaml:"labels"`
	Allow   Rules    `yaml:"allow"`

	// Token is filled in by Load.
	Token string `yaml:"-"`
}

// Environment is a named set of variables and secrets, for one tenant's runs.
type Environment struct {
	Tenant    TenantName        `yaml:"tenant"`
	Variables map[string]string `yaml:"variables"`
	// Secrets is a file or a directory for all runs. ApplySecrets goes over it, for applies alone.
	Secrets      string `yaml:"secrets"`
	ApplySecrets string `yaml:"apply_secrets"`
	// PodTemplate takes the place of the pool's, and ApplyPodTemplate of both for applies.
	PodTemplate      string `yaml:"pod_template"`
	ApplyPodTemplate string `yaml:"apply_pod_template"`
	// Pool, if set, is the only one whose workers see the secrets.
	Pool  string `yaml:"pool"`
	Allow Rules  `yaml:"allow"`
}

// Rules allows what any of its rules does.
type Rules []Rule

// Rule allows the runs that match all of its lists. Repos is required; another list that is left out matches all.
type Rule struct {
	Repos    []string        `yaml:"repos"`
	Dirs     []string        `yaml:"dirs"`
	Branches []string        `yaml:"branches"`
	Runs     []protocol.Kind `yaml:"runs"`
	Forks    bool            `yaml:"forks"`
}

// Qualify gives each pattern in repos its installation, in place. Until then a bare one matches in none.
func (b Bindings) Qualify(implied string) error {
	var errs []error
	qualify := func(of string, rules Rules) {
		for _, r := range rules {
			for i, pattern := range r.Repos {
				var err error
				if r.Repos[i], err = repo.Qualify(pattern, implied); err != nil {
					errs = append(errs, fmt.Errorf("the repos of %s: %w", of, err))
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Pools)) {
		qualify("the pool "+name, b.Pools[name].Allow)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Environments)) {
		qualify("the environment "+name, b.Environments[name].Allow)
	}
	return errors.Join(errs...)
}

func (rules Rules) permits(kind protocol.Kind, use Use) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		inRepos := slices.ContainsFunc(r.Repos, func(pattern string) bool { return repo.Matches(pattern, use.Installation, use.Repo) })
		return inRepos && matches(r.Dirs, use.Dir) && matches(r.Branches, use.DestBranch) &&
			(r.Runs == nil || slices.Contains(r.Runs, kind)) && (r.Forks || !use.Fork)
	})
}

func matches(patterns []string, name string) bool {
	return patterns == nil || slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(path.Clean(pattern), name)
	})
}
