package scope

import (
	"maps"
	"slices"

	"github.com/google/uuid"

	"stategraph/lockmgr"
)

// Request is a change to find the slice for.
type Request struct {
	Config  Graph
	Outline Outline
	// Pull is the pull request that it is in, or 0.
	Pull int
	// Own holds the nodes that its own diff touches. It is nil if there is no diff to go by.
	Own map[string]bool
	// Lacks holds those of [Landings] that its checkout does not have.
	Lacks map[string]bool
	Mode  Mode
	// Forced holds more seeds, each with its reason.
	Forced map[string]string
}

// Mode is how much is to be planned.
type Mode int

// The modes.
const (
	// Changed is what the change can affect.
	Changed Mode = iota
	Full
	Destroy
	// Drift is everything that nobody holds.
	Drift
)

// Landings lists the merges whose work a configuration would alter. A checkout that lacks one has not seen it.
func Landings(config Graph, outline Outline) []string {
	commits := map[string]bool{}
	for _, r := range outline.Records {
		if r.By > 0 && r.By <= len(outline.Appliers) && config.Nodes[r.Address].Hash != r.Hash {
			commits[outline.Appliers[r.By-1].Landed] = true
		}
	}
	delete(commits, "")
	return slices.Sorted(maps.Keys(commits))
}

// judge answers who has a say in a node.
type judge struct {
	*web
	Request
}

// own reports whether the change itself is why a node differs.
func (j judge) own(address string) bool {
	r := j.record(address)
	switch {
	case j.Own[address], j.Pull != 0 && j.applier(address).Pull == j.Pull:
		return true
	case j.Own == nil || j.Config.Given[address]:
		// With no diff to go by: whoever still has what the last applier found has not touched it.
		return j.edited(address) && (r.By == 0 || j.Config.Nodes[address].Hash != r.Before)
	default:
		return false
	}
}

func (j judge) isOther(p Party) bool { return p.Pull == 0 || p.Pull != j.Pull }

// holder returns someone else who has a node locked for writing.
func (j judge) holder(address string) (Party, bool) {
	for _, h := range j.Outline.Holds {
		if j.isOther(h.Party) && h.Slice.Writes(address) {
			return h.Party, true
		}
	}
	return Party{}, false
}

// owner returns the other pull request that has applied a node and still locks it, unmerged, or 0.
func (j judge) owner(address string) int {
	by := j.applier(address)
	locks := func(h Hold) bool { return h.Pull == by.Pull && h.Slice.Writes(address) }
	if by.Pull == 0 || by.Pull == j.Pull || by.PullState == lockmgr.Merged || !slices.ContainsFunc(j.Outline.Holds, locks) {
		return 0
	}
	return by.Pull
}

// excuse says why a node that differs is none of this change's business. It is empty for a seed.
func (j judge) excuse(address string) string {
	if j.own(address) {
		return ""
	}
	if p, held := j.holder(address); held {
		return "is locked by " + p.String()
	}
	by := j.applier(address)
	takesNoLocks := by.Pull != 0 && by.PullState == lockmgr.Open && !by.Locked
	fromCLI := by.Transaction != uuid.Nil && by.Pull == 0 && !by.Drift
	if takesNoLocks || j.Pull != 0 && (fromCLI || j.Lacks[by.Landed]) {
		return "was last applied by " + by.String()
	}
	return ""
}

// cause says how a node differs.
func (j judge) cause(address string) string {
	switch r := j.record(address); {
	case !j.configured(address):
		return "is not in the configuration"
	case !r.live():
		return "is new"
	case r.Dirty && r.By == 0 && r.Hash == "":
		return "has no configuration on record"
	case j.edited(address):
		return "has changed"
	case r.Dirty:
		return "may not match the state, as its last apply did not finish"
	default:
		return j.Config.Unproven[address]
	}
}

// reason says why a node that differs is a seed. Unless it is the change's own, that names who last applied it.
func (j judge) reason(address string) string {
	by := j.applier(address)
	switch r := j.record(address); {
	case by == Party{} || !j.foreign(address):
		return j.cause(address)
	case !r.live():
		return "is not in the state; it was removed by " + by.String()
	case j.configured(address) && j.edited(address) && !r.Dirty:
		return "differs from what was last applied by " + by.String()
	default:
		return j.cause(address) + "; it was last applied by " + by.String()
	}
}

// foreign reports whether a node differs for another reason than the change. A person who applies to a state that has
// been destroyed means to make all of it.
func (j judge) foreign(address string) bool {
	return j.differs(address) && !j.own(address) && (j.Pull != 0 || !j.destroyed)
}
