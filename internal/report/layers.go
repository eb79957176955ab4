package report

import (
	"fmt"
	"slices"
	"strings"

	"stategraph/dirspace"
	"stategraph/internal/change"
	"stategraph/internal/progress"
)

func (o Outlook) byLayer() (layers [][]*progress.Standing) {
	for _, s := range o.Board.Where(func(s *progress.Standing) bool { return s.Kind == change.Root }) {
		if n := len(layers); n == 0 || layers[n-1][0].Layer != s.Layer {
			layers = append(layers, nil)
		}
		layers[len(layers)-1] = append(layers[len(layers)-1], s)
	}
	return layers
}

// layers shows each layer, with what is done and what waits for what. One layer needs no such picture.
func (o Outlook) layers() []string {
	layers := o.byLayer()
	if len(layers) < 2 {
		return nil
	}

	lines := []string{"**Layers**"}
	var open []*progress.Standing // the nearest earlier layer's that has any
	for i, layer := range layers {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, o.layer(layer, open)))
		if own := slices.DeleteFunc(slices.Clone(layer), func(s *progress.Standing) bool { return !s.Open() }); len(own) > 0 {
			open = own
		}
	}
	return []string{strings.Join(lines, "\n")}
}

func (o Outlook) layer(layer, ahead []*progress.Standing) string {
	var states []string
	keys := map[string][]dirspace.Key{}
	for _, s := range layer {
		state := o.state(s, ahead, len(layer) <= listed)
		if keys[state] == nil {
			states = append(states, state)
		}
		keys[state] = append(keys[state], s.Key)
	}
	for i, state := range states {
		states[i] = names(keys[state]) + ": " + state
	}
	return strings.Join(states, "; ")
}

// inPlay reports whether layers let a dirspace be worked on. They do not hold back a destroy.
func (o Outlook) inPlay(s *progress.Standing) bool { return o.Board.Reached(s) || s.Destroys() }

var phases = map[progress.Phase]string{
	progress.Unplanned: "not planned", progress.Planning: "being planned", progress.PlanFailed: "❌ the plan failed",
	progress.PlanCancelled: "the plan was cancelled", progress.PlanStale: "the plan is stale", progress.NoChanges: "no changes",
	progress.Ready: "planned", progress.Applying: "being applied", progress.ApplyLost: "❓ outcome unknown", progress.ApplyFailed: "❌ the apply failed",
}

// state says where a dirspace stands. With detail, one that waits names its own dependencies rather than all ahead of it.
func (o Outlook) state(s *progress.Standing, ahead []*progress.Standing, detail bool) string {
	switch {
	case s.Applied:
		return "✅ applied"
	case s.Settled:
		return "✅ nothing to apply"
	case s.Conditional && o.Board.Reached(s) && s.Phase == progress.Unplanned:
		return "✅ skipped, since the outputs that it depends on did not change"
	case o.inPlay(s):
		return phases[s.Phase]
	}
	if detail {
		if own := slices.DeleteFunc(slices.Clone(ahead), func(a *progress.Standing) bool { return !o.Change.Order.Follows(s.Key, a.Key) }); len(own) > 0 {
			ahead = own
		}
	}
	waits := "waits for " + names(progress.Keys(ahead))
	if s.Conditional {
		waits += ", and runs only if an output that it depends on changes"
	}
	return waits
}
