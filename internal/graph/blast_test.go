package graph_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"stategraph/internal/graph"
	"stategraph/internal/refusal"
	"stategraph/internal/tenant"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

func (w *world) dependents(state, address string, reach graph.Reach) ([]graph.Dependent, error) {
	return w.BlastRadius(w.t.Context(), w.state(state), reach, must.Get(tfstate.ParseAddress(address)))
}

func (w *world) radius(state, address string) (lines []string) {
	for _, d := range must.Get(w.dependents(state, address, graph.AcrossStates)) {
		lines = append(lines, fmt.Sprint(d.Distance, " ", d.State, " ", d.Address))
	}
	return lines
}

func keyed(i tf.Object, key any) tf.Object {
	i = maps.Clone(i)
	i["index_key"] = key
	return i
}

func TestABlastRadiusFollowsModulesInstanceByInstance(t *testing.T) {
	w := newWorld(t)
	subnet := tf.Instance(tf.Object{}, "t.vpc")
	deposed := keyed(subnet, 1)
	deposed["deposed"] = "00ff"
	w.put("net", tf.File(1, nil,
		tf.Node("t.vpc"), tf.Node("t.unrelated"),
		tf.Resource("t.subnet", keyed(subnet, 0), keyed(subnet, 1), deposed),
		tf.Node(`module.m["a"].t.disk`, "t.subnet", "t.vpc"), tf.Node(`module.m["a"].t.vm`, "module.m.t.disk", "t.subnet", "t.vpc"),
		tf.Node(`module.m["b"].t.disk`, "t.subnet", "t.vpc"), // This one has no t.vm.
		tf.Node("t.dns", "module.m.t.disk", "module.m.t.vm", "t.subnet", "t.vpc"),
	))
	verify.Equal(t, w.radius("net", "t.vpc"), []string{
		"1 net t.subnet[0]", "1 net t.subnet[1]", `2 net module.m["a"].t.disk`, `2 net module.m["b"].t.disk`, `3 net module.m["a"].t.vm`, "4 net t.dns",
	})
	verify.Equal(t, w.radius("net", `module.m["a"].t.disk`), []string{`1 net module.m["a"].t.vm`, "2 net t.dns"})
	verify.Equal(t, w.radius("net", `module.m["b"].t.disk`), []string{"1 net t.dns"})
	verify.Equal(t, w.radius("net", "module.m.t.disk"), w.radius("net", `module.m["a"].t.disk`))
	verify.Equal(t, w.radius("net", "module.m"), []string{"1 net t.dns"})
	verify.Equal(t, w.radius("net", "t.subnet[1]"), w.radius("net", "t.subnet"))
	verify.Equal(t, w.radius("net", "t.dns"), nil)
	for _, absent := range []string{"t.subnet[2]", "t.other", "module.n", "t.disk"} {
		w.refused(verify.ErrOf(w.dependents("net", absent, graph.AcrossStates)), refusal.NotFound, "net has no instance at")
	}

	w.put("net", tf.File(2, nil, tf.Node("t.vpc"), tf.Node("t.dns"), tf.Node("t.unrelated", "t.vpc")))
	verify.Equal(t, w.radius("net", "t.vpc"), []string{"1 net t.unrelated"})
}

// The graphs have cycles and shortcuts, as states with stale dependencies do.
func TestABlastRadiusHoldsExactlyWhatCanBeReached(t *testing.T) {
	w := newWorld(t)
	names := strings.Fields("t.a t.b t.c t.d t.e t.f t.g")
	rapid.Check(t, func(t *rapid.T) {
		needs, resources := map[string][]string{}, []tf.Object{}
		for _, name := range names {
			needs[name] = rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 3, rapid.ID).Draw(t, name)
			resources = append(resources, tf.Node(name, needs[name]...))
		}
		reached := map[string]bool{"t.a": true}
		for range names {
			for _, name := range names {
				if slices.ContainsFunc(needs[name], func(on string) bool { return reached[on] }) {
					reached[name] = true
				}
			}
		}
		state := "s" + uuid.NewString()
		w.put(state, tf.File(1, nil, resources...))
		got := map[string]bool{"t.a": true}
		for _, d := range must.Get(w.dependents(state, "t.a", graph.AcrossStates)) {
			got[d.Address] = d.Address != "t.a"
		}
		if diff := cmp.Diff(reached, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

const reader = "data.terraform_remote_state.net"

func consumer(backend string, config tf.Object) []byte {
	return tf.File(1, nil, tf.Reader(reader, backend, config, tf.Object{"name": "public-1234", "key": "private-1234"}),
		tf.Resource("t.app", tf.Instance(tf.Object{"uses": []string{"public-1234", "private-1234"}}, reader)))
}

func producer(serial int, name string) []byte {
	return tf.File(serial, tf.Object{"name": tf.Output(name, false), "key": tf.Output("private-1234", true)}, tf.Node("t.vpc"))
}

func (w *world) seen(text string) int {
	return len(must.Get(w.Search(w.t.Context(), w.tenant, uuid.Nil, text, everything)).Items)
}

func TestStatesAreLinkedInEitherOrder(t *testing.T) {
	s3 := tf.Object{"bucket": "b", "key": "net"}
	for name, c := range map[string]struct {
		backend string
		config  tf.Object
		// origins are the producer's and the consumer's.
		origins [2]graph.Origin
	}{
		"by name":    {"http", tf.Object{"address": "https://example.com/api/v1/states/net/backend"}, [2]graph.Origin{}},
		"by backend": {"s3", s3, [2]graph.Origin{{Location: tfstate.Backend{Type: "s3", Config: []byte(`{"bucket":"b","key":"net"}`)}.Locate("")}}},
		"by path":    {"local", tf.Object{"path": "../net/terraform.tfstate"}, [2]graph.Origin{{Location: tfstate.OnDisk("/r/net/terraform.tfstate")}, {Dir: "/r/app"}}},
		"by outputs": {"pg", tf.Object{}, [2]graph.Origin{}},
	} {
		for _, order := range [][]int{{0, 1}, {1, 0}} {
			t.Run(fmt.Sprint(name, order), func(t *testing.T) {
				w := newWorld(t)
				for _, n := range order {
					must.Get(w.send([]string{"net", "app"}[n], [][]byte{producer(1, "public-1234"), consumer(c.backend, c.config)}[n], "", c.origins[n]))
					verify.Equal(t, w.seen("private-1234"), 0)
				}
				verify.Equal(t, w.seen("public-1234"), 2)
				verify.Equal(t, w.timeline(), []string{"ann import committed +" + fmt.Sprint(order[1]+1) + " ~0 -0", "ann import committed +" + fmt.Sprint(order[0]+1) + " ~0 -0"})

				w.put("net", producer(2, "renamed"))
				verify.Equal(t, w.radius("net", "t.vpc"), []string{"1 app " + reader, "2 app t.app"})
				verify.Equal(t, must.Get(w.dependents("net", "t.vpc", graph.WithinState)), nil)
			})
		}
	}
}

func TestOutputsLinkNothingWhenTheyAreAmbiguousOrTheBackendIsKnown(t *testing.T) {
	w := newWorld(t)
	w.put("dev", producer(1, "public-1234"))
	w.put("prod", producer(1, "public-1234"))
	w.put("vague", consumer("pg", tf.Object{}))
	w.put("exact", consumer("http", tf.Object{"address": "http://example.com/api/v1/states/" + w.state("prod").ID.String() + "/backend"}))
	verify.Equal(t, w.radius("dev", "t.vpc"), nil)
	verify.Equal(t, w.radius("prod", "t.vpc"), []string{"1 exact " + reader, "2 exact t.app"})
}

func TestOnlyTheInstanceThatReadsAStateDependsOnIt(t *testing.T) {
	w := newWorld(t)
	reads := func(state string) tf.Object {
		return keyed(tf.Instance(tf.Object{"backend": "http", "config": tf.Object{"address": "http://example.com/api/v1/states/" + state + "/backend"}}), state)
	}
	w.put("net", producer(1, "n"))
	w.put("app", tf.File(1, tf.Object{"o": tf.Output("v", false)}, tf.Resource(reader, reads("net"), reads("other")), tf.Node("t.app", reader)))
	w.put("edge", tf.File(1, nil, tf.Resource(reader, reads("app"))))
	verify.Equal(t, w.radius("net", "t.vpc"), []string{"1 app " + reader + `["net"]`, "2 app t.app", "2 edge " + reader + `["app"]`})
}

func TestStatesOfDifferentTenantsAreNeverLinked(t *testing.T) {
	w := newWorld(t)
	st := w.put("net", producer(1, "public-1234")).State
	other := *w
	other.tenant = must.Get(tenant.Create(t.Context(), w.Pool, "other")).ID
	other.put("app", consumer("http", tf.Object{"address": "http://example.com/api/v1/states/" + st.ID.String() + "/backend"}))
	verify.Equal(t, w.radius("net", "t.vpc"), nil)
	verify.Equal(t, other.seen("public-1234"), 0)
}

func TestOneInstanceOfAModuleCanDependOnAnother(t *testing.T) {
	w := newWorld(t)
	var resources []tf.Object
	for name, peer := range map[string]string{"hub": "hub", "spoke": "hub", "island": "island"} {
		resources = append(resources, tf.Resource(`module.r["`+name+`"].t.net`, tf.Instance(tf.Object{"id": "net-" + name})),
			tf.Resource(`module.r["`+name+`"].t.link`, tf.Instance(tf.Object{"peers": []string{"net-" + peer}}, "module.r.t.net")))
	}
	w.put("net", tf.File(1, nil, resources...))
	verify.Equal(t, w.radius("net", `module.r["hub"].t.net`), []string{`1 net module.r["hub"].t.link`, `1 net module.r["spoke"].t.link`})
}
