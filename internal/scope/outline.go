package scope

import (
	"fmt"

	"github.com/google/uuid"

	"stategraph/lockmgr"
)

// Outline is what the store knows of a state, short of its contents.
type Outline struct {
	State uuid.UUID `json:"state_id"`
	Name  string    `json:"name"`
	// Group is what the directory's stategraph.json should hold.
	Group uuid.UUID `json:"group_id"`
	// Written is false for a state that nothing has been imported into or applied to.
	Written bool `json:"written"`
	// Revision counts the changes to Records.
	Revision int64    `json:"revision"`
	Records  []Record `json:"records"`
	Appliers []Party  `json:"appliers"`
	Holds    []Hold   `json:"holds"`
}

// Record is a node as it was last applied. One that was removed stays, with no hash and no needs.
type Record struct {
	Node
	// Before is the hash that the last applier found. A pull request's later applies keep it.
	Before string `json:"before,omitempty"`
	// Dirty is true if the state may not match the hash: an apply failed, or it was written without a configuration.
	Dirty bool `json:"dirty,omitempty"`
	// Resources counts its managed instances.
	Resources int `json:"resources,omitempty"`
	// By is its last applier's place in Appliers, from 1. It is 0 for an import or a write through the http backend.
	By int `json:"by,omitempty"`
}

// Party is a transaction, a pull request, or a pull request's transaction.
type Party struct {
	Transaction uuid.UUID `json:"transaction_id,omitzero"`
	Actor       string    `json:"actor,omitempty"`
	// Pull is 0 for the CLI and for drift.
	Pull      int           `json:"pull,omitempty"`
	PullState lockmgr.State `json:"pull_state,omitempty"`
	// Landed is the commit that a merged pull request became.
	Landed string `json:"landed,omitempty"`
	// Locked is true if the pull request held resource locks as it applied.
	Locked bool `json:"locked,omitempty"`
	// Drift marks a reconcile, which applies the default branch.
	Drift bool `json:"drift,omitempty"`
}

func (p Party) String() string {
	if p.Pull != 0 {
		return fmt.Sprintf("pull request #%d", p.Pull)
	}
	return fmt.Sprintf("%s, in the transaction %s", p.Actor, p.Transaction)
}

// Hold is the resource locks of a pull request, or of a transaction that is applying.
type Hold struct {
	Party
	Slice lockmgr.Slice `json:"slice"`
}
