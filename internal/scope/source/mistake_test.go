package source_test

import (
	"fmt"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
)

func TestMistakes(t *testing.T) {
	chain := tree{"x.tf": `module "m" { source = "./m0" }`}
	for i := range 70 {
		chain[fmt.Sprintf("m%d/m.tf", i)] = fmt.Sprintf(`module "m" { source = "../m%d" }`, i+1)
	}
	const n = 100_000
	for _, tc := range []struct {
		files tree
		want  string
	}{
		{tree{"x.tf": "locals { name = 1 }\n" + resource(`é = local.nmae`)}, "x.tf:3:5: local.nmae is not declared; did you mean local.name?"},
		{tree{"x.tf": "\ufefflocals { a = var.b }"}, "x.tf:1:14: var.b is not declared; declare it, or remove the reference"},
		{tree{"x.tf": "removed { from = a.b }\nlocals { a = a.b }"}, "x.tf:2:14: a.b is not declared"},
		{tree{"x.tf": resource(""), "y.tf": "\n" + resource("")}, "y.tf:2:1: terraform_data.x is already declared at x.tf:1:1; remove or rename one"},
		{tree{"x.tf": "locals { a = 1 }", "y.tf.json": `{"locals": {"a": 1}}`}, "y.tf.json:1:13: local.a is already declared at x.tf:1:10"},
		{tree{"x.tf": "locals { a = local.b }\nlocals {\nb = = 1\n}\nlocals {}"}, "x.tf:3:5: invalid expression; expected the start of an expression"},
		{tree{"x.tf": "locals {}\nlocals {\nlocals {}\n"}, "x.tf:2:8: unclosed configuration block"},
		{tree{"x.tf": "locals {}\n" + resource("a = 1\na = 2")}, "x.tf:4:1: attribute redefined; set each argument once"},
		{tree{"x.tf": `resource "a" {}`}, "x.tf:1:1: this resource block has the wrong number of labels; write resource TYPE NAME { ... }"},
		{tree{"x.tf": `a = 1`}, "x.tf:1:1: the argument a is outside any block"},
		{tree{"x.tf": "\xff\xfel\x00"}, "x.tf:1:1: invalid character encoding; save it as UTF-8, not UTF-16"},
		{tree{"x.tf": "-> gone"}, "x.tf: cannot read this file: file does not exist"},
		{tree{"x.tf.json": "{\n\"a\": 1,}"}, "x.tf.json:2:7: trailing comma in object"},
		{tree{"x.tf": `module "m" { source = "../m" }`, "../m/m.tf": "locals { a = var.b }"}, "../m/m.tf:1:14: var.b is not declared"},
		{tree{"x.tf": `module "m" { source = "./m" }`}, `x.tf:1:1: there is no directory "m" for module.m; check its source`},
		{tree{"x.tf": `module "m" { source = "./" }`}, "x.tf:1:1: module.m calls a module that it is in"},
		{tree{"terraform.tfvars.json": `{"a": secret}`}, "terraform.tfvars.json:1:7: invalid JSON keyword; mend it"},
		{tree{"terraform.tfvars": `a = "secret" secret`}, "terraform.tfvars:1:14: missing newline after argument"},
		{tree{".terraform.lock.hcl": "<<<<<<< HEAD"}, ".terraform.lock.hcl:1:1: argument or block definition required"},
		{chain, "m63/m.tf:1:1: modules are nested more than 64 deep"},
		{native("a = " + strings.Repeat("(", n)), "x.tf:2:260: this is nested more than 256 deep"},
		{native("a = " + strings.Repeat("!", n)), "x.tf:2:10005: this expression has more than 10000 operators"},
		{native(`a = "` + strings.Repeat("%{if a}", n/10)), "x.tf:2:1786: this is nested more than 256 deep"},
		{native(strings.Repeat(" ", 5<<20)), "x.tf:1:1: this is longer than 4 MiB"},
		{tree{"x.tf": strings.Repeat(" ", 33<<20)}, "x.tf: cannot read this file: it is larger than 32 MiB"},
		{tree{"x.tf.json": strings.Repeat("[", n)}, "x.tf.json:1:257: this is nested more than 256 deep"},
		{inJSON(`{"a": "${` + strings.Repeat("(", n) + `"}`), "x.tf.json:1:45: this is nested more than 256 deep"},
	} {
		_, err := source.Load(tc.files.fs(rootDir), rootDir, host, nil)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, tc.want) || strings.Contains(got, "\n") || strings.Contains(got, "secret") {
			t.Errorf("got  %s\nwant %s", got, tc.want)
		}
	}
}

func TestValuesThatDoubleStayCheap(t *testing.T) {
	text := "locals {\nl0 = \"a/\"\n"
	for i := range 100 {
		text += fmt.Sprintf("l%d = \"${local.l%d}${local.l%[2]d}\"\n", i+1, i)
	}
	load(t, tree{"x.tf": text + "cycle = file(\"${local.cycle}${local.l100}\")\nuse = file(local.l100)\n}"}, host)
}
