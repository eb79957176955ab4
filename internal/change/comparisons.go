package change

import (
	"context"
	"errors"
	"slices"

	"stategraph/internal/builder"
	"stategraph/internal/gitcache"
	"stategraph/internal/protocol"
	"stategraph/internal/vcs"
)

// maxRebased bounds the search for where a rebase began, each step of which is a merge.
const maxRebased = 100

// changedFiles lists what selects dirspaces: git's diff, or what the tree_builder makes of it.
func (a *analysis) changedFiles(ctx context.Context, t trees, now *view) ([]string, error) {
	if now.files.Listing == nil {
		return t.changed, nil
	}
	pairs, err := a.comparisons(ctx, t)
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, pair := range pairs {
		with, err := a.listingOf(ctx, pair.with)
		if err != nil {
			return nil, err
		}
		var without *builder.Listing
		if with != nil {
			if without, err = a.listingOf(ctx, pair.without); err != nil {
				return nil, err
			}
		}
		changed = append(changed, with.Changed(without, t.changed)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed), nil
}

// comparison is two trees that differ by the pull request, or by a part of it.
type comparison struct{ with, without vcs.Snapshot }

// comparisons does not use a merged pull request's tip, which holds others' changes too.
func (a *analysis) comparisons(ctx context.Context, t trees) ([]comparison, error) {
	head := plain(a.Pull.Head)
	if a.Pull.State != vcs.Merged {
		if len(t.conflicts) == 0 {
			return []comparison{{t.now, t.before}}, nil
		}
		base, err := a.git.MergeBase(ctx, a.destTip, a.Pull.Head)
		return []comparison{{head, plain(base)}}, err
	}

	own := comparison{head, t.before}
	if a.Pull.MergeCommit == "" || t.landed == a.Pull.Head {
		return []comparison{own}, nil
	}
	open, err := a.whileOpen(ctx, t)
	if err != nil {
		return nil, err
	} else if open.Commit == "" {
		parent, err := a.git.FirstParent(ctx, t.landed)
		return []comparison{own, {plain(t.landed), plain(parent)}}, err
	}

	// The bare head and its base are built only where they must be: they may be too old for today's scripts.
	whole := comparison{open, plain(open.Dest)}
	brought, err := a.git.Diff(ctx, open.Dest, t.landed)
	if err != nil {
		return nil, err
	}
	slices.Sort(brought)
	for _, file := range t.changed {
		if _, found := slices.BinarySearch(brought, file); !found {
			return []comparison{own, whole}, nil
		}
	}
	return []comparison{whole}, nil
}

// addDiffs gives the pull request's own change to the dirspaces that are planned by resource.
func (a *analysis) addDiffs(ctx context.Context, t trees, dirspaces []*Dirspace) (err error) {
	var own *protocol.Diff
	for _, d := range dirspaces {
		switch {
		case !d.Claim.ByResource:
		case d.Kind == Removed:
			// Its source is an older tree, whose history lacks the change.
			d.Diff = &protocol.Diff{Before: d.Source.Commit, After: d.Source.Commit}
		case own == nil:
			if own, err = a.ownDiff(ctx, t); err != nil {
				return err
			}
			fallthrough
		default:
			d.Diff = own
		}
	}
	return nil
}

// ownDiff finds two commits in the history of the present tree that differ by the pull request alone.
func (a *analysis) ownDiff(ctx context.Context, t trees) (*protocol.Diff, error) {
	switch {
	case a.Pull.State != vcs.Merged:
		return &protocol.Diff{Before: t.now.Dest, After: t.now.Commit}, nil
	case a.Pull.MergeCommit == "" || t.landed == a.Pull.Head:
		return &protocol.Diff{Before: t.before.Commit, After: t.landed}, nil
	}
	open, err := a.whileOpen(ctx, t)
	if err == nil && open.Commit == "" {
		open.Dest, err = a.git.FirstParent(ctx, t.landed)
	}
	return &protocol.Diff{Before: open.Dest, After: t.landed}, err
}

// whileOpen finds the tree that a merged pull request last had, whose builds are usually there. Its destination is the
// parent of what landed, except after a rebase, which no forge reports. So it is the oldest of as many ancestors as
// there were commits onto which the head merges to give what landed. It is zero if there is none.
func (a *analysis) whileOpen(ctx context.Context, t trees) (open vcs.Snapshot, err error) {
	head, steps := a.Pull.Head, 1
	if kept, err := a.git.IsAncestor(ctx, head, t.landed); err != nil {
		return open, err
	} else if !kept {
		if steps, err = a.git.Ahead(ctx, t.before.Commit, head); err != nil {
			return open, err
		}
	}
	dest := t.landed
	for range min(steps, maxRebased) {
		if dest, err = a.git.FirstParent(ctx, dest); err != nil {
			return open, err
		}
		merge, err := a.git.Merge(ctx, dest, head)
		if errors.Is(err, gitcache.ErrUnrelated) {
			break
		} else if err != nil {
			return open, err
		}
		if len(merge.Conflicts) > 0 {
			continue
		}
		if differences, err := a.git.Diff(ctx, merge.Commit, t.landed); err != nil {
			return open, err
		} else if len(differences) == 0 {
			open = vcs.Snapshot{Commit: merge.Commit, Dest: dest, Head: head}
		}
		if merge.Commit == head {
			break // This is where it branched off.
		}
	}
	return open, nil
}
