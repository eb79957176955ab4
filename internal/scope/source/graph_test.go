package source_test

import (
	"cmp"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/verify"
)

const declared = `
resource "terraform_data" "a" {}
resource "output" "o" {}
data "terraform_remote_state" "d" {}
ephemeral "random_password" "e" {}
variable "v" {}
locals { l = 1 }
module "m" { source = "example/m/aws" }
provider "aws" { alias = "eu" }
`

type edgeCase struct {
	name  string
	files tree
	node  string // terraform_data.x unless set
	needs string
}

func checkEdges(t *testing.T, base tree, cases []edgeCase) {
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			c := load(t, base.with(tc.files), source.Inputs{Tofu: true, Host: true, Environ: []string{"HOME=/home/u"}})
			node, ok := c.Nodes[cmp.Or(tc.node, "terraform_data.x")]
			if !ok {
				t.Fatalf("no such node in %v", c.Nodes)
			}
			verify.Equal(t, strings.Join(node.Needs, " "), tc.needs)
			for _, node := range c.Nodes {
				for _, need := range node.Needs {
					if c.Nodes[need].Hash == "" {
						t.Errorf("%s needs %s, which is no node", node.Address, need)
					}
				}
			}
		})
	}
}

func native(body string) tree { return tree{"x.tf": resource(body)} }

func inJSON(body string) tree {
	return tree{"x.tf.json": `{"resource": {"terraform_data": {"x": ` + body + `}}}`}
}

func TestEdges(t *testing.T) {
	checkEdges(t, tree{"main.tf": declared}, []edgeCase{
		{name: "each kind", files: native(`input = [terraform_data.a.id, data.terraform_remote_state.d, ephemeral.random_password.e, var.v, local.l, module.m.out]`),
			needs: "data.terraform_remote_state.d ephemeral.random_password.e local.l module.m terraform_data.a var.v"},
		{name: "resource prefix", files: native(`input = [resource.terraform_data.a, output.o.id]`), needs: "resource.output.o terraform_data.a"},
		{name: "index syntax", files: native(`input = [local["l"], var["v"]]`), needs: "local.l var.v"},
		{name: "keys, splats and templates", files: native(`input = { (var.v) = "%{ if local.l }${terraform_data.a[*].id}%{ endif }" }`), needs: "local.l terraform_data.a var.v"},
		{name: "no references", files: native(`input = [count.index, each.key, self.id, terraform.workspace, tofu.workspace, word]`)},
		{name: "for", files: native(`input = {for k, item in var.v : k => item.name if local.l}`), needs: "local.l var.v"},
		{name: "dynamic", files: native("dynamic \"rule\" {\nfor_each = var.v\ncontent {\ndynamic \"in\" {\niterator = it\nfor_each = rule.value\ncontent { a = it.value[local.l] }\n}\n}\n}"), needs: "local.l var.v"},
		{name: "an iterator with a resource type's name", files: native("dynamic \"terraform_data\" {\nfor_each = terraform_data.a\ncontent { a = terraform_data.value }\n}"), needs: "terraform_data.a"},
		{name: "provisioner", files: native("provisioner \"remote-exec\" {\nwhen = destroy\non_failure = continue\ninline = [var.v]\nconnection { host = local.l }\n}"), needs: "local.l var.v"},
		{name: "lifecycle", files: native("lifecycle {\nenabled = var.v\nignore_changes = [tags.name, module.m]\nreplace_triggered_by = [terraform_data.a.id]\nprecondition { condition = local.l }\n}"), needs: "local.l terraform_data.a var.v"},
		{name: "depends_on", files: native(`depends_on = [module.m, "terraform_data.a"]`), needs: "module.m terraform_data.a"},
		{name: "provider instance", files: native(`provider = aws.eu[local.l]`), needs: "local.l provider.aws.eu"},
		{name: "quoted provider", files: native(`provider = "aws.eu"`), needs: "provider.aws.eu"},
		{name: "provider function", files: native(`input = [provider::time::parse(1), provider::terraform::encode_expr(1)]`), needs: "provider.time"},
		{name: "implicit provider", node: "ephemeral.random_password.e", needs: "provider.random"},
		{name: "provider under another name", node: "ephemeral.random_password.e", needs: "provider.dice provider.random",
			files: tree{"x.tf": "terraform {\nrequired_providers { dice = { source = \"hashicorp/random\" } }\n}\nprovider \"dice\" {}"}},
		{name: "override", files: native(`input = local.gone`).with(tree{"override.tf": resource(`input = var.v`)}), needs: "var.v"},
		{name: "JSON", needs: "local.l module.m provider.aws.eu terraform_data.a var.v", files: inJSON(`{"//": "${output.o}", "provider": "aws.eu",
			"input": {"${var.v}": ["${local.l}", "${no.such}", "${", "output.o"]}, "depends_on": ["module.m"],
			"lifecycle": [{"replace_triggered_by": ["terraform_data.a[count.index]"], "ignore_changes": ["output.o"]}]}`)},
		{name: "JSON with a repeated block", files: inJSON(`[{"b": {"a": "${var.v}"}, "b": {"a": "${local.l}"}}]`), needs: "local.l var.v"},
		{name: "check", node: "check.c", needs: "data.http.h var.v", files: tree{"x.tf": check}},
		{name: "scoped data", node: "data.http.h", needs: "check.c local.l provider.http", files: tree{"x.tf": check}},
		{name: "moved from", node: "terraform_data.old", needs: "module.m", files: tree{"x.tf": moved}},
		{name: "moved to", node: "module.m", needs: "provider.aws terraform_data.old", files: tree{"x.tf": moved}},
		{name: "removed", node: "module.gone", files: tree{"x.tf": "removed { from = module.gone.aws_vpc.v }"}},
		{name: "import", node: "terraform_data.a", needs: "local.l provider.aws.eu var.v",
			files: tree{"x.tf": "import {\nto = terraform_data.a[local.l]\nid = var.v\nprovider = aws.eu\n}"}},
		{name: "JSON import", node: "module.m", needs: "provider.aws var.v",
			files: tree{"x.tf.json": `{"import": [{"to": "module.m[each.key].aws_vpc.v", "id": "${var.v}"}]}`}},
		{name: "local module", node: "module.n", needs: `provider.aws.eu provider.cloudflare/cloudflare provider.null source("n") source("o")`, files: tree{
			"x.tf":       "module \"n\" {\nsource = \"./n\"\nproviders = { aws.x = aws.eu }\n}",
			"n/main.tf":  "resource \"null_resource\" \"r\" {}\nmodule \"o\" { source = \"../o\" }",
			"o/main.tf":  "terraform {\nrequired_providers { cf = { source = \"Cloudflare/cloudflare\" } }\n}",
			"o/other.tf": `resource "terraform_data" "r" {}`,
		}},
		{name: "remote module", node: "module.m", needs: "provider.aws provider.tls", files: tree{".terraform.lock.hcl": lock("tls", "1.0.0")}},
	})
}

const (
	check = "check \"c\" {\ndata \"http\" \"h\" { url = local.l }\nassert { condition = data.http.h.ok == var.v }\n}\n"
	moved = "moved {\nfrom = terraform_data.old[0]\nto = module.m[\"k\"].terraform_data.new\n}\n"
)

func lock(provider, version string) string {
	return "provider \"registry.opentofu.org/hashicorp/" + provider + "\" {\nversion = \"" + version + "\"\nhashes = [\"h1:a\"]\n}\n"
}

func TestPinned(t *testing.T) {
	c := load(t, tree{"main.tf": declared + `
variable "checked" {
  validation { condition = var.checked != terraform_data.a.id }
}
provider "aws" { region = "${var.v}${var.checked}${module.m.region}${file("f")}" }
terraform {
  backend "s3" { key = local.l }
  encryption {}
}`}, host)
	verify.Equal(t, c.Pinned, []string{"local.l", "module.m", "terraform_data.a", "var.checked"})
	verify.Equal(t, c.Backend, "s3")
	verify.Equal(t, c.Encrypted, true)
}

func TestAVariableThatNamesADirectoryPinsNothing(t *testing.T) {
	c := load(t, tree{"main.tf": `variable "context" { default = "." }
data "archive_file" "z" { output_path = "a.zip" }`}, host)
	verify.Equal(t, len(c.Pinned), 0)
}

func TestBackend(t *testing.T) {
	files := tree{"main.tf": "terraform {\nbackend \"s3\" {}\n}", "zz_stategraph_override.tf": "terraform {\nbackend \"local\" {}\n}"}
	verify.Equal(t, load(t, files, host).Backend, "s3")
	verify.Equal(t, load(t, files.with(tree{"a_override.tf.json": `{"terraform": {"cloud": {}}}`}), host).Backend, "cloud")
}

func TestDoubts(t *testing.T) {
	for want, files := range map[string]tree{
		`the "action" block at x.tf:2:1 is not understood`:      {"x.tf": "\naction \"a\" \"b\" {}\n" + resource("input = thing.b")},
		`the "action" block at x.tf.json:1:2 is not understood`: {"x.tf.json": `{"action": {}}`},
		`the "moved" block at x.tf:1:1 is not understood`:       {"x.tf": "moved { from = 1 }"},

		`terraform_data.x reads the configuration itself ("x.tf"), which pruning would change`: native(`input = file("x.tf")`),
		`terraform_data.x reads the configuration itself ("."), which pruning would change`:    native(`source_dir = path.module`),
		`terraform_data.x reads the configuration itself ("y.tf"), which pruning would change`: {"y.tf": resource(`input = fileset(path.module, "*.tf")`)},
	} {
		verify.Equal(t, load(t, files, host).Doubts, []string{want})
	}
}

func TestAnOutputWithAPreconditionIsAGuard(t *testing.T) {
	c := load(t, tree{"main.tf": `
variable "v" { default = true }
output "plain" { value = 1 }
output "guard" {
  value = 1
  precondition {
    condition     = var.v
    error_message = "No."
  }
}
`}, source.Inputs{})
	if len(c.Guards) != 1 || !c.Guards["output.guard"] {
		t.Errorf("the guards are %v", c.Guards)
	}
}
