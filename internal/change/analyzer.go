package change

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/builder"
	"stategraph/internal/gitcache"
	"stategraph/internal/placement"
	"stategraph/internal/repo"
	"stategraph/internal/scope/source"
	"stategraph/internal/support"
	"stategraph/internal/vcs"
)

// cached is how many configs and catalogs are kept. It covers the pull requests that are busy at one time.
// A catalog of 10,000 directories takes megabytes.
const cached = 16

// differencesKept is larger, since a pull request needs one for each root that it plans by resource.
const differencesKept = 256

// Forge is the part of a forge that leads to its repositories.
type Forge interface {
	Traits(ctx context.Context, repo vcs.Repo) (vcs.Traits, error)
	// Neighbour finds a repository by its path, in the installation of another.
	Neighbour(ctx context.Context, of vcs.Repo, path string) (vcs.Repository, error)
	Remote(ctx context.Context, repo vcs.Repo) (vcs.Remote, error)
}

// Analyzer reads pull requests from the server's mirrors. It is safe for concurrent use.
type Analyzer struct {
	// Bindings must not change once the analyzer is in use.
	Bindings placement.Bindings

	mirrors  *gitcache.Cache
	forge    Forge
	centrals *lru.Cache[vcs.Repo, centralRepo]
	index    *dirspace.IndexCache
	configs  *lru.Cache[string, *config.Config]
	catalogs *lru.Cache[catalogKey, *dirspace.Catalog]
	jobs     *lru.Cache[catalogKey, builder.Job]
	listings *lru.Cache[[sha256.Size]byte, *builder.Listing]

	parses      source.Cache
	differences *lru.Cache[differenceKey, *difference]
}

// NewAnalyzer returns an analyzer with empty caches.
func NewAnalyzer(mirrors *gitcache.Cache, forge Forge) *Analyzer {
	// These fail only for a size below 1.
	configs, _ := lru.New[string, *config.Config](cached)
	catalogs, _ := lru.New[catalogKey, *dirspace.Catalog](cached)
	centrals, _ := lru.New[vcs.Repo, centralRepo](centralsKept)
	jobs, _ := lru.New[catalogKey, builder.Job](cached)
	listings, _ := lru.New[[sha256.Size]byte, *builder.Listing](cached)
	differences, _ := lru.New[differenceKey, *difference](differencesKept)
	return &Analyzer{
		mirrors: mirrors, forge: forge, centrals: centrals,
		index: dirspace.NewIndexCache(), configs: configs, catalogs: catalogs, jobs: jobs, listings: listings, differences: differences,
	}
}

// Request is a pull request to analyze, and what is remembered of it.
type Request struct {
	Repo repo.Repository
	Pull vcs.PullRequest
	// Applied maps each dirspace that it has applied to the tree that was applied last.
	Applied map[dirspace.Key]vcs.Snapshot
	// OutputChanged reports whether its applies of a dirspace have changed an output, or may have.
	OutputChanged func(producer dirspace.Key, output string) bool
	// Planned lists the trees that its current plans were made on.
	Planned []vcs.Snapshot
	// Sliced holds those of the plans that cover only a part of their dirspaces.
	Sliced map[dirspace.Key]Sliced
	// AtMerge asks for Change.AtMerge.
	AtMerge bool
	// Builds is asked only where a config enables a builder.
	Builds Builds
}

// analysis is the work on one request.
type analysis struct {
	*Analyzer
	Request
	repository

	destTip, defaultTip string
	central             config.Layers
	rules               configFile
	// outputs keeps each build's record, by key, so that one analysis sees one.
	outputs map[string]builder.Record
}

// Analyze fetches a pull request and says what it changes. What its author must mend comes back as an obstacle;
// an error is a failure to fetch or read. Of a closed pull request it reads only the rules.
func (z *Analyzer) Analyze(ctx context.Context, req Request) (*Change, error) {
	r, err := z.open(ctx, req.Repo)
	if err != nil {
		return nil, err
	}
	a := &analysis{Analyzer: z, Request: req, repository: r, outputs: map[string]builder.Record{}}
	if err := a.fetch(ctx); err != nil {
		return nil, err
	}

	if a.central, err = z.centralLayers(ctx, req.Repo); err != nil {
		return nil, err
	}

	c := &Change{DestTip: a.destTip}
	a.rules, err = a.readRules(ctx)
	if c.Obstacle = unbuilt(err); c.Obstacle != nil {
		return c, nil
	} else if errors.Is(err, errDisabled) {
		c.Ignored = Disabled
		return c, nil
	} else if lines := mistakes(err); lines != nil {
		c.Obstacle = &Obstacle{Kind: InvalidRules, Details: lines}
		// Without rules nothing may run, but the pull request that mends them should not be turned red by them.
		return c, a.excuseRepair(ctx, c)
	} else if err != nil {
		return nil, err
	}
	c.Rules = a.rules.Config

	switch {
	case req.Pull.State == vcs.Closed:
	case !c.Rules.AllowsBranches(req.Pull.SourceBranch, req.Pull.DestBranch, req.Pull.DefaultBranch):
		c.Ignored = OtherDestination
	default:
		err = a.describe(ctx, c)
	}
	if o := unbuilt(err); o != nil {
		// What was found on the way is only a part, which nobody must take for the whole.
		return &Change{DestTip: c.DestTip, Rules: c.Rules, Files: c.Files, Obstacle: o}, nil
	}
	return c, err
}

// excuseRepair drops the obstacle of invalid rules if the pull request has a valid config and nothing to run.
func (a *analysis) excuseRepair(ctx context.Context, c *Change) error {
	if a.Pull.State == vcs.Closed {
		return nil
	}
	own, err := a.readConfig(ctx, a.Pull.Head)
	if mistakes(err) != nil {
		return nil
	} else if err != nil {
		return err
	}
	a.rules = own
	repaired := &Change{DestTip: a.destTip}
	if err := a.describe(ctx, repaired); unbuilt(err) != nil {
		return nil // With no rules, nothing says who may have a script run.
	} else if err != nil {
		return err
	}
	if repaired.Obstacle == nil && len(repaired.Dirspaces) == 0 {
		*c = *repaired
	}
	return nil
}

func (a *analysis) fetch(ctx context.Context) error {
	pr := a.Pull
	destRef, defaultRef := "refs/heads/"+pr.DestBranch, "refs/heads/"+pr.DefaultBranch
	refs := []string{defaultRef}
	if pr.State != vcs.Closed {
		refs = append(refs, destRef, pr.HeadRef)
	}
	tips, err := a.git.Fetch(ctx, a.remote, refs...)
	if err != nil {
		return err
	}
	a.destTip, a.defaultTip = tips[destRef], tips[defaultRef]

	switch head := tips[pr.HeadRef]; {
	case a.defaultTip == "":
		return fmt.Errorf("the default branch %q is not in the repository", pr.DefaultBranch)
	case pr.State == vcs.Closed:
		return nil
	case a.destTip == "":
		return fmt.Errorf("the destination branch %q is not in the repository", pr.DestBranch)
	case pr.State == vcs.Open && head != "" && head != pr.Head:
		// One of the two has not caught up with a push, and there is no telling which.
		return fmt.Errorf("the forge's API gives the head as %.7s, but its git gives %.7s", pr.Head, head)
	}
	return a.git.Ensure(ctx, a.remote, pr.Head)
}

func (a *analysis) describe(ctx context.Context, c *Change) error {
	t, err := a.trees(ctx)
	if errors.Is(err, gitcache.ErrUnrelated) {
		c.Obstacle = &Obstacle{Kind: Unrelated}
		return nil
	} else if err != nil {
		return err
	}

	c.Files = t.changed
	now, err := a.view(ctx, t.now)
	if lines := mistakes(err); lines != nil {
		c.Obstacle = &Obstacle{Kind: InvalidConfig, Details: lines}
		return nil
	} else if err != nil {
		return err
	}
	if !now.config.Enabled {
		c.Ignored = Disabled
		return nil
	}
	ruled, err := a.underRules(ctx, now)
	if lines := mistakes(err); lines != nil {
		c.Obstacle = &Obstacle{Kind: InvalidRules, Details: lines}
		return nil
	} else if err != nil {
		return err
	}

	if t.changed, err = a.changedFiles(ctx, t, now); err != nil {
		return err
	}
	s := &selection{analysis: a, trees: t, now: now, ruled: ruled}
	if c.Dirspaces, err = s.dirspaces(ctx); err != nil {
		return err
	}
	c.Config, c.NotInForce, c.Snapshot, c.Order = now.config, now.notInForce, t.now, now.Catalog
	c.Former, c.Warnings = s.former, mistakes(now.Warnings())

	if unsupported := support.Check(now.config); len(unsupported) > 0 {
		c.Obstacle = &Obstacle{Kind: Unsupported, Details: mistakes(unsupported)}
	}
	if len(t.conflicts) > 0 {
		if len(c.Dirspaces) > 0 {
			c.Obstacle = &Obstacle{Kind: Conflict, Details: t.conflicts}
		}
		return nil
	}
	if err := a.addDiffs(ctx, t, c.Dirspaces); err != nil {
		return err
	}
	if c.Since, err = s.since(ctx, t.now.Commit); err != nil || !a.AtMerge {
		return err
	}
	c.AtMerge, err = s.since(ctx, t.landed)
	return err
}
