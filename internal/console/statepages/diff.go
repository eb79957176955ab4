package statepages

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"stategraph/internal/console"
	"stategraph/internal/graph"
)

const (
	// maxLines is for one instance.
	maxLines = 100
	// leadIn is how many bytes are kept before the first difference of two long texts.
	leadIn = 200
)

// diff is a change, ready to show.
type diff struct {
	graph.Diff
	Lines []line
	More  int
}

// line is one value that differs. A side on which it is unset is nil.
type line struct {
	Path          string
	Before, After *value
}

// IsOutput tells an output, which has no page of its own, from an instance.
func (d diff) IsOutput() bool { return strings.HasPrefix(d.Address, "output.") }

func diffOf(of graph.Diff) diff {
	d := diff{Diff: of}
	eachPair(gjson.ParseBytes(of.Before), gjson.ParseBytes(of.After), func(name string, before, after gjson.Result) {
		found := len(d.Lines) + d.More
		before, after = unwrap(before), unwrap(after)
		d.compare(name, before, after, 0)
		// The store has said that it differs, so the difference is masked, omitted, or in the layout of a document.
		if len(d.Lines)+d.More == found && !isUnset(before) && !isUnset(after) {
			d.add(name, before, after)
		}
	})
	return d
}

func (d *diff) compare(path string, before, after gjson.Result, depth int) {
	if before.Raw == after.Raw {
		return
	}
	a, b := decode(before), decode(after)
	lists, objects := within(a, b, gjson.Result.IsArray), within(a, b, gjson.Result.IsObject)
	switch {
	case depth == maxDepth || !lists && !objects:
		// A provider's unset attributes are noise, unless one of them was set to something else that is empty.
		if depth > 0 && before.Exists() && after.Exists() || !isUnset(before) || !isUnset(after) {
			d.add(path, before, after)
		}
	case lists:
		d.compareLists(path, a.Array(), b.Array(), depth)
	default:
		eachPair(a, b, func(name string, before, after gjson.Result) { d.compare(path+step(name), before, after, depth+1) })
	}
}

// within reports whether two values can be compared member by member: each is one kind of collection, or null.
func within(a, b gjson.Result, is func(gjson.Result) bool) bool {
	return (is(a) || is(b)) && (is(a) || a.Type == gjson.Null) && (is(b) || b.Type == gjson.Null)
}

// compareLists first sets aside the common end, so that one new item does not seem to change all that follow it.
func (d *diff) compareLists(path string, before, after []gjson.Result, depth int) {
	for len(before) > 0 && len(after) > 0 && before[len(before)-1].Raw == after[len(after)-1].Raw {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	size := max(len(before), len(after))
	before, after = append(before, make([]gjson.Result, size-len(before))...), append(after, make([]gjson.Result, size-len(after))...)
	for n := range size {
		d.compare(path+"["+strconv.Itoa(n)+"]", before[n], after[n], depth+1)
	}
}

// eachPair visits the members that either of two objects has, by name.
func eachPair(before, after gjson.Result, visit func(name string, before, after gjson.Result)) {
	a, b := before.Map(), after.Map()
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		visit(name, a[name], b[name])
	}
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\d_-]*$`)

// step spells the way into an object's member.
func step(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + strconv.Quote(name) + "]"
}

func (d *diff) add(path string, before, after gjson.Result) {
	if len(d.Lines) == maxLines {
		d.More++
		return
	}
	before.Str, after.Str = fromDifference(before.Str, after.Str)
	if readAlike(before, after) {
		before, after = quoted(before), quoted(after)
	}
	path, _ = console.Clip(path, maxText)
	d.Lines = append(d.Lines, line{Path: path, Before: sideOf(before), After: sideOf(after)})
}

// readAlike reports whether a page would hide how two values differ: in their types, in the space around them, or in
// characters that do not print.
func readAlike(a, b gjson.Result) bool {
	seen := func(v gjson.Result) string {
		return strings.TrimSpace(strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) || r == '\n' || r == '\t' {
				return r
			}
			return -1
		}, cmp.Or(v.Str, v.Raw)))
	}
	return a.Raw != b.Raw && seen(a) == seen(b)
}

// quoted spells a string out, and leaves any other value as it is.
func quoted(v gjson.Result) gjson.Result {
	if v.Str != "" {
		v.Str = strconv.Quote(v.Str)
	}
	return v
}

func sideOf(v gjson.Result) *value {
	if v.Type == gjson.Null {
		return nil
	}
	return new(scalarOf(v))
}

// fromDifference skips the common start of two texts, if that is so long that it would push their difference out of sight.
func fromDifference(a, b string) (string, string) {
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common < maxText-leadIn {
		return a, b
	}
	start := common - leadIn
	for !utf8.RuneStart(a[start]) {
		start++
	}
	return "…" + a[start:], "…" + b[start:]
}
