package gitcache

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"stategraph/internal/git"
)

// A mirror is a bare repository with these directories besides git's own.
const (
	// incomingDir has a namespace for each running fetch. No two fetches write the same ref, so none waits for a
	// lock, and a lock file left by a crash is in nobody's way.
	incomingDir = "refs/incoming"
	// tipsDir has the last value of recently fetched refs, to tell the forge what it need not send.
	tipsDir = "refs/tips"
	// keptDir has an empty file for each commit known to be here with all its history, dated by its last use.
	// They are not refs because every fetch reads every ref.
	keptDir = "kept"
)

const (
	// maxFetches bounds one mirror's simultaneous fetches.
	maxFetches = 8
	// maxOutput bounds what one call reads into memory. A few tiny trees can list billions of paths.
	maxOutput = 256 << 20
)

// ErrTooLarge reports a listing or a set of files of more than 256 MiB.
var ErrTooLarge = fmt.Errorf("more than %d MiB to read", maxOutput>>20)

// settings apply to every command. Nothing is synced, since damage is found and mended.
var settings = []string{"core.fsync=none", "gc.auto=0", "maintenance.auto=false", "core.logAllRefUpdates=false"}

// Mirror is the local copy of one repository. Its methods take full commit ids.
type Mirror struct {
	cache *Cache
	id    uuid.UUID
	dir   string

	firstFetch chan struct{} // held while filling an empty mirror
	fetchSlots chan struct{}
	stallAfter time.Duration
	fetches    atomic.Int64
	tidying    atomic.Bool
	// lastListed is the commit whose files were listed last.
	lastListed atomic.Pointer[string]

	mu sync.Mutex // held to create or discard the directory
	// generation counts the times that happened, so that work begun on one directory is not held against the next.
	generation atomic.Int64
}

func newMirror(c *Cache, id uuid.UUID) *Mirror {
	return &Mirror{
		cache: c, id: id, dir: filepath.Join(c.dir, id.String()+".git"),
		firstFetch: make(chan struct{}, 1), fetchSlots: make(chan struct{}, maxFetches), stallAfter: stallTimeout,
	}
}

func (m *Mirror) path(elem ...string) string {
	return filepath.Join(m.dir, filepath.Join(elem...))
}

// prepare makes an empty repository unless a whole one is there, and returns its generation.
func (m *Mirror) prepare() (generation int64, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	dirs := []string{"objects/pack", incomingDir, tipsDir, keptDir}
	if !slices.ContainsFunc(append(dirs, "config", "HEAD"), m.lacks) {
		return m.generation.Load(), nil
	}
	err = m.remove()
	for _, dir := range dirs {
		err = errors.Join(err, os.MkdirAll(m.path(dir), 0o700))
	}
	err = errors.Join(err,
		os.WriteFile(m.path("config"), []byte("[core]\n\trepositoryformatversion = 0\n\tbare = true\n"), 0o600),
		os.WriteFile(m.path("HEAD"), []byte("ref: refs/heads/unborn\n"), 0o600))
	if err != nil {
		return 0, fmt.Errorf("create a mirror: %w", err)
	}
	return m.generation.Load(), nil
}

func (m *Mirror) lacks(name string) bool {
	_, err := os.Stat(m.path(name))
	return errors.Is(err, fs.ErrNotExist)
}

// remove renames the directory first, so that nobody sees half of it. The caller holds mu.
func (m *Mirror) remove() error {
	m.generation.Add(1)
	if err := os.Rename(m.dir, m.dir+".trash-"+rand.Text()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range list(m.cache.dir) {
		if strings.HasPrefix(entry.Name(), filepath.Base(m.dir)+".trash-") {
			_ = os.RemoveAll(filepath.Join(m.cache.dir, entry.Name())) // or else the next time
		}
	}
	return nil
}

// discard throws away a damaged mirror, unless someone else already has, and says so in the error.
func (m *Mirror) discard(generation int64, cause error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.generation.Load() == generation {
		cause = errors.Join(cause, m.remove())
	}
	return fmt.Errorf("the mirror was damaged, and will be fetched afresh: %w", cause)
}

// keep records that a commit is here in full, and protects it from pruning for a while.
func (m *Mirror) keep(commit string) error {
	if m.renew(commit) {
		return nil
	}
	return os.WriteFile(m.path(keptDir, commit), nil, 0o600)
}

// renew reports whether a commit is kept, and if so starts its time again.
func (m *Mirror) renew(commit string) bool {
	now := time.Now()
	return os.Chtimes(m.path(keptDir, commit), now, now) == nil
}

func (m *Mirror) notKept(commit string) bool { return m.lacks(filepath.Join(keptDir, commit)) }

// command prepares git to work on the mirror.
func (m *Mirror) command(args ...string) git.Command {
	return git.Command{
		Args: args,
		Dir:  m.cache.dir,
		// Without the second, git fails on a ref that another fetch removes while git is listing them.
		Env:    []string{"GIT_DIR=" + m.dir, "GIT_REF_PARANOIA=0"},
		Config: slices.Clip(settings),
	}
}

// run runs a command that reads the given commits.
func (m *Mirror) run(ctx context.Context, cmd git.Command, commits ...string) error {
	generation := m.generation.Load()
	return m.blame(generation, cmd.Run(ctx), commits...)
}

// blame finds whose fault a command's failure is. If the commits that it read are all kept, it is the mirror's.
func (m *Mirror) blame(generation int64, err error, commits ...string) error {
	failure, ok := errors.AsType[*git.Error](err)
	if !ok || isNo(err) {
		return err
	}
	if i := slices.IndexFunc(commits, m.notKept); i >= 0 {
		return fmt.Errorf("commit %s has not been fetched: %w", commits[i], err)
	}
	// Other statuses come from signals, such as when the reader of the output has gone.
	if code := failure.ExitCode; code == 1 || code == 128 || code == 255 {
		return m.discard(generation, err)
	}
	return err
}

// isNo reports that git answered a question with no, rather than failing to answer it.
func isNo(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return ok && failure.ExitCode == 1 && !strings.Contains(failure.Stderr, "error: ")
}

// output is like run, and returns what git printed.
func (m *Mirror) output(ctx context.Context, cmd git.Command, commits ...string) ([]byte, error) {
	out := capped{limit: maxOutput}
	cmd.Stdout = &out
	err := m.run(ctx, cmd, commits...)
	if out.full {
		return nil, ErrTooLarge
	}
	return out.data, err
}

// line is like output, for a command that prints one line.
func (m *Mirror) line(ctx context.Context, cmd git.Command, commits ...string) (string, error) {
	out, err := m.output(ctx, cmd, commits...)
	return strings.TrimSpace(string(out)), err
}

// capped collects up to limit bytes and then fails, which ends the git that writes to it.
type capped struct {
	data  []byte
	limit int
	full  bool
}

func (c *capped) Write(p []byte) (int, error) {
	n := min(len(p), c.limit-len(c.data))
	c.data = append(c.data, p[:n]...)
	if n < len(p) {
		c.full = true
		return n, ErrTooLarge
	}
	return n, nil
}

// list returns a directory's entries, or none if it cannot be read.
func list(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}
