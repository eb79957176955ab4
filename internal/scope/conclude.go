package scope

import (
	"maps"
	"slices"
)

// Findings is what the plan of a choice has shown.
type Findings struct {
	// Acting lists the nodes in which it has something to do.
	Acting []string
	// Added counts the instances that it brings into the state.
	Added int
}

// Conclusion is what an apply of a choice locks and records.
type Conclusion struct {
	Summary
	// Nodes is the scope as it is to be recorded.
	Nodes []Node
	// Confirmed are nodes that differed from their records to no effect, and Beside is the rest of the plan that is
	// not locked.
	Confirmed []Node
	Beside    []string
	// Read has the hashes of the context and of Beside.
	Read []Node
}

// Conclude narrows a pull request's scope to what it must hold. It holds that until it is merged, so it does not take
// on seeds that are not its own and that have turned out to change nothing: every other pull request has those too.
func (c *Choice) Conclude(f Findings) Conclusion {
	matters := c.walk(f.Acting, c.needs)
	scope, slice := c.scope, c.slice
	if c.Pull != 0 && !c.whole {
		held := slices.DeleteFunc(slices.Sorted(maps.Keys(c.seeds)), func(seed string) bool { return !c.own(seed) && !matters.has(seed) })
		scope = c.walk(held, c.dependentsOf)
		maps.DeleteFunc(scope, func(address, _ string) bool { return !c.scope.has(address) })
		slice = c.withContext(scope.sorted())
	}

	done := Conclusion{Summary: c.summary(scope, slice)}
	done.Resources, done.Total = done.Resources+f.Added, done.Total+f.Added
	for _, address := range c.slice.sorted() {
		node := c.Config.Nodes[address]
		node.Address = address
		switch {
		case c.Mode == Destroy:
		case scope.has(address):
			done.Nodes = append(done.Nodes, node)
		case c.scope.has(address):
			done.Confirmed = append(done.Confirmed, node)
		case !slice.has(address) || len(scope) == 0:
			done.Beside = append(done.Beside, address)
		}
		if !scope.has(address) && (slice.has(address) || !c.scope.has(address)) {
			done.Read = append(done.Read, Node{Address: address, Hash: node.Hash})
		}
		if c.isApart(address) && matters.has(address) && len(done.Apart) < MaxReasons {
			done.Apart = append(done.Apart, Reason{address, c.reason(address)})
		}
	}
	return done
}

func (c *Choice) isApart(address string) bool {
	return (c.Mode == Changed || c.Mode == Full) && c.seeds[address] != "" && c.foreign(address)
}

// Summary describes a choice that has not been planned.
func (c *Choice) Summary() Summary { return c.summary(c.scope, c.slice) }

func (c *Choice) summary(scope, slice reach) Summary {
	s := Summary{Slice: c.lock(scope, slice), Later: c.later, Owned: c.owned()}
	for _, r := range c.Outline.Records {
		if s.Total += r.Resources; scope.has(r.Address) {
			s.Resources += r.Resources
		}
	}
	if c.Mode == Changed {
		s.Widened, s.Why = c.widenings(scope), c.why(scope, slice)
	}
	for _, address := range slices.Sorted(maps.Keys(c.leftOut)) {
		s.LeftOut = append(s.LeftOut, Reason{address, c.leftOut[address]})
	}
	s.Why, s.LeftOut = s.Why[:min(len(s.Why), MaxReasons)], s.LeftOut[:min(len(s.LeftOut), MaxReasons)]
	return s
}

func (c *Choice) widenings(scope reach) (widened []string) {
	for _, doubt := range c.Config.Doubts {
		widened = append(widened, "the whole state is planned: "+doubt)
	}
	var unrecorded []string
	for _, address := range scope.sorted() {
		if r := c.record(address); r.Dirty && r.By == 0 && r.Hash == "" {
			unrecorded = append(unrecorded, address)
		} else if why := c.Config.Unproven[address]; why != "" {
			widened = append(widened, address+" is in every plan: "+why)
		}
	}
	if len(unrecorded) > 0 {
		widened = append(widened, "no configuration is on record for "+List(unrecorded)+", as after an import or a write through the http backend")
	}
	return widened[:min(len(widened), MaxReasons)]
}

func (c *Choice) why(scope, slice reach) []Reason {
	var seeds, dependents, context []Reason
	for _, address := range slice.sorted() {
		switch {
		case scope.has(address) && c.seeds[address] != "":
			seeds = append(seeds, Reason{address, c.seeds[address]})
		case c.whole || len(scope) == 0:
		case scope.has(address):
			dependents = append(dependents, Reason{address, "depends on " + scope[address]})
		case slice[address] == "":
			context = append(context, Reason{address, "is context for a provider or a variable"})
		default:
			context = append(context, Reason{address, "is context for " + slice[address]})
		}
	}
	return slices.Concat(seeds, dependents, context)
}
