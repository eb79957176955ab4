package source_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/verify"
)

func TestWhatAnEditChanges(t *testing.T) {
	const required = "terraform {\nrequired_providers { aws = { version = \"~> 5\" } }\n}\n"
	base := tree{
		"x.tf":          resource("input = [1, 2]\ncount = 1"),
		"a_override.tf": resource("count = 2"),
		"b_override.tf": resource("count = 3"),
		"aws.tf":        "resource \"aws_vpc\" \"v\" {}\nprovider \"aws\" { alias = \"eu\" }",
		"versions.tf":   required,
		"locals.tf":     "locals {\na = fileexists(\"f\")\nb = fileset(\".\", \"*\")\n}",
		"calls.tf":      `module "m" { source = "../m" }`,
		"../m/m.tf":     "module \"n\" { source = \"./n\" }\nresource \"tls_key\" \"k\" {}",
		"../m/n/n.tf":   `output "o" { value = 1 }`,

		".terraform.lock.hcl": lock("aws", "5.0.0") + lock("tls", "1.0.0"),
	}
	for _, tc := range []struct {
		name  string
		edits tree
		want  string
	}{
		{"layout", tree{"x.tf": "\ufeff# c\r\nresource terraform_data x {\r\n count = (1) // c\r\n input = [\r\n1.0,\r\n2,\r\n]\r\n}"}, ""},
		{"another file", tree{"x.tf": "", "y.tofu": base["x.tf"]}, ""},
		{"a value", tree{"x.tf": resource("input = [2, 1]\ncount = 1")}, "terraform_data.x"},
		{"the order of overrides", tree{"a_override.tf": base["b_override.tf"], "b_override.tf": base["a_override.tf"]}, "terraform_data.x"},
		{"one local", tree{"override.tf": "locals { a = 1 }"}, "local.a"},
		{"a shadow", tree{"x.tofu": resource("")}, "terraform_data.x"},
		{"byproducts", tree{
			".terraform/x": "x", "d/.git": "x", "terraform.tfstate.backup": "x", "stategraph.json": "x", "p.tfvars": "x",
			"plan": source.PlanMagic + "1", "zz_stategraph_override.tf": "{", ".#x.tf": "{", "d/other.tf": "{",
		}, ""},
		{"a backup", tree{"x.tf~": "{", "#x.tf#": "{"}, `files(".")`},
		{"a file appears", tree{"f": "x"}, `file("f") files(".")`},
		{"the backend", tree{"b.tf": "terraform {\nbackend \"s3\" {}\n}", "../m/b.tf": "terraform {\ncloud {}\n}"}, ""},
		{"a requirement", tree{"versions.tf": strings.ReplaceAll(required, "5", "6")}, "provider.aws provider.aws.eu"},
		{"provider_meta", tree{"b.tf": "terraform {\nprovider_meta \"aws\" { a = 1 }\n}"}, "provider.aws provider.aws.eu"},
		{"a module's locked provider", tree{".terraform.lock.hcl": lock("aws", "5.0.0") + lock("tls", "1.0.1")}, "provider.tls"},
		{"the registry and checksums", tree{".terraform.lock.hcl": strings.NewReplacer("opentofu.org", "terraform.io", "h1:a", "h1:b").Replace(base[".terraform.lock.hcl"])}, ""},
		{"a nested module", tree{"../m/n/n.tf": `output "o" { value = 2 }`}, `module.m source("../m") source("../m/n")`},
		{"a module's layout", tree{"../m/m.tf": "resource \"tls_key\" \"k\" {\n}", "../m/z.tf": "# c\nmodule \"n\" { source = \"./n\" }"}, ""},
		{"a move in a module", tree{"../m/z.tf": "moved {\nfrom = tls_key.j\nto = tls_key.k\n}"}, `module.m source("../m")`},
		{"a move", tree{"z.tf": moved}, "module.m terraform_data.old"},
		{"an import", tree{"z.tf": "import {\nto = aws_vpc.v\nid = 1\n}"}, "aws_vpc.v"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			before, after := load(t, base, host), load(t, base.with(tc.edits), host)
			verify.Equal(t, changed(before, after), tc.want)
			verify.Equal(t, before.Digest() == after.Digest(), tc.want == "")
		})
	}
}

func TestTerraformIgnoresTofuFiles(t *testing.T) {
	files := native("")
	verify.Equal(t, changed(load(t, files, source.Inputs{}), load(t, files.with(tree{"x.tofu": "{", "y.tofu.json": "{"}), source.Inputs{})), "")
}

func TestExpressionsThatDifferHashApart(t *testing.T) {
	seen := map[string]string{}
	for _, expr := range []string{
		`1`, `"1"`, `""`, `null`, `true`, `false`, `1.000000000000000000001`, `1e999999999`, `[]`, `{}`, `[[], []]`, `[[[]]]`, `[""]`,
		`a`, `"${a}"`, `"${a}${""}"`, `"$${a}"`, `{a = 1}`, `{b = 1}`, `{(a) = 1}`, `a[0]`, `a[1]`, `a[b]`, `a[*].b`, `a[*].c`,
		`a[*].b[0]`, `(a[*].b)[0]`, `f(a)`, `g(a)`, `f(a...)`, `f(a).b`, `f(a).c`, `-a`, `!a`, `a + b`, `a - b`, `a - b - c`, `a - (b - c)`,
		`a ? b : c`, `[for a in b : a]`, `[for c in b : a]`, `[for a, c in b : a]`, `[for a in b : a if a]`, `{for a in b : a => a}`,
		`{for a in b : a => a...}`, `"%{if a}b%{endif}"`, `"%{if a}%{else}b%{endif}"`, `"%{for a in b}c%{endfor}"`,
		"<<E\na\nE", "<<E\n a\nE", "<<E\r\na\r\nE",
	} {
		hash := load(t, native("input = "+expr), host).Nodes["terraform_data.x"].Hash
		if other, ok := seen[hash]; ok {
			t.Errorf("%s hashes like %s", expr, other)
		}
		seen[hash] = expr
	}
}

func TestVariables(t *testing.T) {
	base := tree{"main.tf": `
variable "s" { default = "a" }
variable "n" { type = number }
variable "o" { type = object({ a = set(string), b = optional(bool, true) }) }
variable "e" { ephemeral = true }
variable "missing" {}`,
		"j.tf.json":        `{"variable": {"j": {"type": "list(string)", "default": ["${a}"]}}}`,
		"terraform.tfvars": "n = 1\no = { a = [1, 2] }",
		"/repo/.git/HEAD":  "x", "../in.tfvars": "n = 2", "/out.tfvars": "n = 1",
	}
	for _, tc := range []struct {
		name, args, environ string
		edits               tree
		changed, given      string
	}{
		{name: "one key", edits: tree{"terraform.tfvars": "n = 2\no = { a = [1, 2] }"}, changed: "var.n"},
		{name: "the same from JSON", edits: tree{"terraform.tfvars": "", "terraform.tfvars.json": `{"s": "a", "n": "1", "o": {"a": ["2", "1"], "b": true}}`}},
		{name: "the same from flags", args: `-var=s=a -var n=1.0 --var o={a=[2,1]} -var j=["$${a}"]`, given: "var.j var.n var.o var.s"},
		{name: "a file beats the environment", environ: "TF_VAR_n=2 TF_VAR_s=b TF_VAR_other=1", changed: "var.s", given: "var.s"},
		{name: "automatic files in order", edits: tree{"a.auto.tfvars": "n = 2\ns = \"b\"", "b.auto.tfvars.json": `{"n": 1}`}, changed: "var.s"},
		{name: "the last flag wins", args: "-var n=1 -lock=false -var-file ../in.tfvars", changed: "var.n"},
		{name: "an absolute name in the repository", args: "-var-file=/repo/in.tfvars", changed: "var.n"},
		{name: "a file outside it", args: "-var-file=../in.tfvars -var-file=../../out.tfvars", given: "var.n"},
		{name: "flags in the environment", environ: "TF_CLI_ARGS_plan=-var=n=2", changed: "var.n", given: "var.n"},
		{name: "quoted flags in the environment", environ: `TF_CLI_ARGS=-var='n=2'`, changed: "var.n", given: "var.n"},
		{name: "ephemeral", args: "-var e=1", given: "var.e"},
		{name: "invalid", args: "-var o={ -var n=x", changed: "var.n var.o", given: "var.n var.o"},
		{name: "vast in JSON", edits: tree{"a.auto.tfvars.json": `{"j": [1e99999999]}`}, changed: "var.j"},
		{name: "vast", edits: tree{"a.auto.tfvars": `s = "a${1e999999999}"`}, changed: "var.s"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := load(t, base.with(tc.edits), source.Inputs{Host: true, Args: strings.Fields(tc.args), Environ: strings.Fields(tc.environ)})
			verify.Equal(t, changed(load(t, base, host), c), tc.changed)
			verify.Equal(t, strings.Join(slices.Sorted(maps.Keys(c.Given)), " "), tc.given)
		})
	}
}

func TestSecretsAreInNoAddress(t *testing.T) {
	files := tree{"x.tf": resource("input = file(var.v)") + `variable "v" { sensitive = true }`, "terraform.tfvars": `v = "secret"`}
	verify.Equal(t, load(t, files, host).Nodes["terraform_data.x"].Needs, []string{`files(".")`, "var.v"})
}

func TestConstantModuleSource(t *testing.T) {
	files := tree{"x.tf": "variable \"v\" {}\nlocals { v = \"v${var.v}\" }\nmodule \"m\" {\nsource = \"a/b/c\"\nversion = local.v\n}"}
	at := func(version string) *source.Config {
		return load(t, files, source.Inputs{Tofu: true, Args: []string{"-var=v=" + version}})
	}
	verify.Equal(t, changed(at("1"), at("2")), "module.m var.v")
	verify.Equal(t, at("1").Unproven, map[string]string{})
}
