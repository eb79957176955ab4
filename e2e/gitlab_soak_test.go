//go:build soak

package e2e

import (
	"testing"

	"stategraph/internal/sandbox"
)

func TestSoakGitLab(t *testing.T) { play(t, sandbox.GitLab, scenarios(t, sandbox.GitLab, "*/*")) }
