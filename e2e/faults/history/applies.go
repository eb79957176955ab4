package history

import (
	"maps"
	"slices"
	"strings"
)

func (c *checker) checkOverlaps() {
	for i, a := range c.applies {
		for _, earlier := range c.applies[:i] {
			if earlier.Target == a.Target && earlier.End > a.Begin {
				c.blame(AppliedBeside, "#%d began on %s at line %d, while #%d was applying it", a.Pull, a.Target, a.Begin+1, earlier.Pull)
			}
		}
	}
}

// checkRepeats allows each apply command one change of a target.
func (c *checker) checkRepeats(p Pull) {
	done := map[Target]int{}
	for _, a := range c.applies {
		if a.Pull != p.Number {
			continue
		}
		asked := count(c.Ledger[:a.Begin], func(e Event) bool { return e.Kind == Commanded && e.Pull == p.Number && Verb(e.Value) == Apply })
		if done[a.Target]++; done[a.Target] > asked {
			c.blame(AppliedTwice, "#%d had applied %s %d times by line %d, for %d commands", p.Number, a.Target, done[a.Target], a.Begin+1, asked)
		}
	}
}

// checkStates holds each state to what was last made, as the next engine found it and in the end. Only a killed
// engine excuses a difference: the state of a worker that died alone is recovered by the runbook.
func (c *checker) checkStates() {
	last := map[Target]Change{}
	for _, a := range c.applies {
		if before := last[a.Target]; !before.Cut && a.From != before.To {
			c.blame(StateWrong, "at line %d, #%d took %s to be %q, but it was %q", a.Begin+1, a.Pull, a.Target, a.From, before.To)
		}
		last[a.Target] = a
	}
	for _, target := range slices.Sorted(maps.Keys(c.States)) {
		if made := last[target]; !made.Cut && c.States[target] != made.To {
			c.blame(StateWrong, "%s ends as %q in its state, but it is %q", target, c.States[target], made.To)
		}
	}
}

// checkReports holds the results that a pull request was given to the engines that really ran for it.
func (c *checker) checkReports(p Pull) {
	roots := map[string]bool{}
	for target := range c.Ledger.marks(p.Number) {
		roots[target.Root()] = true
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		engines, cut := map[int]bool{}, map[int]bool{}
		for _, a := range c.applies {
			if a.Pull == p.Number && a.Target.Root() == root {
				if engines[a.Engine] = true; a.Cut {
					cut[a.Engine] = true
				}
			}
		}
		applied, unknown := p.outcomes(root)
		switch whole := len(engines) - len(cut); {
		case applied > whole:
			c.blame(Misreported, "#%d was told of %d applies of %s, but %d ran to their end", p.Number, applied, root, whole)
		case len(engines) > applied+unknown:
			c.blame(Misreported, "#%d ran %d applies of %s, but was told of %d, and that %d are unknown", p.Number, len(engines), root, applied, unknown)
		}
	}
}

// outcomes counts a pull request's applies of a root by the last word on each.
func (p Pull) outcomes(root string) (applied, unknown int) {
	last := map[string]Comment{}
	for _, c := range p.Comments {
		if c.isApplyResult() {
			last[c.Run()] = c
		}
	}
	for _, c := range last {
		if c.says(root, "✅ Applied") {
			applied++
		} else if c.says(root, "❓ Unknown") || c.says(root, "❌ Failed") && strings.Contains(c.Body, "what was applied is unknown") {
			unknown++
		}
	}
	return applied, unknown
}

// isApplied reports whether a pull request has really applied all of its head, and none of its applies went wrong.
func (c *checker) isApplied(p Pull) bool {
	for target, mark := range c.Ledger.marks(p.Number) {
		if !slices.ContainsFunc(c.applies, func(a Change) bool { return a.Pull == p.Number && a.Target == target && a.made(mark) }) {
			return false
		}
	}
	return !slices.ContainsFunc(p.Comments, func(c Comment) bool { return c.isApplyResult() && !c.Starts("## Apply succeeded") })
}
