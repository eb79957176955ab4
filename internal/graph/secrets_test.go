package graph

import (
	"strings"
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestTheOldestFormerSecretsMakeRoomForNewOnes(t *testing.T) {
	half := func(letter string) string { return strings.Repeat(letter, maxFormerSecrets/2) }
	var kept keptSecrets
	for _, letter := range []string{"a", "b", "c", "d"} {
		kept = kept.followedBy([]string{"lasting", half(letter)})
	}
	verify.Equal(t, kept.Former, []string{half("c"), half("b")})
}
