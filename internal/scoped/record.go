package scoped

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"stategraph/internal/scope"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

// Record tells the store that a state is as a configuration describes it, so that the next plan covers only what
// differs from that. The store refuses if the state has changed since the outline was read.
func Record(ctx context.Context, store txn.Store, outline scope.Outline, g scope.Graph) error {
	part := txn.Part{State: outline.State, Revision: outline.Revision, Slice: lockmgr.Slice{Whole: true}}
	for _, address := range slices.Sorted(maps.Keys(g.Nodes)) {
		part.Nodes = append(part.Nodes, g.Nodes[address])
	}
	return transact(ctx, store, txn.Proposal{ID: uuid.New(), Parts: []txn.Part{part}, Baseline: true})
}

// transact sees a transaction through that changes no infrastructure.
func transact(ctx context.Context, store txn.Store, p txn.Proposal, states ...json.RawMessage) error {
	p.Digest = p.ID.String() // Nothing is saved.
	if err := store.Propose(ctx, p); err != nil {
		return err
	}
	// From here on, giving up would leave it applying.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), transferTime)
	defer cancel()
	if err := store.Admit(ctx, txn.Admission{Plan: p.ID, Digest: p.Digest, Attempt: uuid.New()}); err != nil {
		return err
	}
	err := insist(ctx, defaultPatience, func() error {
		return store.Deliver(ctx, txn.Delivery{Plan: p.ID, States: states, Outcome: txn.Succeeded})
	})
	// Its files are worth nothing, so their refusal is no reason to keep its locks.
	if err == nil || isFinal(err) && store.Deliver(ctx, txn.Delivery{Plan: p.ID, Outcome: txn.Failed, Note: err.Error()}) == nil {
		return err
	}
	return fmt.Errorf("%w. If `stategraph tx show %s` says that it is still applying, abort it", err, p.ID)
}
