package drift

import (
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestIssueURL(t *testing.T) {
	for where, want := range map[site]string{
		{"github github.com", "https://github.com/acme/infra.git"}:            "https://github.com/acme/infra/issues/9",
		{"gitlab example.com", "https://me:pw@example.com/git/a/b/infra.git"}: "https://example.com/git/a/b/infra/-/issues/9",
		{"github github.com", "javascript:alert(1)"}:                          "",
	} {
		verify.Equal(t, where.issueURL(9), want)
	}
}
