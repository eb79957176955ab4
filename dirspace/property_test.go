package dirspace_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"stategraph/dirspace"
	"stategraph/internal/testkit/seeded"
	"stategraph/tagquery"
)

// TestMain fixes the seed of the property tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	seeded.Rapid(500)
	os.Exit(m.Run())
}

var someDirs = []string{".", "a", "a/b", "a/b/c", "ab", "b", "b/a", "c"}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func upTo(t *rapid.T, most int, draw func() string) []string {
	list := make([]string, rapid.IntRange(0, most).Draw(t, "count"))
	for i := range list {
		list[i] = draw()
	}
	return list
}

func drawPattern(t *rapid.T) string {
	middle := upTo(t, 2, func() string { return pick(t, "a/", "b/", "*/", "**/", "a*/", "?/", "{a,c}/", "[b-c]/") })
	return pick(t, "", "", "!") + pick(t, "", "${DIR}/", "${DIR}/../") + strings.Join(middle, "") +
		pick(t, "*.tf", "main.*", "m*n.t?", "*", "*.{tf,md}", "${WORKSPACE}.md", "*a*")
}

func TestTriggeringAgreesWithTryingEveryPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Directories draw from one pool, so that they share patterns and exclusions.
		pool := append(upTo(t, 5, func() string { return drawPattern(t) }), "**/*.tf")
		patterns, yaml := map[string][]string{}, "dirs:\n"
		for _, dir := range someDirs {
			patterns[dir] = append(upTo(t, 4, func() string { return pick(t, pool...) }), pick(t, pool...))
			yaml += fmt.Sprintf("  %q: {when_modified: {file_patterns: ['%s']}}\n", dir, strings.Join(patterns[dir], "', '"))
		}
		changed := upTo(t, 8, func() string { return path.Join(pick(t, someDirs...), pick(t, "main.tf", "x.tf", "default.md")) })
		slices.Sort(changed)

		triggered := discover(t, yaml, roots(someDirs...)).Triggered(changed)
		for _, dir := range someDirs {
			triggers := func(file string) bool { return naiveTriggers(patterns[dir], dir, file) }
			file, got := triggered[key(dir)]
			if want := slices.ContainsFunc(changed, triggers); got != want || (got && !triggers(file)) {
				t.Fatalf("%s with %q and changes %q: triggered %v by %q, want %v", dir, patterns[dir], changed, got, file, want)
			}
		}
	})
}

func naiveTriggers(patterns []string, dir, file string) bool {
	included := false
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		glob := path.Clean(strings.NewReplacer("${DIR}", dir, "${WORKSPACE}", "default").Replace(pattern))
		for strings.Contains(glob, "**/**/") {
			glob = strings.ReplaceAll(glob, "**/**/", "**/")
		}
		if doublestar.MatchUnvalidated(glob, file) {
			if excludes {
				return false
			}
			included = true
		}
	}
	return included
}

func drawQuery(t *rapid.T, depth int) string {
	atom := func() string {
		dir := pick(t, someDirs...)
		word := pick(t, "dir:"+dir, "dir:"+dir, `"dir:`+dir+`"`, "red", "r*", "dir:a/**", "dir:*/a", "dir:a*", "stack_name:s1", "stack_name:group",
			"relative_dir:..", "relative_dir:../b", "'relative_dir:b'", "relative_dir:*", "dir~b/c", "(c IN dir)", "(id in outputs:"+dir+")", `'o\r'`)
		if depth > 0 && rapid.IntRange(0, 4).Draw(t, "nest") == 0 {
			word = "(" + drawQuery(t, depth-1) + ")"
		}
		return word
	}
	return atom() + strings.Join(upTo(t, 3, func() string {
		return pick(t, " or ", " OR ", " and ", " ", " and not ", " not ") + atom()
	}), "")
}

// relation[a][b] holds where b comes after a.
type relation [][]bool

func newRelation(size int, holds func(a, b int) bool) relation {
	r := make(relation, size)
	for a := range r {
		for b := range size {
			r[a] = append(r[a], holds(a, b))
		}
	}
	for via := range r {
		for a := range r {
			for b := range r {
				r[a][b] = r[a][b] || (r[a][via] && r[via][b])
			}
		}
	}
	return r
}

// model is a random repository. Its stacks are s0 to s3, of which s0 and s1 form a group.
type model struct {
	stack   []int // by place in someDirs
	red     []bool
	depends []string
	prune   []bool
	rules   map[string]*[4][4]bool // by rule, earlier stack and later stack
}

func drawModel(t *rapid.T) (m model, yaml string) {
	yaml = "dirs:\n"
	for i, dir := range someDirs {
		m.stack = append(m.stack, rapid.IntRange(0, 3).Draw(t, "stack"))
		m.red = append(m.red, rapid.Bool().Draw(t, "red"))
		m.prune, m.depends = append(m.prune, false), append(m.depends, "")
		tags, when := fmt.Sprintf("in%d", m.stack[i]), ""
		if m.red[i] {
			tags += ", red, or"
		}
		if rapid.IntRange(0, 2).Draw(t, "depends") == 2 {
			m.depends[i], m.prune[i] = pick(t, "", "not dir:"+dir+" ")+drawQuery(t, 2), rapid.Bool().Draw(t, "prune")
			when = fmt.Sprintf("depends_on: {tag_query: %q, prune_on_no_change: %v}", m.depends[i], m.prune[i])
		}
		yaml += fmt.Sprintf("  %q: {tags: [%s], when_modified: {%s}}\n", dir, tags, when)
	}

	m.rules = map[string]*[4][4]bool{"plan_after": {}, "apply_after": {}, "modified_by": {}}
	yaml += "stacks:\n  names:\n    group: {stacks: [s0, s1]}\n"
	for later := range 4 {
		var rules []string
		for _, rule := range []string{"plan_after", "apply_after", "modified_by"} {
			var names []string
			for earlier := range later {
				if rapid.IntRange(0, 4).Draw(t, rule) < 4 {
					continue
				}
				name := fmt.Sprintf("s%d", earlier)
				if m.rules[rule][earlier][later] = true; earlier == 1 && rapid.Bool().Draw(t, "group") {
					name, m.rules[rule][0][later] = "group", true
				}
				names = append(names, name)
			}
			rules = append(rules, rule+": ["+strings.Join(names, ", ")+"]")
		}
		yaml += fmt.Sprintf("    s%d: {tag_query: in%[1]d, rules: {%s}}\n", later, strings.Join(rules, ", "))
	}
	return m, yaml
}

func (m model) dependsOn(t *rapid.T, earlier, later int) bool {
	query, err := tagquery.Parse(m.depends[later])
	if err != nil {
		t.Fatal(err)
	}
	tags := []string{"dir:" + someDirs[earlier], fmt.Sprintf("stack_name:s%d", m.stack[earlier])}
	if m.red[earlier] {
		tags = append(tags, "red", "or")
	}
	if m.stack[earlier] < 2 {
		tags = append(tags, "stack_name:group")
	}
	return !query.IsEmpty() && query.Match(tagquery.Subject{Dir: someDirs[earlier], Tags: tags, From: someDirs[later]})
}

// relate compares every pair of directories by the given stack rules and, if asked, by depends_on.
func (m model) relate(t *rapid.T, withDependsOn bool, rules ...string) relation {
	stacks := newRelation(4, func(a, b int) bool {
		return slices.ContainsFunc(rules, func(rule string) bool { return m.rules[rule][a][b] })
	})
	return newRelation(len(someDirs), func(a, b int) bool {
		return stacks[m.stack[a]][m.stack[b]] || (withDependsOn && m.dependsOn(t, a, b))
	})
}

func TestLayeringAgreesWithComparingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, yaml := drawModel(t)
		catalog, err := dirspace.Discover(parse(t, yaml), roots(someDirs...), dirspace.Options{})
		waits, hasCycle := m.relate(t, true, "plan_after", "apply_after"), false
		for i := range waits {
			hasCycle = hasCycle || waits[i][i]
		}
		if hasCycle != (err != nil) {
			t.Fatalf("%s\ngot error %v, want a cycle: %v", yaml, err, hasCycle)
		}
		if hasCycle {
			return
		}

		changedDirs := upTo(t, 4, func() string { return pick(t, someDirs...) })
		triggers, follows, applies := m.relate(t, true, "modified_by"), m.relate(t, true, "plan_after"), m.relate(t, false, "apply_after")
		var selected []int
		var changed []string
		for b, dir := range someDirs {
			direct, reached := slices.Contains(changedDirs, dir), false
			for a, earlier := range someDirs {
				reached = reached || (triggers[a][b] && slices.Contains(changedDirs, earlier))
				if catalog.Follows(key(dir), key(earlier)) != follows[a][b] || catalog.AppliesAfter(key(dir), key(earlier)) != applies[a][b] {
					t.Fatalf("%s\n%s after %s: want Follows %v and AppliesAfter %v", yaml, dir, earlier, follows[a][b], applies[a][b])
				}
			}
			if direct {
				changed = append(changed, dir+"/main.tf")
			}
			if direct || (reached && !m.prune[b]) {
				selected = append(selected, b)
			}
		}
		if got, want := layout(catalog.Select(changed, nil)), naiveLayout(selected, follows, applies); got != want {
			t.Fatalf("%s\n%q selects %q, want %q", yaml, changed, got, want)
		}
	})
}

func TestSelectingByOutputsAgreesWithRewritingTheQueries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawModel(t)
		for _, rule := range m.rules {
			*rule = [4][4]bool{}
		}
		fired := map[string]bool{}
		for _, dir := range someDirs {
			fired["id in outputs:"+dir], fired["ip in outputs:"+dir] = rapid.Bool().Draw(t, "id"), rapid.Bool().Draw(t, "ip")
		}

		// Each directory names only earlier ones, so there is no cycle. In quiet, what has not fired matches nothing.
		quiet, yaml := m, "dirs:\n"
		quiet.depends = make([]string, len(someDirs))
		for i, dir := range someDirs {
			m.depends[i] = ""
			if i > 0 {
				m.depends[i], quiet.depends[i] = drawOutputsQuery(t, someDirs[:i], fired, 2)
			}
			yaml += fmt.Sprintf("  %q: {when_modified: {depends_on: {tag_query: %q, prune_on_no_change: %v}}}\n", dir, m.depends[i], m.prune[i])
		}

		changedDirs := append(upTo(t, 2, func() string { return pick(t, someDirs...) }), ".")
		triggers := quiet.relate(t, true)
		var selected []int
		var also []dirspace.Key
		for b, dir := range someDirs {
			reached := slices.ContainsFunc(changedDirs, func(a string) bool { return triggers[slices.Index(someDirs, a)][b] })
			if slices.Contains(changedDirs, dir) {
				selected, also = append(selected, b), append(also, key(dir))
			} else if reached && !m.prune[b] {
				selected = append(selected, b)
			}
		}
		got := layout(discover(t, yaml, roots(someDirs...)).SelectByOutputs(nil, also, func(producer dirspace.Key, output string) bool {
			return fired[output+" in outputs:"+producer.Dir]
		}))
		if want := naiveLayout(selected, m.relate(t, true), m.relate(t, false)); got != want {
			t.Fatalf("%s\n%q with %v selects %q, want %q", yaml, changedDirs, fired, got, want)
		}
	})
}

// drawOutputsQuery returns a query over dirs, and the same with a tag that nothing has for each output that has not fired.
func drawOutputsQuery(t *rapid.T, dirs []string, fired map[string]bool, depth int) (query, quiet string) {
	if depth > 0 && rapid.Bool().Draw(t, "nest") {
		a, quietA := drawOutputsQuery(t, dirs, fired, depth-1)
		b, quietB := drawOutputsQuery(t, dirs, fired, depth-1)
		joint := pick(t, " or ", " or ", " and ", " ", " and not ")
		if joint == " and not " {
			quietB = b
		}
		return "(" + a + ")" + joint + "(" + b + ")", "(" + quietA + ")" + joint + "(" + quietB + ")"
	}
	atom := pick(t, "id in outputs:", "ip in outputs:", "dir:") + pick(t, dirs...)
	if has, isOutput := fired[atom]; isOutput && !has {
		return atom, "nothing"
	}
	return atom, atom
}

// naiveLayout peels off, again and again, all that follow nothing left, and apply after nothing that stays.
func naiveLayout(left []int, follows, applies relation) string {
	var layers []string
	for len(left) > 0 {
		var ready []string
		var waiting []int
		blocked := func(b int) bool { return slices.ContainsFunc(left, func(a int) bool { return follows[a][b] }) }
		for _, b := range left {
			if blocked(b) || slices.ContainsFunc(left, func(a int) bool { return applies[a][b] && blocked(a) }) {
				waiting = append(waiting, b)
			} else {
				ready = append(ready, someDirs[b])
			}
		}
		layers, left = append(layers, strings.Join(ready, " ")), waiting
	}
	return strings.Join(layers, " | ")
}

// A stack's query is narrowed by an index, which must lose no match. With no cycles to end a draw early,
// this tries many more queries than the test above.
func TestStackQueriesAgreeWithMatchingEachDirspace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := pick(t, "", "not ") + drawQuery(t, 2)
		yaml := fmt.Sprintf("dirs: {'a/**': {tags: [red]}, b: {tags: [or]}}\nstacks: {names: {hit: {tag_query: %q}}}", source)
		cfg := parse(t, yaml)
		for _, s := range discover(t, yaml, roots(someDirs...)).All() {
			tags := slices.DeleteFunc(slices.Clone(s.Tags), func(tag string) bool { return strings.HasPrefix(tag, "stack_name:") })
			if want := cfg.Stacks[0].TagQuery.Match(tagquery.Subject{Dir: s.Dir, Tags: tags}); want != (s.Stack == "hit") {
				t.Fatalf("%s is in stack %s, but %q matches: %v", s.Dir, s.Stack, source, want)
			}
		}
	})
}
