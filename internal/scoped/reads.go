package scoped

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"stategraph/internal/engine"
	"stategraph/internal/joint"
	"stategraph/internal/scope"
	"stategraph/internal/sorted"
	"stategraph/internal/tfstate"
	"stategraph/lockmgr"
)

func (e *Engine) openJoint(sh engine.Shell, parts []*part) (*joint.Joint, error) {
	var roots []joint.Root
	for _, p := range parts {
		o := p.request.Outline
		roots = append(roots, joint.Root{
			Name: p.Name, Label: p.Label, Dir: p.Dir, Origin: p.Checkout, Workspace: p.Workspace, State: o.State,
			Values: p.config.Values, Assigned: p.config.Assigned,
			Places: []tfstate.Location{
				tfstate.InStategraph(o.State.String()), tfstate.InStategraph(o.Name), tfstate.InStategraph(o.Group.String() + ":" + p.Workspace),
			},
		})
	}
	return joint.Open(joint.Site{FS: machine(), Dir: inFS(sh.Dir()), Workspace: workspaceOf(sh), Tofu: e.Identity().TFName == engine.Tofu}, roots)
}

// order has the indices of the parts, each after those whose states it reads.
func (s stage) order() []int {
	if s.joint == nil {
		return []int{0}
	}
	return s.joint.Order
}

func (s stage) reads() []joint.Read {
	if s.joint == nil {
		return nil
	}
	return s.joint.Reads
}

func outputName(address string) (name string, isOutput bool) {
	return strings.CutPrefix(address, scope.Output.Address(""))
}

// usedBy keeps the outputs, among some nodes, that a read uses.
func usedBy(r joint.Read, addresses []string) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		name, isOutput := outputName(address)
		return !isOutput || !r.Uses(name)
	})
}

// choose finds a part's slice, and passes the change on: an output in its scope is a seed for those that read it.
func (s stage) choose(n int) (err error) {
	p := s.parts[n]
	if p.choice, err = scope.Choose(p.request); err != nil {
		return err
	}
	for _, r := range s.reads() {
		if r.Producer != n {
			continue
		}
		consumer := s.parts[r.Consumer]
		if waiting := usedBy(r, p.choice.Summary().Later); len(waiting) > 0 {
			for _, address := range waiting {
				p.request.Forced[address] = "is read by " + consumer.Label
			}
			return s.choose(n)
		}
		if changing := usedBy(r, p.choice.Scope()); len(changing) > 0 {
			consumer.request.Forced[r.Address] = "reads " + scope.List(changing) + " of " + p.Label
		}
	}
	return nil
}

// join lays out several roots. A reader gets the outputs of a scope from the plan, and the others from the store.
func (e *Engine) join(ctx context.Context, s stage, id uuid.UUID, cuts []joint.Slice) (joint.Layout, error) {
	for n, p := range s.parts {
		if !slices.ContainsFunc(s.reads(), func(r joint.Read) bool { return r.Producer == n }) {
			continue
		}
		if err := e.fetchStored(ctx, p); err != nil {
			return joint.Layout{}, p.blame(err)
		}
		var planned []string
		if p.choice != nil {
			planned = p.choice.Scope()
		}
		cuts[n].Stored = slices.DeleteFunc(slices.Clone(p.stored), func(o tfstate.Output) bool { return slices.Contains(planned, scope.Output.Address(o.Name)) })
		for _, address := range planned {
			if name, isOutput := outputName(address); isOutput && !p.unset[name] {
				cuts[n].Planned = append(cuts[n].Planned, name)
			}
		}
	}
	return s.joint.Join(id, cuts)
}

func (e *Engine) fetchStored(ctx context.Context, p *part) error {
	if p.stored != nil {
		return nil
	}
	state, err := e.outputsOf(ctx, p.request.Outline)
	if err != nil {
		return err
	}
	f, err := tfstate.Parse(state)
	if err == nil {
		p.stored = f.Outputs
	}
	return err
}

// learnUnset reports whether a plan has passed on a null output of a part, or held back one that is no longer null. A
// state has no such output, so its readers fall back on their defaults, and must do so in the plan too.
func (s stage) learnUnset(n int, found share) (misled bool) {
	p, unset := s.parts[n], map[string]bool{}
	for _, address := range p.choice.Scope() {
		name, isOutput := outputName(address)
		if _, configured := p.config.Nodes[address]; !isOutput || !configured ||
			!slices.ContainsFunc(s.reads(), func(r joint.Read) bool { return r.Producer == n && r.Uses(name) }) {
			continue
		}
		stored := slices.ContainsFunc(p.stored, func(o tfstate.Output) bool { return o.Name == name })
		if slices.Contains(found.unset, name) || !stored && !slices.Contains(found.Acting, address) {
			unset[name] = true
		}
	}
	misled, p.unset = !maps.Equal(unset, p.unset), unset
	return misled
}

// withOutputsRead adds to a part's context the stored outputs that others have planned with, so that the plan is
// refused if they change.
func (s stage) withOutputsRead(n int, slice lockmgr.Slice) lockmgr.Slice {
	for _, r := range s.reads() {
		if r.Producer != n || !s.parts[r.Consumer].choice.Keeps(r.Address) {
			continue
		}
		read := slices.DeleteFunc(usedBy(r, recordedOutputs(s.parts[n].request.Outline)), slice.Writes)
		slice.Context = sorted.Union(slice.Context, read)
	}
	return slice
}

func (s stage) warnings(n int) (warnings []string) {
	for _, r := range s.reads() {
		if r.Consumer == n && r.Warning != "" {
			warnings = append(warnings, r.Warning)
		}
	}
	return warnings
}
