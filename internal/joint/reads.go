package joint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

const remoteState = "terraform_remote_state"

// Read is a terraform_remote_state by which one root reads another.
type Read struct {
	// Consumer and Producer are indices of roots.
	Consumer, Producer int
	// Address is the block's, in the consumer.
	Address string
	// Warning is set if it names where the producer's state used to be.
	Warning string

	at       hcl.Range
	settings settings
	// outputs are those that the consumer names, and all is true if it also takes them as a whole.
	outputs []string
	all     bool
}

// Uses reports whether the consumer may use an output.
func (r Read) Uses(output string) bool { return r.all || slices.Contains(r.outputs, output) }

func (r Read) name() string { return strings.TrimPrefix(r.Address, "data."+remoteState+".") }

// link finds the reads between the roots.
func (j *Joint) link() error {
	for consumer, m := range j.modules {
		for _, d := range m.declared("data") {
			r, found, err := j.match(m, d)
			if err != nil {
				return err
			}
			// A root that reads its own state gets what it last applied, here as anywhere.
			if r.Consumer = consumer; !found || r.Producer == consumer {
				continue
			}
			if err := m.eachUse(r, func(_ expression, t hcl.Traversal, outputs int) {
				r.outputs, r.all = append(r.outputs, step(t, outputs+1)), r.all || step(t, outputs+1) == ""
			}); err != nil {
				return err
			}
			j.Reads = append(j.Reads, r)
		}
		if err := j.refuseBuriedReads(m, map[string]bool{m.dir: true}); err != nil {
			return err
		}
	}
	return nil
}

// match finds the root that a data source reads, if it reads any.
func (j *Joint) match(m *module, d declaration) (r Read, found bool, err error) {
	if d[0].Labels[0] != remoteState {
		return r, false, nil
	}
	r = Read{Address: "data." + remoteState + "." + d.name(), at: d[0].DefRange}
	instances, _ := m.instances(d.attribute("for_each"))
	for _, each := range instances {
		if r.settings = m.settingsOf(d, each); r.settings.vague && j.mayBeJoined(r.settings.backend) {
			return r, false, refuse(r.at, "there is no telling before the plan which state %s reads, and it may be one of this transaction's: "+
				"write its address from constants and the root module's variables, or apply the directories in turn", r.Address)
		}
		var former bool
		if r.Producer, former = j.producerAt(r.settings.locate(m.root.Origin)); r.Producer < 0 {
			continue
		}
		producer := j.modules[r.Producer].root
		if len(instances) > 1 {
			return r, false, refuse(r.at, "%s reads the state of %s among others: give that state a block of its own, or apply the directories in turn", r.Address, producer.Label)
		}
		if former {
			r.Warning = refuse(r.at, "%s names the place that the state of %s was imported from. This plan takes the new outputs, but a plan of %s alone "+
				"will read the old ones there: point it at the http backend of the state %s", r.Address, producer.Label, m.root.Label, producer.State).Error()
		}
		return r, true, nil
	}
	return r, false, nil
}

// refuseBuriedReads refuses a read of one of the states from a check or a called module, to which nothing is passed.
// It follows local calls to the modules that it has not seen, unless seen is nil.
func (j *Joint) refuseBuriedReads(m *module, seen map[string]bool) error {
	var buried []declaration
	if !m.isRoot() {
		buried = m.declared("data")
	}
	for check := range m.each("check") {
		for _, b := range check.inner("data", "type", "name") {
			buried = append(buried, declaration{b})
		}
	}
	for _, d := range buried {
		if r, found, err := j.match(m, d); err != nil {
			return err
		} else if found && j.modules[r.Producer].root != m.root {
			return refuse(r.at, "%s reads the state of %s from within a module or a check, where it would get the old outputs: "+
				"move it to the top of the root module, or apply the directories in turn", r.Address, j.modules[r.Producer].root.Label)
		}
	}
	for _, call := range m.declared("module") {
		dir, err := m.localSource(call)
		if err == nil && dir != "" && seen != nil && !seen[dir] {
			seen[dir] = true
			var called *module
			if called, err = readModule(m.site, m.root, dir); err == nil {
				err = j.refuseBuriedReads(called, seen)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachUse visits the references to a read's outputs, each with the place of "outputs" among its steps.
func (m *module) eachUse(r Read, visit func(e expression, t hcl.Traversal, outputs int)) error {
	for _, e := range m.expressions() {
		for _, t := range e.Variables() {
			if head(t) != "data."+remoteState || step(t, 2) != r.name() || e.name == "depends_on" {
				continue
			}
			n := 3
			if len(t) > n+1 && step(t, n) != "outputs" && step(t, n+1) == "outputs" {
				n++ // It has a key.
			}
			if step(t, n) != "outputs" {
				return refuse(e.at(t.SourceRange()), "only the outputs of %s can be passed on within a plan: refer to %[1]s.outputs, after a constant key if it has one", r.Address)
			}
			visit(e, t, n)
		}
	}
	return nil
}

// sort puts producers first. It refuses a cycle, in which no root's slice could be chosen before the others'.
func (j *Joint) sort() error {
	var visit func(root int, trail []Read) error
	visit = func(root int, trail []Read) error {
		if start := slices.IndexFunc(trail, func(r Read) bool { return r.Consumer == root }); start >= 0 {
			return j.cycle(trail[start:])
		}
		if slices.Contains(j.Order, root) {
			return nil
		}
		for _, r := range j.Reads {
			if r.Consumer != root {
				continue
			}
			if err := visit(r.Producer, append(trail, r)); err != nil {
				return err
			}
		}
		j.Order = append(j.Order, root)
		return nil
	}
	for root := range j.modules {
		if err := visit(root, nil); err != nil {
			return err
		}
	}
	return nil
}

func (j *Joint) cycle(reads []Read) error {
	var lines []string
	for _, r := range reads {
		lines = append(lines, refuse(r.at, "%s reads %s", r.Address, j.modules[r.Producer].root.Label).Error())
	}
	return fmt.Errorf("the directories read each other's states in a circle, so none can go first: leave one of them out\n%s", strings.Join(lines, "\n"))
}
