package local

import (
	"context"

	"github.com/google/uuid"

	"stategraph/internal/refusal"
	"stategraph/internal/txn"
)

// unsaved is the store for a plan that only this command can apply. The server hears of it only when it is to be
// applied, so that one which is declined, empty or refused is not left there as a saved plan.
type unsaved struct {
	txn.Store
	discard func(context.Context, uuid.UUID) error
	latest  txn.Proposal
}

func (u *unsaved) Propose(_ context.Context, p txn.Proposal) error {
	u.latest = p
	return nil
}

func (u *unsaved) Admit(ctx context.Context, a txn.Admission) error {
	if err := u.Store.Propose(ctx, u.latest); err != nil {
		return err
	}
	err := u.Store.Admit(ctx, a)
	if refusal.KindOf(err) != "" {
		_ = u.discard(ctx, a.Plan) // It may have ended already, and otherwise expires.
	}
	return err
}
