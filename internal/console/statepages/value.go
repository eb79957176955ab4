package statepages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"stategraph/internal/console"
	"stategraph/internal/graph"
	"stategraph/internal/tfstate"
)

// These keep a page small, whatever a state holds.
const (
	// maxText is in characters.
	maxText = 2000
	// maxMembers is for one collection, and maxDepth for collections within each other.
	maxMembers = 200
	maxDepth   = 12
	// An attribute or an output has up to maxValues, at any depth.
	maxValues = 300
	// maxOpen is how many members a collection may have, and still start unfolded.
	maxOpen = 12
)

// value is an attribute or an output, or part of one, ready to show.
type value struct {
	Name string
	// Kind is masked, omitted, text, literal or collection.
	Kind string
	// Text is a collection's summary.
	Text    string
	Members []value
	// More counts the characters or the members that are left out.
	More int
}

// Open reports whether a collection starts unfolded.
func (v value) Open() bool { return len(v.Members) <= maxOpen }

// attributes are an instance's. Most providers leave dozens unset, which would bury the others.
type attributes struct {
	Set   []value
	Unset []string
	More  int
}

func attributesOf(object []byte) (a attributes) {
	for _, m := range membersOf(gjson.ParseBytes(object)) {
		switch v := unwrap(m.Result); {
		case len(a.Set)+len(a.Unset) == maxMembers:
			a.More++
		case isUnset(v):
			a.Unset = append(a.Unset, m.name)
		default:
			a.Set = append(a.Set, valueOf(m.name, v, 0, new(maxValues)))
		}
	}
	return a
}

func outputOf(o graph.Output) value {
	return valueOf(o.Name, gjson.ParseBytes(o.Value), 0, new(maxValues))
}

// valueOf uses up room, which the values within one attribute share.
func valueOf(name string, v gjson.Result, depth int, room *int) value {
	*room--
	name, _ = console.Clip(name, maxText)
	decoded := decode(v)
	members := membersOf(decoded)
	if len(members) == 0 || depth == maxDepth {
		scalar := scalarOf(v)
		scalar.Name = name
		return scalar
	}
	shown := value{Name: name, Kind: "collection", Text: "{" + strconv.Itoa(len(members)) + "}"}
	if decoded.IsArray() {
		shown.Text = "[" + strconv.Itoa(len(members)) + "]"
	}
	if v.Type == gjson.String {
		shown.Text = "JSON " + shown.Text
	}
	for _, m := range members {
		if *room > 0 && len(shown.Members) < maxMembers {
			shown.Members = append(shown.Members, valueOf(m.name, m.Result, depth+1, room))
		} else {
			shown.More++
		}
	}
	return shown
}

func scalarOf(v gjson.Result) (s value) {
	switch {
	case v.Str == tfstate.Placeholder:
		return value{Kind: "masked", Text: v.Str}
	case v.Str == graph.Omitted:
		return value{Kind: "omitted", Text: v.Str}
	case v.Str != "":
		s = value{Kind: "text", Text: v.Str}
	default:
		s = value{Kind: "literal", Text: v.Raw}
	}
	start, rest := console.Clip(s.Text, maxText)
	s.Text, s.More = start, utf8.RuneCountInString(rest)
	return s
}

type member struct {
	name string
	gjson.Result
}

// membersOf lists a list's items by number, or an object's by name. PostgreSQL returns those by length.
func membersOf(v gjson.Result) (members []member) {
	if v.Type != gjson.JSON {
		return nil
	}
	for key, item := range v.ForEach {
		members = append(members, member{key.String(), item})
	}
	if v.IsObject() {
		slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.name, b.name) })
	}
	return members
}

func isUnset(v gjson.Result) bool {
	return v.Type == gjson.Null || slices.Contains([]string{`""`, "[]", "{}"}, v.Raw)
}

// decode opens a string that holds a JSON document, such as a policy.
func decode(v gjson.Result) gjson.Result {
	if text := strings.TrimSpace(v.Str); (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && isShallow(text) && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return v
}

// isShallow keeps the recursion of a parser in bounds, since a string's nesting has no limit of its own.
func isShallow(text string) bool { return strings.Count(text, "[")+strings.Count(text, "{") <= 10_000 }

// unwrap returns the value of an attribute that has no fixed type, which a state writes beside its type.
func unwrap(attribute gjson.Result) gjson.Result {
	members := membersOf(attribute)
	if len(members) != 2 || members[0].name != "type" || members[1].name != "value" {
		return attribute
	}
	kind := members[0].Result
	if kind.IsArray() {
		kind = kind.Get("0")
	}
	if !slices.Contains([]string{"string", "number", "bool", "list", "set", "map", "object", "tuple"}, kind.Str) {
		return attribute
	}
	return members[1].Result
}
