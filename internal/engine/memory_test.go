package engine

import (
	"os"
	"path/filepath"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestOnlyAnEngineItselfIsRememberedBetweenProcesses(t *testing.T) {
	dir, program := t.TempDir(), filepath.Join(t.TempDir(), Tofu)
	must.Do(os.WriteFile(program, nil, 0o700))
	ask := func(answer string) string {
		sh := installed{t: t, versions: map[string]string{Tofu: "OpenTofu v" + answer}}
		return must.Get((&Versions{Dir: dir}).identify(t.Context(), sh, tool{program: program})).Version
	}
	verify.Equal(t, []string{ask("1.0.0"), ask("2.0.0")}, []string{"1.0.0", "2.0.0"})

	must.Do(os.Truncate(program, minEngineSize))
	verify.Equal(t, []string{ask("3.0.0"), ask("4.0.0")}, []string{"3.0.0", "3.0.0"})

	must.Do(os.Truncate(program, minEngineSize+1))
	verify.Equal(t, ask("5.0.0"), "5.0.0")
}
