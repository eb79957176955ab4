package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/engine"
	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestARootWaitsForThoseThatPruneWhatItReads(t *testing.T) {
	top := must.Get(filepath.EvalSymlinks(t.TempDir()))
	for dir, config := range map[string]string{
		"base": "", "alone": "", "linker": "",
		"caller":  `module "m" { source = "../base" }`,
		"distant": `module "m" { source = "../caller" }`,
	} {
		must.Do(os.Mkdir(filepath.Join(top, dir), 0o755))
		must.Do(os.WriteFile(filepath.Join(top, dir, "main.tf"), []byte(config+"\nlocals { "+dir+" = 1 }\n"), 0o644))
	}
	must.Do(os.Symlink("../base/main.tf", filepath.Join(top, "linker", "shared.tf")))

	// A star marks a task that prunes its directory.
	for given, want := range map[string][]string{
		"base* alone* base*":   {"base base", "alone"},
		"caller alone base*":   {"caller base", "alone"},
		"base* distant":        {"base distant"},
		"base* linker":         {"base linker"},
		"linker base* caller*": {"linker base caller"},
		"base caller* linker*": {"base", "caller", "linker"},
	} {
		t.Run(given, func(t *testing.T) {
			var tasks []*task
			for word := range strings.FieldsSeq(given) {
				dir, prunes := strings.CutSuffix(word, "*")
				next := &task{dir: filepath.Join(top, dir)}
				if prunes {
					next.Engine.Name = engine.Stategraph
				}
				tasks = append(tasks, next)
			}
			var got []string
			for _, lane := range intoLanes(tasks, &source.Cache{}) {
				var dirs []string
				for _, next := range lane {
					dirs = append(dirs, filepath.Base(next.dir))
				}
				got = append(got, strings.Join(dirs, " "))
			}
			verify.Equal(t, got, want)
		})
	}
}
