package throttle

import (
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/refusal"
	"stategraph/internal/testkit/verify"
)

func TestACallerIsSlowedPastItsRate(t *testing.T) {
	l, key := New(), uuid.New()
	admitted := 0
	for admitted < 100*burst && l.Admit(key) == nil {
		admitted++
	}
	if admitted < burst || admitted == 100*burst {
		t.Errorf("admitted %d calls at once", admitted)
	}
	verify.Equal(t, refusal.KindOf(l.Admit(uuid.New())), "")
}
