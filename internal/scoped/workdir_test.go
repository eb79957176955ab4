package scoped

import (
	"os"
	"path/filepath"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestAPrunedDirectoryIsPutBack(t *testing.T) {
	dir, shared := t.TempDir(), filepath.Join(t.TempDir(), "shared.tf")
	read := func(name string) string { return string(must.Get(os.ReadFile(filepath.Join(dir, name)))) }
	must.Do(os.WriteFile(shared, []byte("shared"), 0o644))
	must.Do(os.Symlink(shared, filepath.Join(dir, "linked.tf")))
	must.Do(os.WriteFile(filepath.Join(dir, lockFile), []byte("all providers"), 0o644))
	must.Do(os.Mkdir(filepath.Join(dir, ".stategraph"), 0o755)) // The root may be the repository's top.
	d := must.Get(openWorkdir(dir))

	must.Do(d.lay(map[string][]byte{"linked.tf": []byte("pruned")}))
	must.Do(d.overrideBackend())
	verify.Equal(t, read("linked.tf"), "pruned")
	verify.Equal(t, string(must.Get(os.ReadFile(shared))), "shared")
	must.Do(os.WriteFile(filepath.Join(dir, lockFile), []byte("fewer providers"), 0o644))

	must.Do(d.lay(nil))
	verify.Equal(t, read(lockFile), "all providers")

	must.Do(d.close())
	verify.Equal(t, must.Get(os.Readlink(filepath.Join(dir, "linked.tf"))), shared)
	verify.Equal(t, len(must.Get(os.ReadDir(dir))), 3)
}

func TestAPlanLaysNoFileElsewhere(t *testing.T) {
	d := must.Get(openWorkdir(t.TempDir()))
	for _, name := range []string{"../x.tf", "..", "a/b.tf", "/x.tf"} {
		if d.lay(map[string][]byte{name: nil}) == nil {
			t.Errorf("%q was laid", name)
		}
	}
}
