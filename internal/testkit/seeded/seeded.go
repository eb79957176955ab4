// Package seeded makes property tests the same on every run.
package seeded

import (
	"flag"
	"strconv"

	// For its flags.
	_ "pgregory.net/rapid"

	"stategraph/internal/testkit/must"
)

// Rapid has each property checked so many times, from a fixed seed. Call it in TestMain, before the flags are parsed,
// so that -rapid.seed and -rapid.checks still win.
func Rapid(checks int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.shrinktime": "10s", "rapid.nofailfile": "true"} {
		must.Do(flag.Set(name, value))
	}
}
