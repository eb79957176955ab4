package source_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

// runEngine runs commands on a tree, up to the first that fails, and returns what the last printed.
func runEngine(t *testing.T, engine string, files tree, stdin string, commands ...string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	must.Do(os.CopyFS(dir, files.fs(".")))
	var out []byte
	for _, command := range commands {
		cmd := exec.CommandContext(t.Context(), must.Get(exec.LookPath(engine)), command, "-no-color")
		cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(stdin), append(os.Environ(), "CHECKPOINT_DISABLE=1")
		var err error
		if out, err = cmd.CombinedOutput(); err != nil {
			return string(out), err
		}
	}
	return string(out), nil
}

func TestEnginesAcceptPrunedTrees(t *testing.T) {
	files := tree{
		"main.tf": `
variable "v" {
  default = 1
  validation {
    condition     = var.v < local.limit
    error_message = "Too many."
  }
}
locals {
  limit = 2
  text  = <<-E
    ${terraform_data.a.id}
  E
}
resource "terraform_data" "a" {}
module "m" {
  source = "./m"
  in     = local.j
}
moved {
  from = terraform_data.old
  to   = module.m.terraform_data.r
}
check "c" {
  data "terraform_remote_state" "s" { backend = "local" }
  assert {
    condition     = data.terraform_remote_state.s.backend != local.text
    error_message = "No."
  }
}`,
		"j.tf.json": `{
  "//": "A comment.",
  "locals": {"//": "A comment.", "j": "${terraform_data.j.id}", "k": 1},
  "resource": {"terraform_data": {"j": {"depends_on": ["terraform_data.a"]}, "k": [{}]}},
  "import": [{"to": "terraform_data.k", "id": "${local.k}"}],
  "removed": {"from": "terraform_data.gone", "lifecycle": {"destroy": false}},
  "output": {"o": {"value": "${module.m}"}}
}`,
		"override.tf": "locals { k = 2 }\nresource \"terraform_data\" \"k\" { input = local.text }",
		"m/m.tf":      "variable \"in\" {}\nresource \"terraform_data\" \"r\" {}",
	}
	for engine, seeds := range map[string][]string{"tofu": {"var.v", "output.o", "check.c", "terraform_data.k"}, "terraform": {"var.v", "output.o"}} {
		for _, seed := range seeds {
			t.Run(engine+"/"+seed, func(t *testing.T) {
				t.Parallel()
				c := load(t, files, host)
				if out, err := runEngine(t, engine, files.pruned(c, closure(c, seed)...), "", "get", "validate"); err != nil {
					t.Fatal(out)
				}
			})
		}
	}
}

func TestEncodingsReadAsInTheEngine(t *testing.T) {
	const heredoc = "locals {\n  a = <<E\nx\nE\n}\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, tc := range map[string]struct{ file, clean, variant string }{
		"BOM":             {"x.tf", heredoc, "\ufeff" + heredoc},
		"CRLF":            {"x.tf", "locals {\n  a = 1\n}\n", crlf("locals {\n  a = 1\n}\n")},
		"CRLF in heredoc": {"x.tf", heredoc, crlf(heredoc)},
		"BOM in JSON":     {"x.tf.json", `{"locals": {"a": 1}}`, "\ufeff" + `{"locals": {"a": 1}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean, variant := tree{tc.file: tc.clean}, tree{tc.file: tc.variant}
			want := must.Get(runEngine(t, "tofu", clean, "jsonencode(local.a)", "console"))
			got, refusal := runEngine(t, "tofu", variant, "jsonencode(local.a)", "console")
			c, err := source.Load(variant.fs("."), ".", host, nil)
			verify.Equal(t, err != nil, refusal != nil)
			if err == nil {
				verify.Equal(t, c.Digest() == load(t, clean, host).Digest(), got == want)
			}
		})
	}
}
