package statetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"stategraph/internal/testkit/must"
)

// Secret starts every value that [Draw] marks sensitive, and no other.
const Secret = "s3cr3t-"

// awkward are JSON values that a careless reader would change, or PostgreSQL refuse.
var awkward = []json.RawMessage{
	[]byte(`123456789012345678901234567890.000000000000000000001`), []byte(`1e999999`), []byte(`-0`), []byte(`1.10`), []byte(`1E-99999`),
	[]byte(`"a\u0000b"`), []byte(`"\ud800 alone"`), []byte(`"\ud83d\ude00 \\u0000"`), []byte(`"<&>\u2028"`), []byte(`""`), []byte(`null`), []byte(`true`),
	[]byte(`{}`), []byte(`[]`), []byte(`{"\u0000":1,"":2,"a.b*?":3}`), []byte(`{"value":{"value":1},"type":"x"}`),
}

var (
	addresses = []string{
		"a_b.one", "a_b.two", "data.a_b.one", "c_d.é", "module.m.a_b.one", `module.n["x"].a_b.one`, `module.n["y\"]"].a_b.one`,
		`module.n["x"].module.o[0].data.a_b.two`, "data.terraform_remote_state.other",
	}
	blocks = []string{"a_b.one", "a_b.two", "data.a_b.one", "module.m.a_b.one", "module.n.a_b.one", "module.n.module.o.data.a_b.two", "gone.since"}
	keys   = []json.RawMessage{
		[]byte(`null`), []byte(`0`), []byte(`2`), []byte(`10`), []byte(`"0"`), []byte(`"a\"]"`), []byte(`"${x}\n\u0000"`), []byte(`"` + strings.Repeat("long-", 2000) + `"`),
	}
)

func value(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 1+min(depth, 2)).Draw(t, "kind"); kind {
	case 0:
		return rapid.SampledFrom(awkward).Draw(t, "awkward")
	case 1:
		return rapid.StringN(0, 8, -1).Draw(t, "text")
	case 2:
		return []any{value(t, depth-1), value(t, depth-1)}
	default:
		return Object{rapid.StringN(0, 4, -1).Draw(t, "key"): value(t, depth-1), "k": value(t, depth-1)}
	}
}

// sometimes gives an object each of some fields, or not.
func sometimes(t *rapid.T, o, fields Object) Object {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if rapid.Bool().Draw(t, "has "+key) {
			o[key] = fields[key]
		}
	}
	return o
}

// secret returns a value with a secret somewhere in it, and the steps that lead there.
func secret(t *rapid.T, depth int) (any, []Object) {
	if depth == 0 {
		return Secret + rapid.StringN(0, 4, -1).Draw(t, "secret"), nil
	}
	inner, path := secret(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	index := func(key any, kind string) []Object {
		return append([]Object{{"type": "index", "value": Object{"value": key, "type": kind}}}, path...)
	}
	switch key := rapid.SampledFrom([]string{"k", "value", "type", "a.b", "0"}).Draw(t, "key"); rapid.IntRange(0, 4).Draw(t, "step") {
	case 0:
		return []any{value(t, 0), inner}, index(1, "number")
	case 1:
		return Object{key: inner, "other": value(t, 0)}, index(key, "string")
	case 2:
		o := Object{"value": "x", "type": "y"} // It looks like a dynamic value, and is none.
		o[key] = inner
		return o, append([]Object{{"type": "get_attr", "value": key}}, path...)
	case 3:
		return []any{inner}, []Object{{"type": "index", "value": Object{"value": Object{"a": 1}, "type": "object"}}} // an element of a set
	default:
		return []any{Object{"value": inner, "type": "dynamic"}}, index(0, "number")
	}
}

func instance(t *rapid.T, key json.RawMessage, deposed string) Object {
	attributes := Object{"id": value(t, 0), "nested": value(t, 2)}
	i := sometimes(t, Object{"attributes": attributes}, Object{
		"status": "tainted", "private": "cHJpdmF0ZQ==", "create_before_destroy": true, "from_the_future": value(t, 1),
		"dependencies": rapid.SliceOfN(rapid.SampledFrom(blocks), 0, 3).Draw(t, "dependencies"),
	})
	if rapid.Bool().Draw(t, "has a secret") {
		hidden, path := secret(t, rapid.IntRange(0, 3).Draw(t, "depth"))
		attributes["field"], i["sensitive_attributes"] = hidden, [][]Object{append([]Object{{"type": "get_attr", "value": "field"}}, path...)}
	}
	if string(key) != "null" {
		i["index_key"] = key
	}
	if deposed != "" {
		i["deposed"] = deposed
	}
	return i
}

// Draw generates a state with parts in any order, unknown fields and awkward values. Its addresses are few, so that
// two states share some.
func Draw(t *rapid.T, serial int) []byte {
	resources := []Object{}
	for _, address := range rapid.SliceOfDistinct(rapid.SampledFrom(addresses), rapid.ID).Draw(t, "addresses") {
		var instances []Object
		for _, n := range rapid.SliceOfNDistinct(rapid.IntRange(0, 2*len(keys)-1), 0, 4, rapid.ID).Draw(t, "instances") {
			instances = append(instances, instance(t, keys[n/2], []string{"", "00c0ffee"}[n%2]))
		}
		resources = append(resources, sometimes(t, Resource(address, instances...), Object{"each": "map", "from_the_future": value(t, 1)}))
	}
	outputs := Object{}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "ü<"}), rapid.ID).Draw(t, "outputs") {
		if outputs[name] = Output(value(t, 2), false); rapid.Bool().Draw(t, "sensitive") {
			outputs[name] = Output(fmt.Sprint(Secret, name), true)
		}
	}
	file := Object{"version": 4, "serial": serial, "lineage": "test"}
	if sometimes(t, file, Object{"outputs": outputs, "check_results": nil, "from_the_future": value(t, 1)}); len(resources) > 0 || rapid.Bool().Draw(t, "has resources") {
		file["resources"] = resources
	}
	return must.Get(json.Marshal(file))
}
