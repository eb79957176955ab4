//go:build system

package e2e

import (
	"slices"
	"testing"

	"stategraph/internal/sandbox"
)

// TestSystemGitLab plays on GitLab every scenario that TestGitLab leaves out.
func TestSystemGitLab(t *testing.T) {
	played := scenarios(t, sandbox.GitLab, quickOnGitLab...)
	rest := slices.DeleteFunc(scenarios(t, sandbox.GitLab, "*/*"), func(file string) bool { return slices.Contains(played, file) })
	play(t, sandbox.GitLab, rest)
}

// TestSystemSlices plays the slower scenarios of the engine "stategraph".
func TestSystemSlices(t *testing.T) { playAll(t, "slices") }
