package graph

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"stategraph/internal/audit"
)

// audit records what someone did to a state by hand.
func (st State) audit(ctx context.Context, tx pgx.Tx, act audit.Act, by Author, note string) error {
	return audit.Change{Tenant: st.tenant, Actor: by.Name, Act: act, Subject: st.String(), Notes: []string{note}}.Append(ctx, tx)
}

func auditDelete(ctx context.Context, tx pgx.Tx, st State, transaction uuid.UUID, by Author) error {
	return st.audit(ctx, tx, audit.StateDeleted, by, fmt.Sprintf("Its id was `%s`. The transaction is `%s`.", st.ID, transaction))
}

// forceUnlock aborts the transaction that has locked a state.
func forceUnlock(ctx context.Context, tx pgx.Tx, st State, holder Transaction, by Author) error {
	if err := end(ctx, tx, holder.ID, Aborted, "force-unlocked by "+by.Name); err != nil {
		return err
	}
	return st.audit(ctx, tx, audit.StateUnlocked, by, holder.cutShort())
}

// auditAbort records an abort under each of the transaction's states. t is as it was before.
func auditAbort(ctx context.Context, tx pgx.Tx, tenant uuid.UUID, t Transaction, by Author) error {
	for _, ref := range t.States {
		change := audit.Change{Tenant: tenant, Actor: by.Name, Act: audit.TransactionAborted, Subject: ref.String(), Notes: []string{t.cutShort()}}
		if err := change.Append(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

func (t Transaction) cutShort() string {
	return fmt.Sprintf("The transaction `%s` of %s was %s.", t.ID, t.Actor, t.Status)
}
