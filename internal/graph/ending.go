package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/scope"
	"stategraph/internal/sorted"
)

// ending edits a state's records for what a plan's apply has done to it.
type ending struct {
	*standing
	plan plan
	part part
}

// claimed returns a record with the plan as its last applier.
func (e ending) claimed(address string) record {
	r := e.get(address)
	last := e.parties[r.changedBy]
	if again := r.changedBy == e.plan.id || last.applier && last.Pull != 0 && last.Pull == e.plan.owner.pull; !again {
		r.Before = r.Hash
	}
	r.changedBy = e.plan.id
	return r
}

// recount follows a merge. A node that is new to the state is the plan's from its first instance on, so that nobody
// takes it for one that was removed from the configuration.
func (e ending) recount(counts map[string]int) {
	for _, address := range sorted.Union(e.addresses(), slices.Collect(maps.Keys(counts))) {
		r := e.get(address)
		if r.Resources == counts[address] {
			continue
		}
		if r.gone() && e.part.Slice.Writes(address) {
			r = e.claimed(address)
			r.Dirty = true
		}
		r.Resources = counts[address]
		e.set(r)
	}
}

// scope returns the nodes that the plan had to itself, as it would record them.
func (e ending) scope() map[string]scope.Node {
	nodes, addresses := map[string]scope.Node{}, e.part.Slice.Scope
	if e.part.Slice.Whole {
		addresses = slices.DeleteFunc(e.addresses(), func(address string) bool { return e.get(address).gone() })
	}
	for _, address := range addresses {
		nodes[address] = scope.Node{Address: address}
	}
	for _, node := range e.part.Nodes {
		nodes[node.Address] = node
	}
	return nodes
}

// applied returns a record as a node's successful apply leaves it. One that has left the configuration but still
// has instances stays dirty, for the next plan to find.
func applied(r record, node scope.Node) record {
	r.Hash, r.Dirty = node.Hash, node.Hash == "" && r.Resources > 0
	if node.Hash != "" {
		r.Needs = sorted.Union(node.Needs)
	} else if !r.Dirty {
		r.Needs = nil
	}
	return r
}

// succeed records the scope as applied, and dirties what it took with another hash than is now on record.
func (e ending) succeed() {
	for address, node := range e.scope() {
		r := applied(e.claimed(address), node)
		r.revision = e.state.revision + 1
		e.set(r)
	}
	for _, node := range e.part.Read {
		if r := e.get(node.Address); r.Hash != node.Hash {
			r.Dirty = true
			e.set(r)
		}
	}
	e.postpone()
}

// fail records that the scope may be anywhere between its old configuration and its new one.
func (e ending) fail() {
	for address, node := range e.scope() {
		r := e.claimed(address)
		r.Dirty, r.Needs, r.revision = true, sorted.Union(r.Needs, node.Needs), e.state.revision+1
		e.set(r)
	}
	e.postpone()
}

// postpone marks the outputs that were left for later. Their revisions stay, so that they outdate nobody's plan.
func (e ending) postpone() {
	for _, address := range e.part.Later {
		r := e.get(address)
		r.Dirty = true
		e.set(r)
	}
}

// confirm records the nodes in which the plan found nothing to do. That changes no infrastructure, so it too
// outdates nobody's plan.
func (e ending) confirm() {
	for _, node := range e.part.Confirmed {
		e.set(applied(e.get(node.Address), node))
	}
}

// confirmable reports whether what the plan read without a lock is still as it was, nobody is changing it, and nothing
// that the plan did not see has come to depend on what it confirms.
func (e ending) confirmable() bool {
	confirmed := addressesOf(e.part.Confirmed)
	moved := func(address string) bool {
		return e.get(address).revision > e.part.Revision || slices.ContainsFunc(e.locks, func(l resourceLocks) bool {
			return l.Transaction != uuid.Nil && l.Transaction != e.plan.id && l.slice.Writes(address)
		})
	}
	isConfirmed := func(address string) bool { return sorted.Has(confirmed, address) }
	unseen := func(r record) bool {
		// One that is dirty is in the next plan anyway.
		return slices.ContainsFunc(r.Needs, isConfirmed) && !r.Dirty && !isConfirmed(r.Address) &&
			!e.part.Slice.Writes(r.Address) && !sorted.Has(e.part.Later, r.Address)
	}
	return !slices.ContainsFunc(slices.Concat(confirmed, e.part.Beside), moved) && !slices.ContainsFunc(e.stored, unseen)
}

// overtaken says why a file that comes after its transaction's end cannot be merged. It is empty if it can.
func (e ending) overtaken() string {
	if e.plan.status == Committed {
		return "it has already been committed"
	} else if e.state.LockedBy != nil {
		return fmt.Sprintf("the transaction %s has locked all of the state", e.state.LockedBy)
	}
	for _, l := range e.locks {
		if shared := e.part.Slice.Conflicts(l.slice); l.Transaction != uuid.Nil && len(shared) > 0 {
			return fmt.Sprintf("%s is applying, and needs %s", l, scope.List(shared))
		}
	}
	if changed := e.where(func(r record) bool { return r.revision > e.part.leftAt && e.part.Slice.Writes(r.Address) }); len(changed) > 0 {
		culprit, addresses := e.blame(changed)
		return fmt.Sprintf("%s has changed %s since", culprit, scope.List(addresses))
	}
	return ""
}
