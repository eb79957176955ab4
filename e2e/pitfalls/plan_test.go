//go:build system

package pitfalls

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
)

// printed is what an engine says of a plan.
type printed struct {
	t    *testing.T
	text string
}

// heading is the line with which either engine begins each change.
var heading = regexp.MustCompile(`(?m)^ {1,2}# (\S+)( \(deposed object \w+\))? (?:is tainted, so (?:it )?)?(?:will be |must be |will |has )(\w+)`)

var verbs = map[string]string{
	"created": "create", "updated": "update", "replaced": "replace", "destroyed": "destroy", "read": "read", "imported": "import", "moved": "move",
	"removed": "forget", "no": "forget",
}

// short leaves the usual type out of an address.
func short(address string) string { return strings.Replace(address, "terraform_data.", "", 1) }

// does ends the test unless these are the plan's actions, as in "update a", in any order.
func (p printed) does(want ...string) {
	p.t.Helper()
	var got []string
	for _, match := range heading.FindAllStringSubmatch(p.text, -1) {
		verb, isAction := verbs[match[3]]
		if match[2] != "" {
			verb += " deposed"
		}
		if isAction {
			got = append(got, verb+" "+short(match[1]))
		}
	}
	same(p.t, "actions", got, want, p.text)
}

// same ends the test unless two lists have the same members.
func same(t *testing.T, what string, got, want []string, evidence string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Fatalf("the %s (-want +got):\n%s\n%s", what, diff, evidence)
	}
}

// plan is one that Stategraph has saved.
type plan struct {
	printed
	scope.Summary
	root *root
	file string
}

func (r *root) plan(args ...string) plan {
	r.T.Helper()
	p := plan{root: r, file: filepath.Join(r.Home, unique("plan"))}
	p.printed = printed{r.T, r.SG(append([]string{"plan", "--why", "--out", p.file}, args...)...)}
	shown := struct{ Scope *scope.Summary }{&p.Summary}
	must.Do(json.Unmarshal([]byte(r.SG("tf", "show", "--json", p.file)), &shown))
	return p
}

// does is that of printed, for a plan that must also have been pruned.
func (p plan) does(want ...string) plan {
	p.t.Helper()
	p.printed.does(want...)
	if p.Slice.Whole || slices.Contains(slices.Concat(p.Slice.Scope, p.Slice.Context), "terraform_data.bystander") {
		p.t.Fatalf("the plan covers more than its change:\n%s", p.text)
	}
	return p
}

// writes ends the test unless these nodes are the scope.
func (p plan) writes(want ...string) plan {
	p.t.Helper()
	same(p.t, "scope", shortened(p.Slice.Scope), want, p.text)
	return p
}

// reads ends the test unless these nodes are the context.
func (p plan) reads(want ...string) plan {
	p.t.Helper()
	same(p.t, "context", shortened(p.Slice.Context), want, p.text)
	return p
}

func shortened(addresses []string) (names []string) {
	for _, address := range addresses {
		names = append(names, short(address))
	}
	return names
}

func (p plan) apply() string {
	p.t.Helper()
	return p.root.SG("apply", p.file)
}

// isRefused ends the test unless an apply is turned down in some words, with the state left as it was.
func (p plan) isRefused(pattern string) {
	p.t.Helper()
	before := p.root.export()
	p.root.Refuses("nothing was applied: .*"+pattern, "apply", p.file)
	if diff := cmp.Diff(before, p.root.export()); diff != "" {
		p.t.Fatalf("a refused plan changed the state:\n%s", diff)
	}
}
