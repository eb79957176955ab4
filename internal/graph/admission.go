package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/txn"
)

// refuseUse says why an applier cannot use a plan, whatever its states hold. It accepts a repeat of the call that
// admitted it.
func (p plan) refuseUse(a txn.Admission, by owner) error {
	switch {
	case p.owner != by:
		return refusal.Forbidden.Errorf("the plan %s was made %s, and can be applied only there: plan again", p.id, p.owner)
	case p.digest != a.Digest:
		return refusal.Conflict.Errorf("this is not the plan that was recorded as %s, so it has been edited or damaged: plan again", p.id)
	case p.status == Aborted:
		return refusal.Conflict.Errorf("the plan %s can no longer be applied (%s): plan again", p.id, p.note)
	case p.status != Planned && (p.attempt != a.Attempt || p.status != Applying):
		return refusal.Conflict.Errorf("the plan %s has already been used by %s, and its transaction is %s. A plan is applied once: plan again", p.id, p.actor, p.status)
	}
	return nil
}

func (o owner) String() string {
	switch {
	case o.pull != 0:
		return fmt.Sprintf("in pull request #%d", o.pull)
	case o.drift != 0:
		return "by a drift schedule"
	}
	return "with the CLI"
}

// refuseIfHeld refuses a part that needs what others have locked.
func (now *standing) refuseIfHeld(p txn.Part, by owner) error {
	for _, l := range now.locks {
		shared, verb := p.Slice.Conflicts(l.slice), "is applying to"
		if l.Transaction == uuid.Nil {
			if by.pull != 0 {
				continue // The ledger has ordered pull requests among themselves.
			}
			if verb = "holds locks on"; by.drift != 0 && len(shared) == 0 && len(p.Slice.Scope) > 0 {
				// A drift plan leaves out what pull requests hold, even where that depends on its scope.
				return refusal.Locked.Errorf("%s holds locks on %s, and drift is reconciled only while no pull request does. Plan again once they end. %s", l, now.state, l.release())
			}
		}
		if len(shared) > 0 {
			return refusal.Locked.Errorf("%s %s %s, and both need %s.%s Plan again once it has finished. %s", l, verb, now.state, scope.List(shared), gathering(shared), l.release())
		}
	}
	return nil
}

// outdated says why a part no longer fits the state, and so never will again. It is empty if it still does.
func (now *standing) outdated(p txn.Part) string {
	needed := p.Slice.Addresses()
	changed := now.where(func(r record) bool {
		return r.revision > p.Revision && (p.Slice.Whole || sorted.Has(needed, r.Address))
	})
	if len(changed) == 0 {
		return ""
	}
	culprit, addresses := now.blame(changed)
	return fmt.Sprintf("%s has changed %s in %s since the plan was made.%s", culprit, scope.List(addresses), now.state, gathering(addresses))
}

// refuseIfNeeded refuses a part that leaves out a dependent of its scope, which its apply would leave wrong.
func (now *standing) refuseIfNeeded(p txn.Part) error {
	affected := func(address string) bool { return p.Slice.Writes(address) || sorted.Has(p.Later, address) }
	dependents := now.where(func(r record) bool { return !affected(r.Address) && slices.ContainsFunc(r.Needs, affected) })
	if len(dependents) == 0 {
		return nil
	}
	culprit, addresses := now.blame(dependents)
	var needed []string
	for _, address := range addresses {
		needed = append(needed, slices.DeleteFunc(slices.Clone(now.get(address).Needs), func(need string) bool { return !affected(need) })...)
	}
	return refusal.Conflict.Errorf("the plan changes %s in %s, but leaves out what depends on that: %s, last changed by %s. Plan again.",
		scope.List(sorted.Union(needed)), now.state, scope.List(addresses), culprit)
}

func (now *standing) where(keep func(record) bool) (kept []record) {
	for _, r := range now.stored {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

// blame names the latest of the records' writers, and those of them that it wrote.
func (now *standing) blame(changed []record) (culprit string, addresses []string) {
	latest := slices.MaxFunc(changed, func(a, b record) int { return cmp.Compare(a.revision, b.revision) })
	for _, r := range changed {
		if r.changedBy == latest.changedBy {
			addresses = append(addresses, r.Address)
		}
	}
	if p, known := now.parties[latest.changedBy]; known {
		return p.String(), addresses
	}
	return "another transaction", addresses
}

// gathering explains a conflict between changes that share no infrastructure.
func gathering(shared []string) string {
	for _, address := range shared {
		if kind := scope.KindOf(address); kind != scope.Output && kind != scope.Check {
			return ""
		}
	}
	return " They share no resource, only outputs or checks that gather both changes."
}
