package scoped

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestOverlay(t *testing.T) {
	o := newOverlay(fstest.MapFS{"r/kept": {Data: []byte("kept")}, "r/changed": {Data: []byte("new")}, "r/added": {}})
	o.remove("r/added")
	o.replace("r/changed", func() ([]byte, error) { return []byte("old"), nil })
	o.replace("r/gone/deep/file", func() ([]byte, error) { return []byte("back"), nil })

	files := map[string]string{}
	must.Do(fs.WalkDir(o, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must.Get(fs.ReadFile(o, name)))
		}
		return err
	}))
	verify.Equal(t, files, map[string]string{"r/kept": "kept", "r/changed": "old", "r/gone/deep/file": "back"})
}
