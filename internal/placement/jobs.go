package placement

import (
	"cmp"
	"slices"

	"stategraph/internal/protocol"
)

// HasJobs reports whether each of a pool's runs gets a Kubernetes Job.
func (b Bindings) HasJobs(pool string) bool { return b.podTemplate(pool) != "" }

// PodTemplateFor names the file from which the pod of a run is made, in a pool that has Jobs.
func (b Bindings) PodTemplateFor(place Place, kind protocol.Kind) string {
	return cmp.Or(b.Environments[place.Environment].podTemplate(kind), b.podTemplate(place.Pool))
}

// PodTemplateOrigin says which setting gives a run its template. Unlike the file's path, it is the same on every
// server that has the same bindings.
func (b Bindings) PodTemplateOrigin(place Place, kind protocol.Kind) string {
	switch env := b.Environments[place.Environment]; env.podTemplate(kind) {
	case "":
		return "pool"
	case env.PodTemplate:
		return "environment"
	default:
		return "environment's apply"
	}
}

// PodTemplates lists, in order, every file that is named as a template.
func (b Bindings) PodTemplates() []string {
	files := named(b.PodTemplate)
	for _, p := range b.Pools {
		files = append(files, named(p.PodTemplate)...)
	}
	for _, env := range b.Environments {
		files = append(files, named(env.PodTemplate, env.ApplyPodTemplate)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (b Bindings) podTemplate(pool string) string {
	if pool == "" {
		return b.PodTemplate
	}
	return b.Pools[pool].PodTemplate
}

func (e Environment) podTemplate(kind protocol.Kind) string {
	if kind == protocol.Apply {
		return cmp.Or(e.ApplyPodTemplate, e.PodTemplate)
	}
	return e.PodTemplate
}

// named leaves out what is empty.
func named(values ...string) []string {
	return slices.DeleteFunc(values, func(v string) bool { return v == "" })
}
