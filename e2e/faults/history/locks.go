package history

import (
	"maps"
	"slices"

	"stategraph/internal/vcs"
)

// lockedUntil is the line up to which a pull request's applies must keep their locks. An unlock may be carried out
// at any time after it is written.
func (c *checker) lockedUntil(pull int) int {
	return min(c.Ledger.first(Merged, pull, ""), c.Ledger.first(Commanded, pull, string(Unlock)))
}

func (c *checker) checkExclusion() {
	for i, a := range c.applies {
		for _, holder := range c.applies[:i] {
			if holder.Target == a.Target && holder.Pull != a.Pull && a.Begin < c.lockedUntil(holder.Pull) {
				c.blame(PastALock, "#%d applied %s at line %d, which #%d had applied and not let go", a.Pull, a.Target, a.Begin+1, holder.Pull)
			}
		}
	}
}

// checkKeptLocks wants a lock wherever the infrastructure and the branch differ on a pull request's account.
func (c *checker) checkKeptLocks(p Pull) {
	if c.Ledger.first(Commanded, p.Number, string(Unlock)) < len(c.Ledger) {
		return
	}
	marks := c.Ledger.marks(p.Number)
	for _, target := range slices.Sorted(maps.Keys(marks)) {
		own := slices.ContainsFunc(c.applies, func(a Change) bool { return a.Target == target && a.Pull == p.Number })
		live := slices.ContainsFunc(c.applies, func(a Change) bool { return a.Target == target && (a.made(marks[target]) || a.Cut && a.To == "") })
		switch {
		case slices.Contains(c.Locks, Lock{Pull: p.Number, Target: target}):
		case p.State != vcs.Merged && own:
			c.blame(LockLost, "#%d has applied %s and is %s, but does not hold it", p.Number, target, p.State)
		case p.State == vcs.Merged && !live:
			c.blame(LockLost, "#%d is merged and its change to %s was never applied, but it does not hold that", p.Number, target)
		}
	}
}

func (c *checker) checkOrphans(p Pull) {
	for _, lock := range c.Locks {
		if lock.Pull != p.Number {
			continue
		}
		if why := c.whyOrphaned(p, lock); why != "" {
			c.blame(LockOrphaned, "#%d holds %s, but %s", p.Number, lock.Target, why)
		}
	}
}

func (c *checker) whyOrphaned(p Pull, lock Lock) string {
	roots := slices.Collect(maps.Keys(c.Ledger.marks(p.Number)))
	switch {
	case lock.ByTransaction:
		return "through a transaction, and nothing is running"
	case !slices.ContainsFunc(roots, func(t Target) bool { return t.Root() == lock.Target.Root() }):
		return "it does not change that root"
	case p.State != vcs.Merged && !slices.ContainsFunc(p.Comments, Comment.isApplyResult):
		return "it is neither applied nor merged"
	case p.State == vcs.Merged && c.isApplied(p):
		return "it is applied and merged"
	case c.isUnlocked(p):
		return "it was unlocked, and has been neither applied nor merged since"
	}
	return ""
}

func (c *checker) isUnlocked(p Pull) bool {
	if p.State == vcs.Merged && c.Ledger.first(Merged, p.Number, "") > c.Ledger.first(Commanded, p.Number, string(Unlock)) {
		return false
	}
	for _, comment := range slices.Backward(p.Comments) {
		if comment.isApplyResult() {
			return false
		} else if comment.Starts("## Unlock\n") {
			return true
		}
	}
	return false
}
