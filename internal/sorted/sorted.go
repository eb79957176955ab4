// Package sorted treats lists of strings that are in order as sets.
package sorted

import "slices"

// Union returns what any of the lists has, once and in order. They need not be in order themselves.
func Union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Has reports whether a list that is in order holds a string.
func Has(list []string, s string) bool {
	_, found := slices.BinarySearch(list, s)
	return found
}
