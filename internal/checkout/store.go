// Package checkout makes git work trees from a cache of objects, with one git process when the commit is cached.
// Large trees are used again.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/uuid"

	"stategraph/internal/git"
)

// Fetch hands read a self-contained pack of what want needs beyond the commits in have.
// It may call read again after a broken download.
type Fetch func(ctx context.Context, want string, have []string, read func(pack io.Reader) error) error

// Store holds a bare repository for each repository that it has seen. It is safe for concurrent use,
// but only one Store may use a directory at a time.
type Store struct {
	dir    string
	upkeep sync.WaitGroup
	mu     sync.Mutex
	caches map[string]*cache
}

// NewStore returns a Store in dir, which must be absolute.
func NewStore(dir string) *Store {
	return &Store{dir: dir, caches: map[string]*cache{}}
}

// Close waits for housekeeping. Call it after the last tree is released.
func (s *Store) Close() { s.upkeep.Wait() }

// IsID reports whether s is a UUID in its usual form, which makes it safe as a file name.
func IsID(s string) bool {
	id, err := uuid.Parse(s)
	return err == nil && id.String() == s
}

// Checkout makes dir, which must not exist, a work tree of a commit. The tree has no remote and no hooks, and
// borrows its objects from the cache until release is called. Removing dir is up to the caller.
func (s *Store) Checkout(ctx context.Context, repoID, commit, dir string, fetch Fetch) (release func(), err error) {
	c, release, err := s.hold(repoID, commit)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		release()
		return nil, err
	}
	generation, err := c.populate(ctx, commit, dir, fetch)
	if ctx.Err() == nil && errors.As(err, new(*git.Error)) {
		// The cache is only a copy, so any complaint of git's is met by starting it afresh, once.
		if err = errors.Join(c.discard(ctx, generation), os.RemoveAll(dir)); err == nil {
			_, err = c.populate(ctx, commit, dir, fetch)
		}
	}
	if err != nil {
		release()
		return nil, checkoutError(commit, err)
	}
	return release, nil
}

func checkoutError(commit string, err error) error {
	return fmt.Errorf("check out %s: %w", commit, err)
}

// hold returns a repository's cache, which keeps a commit that it has or gets until release is called.
func (s *Store) hold(repoID, commit string) (c *cache, release func(), err error) {
	if !IsID(repoID) {
		return nil, nil, fmt.Errorf("the repository id %q is not a UUID", repoID)
	}
	if !git.IsCommitID(commit) {
		return nil, nil, fmt.Errorf("%q is not a full commit id", commit)
	}
	c = s.cache(repoID)
	c.pin(commit, +1)
	return c, func() {
		c.pin(commit, -1)
		s.upkeep.Go(c.tidy)
	}, nil
}

func (s *Store) cache(repoID string) *cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.caches[repoID] == nil {
		s.caches[repoID] = newCache(filepath.Join(s.dir, repoID))
	}
	return s.caches[repoID]
}

// populate fills dir with a commit, and says which generation of the cache it read.
func (c *cache) populate(ctx context.Context, commit, dir string, fetch Fetch) (generation int, err error) {
	if generation, err = c.ensure(ctx, commit, fetch); err != nil {
		return generation, err
	}
	gitDir := filepath.Join(dir, ".git")
	if err := c.writeGitDir(gitDir, commit); err != nil {
		return generation, err
	}
	// With GIT_DIR set, git cannot wander up to a repository that holds the data directory.
	return generation, git.Command{
		Args: []string{"read-tree", "--reset", "-u", commit + "^{commit}"},
		Dir:  dir,
		Env:  []string{"GIT_DIR=" + gitDir},
	}.Run(ctx)
}

// writeGitDir makes the repository of a work tree, which has no objects of its own.
func (c *cache) writeGitDir(gitDir, commit string) error {
	return writeRepository(gitDir, map[string]string{
		"HEAD":                    commit,
		"config":                  repositoryConfig(commit, false),
		"objects/info/alternates": filepath.Join(c.dir, "objects"),
	})
}

// writeRepository does the little of `git init` that git needs, without the cost of a process.
func writeRepository(gitDir string, files map[string]string) error {
	for _, sub := range []string{"objects/info", "objects/pack", "refs/heads"} {
		if err := os.MkdirAll(filepath.Join(gitDir, sub), 0o755); err != nil {
			return err
		}
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(gitDir, name), []byte(text+"\n"), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func repositoryConfig(commit string, bare bool) string {
	const sha1Digits = 40
	if len(commit) == sha1Digits {
		return fmt.Sprintf("[core]\n\trepositoryformatversion = 0\n\tbare = %t", bare)
	}
	return fmt.Sprintf("[core]\n\trepositoryformatversion = 1\n\tbare = %t\n[extensions]\n\tobjectformat = sha256", bare)
}
