package scope_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"stategraph/internal/scope"
	"stategraph/lockmgr"
)

// config reads nodes written as "ADDRESS=HASH NEED...". A bare name is a resource.
func config(lines ...string) scope.Graph {
	g := scope.Graph{Nodes: map[string]scope.Node{}}
	for _, line := range lines {
		words := strings.Fields(line)
		address, hash, _ := strings.Cut(words[0], "=")
		g.Nodes[address] = scope.Node{Address: address, Hash: hash, Needs: slices.Sorted(slices.Values(words[1:]))}
	}
	return g
}

// with returns a configuration with some nodes replaced, or removed if they have no hash.
func with(g scope.Graph, lines ...string) scope.Graph {
	changed := config(lines...)
	for address, node := range g.Nodes {
		if now, found := changed.Nodes[address]; !found {
			changed.Nodes[address] = node
		} else if now.Hash == "" {
			delete(changed.Nodes, address)
		}
	}
	return changed
}

// imported is the outline of a configuration that was recorded as applied.
func imported(g scope.Graph) scope.Outline { return applied(scope.Outline{}, g, scope.Party{}) }

// applied is an outline after someone has applied the nodes of g that differ from it.
func applied(o scope.Outline, g scope.Graph, by scope.Party) scope.Outline {
	o.Records, o.Appliers = slices.Clone(o.Records), append(slices.Clone(o.Appliers), by)
	var written []string
	for _, node := range g.Nodes {
		i := slices.IndexFunc(o.Records, func(r scope.Record) bool { return r.Address == node.Address })
		if i < 0 {
			i, o.Records = len(o.Records), append(o.Records, scope.Record{})
		}
		if r := &o.Records[i]; r.Hash != node.Hash {
			*r, written = scope.Record{Node: node, Before: r.Hash}, append(written, node.Address)
			if by != (scope.Party{}) {
				r.By = len(o.Appliers)
			}
			if scope.KindOf(node.Address) == scope.Resource {
				r.Resources = 1
			}
		}
	}
	if by.Locked && by.PullState != lockmgr.Merged {
		o.Holds = append(slices.Clone(o.Holds), scope.Hold{Party: scope.Party{Pull: by.Pull}, Slice: lockmgr.Slice{Scope: written}.Sorted()})
	}
	return o
}

var (
	someTransaction = uuid.MustParse("00000000-0000-0000-0000-000000000001")
	openPull        = scope.Party{Transaction: someTransaction, Pull: 1, PullState: lockmgr.Open, Locked: true}
	mergedPull      = scope.Party{Transaction: someTransaction, Pull: 1, PullState: lockmgr.Merged, Locked: true, Landed: "abc123"}
	person          = scope.Party{Transaction: someTransaction, Actor: "admin"}
)

// inPull is the request of pull request 2, which changes base into now.
func inPull(base, now scope.Graph, o scope.Outline) scope.Request {
	return scope.Request{Config: now, Outline: o, Pull: 2, Own: scope.Diff(base, now)}
}

func choose(t *testing.T, r scope.Request) *scope.Choice {
	t.Helper()
	c, err := scope.Choose(r)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func refused(t *testing.T, r scope.Request, words ...string) *scope.Choice {
	t.Helper()
	c, err := scope.Choose(r)
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	return c
}

func slice(scope, context string) lockmgr.Slice {
	return lockmgr.Slice{Scope: strings.Fields(scope), Context: strings.Fields(context)}
}

func addresses(reasons []scope.Reason) (all []string) {
	for _, r := range reasons {
		all = append(all, r.Address)
	}
	return all
}
