package scoped

import (
	"testing"

	"stategraph/internal/engine"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// bareShell has no variables.
type bareShell struct{ engine.Shell }

func (bareShell) Getenv(string) string { return "" }

func TestTheLogSaysThatACommandsChangeToTheStateIsLost(t *testing.T) {
	for last, want := range map[string]int{"applied": 0, "changed": 1} {
		notes, sh := 0, bareShell{}
		e := &Engine{dir: must.Get(openWorkdir(t.TempDir())), task: Task{Note: func(string) { notes++ }}}
		must.Do(e.dir.writeState(sh, []byte("applied")))
		e.leave(sh)
		must.Do(e.dir.writeState(sh, []byte(last)))
		must.Do(e.Close())
		verify.Equal(t, notes, want)
	}
}
