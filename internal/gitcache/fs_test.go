package gitcache

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"stategraph/dirspace"
	"stategraph/internal/testkit/verify"
)

func TestFSIsACheckout(t *testing.T) {
	f := newForge(t)
	large := strings.Repeat("x", dirspace.MaxFileSize+2)
	sound := f.commit(mainRef, "", files{"app/main.tf": "a", "app.txt": "b", "app/deep/c": "c", "app0": "d", "app/link": "-> ../app.txt"})
	odd := f.commit(mainRef, sound, files{"alias": "-> app/deep", "out": "-> ../outside", "large": large})
	m := f.mirror(mainRef)

	if err := fstest.TestFS(ok(m.Tree(t.Context(), sound))(t).FS(), "app/main.tf", "app.txt", "app/deep/c", "app0", "app/link"); err != nil {
		t.Error(err)
	}
	fsys := ok(m.Tree(t.Context(), odd))(t).FS()
	verify.Equal(t, string(ok(fs.ReadFile(fsys, "alias/c"))(t)), "c")
	verify.Equal(t, ok(fs.ReadLink(fsys, "alias"))(t), "app/deep")
	verify.Equal(t, len(ok(fs.ReadFile(fsys, "large"))(t)), len(large))
	for _, name := range []string{"out", "app/missing", "app.txt/below"} {
		if _, err := fs.ReadFile(fsys, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
