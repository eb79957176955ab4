// Package lockmgr decides which pull request may change which dirspace, or which resources of one.
//
// A [Ledger] holds one repository's locks and is the rules: it does no I/O. A [Table] reads a ledger from PostgreSQL
// and writes it back within the caller's transaction, so that a lock and the apply that it guards commit together.
package lockmgr

import (
	"slices"

	"stategraph/dirspace"
)

// State is where a pull request is in its life.
type State string

// The states of a pull request. Closed means closed without merging.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Pull is a pull request as the rules see it.
type Pull struct {
	Number int
	State  State
	// Branch is the destination.
	Branch string
	Claims []Claim
}

// Claim is a dirspace that a pull request changes, and when that locks it. Whatever a claim takes, it obeys the
// locks of others.
type Claim struct {
	Key     dirspace.Key `json:"key"`
	OnApply bool         `json:"on_apply"`
	OnMerge bool         `json:"on_merge"`
	// PerBranch confines the lock to pull requests with the same destination.
	PerBranch bool `json:"per_branch"`
	// ByResource confines it to the slice that [Ledger.SetNeeds] gives. A state is the same whatever the destination,
	// so it overrides PerBranch.
	ByResource bool `json:"by_resource,omitempty"`
}

// Lock is a pull request's hold on a dirspace, or on some of its resources.
type Lock struct {
	Key    dirspace.Key
	Holder int
	// Branch is the only destination that the lock holds for. Empty means all.
	Branch string
	// Slice is all that the holder has locked there by resource, and must not be changed. Nil means the dirspace itself.
	Slice *Slice
}

// Progress is how far a pull request has come, which decides whether it still needs its locks.
type Progress struct {
	// Unsettled holds the dirspaces that are neither applied nor known to have no changes.
	Unsettled map[dirspace.Key]bool
	// Applying is true while an apply is queued, running or unaccounted for.
	Applying bool
	// Applied is true once any apply has started.
	Applied bool
	// Live is true while something that was applied has not been undone.
	Live bool
}

// News is what a pull request that was refused should be told.
type News struct {
	// Freed lists the pull requests that it waited for, once none is in its way.
	Freed []int
	// Abandoned lists the locks in its way whose holders have since been closed.
	Abandoned []Lock
}

// clone keeps a caller's edits to its claims from changing the ledger behind Save's back.
func (p Pull) clone() Pull {
	p.Claims = slices.Clone(p.Claims)
	return p
}

func (p Pull) lockFor(c Claim) Lock {
	lock := Lock{Key: c.Key, Holder: p.Number}
	if c.PerBranch && !c.ByResource {
		lock.Branch = p.Branch
	}
	return lock
}

// place is what tells a lock from all others, however its slice grows.
func (l Lock) place() Lock {
	l.Slice = nil
	return l
}

// overlaps reports whether two locks on one dirspace hold for a destination in common.
func overlaps(a, b Lock) bool {
	return a.Branch == "" || b.Branch == "" || a.Branch == b.Branch
}

// excludes reports whether two locks on one dirspace exclude each other.
func excludes(a, b Lock) bool { return overlaps(a, b) && a.Conflicts(b.extent()) }
