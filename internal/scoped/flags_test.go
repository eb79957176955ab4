package scoped

import (
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestFlags(t *testing.T) {
	words := strings.Fields
	verify.Equal(t, withoutBackendFlags(words("-backend-config key=x -upgrade --backend-config=a.hcl -lockfile=readonly")), words("-upgrade"))
	verify.Equal(t, ApplyFlags(words("-var a=-target -parallelism=2 -var-file=x")), words("-parallelism=2"))
	verify.Equal(t, must.Get(forcedSeeds(words("-var -target -replace module.m.a_b.c[0]"))), map[string]string{"module.m": "is named by -replace"})
	for _, arg := range words("-target=a_b.c --exclude=a_b.c -refresh-only -destroy") {
		if _, err := forcedSeeds([]string{arg}); err == nil {
			t.Errorf("%s was accepted", arg)
		}
	}
}
