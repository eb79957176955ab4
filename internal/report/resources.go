package report

import (
	"cmp"
	"fmt"
	"slices"

	"stategraph/dirspace"
	"stategraph/internal/policy"
	"stategraph/internal/scope"
)

// lockedNames names what a holder has locked, and counts it.
func lockedNames(r policy.Locked) (what string, n int) {
	var parts []string
	for _, key := range r.Dirspaces {
		parts, n = append(parts, named(key)), n+1
	}
	for _, in := range r.Resources {
		parts, n = append(parts, resourcesIn(in.Key, in.Addresses, len(r.Resources))), n+len(in.Addresses)
	}
	return list(parts, func(part string) string { return part }), n
}

// resourcesIn names some of a dirspace's addresses, infrastructure first. It is one of so many in its sentence, which
// share the room.
func resourcesIn(key dirspace.Key, addresses []string, of int) string {
	if len(addresses) == 0 {
		return named(key)
	}
	rank := func(address string) int {
		if kind := scope.KindOf(address); kind == scope.Resource || kind == scope.Module {
			return 0
		}
		return 1
	}
	ranked := slices.SortedStableFunc(slices.Values(addresses), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return fmt.Sprintf("%s in %s", listOf(max(listed/of, 1), ranked, code), named(key))
}

// gathering explains a conflict in which no infrastructure is shared.
func gathering(shared []policy.Resources) string {
	var n int
	for _, in := range shared {
		for _, address := range in.Addresses {
			if kind := scope.KindOf(address); kind != scope.Output && kind != scope.Check {
				return ""
			}
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return " The two share no resource, but " + pick(n, "that block gathers", "those blocks gather") + " both changes."
}
