package scope

import (
	"maps"
	"slices"

	"stategraph/lockmgr"
)

// Choice is what to plan.
type Choice struct {
	judge
	// seeds and leftOut have a reason for each node.
	seeds, leftOut map[string]string
	// slice is the scope with its context.
	scope, slice reach
	later        []string
	whole        bool
}

// Choose finds the slice for a change. With a [*RefusedError] it still returns the choice, to be reported.
func Choose(r Request) (*Choice, error) {
	c := &Choice{judge: judge{weave(r.Config, r.Outline), r}, seeds: map[string]string{}, leftOut: map[string]string{}}
	if r.Mode == Drift && len(r.Outline.Holds) > 0 {
		c.chooseUnheld()
		return c, nil
	}
	for address := range c.all {
		if !c.differs(address) {
			continue
		}
		if excuse := c.excuse(address); excuse != "" {
			c.leftOut[address] = excuse
		} else {
			c.seeds[address] = c.reason(address)
		}
	}
	for address, why := range r.Forced {
		if c.exists(address) && c.seeds[address] == "" {
			c.seeds[address] = why
		}
	}
	c.whole = r.Mode != Changed || len(r.Config.Doubts) > 0

	excused := maps.Clone(c.leftOut)
	for c.spread(); c.takeInLeftOut(); {
		c.spread()
	}
	return c, c.refusal(excused)
}

// spread makes the scope and the slice from the seeds.
func (c *Choice) spread() {
	if c.whole {
		c.scope = c.walk(slices.Collect(c.all), func(string) []string { return nil })
		c.slice = c.scope
		return
	}
	c.scope = c.walk(slices.Sorted(maps.Keys(c.seeds)), c.dependentsOf)
	// With nothing else in the scope there is no apply to wait for. A pull request leaves that to one that has work.
	if c.later = c.gatherers(); len(c.later) == len(c.scope) && c.Pull == 0 {
		c.later = nil
	}
	for _, output := range c.later {
		delete(c.scope, output)
	}
	c.slice = c.withContext(c.scope.sorted())
}

func (c *Choice) withContext(scope []string) reach {
	return c.walk(slices.Concat(scope, c.Config.Pinned), c.needs)
}

// takeInLeftOut makes seeds of the nodes that the slice cannot do without. Planned as mere context, they would give
// their values to some of their dependents and not to others, and nothing would record it.
func (c *Choice) takeInLeftOut() (grown bool) {
	for address := range c.leftOut {
		if c.slice.has(address) {
			delete(c.leftOut, address)
			c.seeds[address], grown = c.reason(address), true
		}
	}
	return grown
}

// chooseUnheld takes everything but what others hold, and what depends on that.
func (c *Choice) chooseUnheld() {
	for address := range c.all {
		if p, held := c.holder(address); held {
			c.leftOut[address] = "is locked by " + p.String()
		}
	}
	held := c.walk(slices.Collect(maps.Keys(c.leftOut)), c.dependentsOf)
	c.scope = reach{}
	for address := range c.all {
		if !held.has(address) {
			c.scope[address] = ""
		}
	}
	c.slice = c.withContext(c.scope.sorted())
}

// Whole reports whether the whole state is to be planned.
func (c *Choice) Whole() bool { return c.whole }

// Keeps reports whether a node is to be in the plan.
func (c *Choice) Keeps(address string) bool { return c.slice.has(address) }

// Nodes lists what is to be in the plan.
func (c *Choice) Nodes() []string { return c.slice.sorted() }

// Scope lists those of [Choice.Nodes] that are not mere context.
func (c *Choice) Scope() []string { return c.scope.sorted() }

// Promotions returns, as seeds for another [Request], the context in which a plan has found something to do. Its
// other dependents were not in that plan.
func (c *Choice) Promotions(acting []string) map[string]string {
	seeds := map[string]string{}
	for _, address := range acting {
		if !c.scope.has(address) && c.Mode != Drift {
			seeds[address] = "was only context, but the plan found changes to make in it"
		}
	}
	return seeds
}

// Writes reports whether an apply would have the rows of a node kept.
func (c *Choice) Writes(address string) bool { return c.whole || c.scope.has(address) }

// MayDelete reports whether it was foreseen that a plan deletes objects of a node.
func (c *Choice) MayDelete(address string) bool {
	return c.Mode != Changed || c.seeds[address] != "" || c.scope.has(address) && c.configured(address)
}

// lock is the slice in the form that the lock rules take.
func (c *Choice) lock(scope, slice reach) lockmgr.Slice {
	if c.whole {
		return lockmgr.Slice{Whole: true}
	}
	if len(scope) == 0 {
		return lockmgr.Slice{}
	}
	return lockmgr.Slice{Scope: scope.sorted(), Context: slices.DeleteFunc(slice.sorted(), scope.has)}
}
