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

// mark is a tree of the paths that pass through a value.
type mark struct {
	// ends is true if one ends there.
	ends bool
	// named is true if one goes on by something other than an index.
	named bool
	below map[string]*mark
}

func (m *mark) add(p Path) {
	for _, key := range p {
		if m.below == nil {
			m.below = map[string]*mark{}
		}
		if m.below[key] == nil {
			_, notIndex := strconv.Atoi(key)
			m.below[key], m.named = &mark{}, m.named || key != Any && notIndex != nil
		}
		m = m.below[key]
	}
	m.ends = true
}

// addMarked adds an instance's sensitive_attributes. A step that is not understood ends its path, so that all of the
// value before it is masked.
func (m *mark) addMarked(r *Resource, i *Instance) {
	for _, steps := range gjson.Parse(i.marks).Array() {
		var path Path
		for _, s := range steps.Array() {
			key, _ := dynamic(s.Get("value"))
			if key.Type != gjson.String && key.Type != gjson.Number {
				break
			}
			path = append(path, key.String())
		}
		m.add(path)
		// The engines copy this resource's input to its output, but not the marks.
		if r.Type == "terraform_data" && len(path) > 0 && path[0] == "input" {
			m.add(slices.Concat(Path{"output"}, path[1:]))
		}
	}
}

// marks are those that may mean a value. There are several where a path can be read in more than one way.
type marks []*mark

// whole marks all of a value.
var whole = marks{{ends: true}}

// cover reports whether all of a value is sensitive. So it is if a path goes on into a value that has no such parts.
func (ms marks) cover(v gjson.Result) bool {
	return slices.ContainsFunc(ms, func(m *mark) bool { return m.ends || v.Type != gjson.JSON || v.IsArray() && m.named })
}

// at returns the marks of one member of a value.
func (ms marks) at(key string) (inner marks) {
	for _, m := range ms {
		inner = inner.with(m.below[key]).with(m.below[Any])
	}
	return inner
}

// within returns the marks of a dynamic value, whose paths do not name its wrapper. The wrapper may also be an
// object that just has its two keys.
func (ms marks) within(value gjson.Result) marks {
	inner := ms.at("value")
	for _, m := range ms {
		if onlyType := len(m.below) == 1 && m.below["type"] != nil; value.Type == gjson.JSON || !onlyType {
			inner = inner.with(m)
		}
	}
	return inner
}

func (ms marks) with(m *mark) marks {
	if m == nil || slices.Contains(ms, m) {
		return ms
	}
	return append(ms, m)
}
