package differential

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"stategraph/e2e/differential/model"
)

// totals counts what the seeds of a test have done.
type totals struct {
	mu     sync.Mutex
	counts map[string]int
}

// count lists even what never happens.
func (t *totals) count(what string, happened bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := t.counts[what]
	if happened {
		n++
	}
	t.counts[what] = n
}

func (t *totals) String() string {
	lines := []string{"Totals:"}
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		lines = append(lines, fmt.Sprintf("%6d  %s", t.counts[what], what))
	}
	return strings.Join(lines, "\n")
}

// plan counts a plan that was compared with the stock engine's.
func (t *totals) plan(change model.Change, p plan) {
	t.count("plans", true)
	t.count("plans that change resources", len(p.resources) > 0)
	t.count("plans of fewer resources than the state has", p.scope.Resources < p.scope.Total)
	t.count("plans that leave outputs for later", len(p.scope.Later) > 0)
	for _, feature := range change.Features {
		t.count("with the edit: "+feature, true)
	}
}

// showOnFailure has a test that fails within a case show that case. Defer it.
func (w *world) showOnFailure(before model.Config, changes ...model.Change) {
	if !w.t.Failed() {
		return
	}
	w.t.Logf("The configuration before:\n%s", strings.Join(listing(before), "\n"))
	for _, change := range changes {
		w.t.Logf("A change (%s):\n%s", strings.Join(change.Features, "; "), difference(listing(before), listing(change.Config)))
	}
}

// listing has a line for each block of the native syntax, and for each other file.
func listing(config model.Config) []string {
	lines, files := config.Flags(), config.Files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for block := range strings.SplitSeq(strings.TrimSpace(string(files[name].Data)), "\n}\n\n") {
			lines = append(lines, name+": "+strings.Join(strings.Fields(block), " "))
		}
	}
	return lines
}

// difference marks the lines that only a has with -, and those that only b has with +.
func difference(a, b []string) string {
	var text strings.Builder
	only := func(mark string, these, others []string) {
		for _, line := range these {
			if !slices.Contains(others, line) {
				fmt.Fprintln(&text, mark, line)
			}
		}
	}
	only("-", a, b)
	only("+", b, a)
	return text.String()
}
