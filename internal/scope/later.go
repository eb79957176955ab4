package scope

import "slices"

// maxGathered is how many blocks an output may draw into a slice that has no other need of them. One that draws in
// more would make the changes to any two of them conflict, so it is left for after the apply.
const maxGathered = 1

// gatherers lists the outputs of the scope that can and should wait.
func (c *Choice) gatherers() (later []string) {
	var candidates, rest []string
	for _, address := range c.scope.sorted() {
		if c.canWait(address) {
			candidates = append(candidates, address)
		} else {
			rest = append(rest, address)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	needed := c.withContext(rest)
	for _, output := range candidates {
		drawn, known := 0, true
		for address := range c.inputs(output) {
			if kind := KindOf(address); !needed.has(address) && (kind == Resource || kind == Module) {
				drawn++
			}
			known = known && (address == output || c.scope.has(address) || c.known(address))
		}
		if known && drawn > maxGathered {
			later = append(later, output)
		}
	}
	return later
}

// canWait is true of an output whose own text is as it was applied, and which can stop no plan.
func (c *Choice) canWait(address string) bool {
	return KindOf(address) == Output && c.configured(address) && !c.edited(address) && !c.Config.Guards[address] &&
		c.Config.Unproven[address] == "" && c.Forced[address] == ""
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
	if KindOf(address) == Resource {
		return r.Hash != "" && w.configured(address)
	}
	return !w.edited(address) && !r.Dirty
}

// Recomputation is how outputs that were left for later get their values: from a plan that changes no resource.
type Recomputation struct {
	// Outputs are those that can, and Beside what else that plan needs.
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
		known := w.configured(output) && !w.edited(output)
		for address := range w.inputs(output) {
			known = known && (address == output || w.known(address))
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
