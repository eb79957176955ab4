package policy

import (
	"slices"

	"stategraph/config"
	"stategraph/dirspace"
	"stategraph/internal/progress"
	"stategraph/internal/protocol"
	"stategraph/internal/run"
	"stategraph/lockmgr"
)

// Reason is one unmet condition. Each kind is a type of this package.
type Reason interface{ reason() }

type (
	// Denied is a person whom the access rules do not name.
	Denied struct {
		User string
		// Action is the command's verb.
		Action    string
		Dirspaces []dirspace.Key
		// Allowed is who may. It is empty when nobody may, or no policy matches.
		Allowed []config.Who
		// Superapprovers is set when an approval from one of them would let this person go on.
		Superapprovers []config.Who
	}
	// Protected is a changed file that only some may run with.
	Protected struct {
		User, File string
		Allowed    []config.Who
	}
	// Unknown is names in other reasons that the forge does not know.
	Unknown struct{ Names []config.Who }
	// LookupFailed is a question that the forge did not answer.
	LookupFailed struct{ Question, Error string }

	// Draft is a pull request that is not ready for review.
	Draft struct{}
	// Conflicted is a pull request that the forge says cannot be merged.
	Conflicted struct{}
	// ChecksNotPassed names others' checks.
	ChecksNotPassed struct{ Failed, Pending []string }

	// NotMerged is dirspaces that are applied only after the merge.
	NotMerged struct{ Dirspaces []dirspace.Key }

	// NeedsApproval is reviews that are missing.
	NeedsApproval struct {
		Dirspaces []dirspace.Key
		Lacking   Quorum
	}
	// NeedsOwner is changed files that too few of their code owners have approved.
	NeedsOwner struct {
		Files  []string
		Owners []config.Who
		// Emails are owners whom no review can be matched to.
		Emails []string
		// Section names the part of CODEOWNERS that asks. Several is how many must approve, or zero if one will do.
		Section string
		Several int
	}
	// BrokenOwners is a CODEOWNERS file with mistakes.
	BrokenOwners struct{ Mistakes []string }
	// OldApprovals is approvals of an earlier head.
	OldApprovals struct{ Users []string }

	// Gated is a gate that is shut.
	Gated struct {
		Gate      protocol.Gate
		Dirspaces []dirspace.Key
		Lacking   Quorum
	}
	// UnknownGate is a token that no current plan has raised.
	UnknownGate struct {
		Token string
		Known []string
	}
	// OwnPull is an author who approves their own pull request's gate.
	OwnPull struct{}
	// Unchecked is dirspaces whose gating steps have not run on the current code.
	Unchecked struct{ Dirspaces []dirspace.Key }
	// Unreviewed is plans that autoapply leaves to a person.
	Unreviewed struct {
		Dirspaces []dirspace.Key
		Why       Surprise
	}

	// Locked is another pull request's hold on some of this one's dirspaces, or on resources that it needs.
	Locked struct {
		Holder    lockmgr.Pull
		Dirspaces []dirspace.Key
		Resources []Resources
	}
	// Deadlock is a ring of pull requests, this one first, that each wait for the next.
	Deadlock struct{ Ring []int }
	// Busy is an apply that is queued, running or unaccounted for.
	Busy struct {
		By        run.Apply
		Dirspaces []dirspace.Key
	}

	// NoPlan is a dirspace that has no plan that could be applied. Its phase says why.
	NoPlan struct{ *progress.Standing }
	// Unread is plans that were posted after the command was written.
	Unread struct{ Dirspaces []dirspace.Key }
	// Waiting is dirspaces whose turn has not come.
	Waiting struct {
		Dirspaces, For []dirspace.Key
		// ToDestroy is true where they are to be destroyed, and wait for what depends on them.
		ToDestroy bool
	}
	// Replaced is a queued apply whose plans are no longer the ones to apply.
	Replaced struct{}
)

// Resources is some of a dirspace's addresses.
type Resources struct {
	Key       dirspace.Key
	Addresses []string
}

func (Denied) reason()          {}
func (Protected) reason()       {}
func (Unknown) reason()         {}
func (NotMerged) reason()       {}
func (NeedsApproval) reason()   {}
func (NeedsOwner) reason()      {}
func (BrokenOwners) reason()    {}
func (OldApprovals) reason()    {}
func (Gated) reason()           {}
func (UnknownGate) reason()     {}
func (OwnPull) reason()         {}
func (Unchecked) reason()       {}
func (Unreviewed) reason()      {}
func (LookupFailed) reason()    {}
func (Draft) reason()           {}
func (Conflicted) reason()      {}
func (ChecksNotPassed) reason() {}
func (Locked) reason()          {}
func (Deadlock) reason()        {}
func (Busy) reason()            {}
func (NoPlan) reason()          {}
func (Unread) reason()          {}
func (Waiting) reason()         {}
func (Replaced) reason()        {}

func (r Denied) people() []config.Who        { return slices.Concat(r.Allowed, r.Superapprovers) }
func (r Protected) people() []config.Who     { return r.Allowed }
func (r NeedsApproval) people() []config.Who { return slices.Concat(r.Lacking.AllOf, r.Lacking.AnyOf) }
func (r NeedsOwner) people() []config.Who    { return r.Owners }
func (r Gated) people() []config.Who         { return slices.Concat(r.Lacking.AllOf, r.Lacking.AnyOf) }

// Is reports whether a reason is of a kind.
func Is[R Reason](r Reason) bool {
	_, ok := r.(R)
	return ok
}

// Has reports whether some reasons include one of a kind.
func Has[R Reason](reasons []Reason) bool { return slices.ContainsFunc(reasons, Is[R]) }
