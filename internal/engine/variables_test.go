package engine

import (
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestOnlyRecentOpenTofuRereadsVariables(t *testing.T) {
	for version, want := range map[string]bool{"1.10.7": false, "1.11.0-rc1": true, "1.12.1": true, "2.0.0": true, "": false} {
		verify.Equal(t, (&terraform{tool: Tofu, toolVersion: version}).rereadsVariables(), want)
	}
	verify.Equal(t, (&terraform{tool: Terraform, toolVersion: "1.11.4"}).rereadsVariables(), false)
}
