package lockmgr_test

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"stategraph/dirspace"
	"stategraph/internal/postgres/pgtest"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/seeded"
	"stategraph/lockmgr"
)

func TestMain(m *testing.M) {
	seeded.Rapid(500)
	must.Do(flag.Set("rapid.steps", "60"))
	os.Exit(pgtest.Main(m))
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func equal[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// The lock policies, as claims that lack only a key.
var (
	strict    = lockmgr.Claim{OnApply: true, OnMerge: true}
	onApply   = lockmgr.Claim{OnApply: true}
	onMerge   = lockmgr.Claim{OnMerge: true}
	never     = lockmgr.Claim{}
	perBranch = lockmgr.Claim{OnApply: true, OnMerge: true, PerBranch: true}

	byResource = lockmgr.Claim{OnApply: true, OnMerge: true, ByResource: true}
)

// Dirspaces are named by a letter each, so that "AB" is two of them.
func key(letter rune) dirspace.Key { return dirspace.Key{Dir: string(letter), Workspace: "default"} }

func open(number int, branch string, policy lockmgr.Claim, letters string) lockmgr.Pull {
	p := lockmgr.Pull{Number: number, State: lockmgr.Open, Branch: branch}
	for _, letter := range letters {
		policy.Key = key(letter)
		p.Claims = append(p.Claims, policy)
	}
	return p
}

func unsettled(letters string) lockmgr.Progress {
	p := lockmgr.Progress{Unsettled: map[dirspace.Key]bool{}}
	for _, letter := range letters {
		p.Unsettled[key(letter)] = true
	}
	return p
}

func letters(locks []lockmgr.Lock) (s string) {
	for _, lock := range locks {
		s += lock.Key.Dir
	}
	return s
}
