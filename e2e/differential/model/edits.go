package model

import (
	"slices"
	"strings"
)

// edit is one sort of change. apply reports whether the draft had a place for it.
type edit struct {
	name   string
	weight int
	apply  func(*draft) bool
}

var allEdits = slices.Concat(values, features, removals)

// newReader adds a dependent that a change to the draft's focus has never heard of.
var newReader = edit{"new reader of the other change", 1, func(d *draft) bool {
	k, _ := d.pick(func(k key, _ block) bool { return k.dir != "" || !k.is(output, moved, removed) })
	b := block{rank: (1 + d.blocks[k].rank) / 2, value: d.literal()}
	if k.dir != "" {
		b.source = k.dir
		d.put(d.newKey("", call), b)
	} else {
		b.value.refs = []ref{d.refTo(k)}
		d.put(d.newKey("", resource), b)
	}
	return true
}}

// values change what a block says, and no edge.
var values = []edit{
	{"resource's input", 5, reword(resource)},
	{"module's argument", 1, reword(call)},
	{"local's value", 2, reword(local)},
	{"output's value", 1, reword(output)},
	{"variable's default", 2, reword(variable)},
	{"file's text", 3, reword(file)},
	{"template's text", 1, reword(template)},
	{"layout", 2, relayOut},
	{"new resource", 3, adding(resource)},
	{"new local or variable", 1, func(d *draft) bool { return adding(oneOf(d.Generator, local, variable))(d) }},
	{"new module call", 1, adding(call)},
	{"new output", 1, func(d *draft) bool { d.add("", output); return true }},
	{"new gathering output", 1, (*draft).addGatherer},
}

// features bring the language's features into use, and out of it. They also shape the first configuration.
var features = []edit{
	{"new reference", 4, changing(ofKind(resource, call, local, output), func(d *draft, k key, b *block) bool {
		return extend(&b.effective().refs, d.valueTarget(k, b.rank))
	})},
	{"file()", 2, reading(file)},
	{"templatefile()", 1, reading(template)},
	{"tfvars", 2, changing(isRootVariable, func(d *draft, _ key, b *block) bool { b.tfvars = d.toggled(b.tfvars); return true })},
	{"-var", 2, changing(isRootVariable, func(d *draft, _ key, b *block) bool { b.flag = d.toggled(b.flag); return true })},
	{"count", 2, repeating(count)},
	{"for_each", 2, repeating(forEach)},
	{"depends_on", 2, changing(ofKind(resource, call, output), func(d *draft, k key, b *block) bool {
		return toggle(&b.dependsOn, d.target(k, b.rank, resource, call))
	})},
	{"replace_triggered_by", 3, changing(ofKind(resource), func(d *draft, k key, b *block) bool {
		return toggle(&b.replaceTriggeredBy, d.target(k, b.rank, resource))
	})},
	{"triggers_replace", 3, changing(ofKind(resource), func(d *draft, k key, b *block) bool {
		b.triggersReplace = expr{d.word(), d.valueTarget(k, b.rank)}
		return true
	})},
	{"create_before_destroy", 2, changing(ofKind(resource), func(_ *draft, _ key, b *block) bool {
		b.createBeforeDestroy = !b.createBeforeDestroy
		return true
	})},
	{"override file", 2, changing(ofKind(resource, call, local, output), func(d *draft, k key, b *block) bool {
		if b.override.present() {
			b.override = expr{}
		} else {
			b.override = expr{d.word(), d.valueTarget(k, b.rank)}
		}
		return true
	})},
}

// changing edits one block that fits.
func changing(fits func(key, block) bool, change func(*draft, key, *block) bool) func(*draft) bool {
	return func(d *draft) bool {
		k, found := d.pick(fits)
		b := d.blocks[k]
		if !found || !change(d, k, &b) {
			return false
		}
		d.blocks[k] = b
		return true
	}
}

func isRootVariable(k key, _ block) bool { return k.dir == "" && k.is(variable) }

func reword(of kind) func(*draft) bool {
	return changing(ofKind(of), func(d *draft, _ key, b *block) bool {
		b.effective().word = d.word()
		return true
	})
}

func relayOut(d *draft) bool {
	for range 3 {
		k, _ := d.pick(func(k key, _ block) bool { return !k.is(file, template) })
		d.places[k] = d.place()
	}
	return true
}

// adding puts a new block in the module of one that there is.
func adding(of kind) func(*draft) bool {
	return func(d *draft) bool {
		beside, _ := d.pick(func(k key, _ block) bool { return of != call || !strings.HasPrefix(k.dir, inner) })
		d.add(beside.dir, of)
		return true
	}
}

// reading has a block read a new file, or one that another reads too.
func reading(of kind) func(*draft) bool {
	return changing(ofKind(resource, call, local), func(d *draft, k key, b *block) bool {
		refs := d.target(k, b.rank, of)
		if refs == nil || d.oneIn(2) {
			refs = []ref{d.refTo(d.add(k.dir, of))}
		}
		return extend(&b.effective().refs, refs)
	})
}

func repeating(argument string) func(*draft) bool {
	fits := func(k key, b block) bool {
		return k.is(resource, call) && (b.repeat.argument == "" || b.repeat.argument == argument)
	}
	return changing(fits, func(d *draft, k key, b *block) bool {
		b.repeat = repeat{argument: argument, size: oneOf(d.Generator, 0, 1, 2, 2, 3)}
		// A called module's variable may be unknown until the apply.
		if k.dir == "" && d.oneIn(3) {
			b.repeat.by = d.target(k, b.rank, variable)
		}
		return true
	})
}

// toggled gives an optional value that is absent a word. One that is present gets another, or none.
func (d *draft) toggled(value string) string {
	if value != "" && d.oneIn(2) {
		return ""
	}
	return d.word()
}

func extend(list *[]ref, more []ref) bool {
	*list = slices.Concat(*list, more)
	return len(more) > 0
}

func toggle(list *[]ref, refs []ref) bool {
	if len(*list) > 0 {
		refs = nil
	} else if len(refs) == 0 {
		return false
	}
	*list = refs
	return true
}
