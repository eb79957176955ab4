package model

import (
	"fmt"
	"strconv"
	"strings"
)

// forms is a multiple of the number of ways to write each part of a reference.
const forms = 36

func nth(form int, ways ...string) string { return ways[form%len(ways)] }

// text writes an expression of the module in dir as the inside of a string template.
func (c Config) text(dir string, e expr) string {
	parts := []string{e.word}
	for _, r := range e.refs {
		parts = append(parts, "${"+c.read(dir, r)+"}")
	}
	return strings.Join(parts, "-")
}

// read writes an expression for the value of what a reference names.
func (c Config) read(dir string, r ref) string {
	switch r.kind {
	case resource:
		// An input is known in a plan, an output changes with it but is not known, and an id changes only in a replacement.
		return c.readInstances(dir, r, nth(r.form/3, "input", "input", "output", "id"))
	case call:
		return c.readInstances(dir, r, outlet.name)
	case file:
		constant := `file("${path.module}/%s")`
		return fmt.Sprintf(nth(r.form, constant, constant, constant, constant,
			`file("${path.module}/${substr(var.in, 0, 0)}%s")`,
			`join("", [for f in fileset(path.module, "%s") : file("${path.module}/${f}")])`), fileName(r.id))
	case template:
		return fmt.Sprintf(`templatefile("${path.module}/%s", { dir = path.module })`, fileName(r.id))
	default:
		return r.address()
	}
}

func (c Config) readInstances(dir string, r ref, attribute string) string {
	format, each := "%s.%s", `join("+", [for i in %s : i.%s])`
	switch c.blocks[key{dir, r.id}].repeat.argument {
	case count:
		format = nth(r.form, each, `join("+", %s[*].%s)`, `try(%s[0].%s, "none")`)
	case forEach:
		format = nth(r.form, each, `join("+", values(%s)[*].%s)`, `try(%s["a"].%s, "none")`)
	}
	return fmt.Sprintf(format, r.address(), attribute)
}

// trigger writes an element of replace_triggered_by.
func (c Config) trigger(dir string, r ref) string {
	if c.blocks[key{dir, r.id}].repeat.argument != "" {
		return r.address()
	}
	return r.address() + nth(r.form, "", ".input", ".id")
}

func (r repeat) expression() string {
	size := strconv.Itoa(r.size)
	if len(r.by) > 0 {
		size = fmt.Sprintf("length(%s) %% 3", r.by[0].address())
	}
	if r.argument == forEach {
		return `toset(slice(["a", "b", "c"], 0, ` + size + `))`
	}
	return size
}

// instance tells the values of a block's instances apart.
func (r repeat) instance() string {
	return map[string]string{count: "@${count.index}", forEach: "@${each.key}"}[r.argument]
}

func fileName(i id) string { return "files/" + i.name + ".txt" }

// content is the text of a file or a template.
func content(e expr) string {
	parts := []string{e.word}
	for _, r := range e.refs {
		parts = append(parts, `${file("${dir}/`+fileName(r.id)+`")}`)
	}
	return strings.Join(parts, "-")
}
