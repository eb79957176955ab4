package joint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"stategraph/internal/scope"
	"stategraph/internal/tfstate"
	"stategraph/internal/txn"
)

// joinStates gives the joined state a lineage that names its plan and its roots, as PLAN/NAME=STATE,NAME=STATE. The
// engine keeps that, so its file can be split even if nothing else is left of the apply.
func (b *joiner) joinStates(plan uuid.UUID) ([]byte, error) {
	var (
		files   = make([]*tfstate.File, len(b.slices))
		joined  tfstate.File
		members []string
		err     error
	)
	for n, m := range b.pruned {
		if files[n] = (&tfstate.File{}); m == nil {
			continue
		}
		if files[n], err = tfstate.Parse(b.slices[n].State); err != nil {
			return nil, fmt.Errorf("read the state of %s: %w", m.root.Label, err)
		}
		members, joined.Serial = append(members, m.root.Name+"="+m.root.State.String()), max(joined.Serial, files[n].Serial)
	}
	for n, m := range b.pruned {
		if m == nil {
			continue
		}
		prefix, configured, upstream := prefixOf(m.root.Name), m.configuredProviders(), b.upstream(n, files)
		for _, r := range files[n].Resources {
			gone := !m.declares(scope.NodeOf(r.Module, r.Mode, r.Type, r.Name))
			joined.Resources = append(joined.Resources, move(r, strings.TrimSuffix(prefix+r.Module, "."),
				func(provider string) string { return joinedProvider(provider, prefix, configured) },
				func(block string) []string {
					if gone {
						return append([]string{prefix + block}, upstream[block]...)
					}
					return []string{prefix + block}
				}))
		}
		for _, o := range files[n].Outputs {
			o.Name = m.root.Name + separator + o.Name
			joined.Outputs = append(joined.Outputs, o)
		}
	}
	return tfstate.Compose(plan.String()+"/"+strings.Join(members, ","), joined.Serial, "", joined.Outputs, joined.Resources).Encode()
}

func prefixOf(root string) string { return "module." + root + "." }

// upstream gives, for each read in a root's state, the joined addresses of what it may have read. A block that is gone
// has no configuration to say that it must be destroyed before those.
func (b *joiner) upstream(consumer int, files []*tfstate.File) map[string][]string {
	blocks := map[string][]string{}
	for _, r := range files[consumer].Resources {
		if !r.IsRemoteState() || len(r.Instances) == 0 {
			continue
		}
		backend, _ := r.Instances[0].Reads()
		producer, _ := b.producerAt(backend.Locate(b.modules[consumer].root.Origin))
		if producer < 0 || producer == consumer {
			continue
		}
		for _, theirs := range files[producer].Resources {
			if theirs.Mode == tfstate.Managed {
				blocks[r.Block()] = append(blocks[r.Block()], prefixOf(b.modules[producer].root.Name)+theirs.Block())
			}
		}
	}
	return blocks
}

// move returns a resource in another module, with its providers and dependencies translated.
func move(r tfstate.Resource, module string, provider func(string) string, dependency func(string) []string) tfstate.Resource {
	withProvider := func(object string) string {
		if address := gjson.Get(object, "provider").Str; address != "" {
			return set(object, "provider", provider(address), true)
		}
		return object
	}
	r.Module, r.JSON, r.Instances = module, withProvider(set(r.JSON, "module", module, module != "")), slices.Clone(r.Instances)
	for n, i := range r.Instances {
		var blocks []string
		for _, block := range i.Dependencies() {
			blocks = append(blocks, dependency(block)...)
		}
		slices.Sort(blocks)
		r.Instances[n].JSON = withProvider(set(i.JSON, "dependencies", slices.Compact(blocks), len(blocks) > 0))
	}
	return r
}

// set gives a JSON object a member or, if that is not wanted, takes it out. Both fail only for a path that is not valid.
func set(object, path string, value any, wanted bool) string {
	if wanted {
		object, _ = sjson.Set(object, path, value)
	} else {
		object, _ = sjson.Delete(object, path)
	}
	return object
}

// IsJoined reports whether a state file is one of several roots.
func IsJoined(state []byte) bool {
	plan, members, _ := strings.Cut(gjson.GetBytes(state, "lineage").Str, "/")
	return uuid.Validate(plan) == nil && strings.Contains(members, "=")
}

// Split returns the state of each root in a joined one, as its own engine would have written it for the plan. A read
// between them that rows lacks is left out, and the next plan reads it again.
func Split(state []byte, rows []Row) (states [][]byte, _ error) {
	joined, err := tfstate.Parse(state)
	if err != nil {
		return nil, err
	}
	planID, members, _ := strings.Cut(joined.Lineage, "/")
	placed := 0
	for member := range strings.SplitSeq(members, ",") {
		name, stateID, _ := strings.Cut(member, "=")
		plan, planErr := uuid.Parse(planID)
		id, err := uuid.Parse(stateID)
		if planErr != nil || err != nil {
			return nil, errors.New("its lineage is not that of a plan of several states")
		}
		resources := resourcesOf(joined, name)
		placed += len(resources)
		own, err := tfstate.Compose(txn.Lineage(plan, id), joined.Serial, joined.TerraformVersion, outputsOf(joined, name), mendReads(resources, name, joined, rows)).Encode()
		if err != nil {
			return nil, err
		}
		states = append(states, own)
	}
	if placed != len(joined.Resources) {
		return nil, errors.New("it holds resources of no directory in its plan")
	}
	return states, nil
}

func resourcesOf(joined *tfstate.File, root string) (resources []tfstate.Resource) {
	prefix := prefixOf(root)
	for _, r := range joined.Resources {
		if module, ours := strings.CutPrefix(r.Module+".", prefix); ours {
			resources = append(resources, move(r, strings.TrimSuffix(module, "."),
				func(provider string) string { return strings.TrimPrefix(provider, prefix) },
				func(block string) []string {
					if own, ours := strings.CutPrefix(block, prefix); ours {
						return []string{own}
					}
					return nil
				}))
		}
	}
	return resources
}

func outputsOf(joined *tfstate.File, root string) (outputs []tfstate.Output) {
	for _, o := range joined.Outputs {
		if of, name := OutputWithin(o.Name); of == root {
			o.Name = name
			outputs = append(outputs, o)
		}
	}
	return outputs
}
