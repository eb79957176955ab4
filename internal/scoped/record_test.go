package scoped

import (
	"context"
	"errors"
	"testing"

	"stategraph/internal/refusal"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/txn"
)

// scriptedStore admits anything, and answers deliveries with its failures until they run out.
type scriptedStore struct {
	txn.Store
	failures []error
	outcomes []txn.Outcome
}

func (*scriptedStore) Propose(context.Context, txn.Proposal) error { return nil }
func (*scriptedStore) Admit(context.Context, txn.Admission) error  { return nil }

func (s *scriptedStore) Deliver(_ context.Context, d txn.Delivery) (err error) {
	if s.outcomes = append(s.outcomes, d.Outcome); len(s.failures) > 0 {
		err, s.failures = s.failures[0], s.failures[1:]
	}
	return err
}

func TestATransactionWithNoApplyIsNotLeftOpen(t *testing.T) {
	away := &scriptedStore{failures: []error{errors.New("connection refused")}}
	verify.Equal(t, transact(t.Context(), away, txn.Proposal{}), nil)
	verify.Equal(t, away.outcomes, []txn.Outcome{txn.Succeeded, txn.Succeeded})

	refusing := &scriptedStore{failures: []error{refusal.Invalid.Errorf("a stray")}}
	verify.Equal(t, refusal.KindOf(transact(t.Context(), refusing, txn.Proposal{})), refusal.Invalid)
	verify.Equal(t, refusing.outcomes, []txn.Outcome{txn.Succeeded, txn.Failed})
}
