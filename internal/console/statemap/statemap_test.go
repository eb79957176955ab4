package statemap_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"stategraph/internal/console/statemap"
	"stategraph/internal/graph"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/seeded"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

func TestMain(m *testing.M) {
	seeded.Rapid(40)
	m.Run()
}

// mostNodes is "some dozens".
const mostNodes = 60

// needs holds, by address, the addresses that each resource depends on.
type needs map[string][]string

func (all needs) mapped() *statemap.Map {
	var t graph.Topology
	for address := range all {
		module, _, _, _ := must.Get(tfstate.ParseAddress(address)).Split()
		t.Resources = append(t.Resources, graph.Resource{Address: address, Module: module, Instances: 1})
	}
	slices.SortFunc(t.Resources, func(a, b graph.Resource) int { return cmp.Compare(a.Address, b.Address) })
	place := map[string]int{}
	for n, r := range t.Resources {
		place[r.Address], t.Targets = n, append(t.Targets, []int{n})
	}
	for n, r := range t.Resources {
		for _, on := range all[r.Address] {
			t.Resources[n].Needs = append(t.Resources[n].Needs, place[on])
		}
	}
	return statemap.New(t)
}

// radius stands in for the store's.
func (all needs) radius(address string) (found []graph.Dependent) {
	dependents := map[string][]string{}
	for dependent, list := range all {
		for _, on := range list {
			dependents[on] = append(dependents[on], dependent)
		}
	}
	distance := map[string]int{address: 0}
	for queue := []string{address}; len(queue) > 0; queue = queue[1:] {
		for _, next := range dependents[queue[0]] {
			if _, met := distance[next]; !met {
				distance[next], queue = distance[queue[0]]+1, append(queue, next)
				found = append(found, graph.Dependent{Address: next, Resource: next, Distance: distance[next]})
			}
		}
	}
	return found
}

func (all needs) around(address string) (*statemap.Selection, statemap.Picture) {
	m := all.mapped()
	s := m.Select(graph.State{}, must.Get(tfstate.ParseAddress(address)), all.radius(address))
	return s, must.Get(m.Draw(statemap.View{Selection: s}))
}

// many adds n resources, named by a format, that all have the same needs.
func (all needs) many(n int, format string, on ...string) needs {
	for i := range n {
		all[fmt.Sprintf(format, i)] = on
	}
	return all
}

// spell lists a picture's nodes, each with those that lead to it.
func spell(p statemap.Picture) (lines []string) {
	for n, node := range p.Nodes {
		line := fmt.Sprintf("%s %s %d %s", node.Kind, node.Name, node.Count, node.Role)
		if node.Outside {
			line += " outside"
		}
		for _, e := range p.Edges {
			if e.To == n {
				line += " <" + cmp.Or(p.Nodes[e.From].Name, "more")
			}
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func drawNeeds(t *rapid.T) (all needs, addresses []string) {
	modules := []string{"", "", "module.a.", "module.a.module.b[0].", `module.c["x.y"].`, `module.c["z"].`, "module.m%d."}
	spread, all := rapid.SampledFrom([]int{1, 3, 60}).Draw(t, "spread"), needs{}
	for n := range rapid.SampledFrom([]int{1, 20, 37, 300}).Draw(t, "resources") {
		module := strings.Replace(rapid.SampledFrom(modules).Draw(t, "module"), "%d", fmt.Sprint(n%spread), 1)
		addresses = append(addresses, fmt.Sprintf("%st%d.r%d", module, n%spread, n))
	}
	for _, address := range addresses {
		all[address] = rapid.SliceOfN(rapid.SampledFrom(addresses), 0, 3).Draw(t, "needs")
	}
	return all, addresses
}

func TestEveryResourceIsReachedByOpeningFoldersAndTurningPages(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all, addresses := drawNeeds(t)
		m := all.mapped()
		var reached []string
		for views := []statemap.View{{}}; len(views) > 0; views = views[1:] {
			p := must.Get(m.Draw(views[0]))
			if len(p.Nodes) > mostNodes {
				t.Fatalf("%v has %d nodes", views[0], len(p.Nodes))
			}
			for _, n := range p.Nodes {
				switch {
				case n.Outside:
				case n.Kind == statemap.Folder:
					views = append(views, statemap.View{Folder: n.Name})
				case n.Kind == statemap.NextPage:
					views = append(views, statemap.View{Folder: views[0].Folder, Skip: views[0].Skip + statemap.PageSize})
				default:
					reached = append(reached, n.Name)
				}
			}
		}
		slices.Sort(reached)
		if slices.Sort(addresses); !slices.Equal(reached, addresses) {
			t.Fatalf("reached %v of %v", reached, addresses)
		}
	})
}

func TestAllOfABlastRadiusIsDrawnOrCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all, addresses := drawNeeds(t)
		s, p := all.around(rapid.SampledFrom(addresses).Draw(t, "selected"))
		counts := map[statemap.Role]int{}
		for _, n := range p.Nodes {
			counts[n.Role] += n.Count
		}
		if len(p.Nodes) > mostNodes || counts[statemap.Selected] != 1 || counts[statemap.Affected] != len(s.Radius) {
			t.Fatalf("a radius of %d is drawn as %q", len(s.Radius), spell(p))
		}
	})
}

func TestALargeStateFoldsByModuleAndThenByType(t *testing.T) {
	all := needs{"key.main": nil, "module.net.vpc.this": nil}.many(30, "module.net.subnet.s%d", "module.net.vpc.this").
		many(10, "module.app[%d].host.this", "key.main", "module.net.subnet.s0")
	draw := func(folder string) []string { return spell(must.Get(all.mapped().Draw(statemap.View{Folder: folder}))) }
	verify.Equal(t, draw(""), []string{"folder module.net 31", "folder module.app 10 <key.main <module.net", "resource key.main 1"})
	verify.Equal(t, draw("module.app[3]"), []string{
		"resource module.app[3].host.this 1 <key.main <module.net.subnet.s0", "resource key.main 1 outside", "resource module.net.subnet.s0 1 outside",
	})

	all.many(50, "module.net.route.r%d", "module.net.subnet.s1")
	verify.Equal(t, draw("module.net"), []string{
		"resource module.net.vpc.this 1", "folder module.net.subnet.* 30 <module.net.vpc.this", "folder module.net.route.* 50 <module.net.subnet.*",
		"folder module.app 10 outside <module.net.subnet.*",
	})
	verify.Equal(t, statemap.Trail("module.app[3].host.*"), []string{"module.app", "module.app[3]", "module.app[3].host.*"})
}

func TestALongChainShowsItsNearestLinks(t *testing.T) {
	all := needs{"t.r0": nil}
	for n := 1; n < 10_000; n++ {
		all[fmt.Sprint("t.r", n)] = []string{fmt.Sprint("t.r", n-1)}
	}
	s, p := all.around("t.r500")
	verify.Equal(t, len(s.Needs), 500)
	verify.Equal(t, spell(p), []string{
		"resource t.r500 1 selected <t.r499",
		"resource t.r501 1 affected <t.r500", "resource t.r502 1 affected <t.r501", "resource t.r503 1 affected <t.r502",
		"resource t.r499 1 needed <t.r498", "resource t.r498 1 needed <t.*",
		"folder t.* 9496 affected <t.r503", "folder t.* 498 needed",
	})

	second := spell(must.Get(all.mapped().Draw(statemap.View{Skip: statemap.PageSize})))
	verify.Equal(t, append(second[:1], second[statemap.PageSize:]...), []string{"resource t.r36 1 <t.r35", "next 9928 <t.r71", "resource t.r35 1 outside"})
}

func TestACrowdOfEdgesIsThinned(t *testing.T) {
	all, earlier := needs{}, []string{}
	for n := range 20 {
		address := fmt.Sprint("t.r", n)
		all[address], earlier = slices.Clone(earlier), append(earlier, address)
	}
	verify.Equal(t, len(must.Get(all.mapped().Draw(statemap.View{})).Edges), 19)
}

func TestOtherStatesAreDrawnOnEitherSide(t *testing.T) {
	state := func(name string) graph.StateRef {
		return graph.StateRef{ID: uuid.NewMD5(uuid.Nil, []byte(name)), Name: graph.ParseName(name)}
	}
	own, m := state("own"), needs{"data.remote.up": nil, "t.vpc": {"data.remote.up"}}.mapped()
	reads := []graph.RemoteRead{{Source: state("base"), Reader: own, Resource: "data.remote.up"}}
	var radius []graph.Dependent
	for n, source := range []string{"own", "s0", "own", "own", "own", "own", "own"} {
		reader := state(fmt.Sprint("s", n))
		reads, radius = append(reads, graph.RemoteRead{Source: state(source), Reader: reader}), append(radius, graph.Dependent{State: reader.String(), StateID: reader.ID})
	}
	s := m.Select(graph.State{ID: own.ID}, must.Get(tfstate.ParseAddress("t.vpc")), radius)
	verify.Equal(t, spell(must.Get(m.Draw(statemap.View{State: own.ID, Selection: s, Reads: reads}))), []string{
		"resource data.remote.up 1 needed <base", "resource t.vpc 1 selected <data.remote.up", "state base 0 needed",
		"state s0 1 affected <t.vpc", "state s1 1 affected <s0", "state s2 1 affected <t.vpc", "state s3 1 affected <t.vpc", "state s4 1 affected <t.vpc",
		"listed 2 affected outside <t.vpc <t.vpc",
	})
}

func TestAFolderOfManyPagesOpensAtTheBlastRadius(t *testing.T) {
	all := needs{"t.hub": nil}.many(200, "rule.apart%d").many(20, "rule.near%d", "t.hub")
	selection, _ := all.around("t.hub")
	affected := 0
	for _, n := range must.Get(all.mapped().Draw(statemap.View{Folder: "rule.*", Selection: selection})).Nodes {
		if n.Kind == statemap.Resource && n.Role == statemap.Affected {
			affected++
		}
	}
	verify.Equal(t, affected, 20)
}
