package scoped

import (
	"os"
	"path/filepath"
	"slices"

	"stategraph/internal/engine"
)

// withPlanned puts a plan's variables before those that its apply was given, in their own order. It leaves out the files
// that are no longer in dir, as a step may have made them for the plan alone.
func withPlanned(dir string, planned, args []string) (all []string) {
	before := engine.Flags(planned)
	for _, f := range before {
		if f.Name != "var-file" || present(dir, f.Value) {
			all = append(all, f.Words...)
		}
	}
	for _, f := range engine.Flags(args) {
		if !slices.ContainsFunc(before, func(b engine.Flag) bool { return b.Name == f.Name && b.Value == f.Value }) {
			all = append(all, f.Words...)
		}
	}
	return all
}

func present(dir, name string) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	_, err := os.Stat(name)
	return err == nil
}
