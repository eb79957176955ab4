package source_test

import (
	"strings"
	"testing"

	"stategraph/internal/testkit/verify"
)

func TestPrune(t *testing.T) {
	for _, tc := range []struct{ name, file, text, keep, want string }{
		{name: "blocks", file: "x.tf", keep: "a.kept",
			text: "resource \"a\" \"b\" {\n  c = 1\n} # d\nresource \"a\" \"kept\" {}\nvariable \"v\" {}\nprovider \"a\" {}\nterraform {}\noutput \"o\" { value = 1 }",
			want: "\n\n # d\nresource \"a\" \"kept\" {}\nvariable \"v\" {}\nprovider \"a\" {}\nterraform {}\n"},
		{name: "locals", file: "x.tf", keep: "local.b",
			text: "locals {\nc = <<E\nresource \"a\" \"b\" {\n}\nE\nb = 1\na = (\n2)\n}\nlocals { d = 1 }\n",
			want: "locals {\n\n\n\n\nb = 1\n\n\n}\n\n"},
		{name: "BOM and CRLF", file: "x.tf", keep: "local.b",
			text: "\ufefflocals {\r\na = <<E\r\nE\r\nb = 1\r\n}\r\noutput \"o\" {\r\n}\r\n",
			want: "\ufefflocals {\r\n\n\r\nb = 1\r\n}\r\n\n\r\n"},
		{name: "a comment", file: "x.tf", text: "/*\nlocals { a = 1 }\n*/\nlocals { b = 1 }", want: "/*\nlocals { a = 1 }\n*/\n"},
		{name: "override", file: "override.tf", text: `output "o" { value = 1 }`},
		{name: "companions", file: "x.tf", keep: "terraform_data.old", text: moved + "removed { from = a.b }", want: moved},
		{name: "check", file: "x.tf", text: "check \"c\" {\ndata \"a\" \"b\" {}\n}", want: "\n\n"},
		{name: "scoped data", file: "x.tf", keep: "data.a.b", text: "check \"c\" {\ndata \"a\" \"b\" {}\n}", want: "check \"c\" {\ndata \"a\" \"b\" {}\n}"},
		{name: "JSON", file: "x.tf.json", keep: "a.c local.b",
			text: ` {"resource": {"a": {"b": {` + "\n" + `}, "c": {"s": "\",,}"}, "d": [{}]}}, "locals": {"a": 1, "b": 2, "c": 3, "d": 4}}`,
			want: ` {"resource": {"a": {"b": null` + "\n" + `, "c": {"s": "\",,}"}, "d": []}}, "locals": { "b": 2   }}`},
		{name: "JSON companions", file: "x.tf.json", keep: "a.b",
			text: `[{"removed": [{"from": "a.a"}, {"from": "a.b"}]}, {"locals": {"a": 1}}]`,
			want: `[{"removed": [ {"from": "a.b"}]}, {"locals": null}]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			files := tree{tc.file: tc.text}
			verify.Equal(t, files.pruned(load(t, files, host), strings.Fields(tc.keep)...)[tc.file], tc.want)
		})
	}
}

func TestPruneLeavesOutFilesThatStay(t *testing.T) {
	c := load(t, tree{"a.tf": `variable "v" {}`, "b.tf": `module "m" { source = "./m" }`, "m/m.tf": resource("")}, host)
	verify.Equal(t, c.Prune(func(string) bool { return false }), map[string][]byte{"b.tf": nil})
}
