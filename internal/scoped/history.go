package scoped

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"stategraph/internal/git"
	"stategraph/internal/protocol"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
)

// trunks are where a person's branch is taken to have begun, the likeliest first.
var trunks = []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}

// history is what git knows of a root module's directory, which is empty if there is none.
type history struct{ dir string }

func (h history) git(ctx context.Context, args ...string) (string, error) {
	// Without the variable, a diff would rewrite a person's index.
	out, err := git.Command{Dir: h.dir, Args: args, Env: []string{"GIT_OPTIONAL_LOCKS=0"}}.Output(ctx)
	return string(out), err
}

// top is the work tree's root, or empty.
func (h history) top(ctx context.Context) string {
	if h.dir == "" {
		return ""
	}
	top, _ := h.git(ctx, "rev-parse", "--show-toplevel")
	return strings.TrimSuffix(top, "\n")
}

// lacks returns those of some commits that the checkout is not known to have. Outside a work tree it cannot say.
func (h history) lacks(ctx context.Context, commits []string) map[string]bool {
	if len(commits) == 0 || h.top(ctx) == "" {
		return nil
	}
	lacking := map[string]bool{}
	for _, commit := range commits {
		if _, err := h.git(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"); err != nil {
			lacking[commit] = true
		}
	}
	return lacking
}

// change is a root module before a change, and after it if that is not how it is now.
type change struct {
	// before is nil if there is no telling.
	before, after *source.Config
	// personal marks all that a person's work tree adds to the trunk.
	personal bool
}

// own returns the nodes that the change itself touches, or nil if there is no telling.
func (c change) own(now *source.Config) map[string]bool {
	if c.before == nil {
		return nil
	}
	own := scope.Diff(c.before.Graph, cmp.Or(c.after, now).Graph)
	if c.personal && len(own) == 0 {
		return nil
	}
	return own
}

// change reads the two sides of a task's diff or, if it has none, of a person's work.
func (h history) change(ctx context.Context, task protocol.Task, l loader) (change, error) {
	c, top, diff := change{personal: task.Diff == nil}, h.top(ctx), task.Diff
	if c.personal && top != "" {
		diff = h.sinceTrunk(ctx)
	}
	if diff == nil {
		return c, nil
	}
	files, err := h.changedFiles(ctx, top, *diff)
	if err != nil && !c.personal {
		return c, fmt.Errorf("find the pull request's own changes: %w", err)
	} else if c.personal && len(files) == 0 {
		return c, nil
	}

	at := func(commit string, absent byte) *source.Config {
		config, err := l.load(h.overlay(ctx, top, commit, files, absent), h.dir)
		if err != nil {
			return &source.Config{} // The root is new, or was broken: all that it has now is the change's own.
		}
		return config
	}
	if c.before = at(diff.Before, 'A'); diff.After != "" && diff.After != task.Source.Commit {
		c.after = at(diff.After, 'D')
	}
	return c, nil
}

// sinceTrunk returns a diff whose After is empty, for the work tree.
func (h history) sinceTrunk(ctx context.Context) *protocol.Diff {
	listed, _ := h.git(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, trunks...)...)
	for _, trunk := range trunks {
		if !slices.Contains(strings.Fields(listed), trunk) {
			continue
		}
		if base, err := h.git(ctx, "merge-base", "HEAD", trunk); err == nil {
			return &protocol.Diff{Before: strings.TrimSpace(base)}
		}
	}
	return nil
}

// changedFiles gives git's letter for each file that differs, by its path from the top.
func (h history) changedFiles(ctx context.Context, top string, diff protocol.Diff) (map[string]byte, error) {
	args := []string{"-C", top, "diff", "--name-status", "--no-renames", "--no-ext-diff", "-z", "--end-of-options", diff.Before}
	if diff.After != "" {
		args = append(args, diff.After)
	}
	listed, err := h.git(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	files := map[string]byte{}
	for fields := strings.Split(listed, "\x00"); len(fields) > 2; fields = fields[2:] {
		files[fields[1]] = fields[0][0]
	}
	if diff.After != "" {
		return files, nil
	}
	untracked, err := h.git(ctx, "ls-files", "--others", "--exclude-standard", "--full-name", "-z")
	for name := range strings.FieldsFuncSeq(untracked, func(r rune) bool { return r == 0 }) {
		files[name] = 'A'
	}
	return files, err
}

// overlay is the machine's files with the changed ones as a commit has them. It lacks those with the letter absent.
func (h history) overlay(ctx context.Context, top, commit string, files map[string]byte, absent byte) fs.FS {
	o := newOverlay(machine())
	for name, letter := range files {
		if letter == absent {
			o.remove(inFS(path.Join(top, name)))
			continue
		}
		o.replace(inFS(path.Join(top, name)), func() ([]byte, error) {
			return git.Command{Dir: top, Args: []string{"cat-file", "blob", commit + ":" + name}}.Output(ctx)
		})
	}
	return o
}
