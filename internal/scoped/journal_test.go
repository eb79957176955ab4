package scoped

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/testkit/verify"
	"stategraph/internal/txn"
)

func TestTheJournalHoldsWhatWasCreated(t *testing.T) {
	state := uuid.New()
	j := journal{ticket: &ticket{Parts: []ticketPart{{State: state}}}}
	fmt.Fprint(&j, `a_b.c: Creating...
a_b.c (local-exec): x_y.z: Creation complete after 1s [id=no]
a_b.c: Creation complete after 0s [id=1]
module.m["k: v"].a_b.d[0]: Creation complete after 1m2s
`)
	verify.Equal(t, j.pending(), []txn.Made{{State: state, Address: "a_b.c", ID: "1"}, {State: state, Address: `module.m["k: v"].a_b.d[0]`}})
}
