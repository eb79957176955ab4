// Package placement decides where a run goes: to which pool of workers, with which environment's secrets. A
// repository's config can only ask. The operator's bindings say who gets what.
package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stategraph/config"
	"stategraph/internal/protocol"
	"stategraph/internal/tenant"
)

// Place is where a run goes. The zero value is the operator's default pool, with no environment.
type Place struct {
	Pool, Environment string
}

// Use is the work that a place is wanted for.
type Use struct {
	// Tenant is the name of the repository's tenant.
	Tenant string
	// Repo is a path within Installation.
	Installation string
	Repo         string
	Dir          string
	DestBranch   string
	Fork         bool
}

// Grant is the answer to what a dirspace's workflow asks for.
type Grant struct {
	Place
	// NoPlan and NoApply say why that kind of run is refused. They are empty if it is allowed.
	NoPlan, NoApply string
}

// Refusal says why a kind of run is refused, or is empty.
func (g Grant) Refusal(kind protocol.Kind) string {
	if kind == protocol.Apply {
		return g.NoApply
	}
	return g.NoPlan
}

// Grant answers a workflow's runs_on and environment. variables are those of the dirspace's stack.
func (b Bindings) Grant(w config.Workflow, variables map[string]string, use Use) Grant {
	place, err := b.find(w, variables, use)
	if err != nil {
		return Grant{NoPlan: err.Error(), NoApply: err.Error()}
	}
	g := Grant{Place: place}
	if err := b.Check(place, protocol.Plan, use); err != nil {
		g.NoPlan = err.Error()
	}
	if err := b.Check(place, protocol.Apply, use); err != nil {
		g.NoApply = err.Error()
	}
	return g
}

func (b Bindings) find(w config.Workflow, variables map[string]string, use Use) (place Place, err error) {
	if place.Environment, err = expand(w.Environment, variables); err != nil {
		return Place{}, err
	}
	labels, own := labelsOf(w.RunsOn), b.environment(use.Tenant, place.Environment).Pool
	if len(labels) == 0 {
		place.Pool = cmp.Or(own, b.DefaultPool(use.Tenant))
		return place, nil
	}

	// Of the pools that fit, the best is the first that allows the most.
	best := -1
	for _, name := range slices.Sorted(maps.Keys(b.Pools)) {
		pool, ok := b.pool(use.Tenant, name)
		if !ok || !pool.has(name, labels) || own != "" && own != name {
			continue
		}
		score := 0
		if pool.Allow.permits(protocol.Plan, use) {
			score += 2
		}
		if pool.Allow.permits(protocol.Apply, use) {
			score++
		}
		if score > best {
			best, place.Pool = score, name
		}
	}
	if best < 0 {
		return Place{}, fmt.Errorf("no pool that may %s has the labels %q", use.describe("run"), labels)
	}
	return place, nil
}

// labelsOf leaves out the labels that mean any worker. A group is a pool's name, which counts as one of its labels.
func labelsOf(on config.RunsOn) []string {
	return slices.DeleteFunc(append(slices.Clone(on.Labels), on.Group), func(label string) bool {
		return label == "" || strings.EqualFold(label, "ubuntu-latest") || strings.EqualFold(label, "self-hosted")
	})
}

func (p Pool) has(name string, labels []string) bool {
	own := append(slices.Clone(p.Labels), name)
	return !slices.ContainsFunc(labels, func(label string) bool {
		return !slices.ContainsFunc(own, func(have string) bool { return strings.EqualFold(have, label) })
	})
}

// Check says why a kind of run may not have a place, or returns nil. What does not exist, or is another tenant's,
// is refused in the same words as what is not allowed, so that a repository learns nothing of the others' names.
func (b Bindings) Check(place Place, kind protocol.Kind, use Use) error {
	if name := place.Environment; name != "" {
		env := b.environment(use.Tenant, name)
		if !env.Allow.permits(kind, use) {
			return fmt.Errorf("no environment %q may %s", name, use.describe(string(kind)))
		}
		if env.Pool != "" && env.Pool != place.Pool {
			return fmt.Errorf("the environment %q is tied to another pool", name)
		}
		if env.podTemplate(kind) != "" && !b.HasJobs(place.Pool) {
			return fmt.Errorf("the environment %q has a pod template, so runs_on must pick a pool of Kubernetes Jobs", name)
		}
	}
	switch pool, _ := b.pool(use.Tenant, place.Pool); {
	case place.Pool == "" && use.Tenant != tenant.OperatorName:
		return noDefaultPool(use.Tenant)
	case place.Pool != "" && !pool.Allow.permits(kind, use):
		return fmt.Errorf("the pool %q may not %s", place.Pool, use.describe(string(kind)))
	}
	return nil
}

func (u Use) describe(verb string) string {
	if u.Fork {
		return fmt.Sprintf("%s this for a fork of %s", verb, u.Repo)
	}
	return fmt.Sprintf("%s this for the branch %q of %s", verb, u.DestBranch, u.Repo)
}

// expand fills ${name} from a stack's variables. $${ stands for ${.
func expand(text string, variables map[string]string) (string, error) {
	var out strings.Builder
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "${")
		if !found {
			if out.WriteString(rest); out.Len() == 0 && text != "" {
				return "", fmt.Errorf("the environment %q comes to an empty name", text)
			}
			return out.String(), nil
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			rest = after
			continue
		}
		name, after, closed := strings.Cut(after, "}")
		value, known := variables[name]
		switch {
		case !closed:
			return "", fmt.Errorf("the environment %q lacks a closing brace", text)
		case !known:
			return "", fmt.Errorf("the environment %q uses %q, which is not among the stack's variables", text, name)
		}
		out.WriteString(before + value)
		rest = after
	}
}
