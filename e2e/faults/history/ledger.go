package history

import (
	"slices"
	"strings"
)

// Ledger is one file that everyone appends to, so its order is the order in which things happened.
type Ledger []Event

// Event is a line of the ledger.
type Event struct {
	Kind   Kind   `json:"kind"`
	Pull   int    `json:"pull,omitempty"`
	Target Target `json:"target,omitempty"`
	// Value is a target's value, a mark, or a command's verb.
	Value string `json:"value,omitempty"`
	// Engine is the id of the process that applies, and Who its worker, or a command's author.
	Engine int    `json:"engine,omitempty"`
	Who    string `json:"who,omitempty"`
}

// Kind is a kind of event.
type Kind string

// What people write. A command and a merge are written down before they are made.
const (
	Marked    Kind = "marked"
	Commanded Kind = "commanded"
	Merged    Kind = "merged"
)

// What the provisioners of a real apply write.
const (
	// Destroyed has the value that the target had in the engine's state.
	Destroyed Kind = "destroyed"
	Started   Kind = "started"
	Held      Kind = "held"
	Ended     Kind = "ended"
)

// What the suite writes. Cut is an engine that it has killed, and Noted is only for whoever reads the ledger.
const (
	Cut   Kind = "cut"
	Noted Kind = "noted"
)

// Change is one engine's work on one target.
type Change struct {
	Pull, Engine int
	Target       Target
	// From is the value that the engine's state had, and To the one that it made.
	From, To string
	// Begin and End are places in the ledger. End is past the last line if it never ended.
	Begin, End int
	// Cut is true if the engine was killed, so that its state may lack the change.
	Cut bool
}

// Changes lists what engines did, in the order in which they began.
func (l Ledger) Changes() []Change {
	var changes []Change
	for at, e := range l {
		open := slices.IndexFunc(changes, func(c Change) bool { return c.Engine == e.Engine && c.Target == e.Target && c.End == len(l) })
		if open < 0 && (e.Kind == Destroyed || e.Kind == Started) {
			open, changes = len(changes), append(changes, Change{Pull: e.Pull, Engine: e.Engine, Target: e.Target, Begin: at, End: len(l)})
		}
		switch {
		case e.Kind == Cut:
			for i := range changes {
				if c := &changes[i]; c.Engine == e.Engine && c.Pull == e.Pull {
					c.Cut, c.End = true, min(c.End, at)
				}
			}
		case e.Kind == Destroyed:
			changes[open].From = e.Value
		case e.Kind == Started:
			changes[open].To = e.Value
		case e.Kind == Ended && open >= 0:
			changes[open].End = at
		}
	}
	return changes
}

// made reports whether the change gave its target a value with a mark in it.
func (c Change) made(mark string) bool { return slices.Contains(strings.Split(c.To, ","), mark) }

// first is the place of a pull request's first event of a kind and value, or past the last line.
func (l Ledger) first(kind Kind, pull int, value string) int {
	if at := slices.IndexFunc(l, func(e Event) bool { return e.Kind == kind && e.Pull == pull && e.Value == value }); at >= 0 {
		return at
	}
	return len(l)
}

// marks holds the latest mark that a pull request gave to each of its targets.
func (l Ledger) marks(pull int) map[Target]string {
	marks := map[Target]string{}
	for _, e := range l {
		if e.Kind == Marked && e.Pull == pull {
			marks[e.Target] = e.Value
		}
	}
	return marks
}

func count[T any](list []T, is func(T) bool) (n int) {
	for _, item := range list {
		if is(item) {
			n++
		}
	}
	return n
}
