package run

import (
	"fmt"
	"strings"
	"testing"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/verify"
	"stategraph/lockmgr"
)

func TestAReportedSliceIsSortedOrElseWhole(t *testing.T) {
	kept := func(s lockmgr.Slice) lockmgr.Slice { return bounded(&scope.Summary{Slice: s}).Slice }
	verify.Equal(t, kept(lockmgr.Slice{Scope: []string{"b", "a", "b"}, Context: []string{"c", "a"}}),
		lockmgr.Slice{Scope: []string{"a", "b"}, Context: []string{"c"}})

	many := make([]string, maxSlice+1)
	for i := range many {
		many[i] = fmt.Sprint(i)
	}
	for _, addresses := range [][]string{many, {strings.Repeat("a", maxPhrase+1)}, {"a\x00b"}} {
		verify.Equal(t, kept(lockmgr.Slice{Context: addresses}), lockmgr.Slice{Whole: true})
	}
}
