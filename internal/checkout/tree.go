package checkout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"stategraph/internal/git"
)

// tree is a work tree, with what it takes to undo all that was done in it. That is held in memory, out of a step's reach.
type tree struct {
	dir, repoID, commit string
	inventory           inventory
	// index is git's, as it was before the tree was lent.
	index []byte
	// lost holds the commit's paths that were removed because they had been touched.
	lost []string
}

func (t *tree) gitDir() string { return filepath.Join(t.dir, ".git") }

// seal readies the tree to be lent.
func (t *tree) seal() (err error) {
	if _, err := os.Lstat(filepath.Join(t.dir, ".GIT")); err == nil {
		return errors.New("the file system ignores case, so its paths may not be those that git names")
	}
	if t.index, err = os.ReadFile(filepath.Join(t.gitDir(), "index")); err != nil {
		return err
	}
	return t.inventory.awaitTick(t.gitDir())
}

// move renames the tree, unless its root has been touched: moving it would hide that.
func (t *tree) move(to string) error {
	if now, err := stampAt(unix.AT_FDCWD, t.dir); err != nil || now != t.inventory["."].stamp {
		return errors.Join(errors.New("the tree's root has changed"), err)
	}
	if err := os.Rename(t.dir, to); err != nil {
		return err
	}
	t.dir = to
	if err := os.RemoveAll(t.gitDir()); err != nil {
		return err
	}
	return t.inventory.restampAbove(t.dir, nil)
}

// clean removes whatever has been touched. A directory that gained or lost an entry goes whole, so nothing has to be
// known of what was added, and a process that lingers there writes into nothing.
func (t *tree) clean() error {
	touched, err := t.inventory.touched(t.dir)
	if err != nil {
		return err
	}
	lost, err := t.inventory.remove(t.dir, touched)
	t.lost = append(t.lost, lost...)
	return err
}

// update makes the tree what a new checkout of a commit would be, at the cost of what differs. Git's own reset would
// look at every file once more, and by stamps that a step can forge.
func (t *tree) update(ctx context.Context, c *cache, commit string) error {
	if err := c.writeGitDir(t.gitDir(), commit); err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(filepath.Join(t.gitDir(), "index"), t.index, 0o644), t.inventory.restampAbove(t.dir, nil)); err != nil {
		return err
	}
	var (
		both    errgroup.Group
		differs map[string]bool
	)
	both.Go(t.clean)
	both.Go(func() (err error) {
		differs, err = t.stage(ctx, commit)
		return err
	})
	if err := both.Wait(); err != nil {
		return err
	}
	if _, err := t.inventory.remove(t.dir, slices.Collect(maps.Keys(differs))); err != nil {
		return err
	}

	missing := slices.DeleteFunc(t.lost, func(name string) bool { _, ok := differs[name]; return ok })
	for name, exists := range differs {
		if exists {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		if _, err := t.git(ctx, missing, "checkout-index", "--index", "-z", "--stdin"); err != nil {
			return err
		}
	}
	t.commit, t.lost = commit, nil
	return t.inventory.add(t.dir, missing)
}

// stage brings the index to a commit. It returns the paths that differ, and for each whether that commit has it.
func (t *tree) stage(ctx context.Context, commit string) (differs map[string]bool, err error) {
	out, err := t.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", t.commit, commit+"^{commit}", "--")
	if err != nil || out == "" {
		return nil, err
	}
	differs = map[string]bool{}
	var entries []string
	for pair := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), 2) {
		// ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS", then the path.
		fields := strings.Fields(pair[0])
		if len(pair) != 2 || len(fields) != 5 {
			return nil, fmt.Errorf("git diff-tree printed %q", pair)
		}
		name := pair[1]
		if strings.EqualFold(path.Base(name), ".gitattributes") {
			return nil, errors.New("new attributes may change files that are otherwise the same")
		} else if _, twice := differs[name]; twice {
			return nil, fmt.Errorf("the commit has %q twice", name)
		}
		differs[name], entries = fields[4] != "D", append(entries, fields[1]+" "+fields[3]+"\t"+name)
	}
	_, err = t.git(ctx, entries, "update-index", "-z", "--index-info")
	return differs, err
}

func (t *tree) git(ctx context.Context, input []string, args ...string) (string, error) {
	out, err := git.Command{
		Args: args, Dir: t.dir, Env: []string{"GIT_DIR=" + t.gitDir()}, Stdin: strings.NewReader(strings.Join(input, "\x00")),
	}.Output(ctx)
	return string(out), err
}
