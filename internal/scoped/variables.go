package scoped

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"stategraph/internal/engine"
	"stategraph/internal/protocol"
)

// withPlanned puts a plan's variables before the arguments of its apply, in their own order. It leaves out the files
// that are no longer in dir, as a step may have made them for the plan alone.
func withPlanned(dir string, planned, args []string) (all []string) {
	before := flags(planned)
	for _, f := range before {
		if f.name != "var-file" || present(dir, f.value) {
			all = append(all, f.words...)
		}
	}
	for _, f := range flags(args) {
		if !slices.ContainsFunc(before, func(b flag) bool { return b.name == f.name && b.value == f.value }) {
			all = append(all, f.words...)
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

// rereadsVariables is true of OpenTofu from 1.11. It reads terraform.tfvars, its like and the environment again for a
// saved plan, and refuses one in which a flag overrode them unless it has that flag too. Earlier ones refuse the flag.
func rereadsVariables(e protocol.Engine) bool {
	var major, minor int
	_, _ = fmt.Sscanf(e.TFVersion, "%d.%d", &major, &minor) // One that is not known counts as old.
	return e.TFName == engine.Tofu && (major > 1 || major == 1 && minor >= 11)
}
