package scope

import (
	"maps"
	"slices"
)

// maxGathered is how many blocks an output may draw into a slice that has no other need of them. One that draws in
// more would make the changes to any two of them conflict, so it is left for after the apply.
const maxGathered = 1

// gatherers lists the outputs of the scope that can and should wait, with the locals that feed only those.
func (c *Choice) gatherers() []string {
	inScope := c.scope.sorted()
	fixed := c.walk(slices.DeleteFunc(slices.Clone(inScope), c.canWait), c.needs)
	needed := c.walk(c.Config.Pinned, c.needs)
	maps.Copy(needed, fixed)

	var staying []string
	for _, output := range inScope {
		if KindOf(output) == Output && !needed.has(output) && !c.gathers(output, needed) {
			staying = append(staying, output)
		}
	}
	maps.Copy(needed, c.walk(staying, c.needs))
	return slices.DeleteFunc(inScope, needed.has)
}

// gathers reports whether an output draws on too many blocks that are not needed, and can be worked out later.
func (c *Choice) gathers(output string, needed reach) bool {
	drawn := 0
	for address := range c.inputs(output) {
		if !c.scope.has(address) && !c.known(address) {
			return false
		}
		if kind := KindOf(address); !needed.has(address) && (kind == Resource || kind == Module) {
			drawn++
		}
	}
	return drawn > maxGathered
}

// canWait is true of an output or a local whose own text is as it was applied, and which can stop no plan.
func (c *Choice) canWait(address string) bool {
	kind := KindOf(address)
	return (kind == Output || kind == Local && len(c.dependents[address]) > 0) && c.configured(address) && !c.edited(address) &&
		!c.Config.Guards[address] && c.Config.Unproven[address] == "" && c.Forced[address] == ""
}

// inputs is an output and all that gives it its value. A resource's value is in the state, whatever made it.
func (w *web) inputs(output string) reach {
	return w.walk([]string{output}, func(address string) []string {
		if KindOf(address) == Resource {
			return nil
		}
		return w.needs(address)
	})
}

// known reports whether this configuration, with the state, gives a node the value that it was last applied with.
func (w *web) known(address string) bool {
	r := w.record(address)
	switch KindOf(address) {
	case Resource:
		return r.Hash != "" && w.configured(address)
	case Local, Output:
		return w.configured(address) && !w.edited(address)
	default:
		return !w.edited(address) && !r.Dirty
	}
}

// Recomputation is how outputs that were left for later get their values: from a plan that changes no resource.
type Recomputation struct {
	// Outputs are those that can, and the locals that waited with them. Beside is what else that plan needs.
	Outputs []Node
	Beside  []string
	// Unknown are those that this configuration cannot work out, since someone else has applied another.
	Unknown []string
}

// Recompute says how to bring outputs up to date with an outline.
func Recompute(config Graph, outline Outline, outputs []string) Recomputation {
	var (
		r     Recomputation
		ready []string
		w     = weave(config, outline)
	)
	for _, output := range outputs {
		known := true
		for address := range w.inputs(output) {
			known = known && w.known(address)
		}
		if known {
			ready, r.Outputs = append(ready, output), append(r.Outputs, config.Nodes[output])
		} else {
			r.Unknown = append(r.Unknown, output)
		}
	}
	if len(ready) > 0 {
		all := w.walk(slices.Concat(ready, config.Pinned), w.needs)
		r.Beside = slices.DeleteFunc(all.sorted(), func(address string) bool { return slices.Contains(ready, address) })
	}
	return r
}
