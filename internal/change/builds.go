package change

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/builder"
	"stategraph/internal/placement"
	"stategraph/internal/vcs"
)

// Builds finds what builders' scripts have printed.
type Builds interface {
	Find(ctx context.Context, key string) (builder.Record, error)
}

// Build is a run of a builder's script that the analysis cannot do without.
type Build struct {
	builder.Job
	Snapshot   vcs.Snapshot
	DestBranch string
	// Merged is true for code that the default branch has taken in, which needs nobody's leave to run.
	Merged bool
	// FromFork is true if it is run for a fork, on anything but merged code.
	FromFork bool
	// NoPool says why no pool may run it. It is empty if one may.
	NoPool string
	// Last has an Output only if that was of no use.
	Last builder.Record
}

// unbuiltError ends an analysis at an output that is missing.
type unbuiltError struct{ obstacle *Obstacle }

func (e unbuiltError) Error() string { return string(e.obstacle.Build.Builder) + " has no output" }

// unbuilt returns the obstacle that an error stands for, if it is a missing output.
func unbuilt(err error) *Obstacle {
	e, _ := errors.AsType[unbuiltError](err)
	return e.obstacle
}

func (b *Build) failed(details ...string) error {
	if b.NoPool != "" {
		details = append(details, b.NoPool)
	}
	return unbuiltError{&Obstacle{Kind: BuildFailed, Build: b, Details: details}}
}

// site is a tree for builders to run on, and the branch that they are told it is for.
type site struct {
	vcs.Snapshot
	destBranch string
}

func (a *analysis) at(s vcs.Snapshot) site { return site{s, a.Pull.DestBranch} }

func (a *analysis) defaultSite() site { return site{plain(a.defaultTip), a.Pull.DefaultBranch} }

// output returns a build that has one.
func (a *analysis) output(ctx context.Context, job builder.Job, at site) (_ *Build, err error) {
	b := &Build{
		Job: job, Snapshot: at.Snapshot, DestBranch: at.destBranch,
		Merged: at == a.defaultSite() || a.Pull.State == vcs.Merged && a.Pull.DestBranch == a.Pull.DefaultBranch,
	}
	b.FromFork = a.Pull.UnmergedFork() && !b.Merged
	key := job.Key(at.Commit, at.destBranch)
	var known bool
	if b.Last, known = a.outputs[key]; !known {
		if b.Last, err = a.Builds.Find(ctx, key); err != nil {
			return nil, err
		}
		a.outputs[key] = b.Last
	}
	refusal := a.Bindings.CheckBuild(placement.Use{
		Tenant: a.Repo.TenantName, Installation: a.Repo.OnForge.Via, Repo: a.Repo.OnForge.Path, DestBranch: at.destBranch, Fork: b.FromFork,
	})
	if refusal != nil {
		b.NoPool = refusal.Error()
	}
	switch {
	case b.Last.Output != nil:
		return b, nil
	case b.NoPool != "":
		return nil, b.failed()
	case b.Last.Failure != "":
		return nil, b.failed(strings.Split(b.Last.Failure, "\n")...)
	}
	return nil, unbuiltError{&Obstacle{Kind: Unbuilt, Build: b}}
}

// listing is a tree_builder's output. The zero listing is that of a tree without a builder.
type listing struct {
	*builder.Listing
	digest [sha256.Size]byte
}

// list runs the tree_builder of a config.
func (a *analysis) list(ctx context.Context, cfg *config.Config, at site) (l listing, err error) {
	if !cfg.TreeBuilder.Enabled {
		return l, nil
	}
	b, err := a.output(ctx, builder.TreeJob(cfg.TreeBuilder.Script), at)
	if err != nil {
		return l, err
	}
	l.digest = sha256.Sum256(b.Last.Output)
	l.Listing, err = remember(a.listings, l.digest, func() (*builder.Listing, error) { return builder.ParseListing(b.Last.Output) })
	if err != nil {
		return l, b.failed(err.Error())
	}
	return l, nil
}

func (a *analysis) tree(ctx context.Context, commit string, files listing) (dirspace.Tree, error) {
	tree, err := a.git.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return files.Over(tree), nil
}

// complete adds to a tree's own config what the config_builder of scripts prints.
func (a *analysis) complete(ctx context.Context, own configFile, scripts *config.Config, at site) (configFile, error) {
	if !scripts.ConfigBuilder.Enabled {
		return own, nil
	}
	files, err := a.list(ctx, scripts, at)
	if err != nil {
		return own, err
	}
	key := catalogKey{commit: at.Commit, config: own.source, files: files.digest}
	job, err := remember(a.jobs, key, func() (builder.Job, error) {
		tree, err := a.tree(ctx, at.Commit, files)
		if err != nil {
			return builder.Job{}, err
		}
		return builder.ConfigJob("", own.Config, tree, a.index)
	})
	if err != nil {
		return own, err
	}
	job.Script = scripts.ConfigBuilder.Script
	b, err := a.output(ctx, job, at)
	if err != nil {
		return own, err
	}

	sum := sha256.Sum256(b.Last.Output)
	built := configFile{source: own.source + string(sum[:])}
	built.Config, err = remember(a.configs, built.source, func() (*config.Config, error) { return builder.Compose(own.Config, b.Last.Output) })
	if lines := mistakes(err); lines != nil {
		return own, b.failed(append([]string{"config_builder printed an invalid config:"}, lines...)...)
	}
	return built, err
}

// readRules gives the default branch's config, completed by that branch's own build.
func (a *analysis) readRules(ctx context.Context) (configFile, error) {
	own, err := a.readConfig(ctx, a.defaultTip)
	if err != nil {
		return own, err
	}
	// A repository that has turned Stategraph off runs no script, except for a pull request that turns it on.
	if !own.Enabled && own.ConfigBuilder.Enabled {
		if a.Pull.Head == "" {
			return own, errDisabled
		}
		if head, err := a.readConfig(ctx, a.Pull.Head); err == nil && !head.Enabled {
			return own, errDisabled
		}
	}
	return a.complete(ctx, own, own.Config, a.defaultSite())
}

var errDisabled = errors.New("the config turns Stategraph off")

// scripts returns a config whose builders are the ones in force for a tree with its own.
func (a *analysis) scripts(own configFile) *config.Config {
	scripts := &config.Config{Enabled: own.Enabled, ConfigBuilder: own.ConfigBuilder, TreeBuilder: own.TreeBuilder}
	for _, key := range a.rules.FromDefaultBranch() {
		switch key {
		case "enabled":
			scripts.Enabled = a.rules.Enabled
		case string(builder.Config):
			scripts.ConfigBuilder = a.rules.ConfigBuilder
		case string(builder.Tree):
			scripts.TreeBuilder = a.rules.TreeBuilder
		}
	}
	if !scripts.Enabled {
		return &config.Config{}
	}
	return scripts
}

// listingOf gives the listing of a tree that is only compared with. An invalid config there has no builder.
func (a *analysis) listingOf(ctx context.Context, s vcs.Snapshot) (*builder.Listing, error) {
	own, err := a.readConfig(ctx, s.Commit)
	if mistakes(err) != nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	l, err := a.list(ctx, a.scripts(own), a.at(s))
	return l.Listing, err
}
