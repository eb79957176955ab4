package model

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing/fstest"

	"stategraph/internal/testkit/must"
)

// Files writes the configuration out.
func (c Config) Files() fstest.MapFS {
	files, elements := fstest.MapFS{}, map[string][]element{}
	write := func(name string, data []byte) {
		if files[name] == nil {
			files[name] = &fstest.MapFile{}
		}
		files[name].Data = append(files[name].Data, data...)
	}
	for _, k := range c.keys() {
		b, p := c.blocks[k], c.places[k]
		if k.is(file, template) {
			write(path.Join(k.dir, fileName(k.id)), []byte(content(b.value)))
			continue
		}
		name := path.Join(k.dir, p.file)
		elements[name] = append(elements[name], c.element(k))
		if b.override.present() {
			name = path.Join(k.dir, overrideFile(p))
			elements[name] = append(elements[name], c.valued(k, b.override))
		}
		if b.tfvars != "" {
			write(tfvarsFile(p), fmt.Appendf(nil, "%s = %q\n", k.name, b.tfvars))
		}
	}
	for name, list := range elements {
		if path.Ext(name) == ".json" {
			write(name, jsonFile(list))
		} else {
			write(name, nativeFile(list))
		}
	}
	return files
}

func overrideFile(p place) string {
	if p.loose {
		return "late_override.tf.json"
	}
	return "override.tf"
}

func tfvarsFile(p place) string {
	if p.loose {
		return "some.auto.tfvars"
	}
	return "terraform.tfvars"
}

// Flags returns the arguments that a plan needs.
func (c Config) Flags() (flags []string) {
	for _, k := range c.keys() {
		if value := c.blocks[k].flag; value != "" {
			flags = append(flags, "-var="+k.name+"="+value)
		}
	}
	return flags
}

// Manifest returns .terraform/modules/modules.json, which is all that an init would make.
func (c Config) Manifest() []byte {
	type record struct{ Key, Source, Dir string }
	records := []record{{}}
	for i := 0; i < len(records); i++ {
		for _, k := range c.keys() {
			if b, parent := c.blocks[k], records[i]; k.is(call) && k.dir == parent.Dir {
				records = append(records, record{strings.TrimPrefix(parent.Key+"."+k.name, "."), sourceFrom(k.dir, b.source), b.source})
			}
		}
	}
	records[0].Dir = "."
	return must.Get(json.Marshal(object{"Modules": records}))
}

func sourceFrom(caller, dir string) string {
	if caller == "" {
		return "./" + dir
	}
	return "../" + path.Base(dir)
}

// valued is a block with only the argument that holds its value.
func (c Config) valued(k key, value expr) element {
	header, name := []string{string(k.kind), k.name}, "value"
	switch k.kind {
	case resource:
		header, name = []string{"resource", string(resource), k.name}, "input"
	case call:
		name = inlet.name
	case local:
		header, name = []string{"locals"}, k.name
	case variable:
		header[0], name = "variable", "default"
	default:
	}
	return element{header: header, arguments: []argument{quoted(name, c.text(k.dir, value)+c.blocks[k].repeat.instance())}, loose: c.places[k].loose}
}

func (c Config) element(k key) element {
	b := c.blocks[k]
	switch k.kind {
	case moved:
		return element{header: []string{"moved"}, arguments: []argument{address("from", b.from), address("to", b.to)}}
	case removed:
		return element{header: []string{"removed"}, arguments: []argument{address("from", b.from)}, lifecycle: []argument{boolean("destroy", false)}}
	default:
	}
	e := c.valued(k, b.value)
	if b.source != "" {
		e.arguments = append(e.arguments, quoted("source", sourceFrom(k.dir, b.source)))
	}
	if b.repeat.argument != "" {
		e.arguments = append(e.arguments, computed(b.repeat.argument, b.repeat.expression()))
	}
	if b.triggersReplace.present() {
		e.arguments = append(e.arguments, quoted("triggers_replace", c.text(k.dir, b.triggersReplace)))
	}
	for _, r := range b.dependsOn {
		e.arguments = append(e.arguments, addresses("depends_on", []string{r.address()}))
	}
	for _, r := range b.replaceTriggeredBy {
		e.lifecycle = append(e.lifecycle, addresses("replace_triggered_by", []string{c.trigger(k.dir, r)}))
	}
	if b.createBeforeDestroy {
		e.lifecycle = append(e.lifecycle, boolean("create_before_destroy", true))
	}
	return e
}
