// Package txn is what a program that runs an engine says to the graph store, from a plan to the end of its apply.
// The CLI says it through the JSON API, and a worker through the worker protocol.
package txn

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"stategraph/internal/scope"
	"stategraph/lockmgr"
)

// Store is the graph store. Every call is safe to repeat. What it turns down is a *refusal.Error.
type Store interface {
	// Outline describes a state, given as its id, NAME:WORKSPACE or GROUP:WORKSPACE. A worker has only its task's
	// state, whatever it names.
	Outline(ctx context.Context, state string) (scope.Outline, error)
	// Snapshot returns a state file that holds only some nodes.
	Snapshot(ctx context.Context, s Selection) ([]byte, error)
	// Propose records a plan, as a transaction that is planned. It locks nothing.
	Propose(ctx context.Context, p Proposal) error
	// Admit locks a plan's slices and marks it used, or refuses it. The engine must not start before it succeeds.
	Admit(ctx context.Context, a Admission) error
	// Deliver merges what an apply has written so far and, with an outcome, ends the transaction. It tries once, since
	// only the caller knows how long to wait, and whether there is a newer state by then.
	Deliver(ctx context.Context, d Delivery) error
}

// Selection asks for part of a state.
type Selection struct {
	// Plan is the id that the plan will have. The file's lineage is made from it by [Lineage].
	Plan  uuid.UUID `json:"plan_id"`
	State uuid.UUID `json:"state_id"`
	Nodes []string  `json:"nodes,omitempty"`
	Whole bool      `json:"whole,omitempty"`
}

// Lineage marks a state file as one plan's part of one state, so that it cannot pass for any other, or for all of it.
func Lineage(plan, state uuid.UUID) string { return plan.String() + "/" + state.String() }

// Proposal is a saved plan, without the engine's file.
type Proposal struct {
	// ID is the planner's choice, and becomes the transaction's.
	ID uuid.UUID `json:"id"`
	// Digest is a hash of all that the planner saved.
	Digest string `json:"digest"`
	Parts  []Part `json:"parts"`
	// Baseline records a configuration as already applied, by nobody in particular.
	Baseline bool `json:"baseline,omitempty"`
}

// Part is what a plan does to one state.
type Part struct {
	State uuid.UUID `json:"state_id"`
	// Revision is that of the outline that the plan was made from.
	Revision int64         `json:"revision"`
	Slice    lockmgr.Slice `json:"slice"`
	// Nodes is the scope as it is to be recorded. One with no hash is removed.
	Nodes []scope.Node `json:"nodes,omitempty"`
	// Confirmed are nodes outside the scope that differed from their records, but in which the plan found nothing to do.
	// They and their rows are recorded too, with no lock and no owner, unless they or any of Beside has changed by then.
	Confirmed []scope.Node `json:"confirmed,omitempty"`
	// Beside is the rest of what was in the plan, outside the slice.
	Beside []string `json:"beside,omitempty"`
	// Read has the hashes with which the plan took its context and Beside. Others' plans confirm nodes with no lock, so
	// one whose record has another hash when the apply succeeds is made dirty: its dependents may have either value.
	Read []scope.Node `json:"read,omitempty"`
	// Later are outputs, and locals that feed only those, which depend on the scope but are not in the plan. They are
	// dirty once the transaction ends.
	Later []string `json:"later,omitempty"`
}

// Admission asks to apply a plan.
type Admission struct {
	Plan   uuid.UUID `json:"plan_id"`
	Digest string    `json:"digest"`
	// Attempt is the applier's own random id, by which a repeat of this call is told from a second apply.
	Attempt uuid.UUID `json:"attempt"`
	// Where names the machine, and the file in which the engine keeps its state, for an operator.
	Where string `json:"where,omitempty"`
}

// Outcome is how an apply ended.
type Outcome string

// The outcomes. An apply that is still under way has none.
const (
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
)

// Delivery is an apply's progress. With nothing in it, it shows that the applier is alive.
type Delivery struct {
	Plan uuid.UUID `json:"plan_id"`
	// States are the engine's files, each with the lineage of its snapshot. They are committed together.
	States []json.RawMessage `json:"states,omitempty"`
	// Made is what the engine's output has said that it created, since the last delivery that arrived.
	Made    []Made  `json:"made,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"`
	// Note says why it failed.
	Note string `json:"note,omitempty"`
}

// Made is an object that an engine has created.
type Made struct {
	State   uuid.UUID `json:"state_id"`
	Address string    `json:"address"`
	// ID is empty if the engine printed none.
	ID string `json:"id,omitempty"`
}
