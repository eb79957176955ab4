package tfstate_test

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/seeded"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
	tf "stategraph/internal/tfstate/statetest"
)

func TestMain(m *testing.M) {
	seeded.Rapid(300)
	os.Exit(m.Run())
}

func TestWhatIsNotAStateIsRefusedWithTheCause(t *testing.T) {
	whole := string(tf.File(1, nil, tf.Resource("a_b.c", tf.Instance(tf.Object{"password": "hunter2"}))))
	with := func(resources string) string { return `{"version": 4, "resources": [` + resources + `]}` }
	const resource = `{"mode": "managed", "type": "a", "name": "b"`
	for _, c := range [][2]string{
		{"", "is empty"},
		{"\ufeff \r\n", "is empty"},
		{whole[:len(whole)-1], "truncated"},
		{whole[:strings.Index(whole, "hunter2")+7], "truncated: it ends at line 1"},
		{whole + whole, "not valid JSON at line 1"},
		{whole + "x", "not valid JSON at line 1"},
		{"{\n  \"version\": 4,\n<<<<<<< HEAD\n}", "not valid JSON at line 3, column 1"},
		{"Warning: something\n" + whole, "nothing before its first brace"},
		{"{\"version\": 4,\n \"lineage\": \"caf\xe9\"}", "not UTF-8 at line 2, column 17"},
		{"PK\x03\x04...", "a saved plan"},
		{"\x1f\x8b\x08", "gunzip"},
		{`[]`, "not an object"},
		{`{}`, `no "version"`},
		{`{"serial": 1, "lineage": "x", "meta": {}, "encrypted_data": "AAAA", "encryption_version": "v0"}`, "encrypted"},
		{`{"format_version": "1.0", "values": {}}`, "show -json"},
		{`{"version": 3, "modules": [{"resources": {"a.b": {}}}]}`, "format version 3, from before Terraform 0.12"},
		{`{"version": 3, "backend": {"type": "s3"}}`, "record of a backend's settings"},
		{`{"version": 5}`, "reads only version 4"},
		{`{"version": 4, "serial": -1}`, "serial"},
		{`{"version": 4, "serial": "1"}`, "serial"},
		{`{"version": 4, "resources": {}}`, `"resources" is not a list`},
		{`{"version": 4, "resources": [], "resources": []}`, `"resources" twice`},
		{`{"version": 4, "outputs": {"a": "hunter2"}}`, `the output "a"`},
		{`{"version": 4, "x": ` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}`, "nest more than 256"},
		{`{"version": 4, "x": ` + strings.Repeat("[", 30000), "nest more than 256"},
		{with(`{"mode": "managed", "type": "a"}`), `resources[0]: its "name"`},
		{with(`{"mode": "MANAGED", "type": "a", "name": "b"}`), "not managed or data"},
		{with(resource + `, "module": "module.m` + strings.Repeat(".module.m", 40) + `"}`), "32 modules deep"},
		{with(resource + `, "module": "module.` + strings.Repeat("m", 5000) + `"}`), "over 4096 bytes"},
		{with(resource + `, "module": "m"}`), "not a module's address"},
		{with(resource + `}, ` + resource + `}`), `the resource "a.b" twice`},
		{with(resource + `, "instances": [{"index_key": "k"}, {"index_key": "\u006b"}]}`), `the instance "a.b[\"k\"]" twice`},
		{with(resource + `, "instances": [{}, {"index_key": []}]}`), `instances[1] of "a.b": its "index_key"`},
		{with(resource + `, "instances": [{"sensitive_attributes": "hunter2"}]}`), `"sensitive_attributes" is not a list`},
	} {
		if _, err := tfstate.Parse([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.80q: got %v, want an error with %q and no value", c[0], err, c[1])
		}
	}
}

func TestAStateReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := must.Get(must.Get(tfstate.Parse(tf.File(1, tf.Object{"name": tf.Output("café 😀", false)}, tf.Node("a_b.c")))).Encode())
	windows := "\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n")
	wide := func(order binary.ByteOrder, text string) []byte {
		return must.Get(binary.Append(nil, order, utf16.Encode([]rune(text))))
	}
	for _, saved := range [][]byte{[]byte(windows), wide(binary.LittleEndian, windows), wide(binary.BigEndian, windows), wide(binary.LittleEndian, string(clean))} {
		verify.Equal(t, string(must.Get(must.Get(tfstate.Parse(saved)).Encode())), string(clean))
	}
}

func TestAFileIsTheSameOnceItsPartsHaveBeenShuffled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := tf.Draw(t, 1)
		f := must.Get(tfstate.Parse(data))
		order := f.Order()
		parts := &tfstate.File{JSON: f.JSON, Outputs: rapid.Permutation(f.Outputs).Draw(t, "outputs")}
		for _, r := range rapid.Permutation(f.Resources).Draw(t, "resources") {
			slices.Reverse(r.Instances)
			parts.Resources = append(parts.Resources, tfstate.Resource{JSON: r.JSON, Instances: r.Instances})
		}
		if diff := cmp.Diff(tf.Decode(data), tf.Decode(must.Get(must.Get(tfstate.Assemble(parts, order)).Encode()))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestTheEnginesOrderNeedsNoRecord(t *testing.T) {
	keyed := func(key any, deposed string) tf.Object { return tf.Object{"index_key": key, "deposed": deposed} }
	f := must.Get(tfstate.Parse(tf.File(1, nil, tf.Node("data.z.z"), tf.Resource("a.a", keyed(2, ""), keyed(2, "00ff"), keyed(10, ""), keyed("1", "")), tf.Node("module.a.a.a"))))
	verify.Equal(t, f.Order(), nil)
}

func FuzzParse(f *testing.F) {
	f.Add(tf.File(1, tf.Object{"a": tf.Output("b", true)}, tf.Node(`module.m["k"].a.b`, "a.c"), tf.Reader("data.terraform_remote_state.r", "s3", tf.Object{"key": "k"}, tf.Object{"o": 1})))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := tfstate.Parse(data)
		if err != nil {
			return
		}
		file.Edges()
		again := must.Get(tfstate.Parse(tfstate.Redact(file, tfstate.Hints{})))
		verify.Equal(t, len(again.Resources), len(file.Resources))
		verify.Equal(t, tf.Decode(must.Get(must.Get(tfstate.Assemble(file, file.Order())).Encode())), tf.Decode(must.Get(file.Encode())))
	})
}
