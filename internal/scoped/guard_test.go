package scoped

import (
	"strings"
	"testing"

	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/lockmgr"
)

func TestAPlanThatDoesTheUnforeseenIsThrownAway(t *testing.T) {
	// The change edits t.seed, which reads t.context and is read by t.dependent, and removes t.removed.
	r := scope.Request{Config: scope.Graph{Nodes: map[string]scope.Node{}, Pinned: []string{"t.pinned"}}}
	for address, needs := range map[string][]string{
		"t.context": nil, "t.seed": {"t.context"}, "t.dependent": {"t.seed"}, "t.removed": nil, "t.pruned": nil, "t.pinned": nil,
	} {
		r.Config.Nodes[address] = scope.Node{Address: address, Hash: "1", Needs: needs}
		r.Outline.Records = append(r.Outline.Records, scope.Record{Node: r.Config.Nodes[address], Resources: 1})
	}
	r.Config.Nodes["t.seed"] = scope.Node{Address: "t.seed", Hash: "2"}
	delete(r.Config.Nodes, "t.removed")
	r.Outline.Holds = []scope.Hold{{Party: scope.Party{Pull: 1}, Slice: lockmgr.Slice{Scope: []string{"t.pinned"}}}}

	acting := func(address string) share { return share{Findings: scope.Findings{Acting: []string{address}}} }
	for name, c := range map[string]struct {
		mode  scope.Mode
		found share
		want  string
	}{
		"deleting in the scope":    {scope.Changed, share{destroyed: []string{"t.removed", "t.seed[1]", `t.dependent["a"]`}}, ""},
		"deleting what was pruned": {scope.Changed, share{destroyed: []string{"t.removed", "t.pruned[0]"}}, "would destroy t.pruned[0], which"},
		"deleting context":         {scope.Changed, share{destroyed: []string{"t.context"}}, "would destroy t.context"},
		"deleting in a full plan":  {scope.Full, share{destroyed: []string{"t.pruned"}}, ""},
		"drift in what is free":    {scope.Drift, acting("t.pruned"), ""},
		"drift in what is held":    {scope.Drift, acting("t.pinned"), "would change t.pinned"},
	} {
		t.Run(name, func(t *testing.T) {
			r.Mode = c.mode
			err := checkForeseen(must.Get(scope.Choose(r)), c.found)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
