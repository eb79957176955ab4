package lockmgr

import (
	"slices"

	"stategraph/internal/sorted"
)

// Slice is the part of one state that a plan needs, as the addresses of the root module's blocks. The zero value
// needs nothing.
type Slice struct {
	// Scope is what the plan may write, and has to itself. Context is what that depends on, which others may read
	// but not write. Both are sorted.
	Scope   []string `json:"scope,omitempty"`
	Context []string `json:"context,omitempty"`
	// Whole stands for every block, even those that do not exist yet.
	Whole bool `json:"whole,omitempty"`
}

// Everything is what [Slice.Conflicts] names when both slices are whole.
const Everything = "the whole state"

// Conflicts lists, in order, the addresses that one of two slices writes and the other needs. They can be applied
// together only if there is none.
func (s Slice) Conflicts(other Slice) []string {
	switch {
	case s.Whole && other.Whole:
		return []string{Everything}
	case s.Whole:
		return other.Addresses()
	case other.Whole:
		return s.Addresses()
	}
	return sorted.Union(common(s.Scope, other.Scope), common(s.Scope, other.Context), common(s.Context, other.Scope))
}

// Empty reports whether the slice needs nothing.
func (s Slice) Empty() bool { return !s.Whole && len(s.Scope)+len(s.Context) == 0 }

// Addresses lists the scope and the context together, in order.
func (s Slice) Addresses() []string { return sorted.Union(s.Scope, s.Context) }

// Writes reports whether an address is in the scope.
func (s Slice) Writes(address string) bool { return s.Whole || sorted.Has(s.Scope, address) }

// Union returns the slice that needs all that either does.
func (s Slice) Union(other Slice) Slice {
	if s.Whole || other.Whole {
		return Slice{Whole: true}
	}
	both := Slice{Scope: sorted.Union(s.Scope, other.Scope)}
	for _, address := range sorted.Union(s.Context, other.Context) {
		if !both.Writes(address) {
			both.Context = append(both.Context, address)
		}
	}
	return both
}

// Equal reports whether two slices are the same.
func (s Slice) Equal(other Slice) bool {
	return s.Whole == other.Whole && slices.Equal(s.Scope, other.Scope) && slices.Equal(s.Context, other.Context)
}

// Sorted returns the slice in the form that the other methods rely on. Use it on one that came from outside.
func (s Slice) Sorted() Slice { return s.Union(Slice{}) }

func common(a, b []string) (both []string) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, address := range a {
		if sorted.Has(b, address) {
			both = append(both, address)
		}
	}
	return both
}
