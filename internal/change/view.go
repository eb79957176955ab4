package change

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/vcs"
)

// configFile is a commit's config, with what identifies its text.
type configFile struct {
	*config.Config
	source string
}

// view is a tree as a config sees it.
type view struct {
	*dirspace.Catalog
	config     *config.Config
	notInForce []string
	snapshot   vcs.Snapshot
	files      listing
	// ownRules is true when the tree's config file is the default branch's.
	ownRules bool
}

// catalogKey is all that a catalog depends on. files identifies a builder's listing or, with no commit, a layout.
type catalogKey struct {
	commit, config, rules string
	source, dest          string
	files                 [sha256.Size]byte
}

// readConfig gives a commit's config, between the central defaults and overrides.
func (a *analysis) readConfig(ctx context.Context, commit string) (file configFile, err error) {
	layers := a.central
	if layers.Own, err = a.firstFile(ctx, commit, config.MaxSize, config.Paths...); err != nil {
		return configFile{}, err
	}
	file.source = digest(layers)
	file.Config, err = remember(a.configs, file.source, func() (*config.Config, error) { return config.Compose(layers) })
	return file, err
}

// firstFile reads the first of some paths that a commit has, to just past a limit. It returns nil if it has none.
func (r repository) firstFile(ctx context.Context, commit string, limit int, paths ...string) (*config.File, error) {
	for _, path := range paths {
		data, err := r.git.ReadFile(ctx, commit, path, limit)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		return &config.File{Name: path, Data: data}, nil
	}
	return nil, nil
}

func digest(layers config.Layers) string {
	files := slices.Concat(layers.Defaults, layers.Overrides)
	if layers.Own != nil {
		files = append(files, *layers.Own)
	}
	h := sha256.New()
	for _, f := range files {
		fmt.Fprintf(h, "%q %d %s", f.Name, len(f.Data), f.Data)
	}
	return string(h.Sum(nil))
}

// view reads a tree under its own config, as far as the default branch lets that be in force.
func (a *analysis) view(ctx context.Context, s vcs.Snapshot) (*view, error) {
	own, err := a.readConfig(ctx, s.Commit)
	if err != nil {
		return nil, err
	}
	scripts := a.scripts(own)
	files, err := a.list(ctx, scripts, a.at(s))
	if err != nil {
		return nil, err
	}
	if own, err = a.complete(ctx, own, scripts, a.at(s)); err != nil {
		return nil, err
	}
	v := &view{config: own.Config, snapshot: s, files: files, ownRules: own.source == a.rules.source}
	if !v.ownRules {
		if v.config, v.notInForce, err = own.UnderDefaultBranch(a.rules.Config); err != nil {
			return nil, err
		}
	}
	v.Catalog, err = a.discover(ctx, s.Commit, files, configFile{Config: v.config, source: own.source})
	return v, err
}

func (a *analysis) discover(ctx context.Context, commit string, files listing, cfg configFile) (*dirspace.Catalog, error) {
	key := catalogKey{commit: commit, config: cfg.source, rules: a.rules.source, files: files.digest}
	// Most configs make no tags from branches, and then pull requests can share the destination's catalog.
	if len(cfg.Tags.Branch)+len(cfg.Tags.DestBranch) > 0 {
		key.source, key.dest = a.Pull.SourceBranch, a.Pull.DestBranch
	}
	if catalog, ok := a.catalogs.Get(key); ok {
		return catalog, nil
	}
	tree, err := a.tree(ctx, commit, files)
	if err != nil {
		return nil, err
	}
	opts := dirspace.Options{SourceBranch: key.source, DestBranch: key.dest, Cache: a.index}
	if files.Listing == nil {
		if catalog, err := a.catalogOfLayout(key, cfg, tree, opts); catalog != nil || err != nil {
			return catalog, err
		}
	}
	return remember(a.catalogs, key, func() (*dirspace.Catalog, error) { return dirspace.Discover(cfg.Config, tree, opts) })
}

func remember[K comparable, V any](cache *lru.Cache[K, V], key K, compute func() (V, error)) (V, error) {
	if value, ok := cache.Get(key); ok {
		return value, nil
	}
	value, err := compute()
	if err == nil {
		cache.Add(key, value)
	}
	return value, err
}

// underRules is the pull request's tree under the default branch's config, so that even a new directory has the
// tags that the default branch would give it. If that config cannot describe the new tree, its own tree stands in.
func (a *analysis) underRules(ctx context.Context, now *view) (*dirspace.Catalog, error) {
	if now.ownRules {
		return now.Catalog, nil
	}
	catalog, err := a.discover(ctx, now.snapshot.Commit, now.files, a.rules)
	if mistakes(err) == nil {
		return catalog, err
	}
	files, err := a.list(ctx, a.rules.Config, a.defaultSite())
	if err != nil {
		return nil, err
	}
	return a.discover(ctx, a.defaultTip, files, a.rules)
}

// mistakes returns the lines of a config's mistakes, or nil for any other error.
func mistakes(err error) []string {
	list, _ := errors.AsType[config.Diagnostics](err)
	var lines []string
	for _, d := range list.Sorted() {
		lines = append(lines, d.Error())
	}
	return lines
}
