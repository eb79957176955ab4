// Package scoped is the engine "stategraph". It runs an unmodified OpenTofu or Terraform on the slice of a root module
// that a change can affect, with the slice's state from the graph store, under locks on only that slice.
//
// It prunes the directory that it runs in, which must therefore be a throwaway copy.
package scoped

import (
	"stategraph/internal/scope/source"
	"stategraph/internal/txn"
)

// Setting is what the engine needs besides a directory.
type Setting struct {
	Store txn.Store
	// State is what [txn.Store.Outline] takes.
	State string
	// Cache may be nil.
	Cache *source.Cache
	// Checkout is the root module's directory in a git work tree, which tells the change's own diff, and which merges it
	// has. It is only read. It is empty if there is none.
	Checkout string
	// Whole plans everything.
	Whole bool
	// Drift plans everything but what pull requests and running applies hold.
	Drift bool
	// Unsaved marks a plan that will not be applied, which the store need not hear of.
	Unsaved bool
	// Keep moves a state that could not be delivered to where it will last, and returns that path.
	Keep func(file string) (string, error)
}
