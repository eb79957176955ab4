package gitcache

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"stategraph/internal/testkit/verify"
)

// cryCorrupt puts a git on PATH that calls the object corrupt on its first run of each subcommand, as the real one
// does when it loses a race. It returns the directory that gets a file for each time that it did.
func cryCorrupt(t *testing.T, object string, subcommands string) string {
	t.Helper()
	actual, err := exec.LookPath("git")
	must(t, err)
	bin, cried := t.TempDir(), t.TempDir()
	script := fmt.Sprintf(`#!/bin/sh
for word; do
	case $word in %s) [ -e '%s'/$word ] || { : >'%[2]s'/$word; echo 'fatal: loose object %s (stored in x) is corrupt' >&2; exit 128; } ;; esac
done
exec '%s' "$@"
`, subcommands, cried, object, actual)
	must(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cried
}

func TestASoundObjectCalledCorruptCostsNoMirror(t *testing.T) {
	f := newForge(t)
	_, dest, head := f.diverge()
	m := f.mirror(mainRef)
	generation := m.generation.Load()
	cried := cryCorrupt(t, dest, "fetch|repack|prune")

	must(t, m.Ensure(t.Context(), f.remote, head))
	must(t, m.repack(t.Context()))
	verify.Equal(t, len(list(cried)), 3)
	verify.Equal(t, m.generation.Load(), generation)
}

func TestACorruptObjectStillCostsTheMirror(t *testing.T) {
	f := newForge(t)
	_, dest, _ := f.diverge()
	m := f.mirror(mainRef)
	generation := m.generation.Load()
	must(t, overwrite(m.path("objects", dest[:2]), "garbage"))
	cryCorrupt(t, dest, "repack")

	if err := m.repack(t.Context()); err == nil || m.generation.Load() == generation {
		t.Errorf("the mirror was kept: %v", err)
	}
}
