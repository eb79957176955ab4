package local

import (
	"context"
	"fmt"
	"sync"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/statedir"
	"stategraph/internal/txn"
)

// explaining is a store that says how to start a workspace, which an engine would do unasked.
type explaining struct {
	txn.Store
	workspace string
}

func (e explaining) Outline(ctx context.Context, state string) (scope.Outline, error) {
	outline, err := e.Store.Outline(ctx, state)
	if refusal.KindOf(err) == refusal.NotFound {
		err = fmt.Errorf("%w. That is the group in %s, and the workspace: check those, the server and the tenant. "+
			"If the workspace is new, run `stategraph states create --name NAME --workspace %s` here", err, statedir.FileName, e.workspace)
	}
	return outline, err
}

// foreseeing is a store for one plan of one state, whose outline is already on its way. For a large state that takes
// as long as reading the configuration does.
type foreseeing struct {
	txn.Store
	outline func() (scope.Outline, error)
}

func foresee(ctx context.Context, store txn.Store, state string) txn.Store {
	f := foreseeing{store, sync.OnceValues(func() (scope.Outline, error) { return store.Outline(ctx, state) })}
	go func() { _, _ = f.outline() }() // Whoever needs it gets the same answer.
	return f
}

func (f foreseeing) Outline(context.Context, string) (scope.Outline, error) { return f.outline() }
