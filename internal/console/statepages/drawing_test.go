package statepages

import (
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestACaptionFitsItsNodeInAnyScript(t *testing.T) {
	for text, want := range map[string]string{
		"nine_wide":     "nine_wide",
		"a_longer_name": "a_lo…name",
		"東京の本番環境":       "東京…環境",
	} {
		verify.Equal(t, elide(text, 9), want)
	}
}
