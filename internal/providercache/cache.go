// Package providercache saves terraform and tofu from downloading the same providers for every run.
//
// The engines' own cache cannot be shared, since an init rewrites files that another run is executing. So each
// init keeps a TF_PLUGIN_CACHE_DIR of its own, which is seeded with copies before it runs, and harvested after.
// Packages are stored under the hash of their content, the one that lock files use. Whatever one run adds,
// another gets it only by asking for those very bytes.
package providercache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
)

// DefaultLimit holds about a dozen versions of the largest providers.
const DefaultLimit = 10 << 30

const maxRoots = 10_000

// Cache is a directory of provider packages. Goroutines and processes may share one.
type Cache struct {
	store store
	// unlocked holds, for each root, what its last init chose for the providers that its lock file does not list.
	// Unlike a package this cannot be verified, so it is not kept on the disk, where a step could change it.
	unlocked *lru.Cache[string, []pkg]
	// personal is true if that is kept on the disk after all.
	personal bool
}

// New returns a cache that drops the packages used least recently once it holds over limit bytes.
// It does not touch the disk.
func New(dir string, limit int64) *Cache {
	unlocked, _ := lru.New[string, []pkg](maxRoots) // Only a size below 1 fails.
	return &Cache{store: store{dir: dir, limit: limit}, unlocked: unlocked}
}

// Init describes an init that is about to run.
type Init struct {
	// Dir is the root module's directory, which may hold a lock file.
	Dir string
	// PluginDir is the init's TF_PLUGIN_CACHE_DIR, which no other run may use.
	PluginDir string
	// Root names the root module from one run to the next, so that providers without a lock entry are cached too.
	// Nothing vouches for those but their source: it must be empty if the repository has any say in what that is.
	Root string
}

// Seeded is an init whose directory has been seeded.
type Seeded struct {
	// Env must be added to the environment of the init, and of nothing else.
	Env map[string]string

	cache  *Cache
	init   Init
	locked map[string]lockEntry
	seeds  []pkg
}

// Seed copies in the packages that the init will want. It cannot fail: what it leaves out, the engine downloads.
func (c *Cache) Seed(ctx context.Context, init Init) *Seeded {
	locked, err := readLock(init.Dir)
	// Only for an untouched directory is it known where its packages came from. The same goes for a local mirror.
	if err != nil || !isEmpty(init.PluginDir) || exists(filepath.Join(init.Dir, "terraform.d")) {
		init.Root = ""
	}
	s := &Seeded{cache: c, init: init, locked: locked}
	for address, entry := range locked {
		for _, sum := range entry.digests {
			if s.seed(ctx, pkg{address, entry.version, sum}) {
				break
			}
		}
	}
	if init.Root == "" {
		return s
	}
	for _, p := range c.recall(init.Root) {
		if _, isLocked := locked[p.address]; !isLocked && s.seed(ctx, p) {
			// Otherwise the engine ignores a cached package that has no lock entry. It still picks the version itself.
			s.Env = map[string]string{"TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE": "true"}
		}
	}
	return s
}

func (s *Seeded) seed(ctx context.Context, p pkg) bool {
	// A lock file that lists one package under many names must not fill the disk.
	if slices.ContainsFunc(s.seeds, func(seed pkg) bool { return seed.digest == p.digest }) {
		return false
	}
	if s.cache.store.copyOut(ctx, p.digest, p.dir(s.init.PluginDir)) != nil {
		return false
	}
	s.seeds = append(s.seeds, p)
	return true
}

// Harvest stores what a successful init downloaded. It must come before any of the repository's code runs.
// An error means only that a later run will download again.
func (s *Seeded) Harvest(ctx context.Context) error {
	chosen, err := readLock(s.init.Dir)
	errs := []error{err}
	var unlocked []pkg
	for address, entry := range chosen {
		p, err := s.harvest(ctx, pkg{address: address, version: entry.version})
		if err != nil {
			errs = append(errs, fmt.Errorf("%s %s: %w", address, entry.version, err))
			continue
		}
		// A locked package may have been seeded on the lock file's word alone, so it proves nothing about its name.
		if _, wasLocked := s.locked[address]; !wasLocked && p.digest != "" {
			unlocked = append(unlocked, p)
		}
	}
	if s.init.Root != "" && len(unlocked) > 0 {
		errs = append(errs, s.cache.remember(s.init.Root, unlocked))
	}
	return errors.Join(errs...)
}

// harvest fills in the digest, unless the engine did not put the package in its cache.
func (s *Seeded) harvest(ctx context.Context, p pkg) (_ pkg, err error) {
	for _, seed := range s.seeds {
		if seed.address == p.address && seed.version == p.version {
			return seed, nil
		}
	}
	// A package from a mirror on the same disk is a link, and costs nothing to install.
	dir := p.dir(s.init.PluginDir)
	if info, statErr := os.Lstat(dir); statErr == nil && info.IsDir() {
		p.digest, err = s.cache.store.add(ctx, dir)
	}
	return p, err
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
