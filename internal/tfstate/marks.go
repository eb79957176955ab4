package tfstate

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// Path leads from an instance's attributes to a value, by names, keys and indices.
type Path []string

// Any is the step of a Path that stands for every key or index.
const Any = "*"

// marks holds the rest of each path that passes through a value. An empty one ends there.
type marks []Path

// marksOf reads an instance's sensitive_attributes. A step that it does not understand ends the path, so that all
// of the value before it is masked.
func marksOf(r *Resource, i *Instance) marks {
	var all marks
	for _, steps := range gjson.Parse(i.marks).Array() {
		var path Path
		for _, s := range steps.Array() {
			key, _ := dynamic(s.Get("value"))
			if key.Type != gjson.String && key.Type != gjson.Number {
				break
			}
			path = append(path, key.String())
		}
		all = append(all, path)
		// The engines copy this resource's input to its output, but not the marks.
		if r.Type == "terraform_data" && len(path) > 0 && path[0] == "input" {
			all = append(all, slices.Concat(Path{"output"}, path[1:]))
		}
	}
	return all
}

// cover reports whether all of a value is sensitive. So it is if a path goes on into a value that has no such parts.
func (m marks) cover(v gjson.Result) bool {
	return slices.ContainsFunc(m, func(p Path) bool {
		if len(p) == 0 || v.Type != gjson.JSON {
			return true
		}
		_, err := strconv.Atoi(p[0])
		return v.IsArray() && p[0] != Any && err != nil
	})
}

// at returns the marks of one member of a value.
func (m marks) at(key string) marks {
	var inner marks
	for _, p := range m {
		if len(p) > 0 && (p[0] == key || p[0] == Any) {
			inner = append(inner, p[1:])
		}
	}
	return inner
}

// within returns the marks of a dynamic value, whose paths do not name its wrapper.
func (m marks) within(value gjson.Result) marks {
	if value.Type == gjson.JSON {
		return m
	}
	// It may be an object that just has the wrapper's two keys, and a path to one of them does not cover the other.
	return slices.DeleteFunc(slices.Clone(m), func(p Path) bool { return len(p) > 0 && p[0] == "type" })
}
