package run

import (
	"slices"
	"strings"

	"stategraph/internal/scope"
	"stategraph/lockmgr"
)

const (
	// maxSlice is the most addresses that are locked one by one, since every decision in a repository reads its locks.
	maxSlice = 20_000
	// maxPhrase is the length of the longest address or reason, and maxOwners the most owners that are kept.
	maxPhrase = 1000
	maxOwners = 100
)

// bounded returns what is kept of the scope that a worker reports. A slice that cannot be kept as it is becomes the
// whole state, since cutting it would lock too little.
func bounded(reported *scope.Summary) *scope.Summary {
	if reported == nil {
		return nil
	}
	s := scope.Summary{
		Slice: reported.Slice.Sorted(), Resources: max(reported.Resources, 0), Total: max(reported.Total, 0),
		Widened: phrases(reported.Widened), Later: phrases(reported.Later),
		Why: reasons(reported.Why), Apart: reasons(reported.Apart), LeftOut: reasons(reported.LeftOut),
	}
	if all := s.Slice.Addresses(); len(all) > maxSlice || slices.ContainsFunc(all, func(address string) bool { return address != phrase(address) }) {
		s.Slice = lockmgr.Slice{Whole: true}
		s.Widened = slices.Insert(s.Widened, 0, "its addresses are too many or too long to lock one by one, so an apply locks the whole state")
	}
	for _, o := range reported.Owned[:min(len(reported.Owned), maxOwners)] {
		if o.Pull > 0 {
			s.Owned = append(s.Owned, scope.Ownership{Pull: o.Pull, Addresses: phrases(o.Addresses)})
		}
	}
	return &s
}

func phrase(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s[:min(len(s), maxPhrase)], ""), "\x00", "")
}

func phrases(all []string) (kept []string) {
	for _, s := range all[:min(len(all), scope.MaxReasons)] {
		kept = append(kept, phrase(s))
	}
	return kept
}

func reasons(all []scope.Reason) (kept []scope.Reason) {
	for _, r := range all[:min(len(all), scope.MaxReasons)] {
		kept = append(kept, scope.Reason{Address: phrase(r.Address), Text: phrase(r.Text)})
	}
	return kept
}
