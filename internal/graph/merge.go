package graph

import (
	"cmp"
	"slices"

	"stategraph/internal/refusal"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
	"stategraph/lockmgr"
)

// refuseStrays refuses a file that manages what its plan never held. A stray data source is only left out: it holds
// no infrastructure, and must not cost an apply its state.
func refuseStrays(f *tfstate.File, p txn.Part, st State) error {
	if p.Slice.Whole {
		return nil
	}
	var found []string
	for n := range f.Resources {
		if r := &f.Resources[n]; r.Mode == tfstate.Managed {
			found = append(found, nodeOf(r))
		}
	}
	for _, o := range f.Outputs {
		found = append(found, scope.Output.Address(o.Name))
	}
	planned := sorted.Union(p.Slice.Addresses(), addressesOf(p.Confirmed), p.Beside)
	if strays := slices.DeleteFunc(sorted.Union(found), func(node string) bool { return sorted.Has(planned, node) }); len(strays) > 0 {
		return refusal.Invalid.Errorf("the file for %s holds %s, which its plan did not: send the file that this plan's engine wrote", st, scope.List(strays))
	}
	return nil
}

// merger takes an engine's file into a state.
type merger struct {
	slice lockmgr.Slice
	// confirmed nodes are taken like the scope.
	confirmed []string
}

func (m merger) replaces(node string) bool {
	return m.slice.Writes(node) || sorted.Has(m.confirmed, node)
}

// merge returns the state's next version, or nil if the file changes nothing.
func (m merger) merge(stored, sent *tfstate.File) *tfstate.File {
	var (
		resources []tfstate.Resource
		theirs    = map[string]*tfstate.Resource{}
		taken     = map[string]bool{}
	)
	for n := range sent.Resources {
		r := &sent.Resources[n]
		theirs[r.Address()] = r
		// Data rows are a cache, so the last writer wins.
		if node := nodeOf(r); m.replaces(node) || r.Mode != tfstate.Managed && sorted.Has(m.slice.Context, node) {
			resources, taken[r.Address()] = append(resources, *r), true
		}
	}
	for n := range stored.Resources {
		if r := &stored.Resources[n]; !m.replaces(nodeOf(r)) && (r.Mode == tfstate.Managed || !taken[r.Address()]) {
			resources = append(resources, *r)
		}
	}
	m.inheritFlags(resources, theirs)

	replaced := func(o tfstate.Output) bool { return m.replaces(scope.Output.Address(o.Name)) }
	outputs := slices.DeleteFunc(slices.Clone(stored.Outputs), replaced)
	for _, o := range sent.Outputs {
		if replaced(o) {
			outputs = append(outputs, o)
		}
	}

	before := tfstate.Compose("", 0, "", stored.Outputs, stored.Resources)
	after := tfstate.Compose(stored.Lineage, stored.Serial+1, cmp.Or(sent.TerraformVersion, stored.TerraformVersion), outputs, resources)
	if slices.Equal(before.Outputs, after.Outputs) && slices.EqualFunc(before.Resources, after.Resources, func(a, b tfstate.Resource) bool { return a.Equal(&b) }) {
		return nil
	}
	return after
}

// inheritFlags works out create_before_destroy for what the plan saw without all its dependents. The engine passes the
// flag on to dependencies, so it clears it on one whose flagged dependent was left out. The next replacement would then
// destroy first.
func (m merger) inheritFlags(resources []tfstate.Resource, theirs map[string]*tfstate.Resource) {
	unsure := map[string][]*tfstate.Resource{}
	for n := range resources {
		r := &resources[n]
		if node := nodeOf(r); r.Mode == tfstate.Managed && (sorted.Has(m.slice.Context, node) || sorted.Has(m.confirmed, node)) {
			r.Instances = withFlagsOf(r.Instances, theirs[r.Address()])
			unsure[r.Block()] = append(unsure[r.Block()], r)
		}
	}
	var pending []tfstate.Instance
	for _, r := range resources {
		for _, i := range r.Instances {
			if i.CreateBeforeDestroy {
				pending = append(pending, i)
			}
		}
	}
	for ; len(pending) > 0 && len(unsure) > 0; pending = pending[1:] {
		for _, block := range pending[0].Dependencies() {
			for _, r := range unsure[block] {
				for n, i := range r.Instances {
					r.Instances[n] = i.WithCreateBeforeDestroy(true)
				}
				pending = append(pending, r.Instances...)
			}
			delete(unsure, block)
		}
	}
}

// withFlagsOf copies instances, each with the create_before_destroy that it has in another resource, if it is there.
func withFlagsOf(instances []tfstate.Instance, other *tfstate.Resource) []tfstate.Instance {
	instances = slices.Clone(instances)
	if other == nil {
		return instances
	}
	flags := map[[2]string]bool{}
	for _, i := range other.Instances {
		flags[[2]string{i.Suffix(), i.Deposed}] = i.CreateBeforeDestroy
	}
	for n, i := range instances {
		if set, there := flags[[2]string{i.Suffix(), i.Deposed}]; there {
			instances[n] = i.WithCreateBeforeDestroy(set)
		}
	}
	return instances
}
