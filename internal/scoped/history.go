package scoped

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"stategraph/internal/git"
	"stategraph/internal/protocol"
	"stategraph/internal/scope"
	"stategraph/internal/scope/source"
)

// trunks are where a person's branch is taken to have begun, the likeliest first.
var trunks = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}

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

// ownDiff returns the nodes that a change itself touches, and its configuration before it. A person's change is all
// that their work tree adds to the trunk. Both are nil if there is no telling.
func (h history) ownDiff(ctx context.Context, task protocol.Task, l loader, now *source.Config) (map[string]bool, *source.Config, error) {
	top := h.top(ctx)
	diff := task.Diff
	if diff == nil && top != "" {
		diff = h.sinceTrunk(ctx)
	}
	if diff == nil {
		return nil, nil, nil
	}
	files, err := h.changedFiles(ctx, top, *diff)
	if err != nil && task.Diff != nil {
		return nil, nil, fmt.Errorf("find the pull request's own changes: %w", err)
	} else if task.Diff == nil && len(files) == 0 {
		return nil, nil, nil
	}

	at := func(commit string, absent byte) *source.Config {
		config, err := l.load(h.overlay(ctx, top, commit, files, absent), h.dir)
		if err != nil {
			return &source.Config{} // The root is new, or was broken: all that it has now is the change's own.
		}
		return config
	}
	before, after := at(diff.Before, 'A'), now
	if diff.After != "" && diff.After != task.Source.Commit {
		after = at(diff.After, 'D')
	}
	own := scope.Diff(before.Graph, after.Graph)
	if task.Diff == nil && len(own) == 0 {
		own = nil
	}
	return own, before, nil
}

// sinceTrunk returns a diff whose After is empty, for the work tree.
func (h history) sinceTrunk(ctx context.Context) *protocol.Diff {
	for _, trunk := range trunks {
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
