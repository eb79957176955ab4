package checkout

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"stategraph/internal/git"
)

// restAfter is how soon a spare that nobody takes is cleaned, since what a run left in it may be secret.
const restAfter = time.Second

// Spares keeps large work trees that have been used, and turns them into checkouts of other commits of their
// repository. Such a checkout differs from a new one only in its files' times. It is safe for concurrent use.
type Spares struct {
	Store *Store
	// Dir holds the spares. It must exist, on the file system of the checkouts.
	Dir string
	// Max is how many are kept, of all repositories together. The oldest gives way.
	Max int
	// MinEntries is how many files and directories make a tree worth keeping.
	MinEntries int
	// Discard frees a directory's name at once, and removes it.
	Discard func(dir string)

	mu sync.Mutex
	// idle has the oldest first.
	idle []*spare
}

// spare is a tree that nobody uses.
type spare struct {
	*tree
	rest *time.Timer
	// rested gets the outcome of the cleaning that rest starts.
	rested chan error
}

// wake ends a spare's rest. After an error the tree is of no use.
func (s *spare) wake() error {
	if s.rest.Stop() {
		return nil
	}
	return <-s.rested
}

// Checkout is [Store.Checkout] with the help of a spare. Calling recycle, once nothing works in dir any more and before
// release, may take dir away to be a spare.
func (s *Spares) Checkout(ctx context.Context, repoID, commit, dir string, fetch Fetch) (recycle, release func(), err error) {
	t, release, err := s.reuse(ctx, repoID, commit, dir, fetch)
	if err != nil {
		return nil, nil, err
	}
	if t == nil {
		if release, err = s.Store.Checkout(ctx, repoID, commit, dir, fetch); err != nil {
			return nil, nil, err
		}
		t = &tree{dir: dir, repoID: repoID, commit: commit}
		t.inventory, err = takeInventory(dir)
	}
	if err != nil || len(t.inventory) < s.MinEntries || t.seal() != nil {
		return func() {}, release, nil //nolint:nilerr // The checkout is sound, and only cannot be used again.
	}
	return func() { s.keep(t) }, release, nil
}

// reuse makes the checkout from a spare. It returns no tree if a new checkout has to be made, which is also what
// mends a damaged cache and words git's complaints.
func (s *Spares) reuse(ctx context.Context, repoID, commit, dir string, fetch Fetch) (_ *tree, release func(), err error) {
	c, release, err := s.Store.hold(repoID, commit)
	if err != nil {
		return nil, nil, err
	}
	// The fetch comes first, since the run before may be about to give its tree back.
	if _, err := c.ensure(ctx, commit, fetch); err != nil && git.ExitCode(err) < 0 {
		release()
		return nil, nil, checkoutError(commit, err)
	} else if err == nil {
		if found := s.take(repoID); found != nil {
			if found.wake() == nil && found.move(dir) == nil && found.update(ctx, c, commit) == nil {
				return found.tree, release, nil
			}
			s.Discard(found.dir)
		}
	}
	c.pin(commit, -1)
	return nil, nil, nil
}

func (s *Spares) take(repoID string) *spare {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, found := range slices.Backward(s.idle) {
		if found.repoID == repoID {
			s.idle = slices.Delete(s.idle, i, i+1)
			return found
		}
	}
	return nil
}

func (s *Spares) keep(t *tree) {
	if t.move(filepath.Join(s.Dir, rand.Text())) != nil {
		s.Discard(t.dir)
		return
	}
	kept := &spare{tree: t, rested: make(chan error, 1)}
	kept.rest = time.AfterFunc(restAfter, func() {
		err := t.clean()
		if err != nil {
			s.Discard(t.dir)
		}
		kept.rested <- err
	})
	s.mu.Lock()
	s.idle = append(s.idle, kept)
	s.mu.Unlock()
	s.trim(s.Max)
}

func (s *Spares) trim(to int) {
	s.mu.Lock()
	n := max(0, len(s.idle)-to)
	surplus := slices.Clone(s.idle[:n])
	s.idle = slices.Delete(s.idle, 0, n)
	s.mu.Unlock()
	for _, old := range surplus {
		if old.wake() == nil {
			s.Discard(old.dir)
		}
	}
}

// Close discards all spares. Call it after the last tree is recycled.
func (s *Spares) Close() { s.trim(0) }
