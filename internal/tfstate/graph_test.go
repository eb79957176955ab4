package tfstate_test

import (
	"strings"
	"testing"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

func TestAnAddressCovers(t *testing.T) {
	const instance = `module.a["x.\"]"].module.b[0].data.t.n["k"]`
	for text, want := range map[string]bool{
		instance:                              true,
		`module.a.module.b.data.t.n`:          true,
		`module.a["x.\"]"].module.b.data.t.n`: true,
		`module.a`:                            true,
		`module.a.module.b[0]`:                true,
		`module.a["y"]`:                       false,
		`module.ab`:                           false,
		`module.a.data.t.n`:                   false,
		`module.a.module.b.t.n`:               false,
		`module.a.module.b.data.t.n["other"]`: false,
		`module.a.module.b.module.c.data.t.n`: false,
	} {
		a := must.Get(tfstate.ParseAddress(text))
		if got := a.Covers(must.Get(tfstate.ParseAddress(instance))); got != want || a.String() != text {
			t.Errorf("%s, read as %s: covers is %t", text, a, got)
		}
	}
	for _, text := range []string{"", "a", "a.", ".b", "a.b[k]", `a.b["k`, `a.b["k\`, "a.b[]", "a[0].b", "a.b.c.d", "a b.c", "module", "a.b[0]c"} {
		if _, err := tfstate.ParseAddress(text); err == nil || !strings.Contains(err.Error(), "is not an address") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestEdgesStayWithinAModulesInstanceAndKnowWhichAreImplied(t *testing.T) {
	f := must.Get(tfstate.Parse(tf.File(1, nil,
		tf.Node("t.root"),
		tf.Node(`module.m["a"].t.first`, "t.root"),
		tf.Node(`module.m["a"].module.n[0].t.second`, "module.m.t.first", "t.root"),
		tf.Node("t.last", "module.m.module.n.t.second", "module.m.t.first", "t.root", "t.gone"),
	)))
	verify.Equal(t, f.Edges(), [][]tfstate.Edge{
		nil,
		{{Target: "t.root", Direct: true}},
		{{Target: `module.m["a"].t.first`, Direct: true}, {Target: "t.root"}},
		{{Target: "module.m.module.n.t.second", Direct: true}, {Target: "module.m.t.first"}, {Target: "t.gone", Direct: true}, {Target: "t.root"}},
	})
	verify.Equal(t, f.Resources[2].AnswersTo(), []string{"module.m.module.n.t.second", `module.m["a"].module.n.t.second`, `module.m["a"].module.n[0].t.second`})
}

func TestABackendAndItsReaderSpellALocationAlike(t *testing.T) {
	at := func(dir, kind, config, workspace string) tfstate.Location {
		return tfstate.Backend{Type: kind, Config: []byte(config), Workspace: workspace}.Locate(dir)
	}
	places := map[tfstate.Location]bool{}
	for _, same := range [][]tfstate.Location{
		{at("/r/net", "local", ``, ""), at("/r/app", "local", `{"path":"../net/terraform.tfstate"}`, "default"), tfstate.OnDisk("/r/net/terraform.tfstate")},
		{at("/r/net", "local", ``, "prod"), at("", "local", `{"path":"/r/net/terraform.tfstate.d/prod/terraform.tfstate"}`, "")},
		{at("", "s3", `{"bucket":"b","key":"k","region":"r","secret_key":"hunter2"}`, ""), at("/x", "s3", `{"bucket":"b","key":"k"}`, "default")},
		{at("", "s3", `{"bucket":"b","key":"k"}`, "prod"), at("", "s3", `{"bucket":"b","key":"env:/prod/k"}`, "")},
		{at("", "gcs", `{"bucket":"b","prefix":"k/"}`, ""), at("", "gcs", `{"bucket":"b","prefix":"k"}`, "")},
		{at("", "gcs", `{"bucket":"b","prefix":"k"}`, "prod")},
		{at("", "cloud", `{"organization":"o","workspaces":[{"name":"net-prod"}]}`, ""), at("", "remote", `{"organization":"o","workspaces":{"prefix":"net-"}}`, "prod")},
		{at("", "http", `{"address":"https://u:hunter2@Example.com/s?token=hunter2"}`, ""), at("", "http", `{"address":"https://example.com/s"}`, "")},
		{at("", "http", `{"address":"https://a/api/v1/states/prod%2Fnet:default/backend?tenant=t"}`, ""), tfstate.InStategraph("prod/net")},
	} {
		for _, location := range same {
			if location == "" || location != same[0] || places[location] || strings.Contains(string(location), "hunter2") {
				t.Errorf("got %q, want all the same, new, and without credentials", same)
			}
		}
		places[same[0]] = true
	}
	for _, unknown := range []tfstate.Location{at("", "local", ``, ""), at("", "pg", `{"conn_str":"x"}`, ""), at("", "s3", `{"bucket":"(sensitive)","key":"k"}`, ""), at("", "gcs", `{}`, "")} {
		verify.Equal(t, unknown, "")
	}
}
