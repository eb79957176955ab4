// Package history judges what happened in one run of the fault suite. It does no I/O.
//
// Its evidence does not come from the server's own records: it is a ledger that the engines and the people wrote, and
// what the forge holds. The locks and states that the server ended with are what is judged against that.
//
// Under faults nobody knows when the server learned of something, so each rule blames it only for what no order of
// events could excuse.
package history

import (
	"fmt"
	"path"
	"slices"

	"stategraph/internal/vcs"
)

// History is all that is known once the system has come to rest.
type History struct {
	Ledger Ledger
	Pulls  []Pull
	Locks  []Lock
	// States holds the value that each target has in its state.
	States map[Target]string
}

// Target is a resource, as ROOT/NAME. A pull request changes one by giving it a mark, and its value lists its marks.
type Target string

// Root is the target's directory.
func (t Target) Root() string { return path.Dir(string(t)) }

// Name is the resource's name.
func (t Target) Name() string { return path.Base(string(t)) }

// Pull is a pull request as the forge has it.
type Pull struct {
	Number   int
	State    vcs.PullState
	Comments []Comment
	// Statuses holds the latest of each name, on every commit that was ever its head.
	Statuses []Status
}

// Comment is a command, or else one of Stategraph's.
type Comment struct {
	// Author has written no other command, so an answer that names them names the command.
	Author string
	Body   string
	// Verb is empty unless it is a command.
	Verb Verb
	// Acknowledged is true if its webhook got a 2xx, and Sent if it was sent at all.
	Acknowledged, Sent bool
}

// Verb is what a command asks for.
type Verb string

// The commands that people give.
const (
	Plan   Verb = "plan"
	Apply  Verb = "apply"
	Unlock Verb = "unlock"
)

// Status is a commit status.
type Status struct {
	Name, Description string
	Final             bool
	// OnHead is false once its commit has been replaced.
	OnHead bool
}

// Lock is a pull request's hold on a target.
type Lock struct {
	Pull   int
	Target Target
	// ByTransaction is true if it belongs to an apply of the graph engine that has not ended.
	ByTransaction bool
}

// Rule is a promise of Stategraph's.
type Rule string

// The ways to break one.
const (
	CommandLost   Rule = "a command was lost"
	AnsweredTwice Rule = "something was said twice"
	AppliedTwice  Rule = "an apply ran twice, or unasked"
	AppliedBeside Rule = "two applies ran together"
	PastALock     Rule = "an apply went past a lock"
	LockLost      Rule = "a lock was lost"
	LockOrphaned  Rule = "a lock was orphaned"
	StatusStuck   Rule = "a status is stuck"
	StateWrong    Rule = "a state is not what was applied"
	Misreported   Rule = "an apply was misreported"
	RunFailed     Rule = "a fault failed a run"
)

// Violation is a broken rule.
type Violation struct {
	Rule   Rule
	Detail string
}

func (v Violation) String() string { return string(v.Rule) + ": " + v.Detail }

// checker collects a history's violations.
type checker struct {
	History
	applies []Change
	found   []Violation
}

func (c *checker) blame(rule Rule, format string, args ...any) {
	c.found = append(c.found, Violation{rule, fmt.Sprintf(format, args...)})
}

// Check returns all that is wrong with a history.
func (h History) Check() []Violation {
	c := &checker{History: h, applies: h.Ledger.Changes()}
	c.checkOverlaps()
	c.checkStates()
	c.checkExclusion()
	for _, p := range h.Pulls {
		c.checkAnswers(p)
		c.checkRepeats(p)
		c.checkReports(p)
		c.checkFailures(p)
		c.checkKeptLocks(p)
		c.checkOrphans(p)
		c.checkStatuses(p)
	}
	return slices.Compact(c.found)
}
