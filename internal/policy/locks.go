package policy

import (
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/progress"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// Locks gives the locks that keep a pull request from applying, as reasons.
func Locks(ledger *lockmgr.Ledger, number int) []Reason {
	return append(Holding(ledger, number, ledger.Blockers(number)), deadlock(ledger, number)...)
}

// Owned gives the reasons for which a pull request's latest plans were refused.
func Owned(ledger *lockmgr.Ledger, number int, board *progress.Board) []Reason {
	var reasons []Reason
	for _, s := range board.Where((*progress.Standing).Refused) {
		for _, owner := range s.Plan.Owners() {
			holder := ledger.Pull(owner.Pull)
			holder.Number = owner.Pull // the ledger may not know it
			reasons = append(reasons, Locked{Holder: holder, Resources: []Resources{{Key: s.Key, Addresses: owner.Addresses}}})
		}
	}
	if reasons == nil {
		return nil
	}
	return append(reasons, deadlock(ledger, number)...)
}

func deadlock(ledger *lockmgr.Ledger, number int) []Reason {
	if ring := ledger.Cycle(number); ring != nil {
		return []Reason{Deadlock{Ring: ring}}
	}
	return nil
}

// Holding groups the locks in a pull request's way by their holder.
func Holding(ledger *lockmgr.Ledger, number int, locks []lockmgr.Lock) []Reason {
	var reasons []Reason
	for _, holder := range lockmgr.Holders(locks) {
		locked := Locked{Holder: ledger.Pull(holder)}
		for _, lock := range locks {
			switch {
			case lock.Holder != holder || slices.Contains(locked.Dirspaces, lock.Key):
			case lock.Whole():
				locked.Dirspaces = append(locked.Dirspaces, lock.Key)
			default:
				locked.Resources = append(locked.Resources, Resources{Key: lock.Key, Addresses: ledger.Shared(number, lock)})
			}
		}
		reasons = append(reasons, locked)
	}
	return reasons
}

// busy holds whatever the lock policy, and after an unlock too.
func busy(req *Request, targets []*progress.Standing) []Reason {
	parts := map[dirspace.Key]*lockmgr.Slice{}
	for _, s := range targets {
		if parts[s.Key] = nil; s.Plan.Run != nil && req.Route != run.ByAutoapprove {
			parts[s.Key] = s.Plan.Part()
		}
	}
	var found []Busy
	for _, apply := range req.Applies {
		if part, wanted := parts[apply.Key]; apply.EndTick != 0 || !wanted || apply.Spares(req.Pull.Number, part) {
			continue
		}
		if len(found) == 0 || found[len(found)-1].By.Run != apply.Run {
			found = append(found, Busy{By: apply})
		}
		found[len(found)-1].Dirspaces = append(found[len(found)-1].Dirspaces, apply.Key)
	}
	var reasons []Reason
	for _, b := range found {
		reasons = append(reasons, b)
	}
	return reasons
}
