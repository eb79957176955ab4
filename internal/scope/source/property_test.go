package source_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/must"
)

// item is a generated declaration with one argument.
type item struct {
	address string
	needs   []string
	// tricky is true if its value has lines that look like blocks.
	tricky, json bool
}

func drawItems(t *rapid.T) []item {
	var items []item
	var addresses []string
	for i := range rapid.IntRange(1, 12).Draw(t, "items") {
		it := item{
			address: fmt.Sprint(rapid.SampledFrom([]string{"terraform_data", "local"}).Draw(t, "kind"), ".n", i),
			tricky:  rapid.Bool().Draw(t, "tricky"), json: rapid.IntRange(0, 3).Draw(t, "json") == 0,
		}
		if i > 0 {
			it.needs = slices.Compact(slices.Sorted(slices.Values(rapid.SliceOfN(rapid.SampledFrom(addresses), 0, 3).Draw(t, "needs"))))
		}
		items, addresses = append(items, it), append(addresses, it.address)
	}
	return items
}

// drawLayout writes items into files, in any order and layout.
func drawLayout(t *rapid.T, items []item) tree {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "layout") }
	files := tree{}
	resources, locals := map[string]any{}, map[string]any{}
	for _, it := range rapid.Permutation(items).Draw(t, "order") {
		kind, name, _ := strings.Cut(it.address, ".")
		values := slices.Clone(it.needs)
		if it.tricky {
			values = append(values, "<<E\n}\nlocals {\nresource \"a\" \"b\" {}\nE\n")
		}
		value := "[" + pick("", "\n", " /*\nlocals {\n*/ ") + strings.Join(values, pick(",", " ,\n", ", # c\n")) + "]"
		switch gap := pick("\n", "\n\n  ", " # }\n"); {
		case it.json && kind == "local":
			locals[name] = "${" + value + "}"
		case it.json:
			resources[name] = map[string]string{"input": "${" + value + "}"}
		case kind == "local":
			files[pick("a.tf", "b.tf")] += "locals {" + gap + name + " = " + value + gap + "}" + gap
		default:
			files[pick("a.tf", "b.tf")] += "resource \"terraform_data\" \"" + name + "\" {" + gap + "input=" + value + gap + "}" + gap
		}
	}
	top := map[string]any{"locals": locals}
	if len(resources) > 0 {
		top["resource"] = map[string]any{"terraform_data": resources}
	}
	files["c.tf.json"] = string(must.Get(json.MarshalIndent(top, pick("", " "), pick("", "\t"))))
	return files
}

func TestLayoutPlaceAndCacheDoNotMatter(t *testing.T) {
	var shared source.Cache
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		want := load(t, drawLayout(t, items), host)
		for _, it := range items {
			if diff := cmp.Diff(want.Nodes[it.address].Needs, it.needs); diff != "" {
				t.Fatalf("%s: %s", it.address, diff)
			}
		}
		files := drawLayout(t, items)
		var first, restored source.Cache
		for _, cache := range []*source.Cache{&shared, &first, &restored} {
			must.Do(restored.UnmarshalBinary(must.Get(first.MarshalBinary())))
			if diff := cmp.Diff(must.Get(source.Load(files.fs("."), ".", host, cache)).Graph, want.Graph); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func TestAPrunedClosureLoads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := drawItems(t)
		files := drawLayout(t, items)
		whole := load(t, files, host)
		keep := closure(whole, rapid.SampledFrom(items).Draw(t, "seed").address)
		pruned := files.pruned(whole, keep...)
		for name, text := range files {
			if strings.Count(pruned[name], "\n") != strings.Count(text, "\n") {
				t.Fatalf("%s lost lines:\n%s", name, pruned[name])
			}
		}
		want := maps.Clone(whole.Nodes)
		for address := range want {
			if !slices.Contains(keep, address) {
				delete(want, address)
			}
		}
		if diff := cmp.Diff(load(t, pruned, host).Nodes, want); diff != "" {
			t.Fatal(diff)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(declared + check + moved + resource(`input = templatefile(format("%s/${local.l}", abspath(path.module)), {})`))
	f.Add("terraform {\nrequired_providers { a = { source = \"b/c\" } }\n}\nvariable \"v\" {\ntype = set(number)\ndefault = [1]\n}")
	f.Add(`{"locals": {"a": "${file(\"f\")}"}, "variable": {"v": {"default": [1]}}, "check": {"c": {"data": {"a": {"b": [{}]}}}}, "moved": [{"from": "a.b"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"x.tf", "x.tf.json"} {
			files := tree{name: text}
			if c, err := source.Load(files.fs(rootDir), rootDir, host, nil); err == nil {
				load(t, files.pruned(c, closure(c, "local.a")...), host)
			}
		}
	})
}
