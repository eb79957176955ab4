package source_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"stategraph/internal/scope/source"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestFileEdges(t *testing.T) {
	const (
		archive = "data \"archive_file\" \"z\" {\nsource_dir = \"src\"\noutput_path = \"${path.module}/a.zip\"\n}\n"
		writer  = `resource "local_file" "w" { filename = "a.txt" }`
	)
	base := tree{
		"main.tf": "variable \"v\" {}\nvariable \"env\" { default = \"prod\" }\nlocals { dir = \"${path.root}/src\" }",
		"a.txt":   "a", "src/b.py": "b", "../site/c.txt": "c", "/home/u/key.pub": "k",
		"t.tpl": `${templatefile("src/u.tpl", {})}`, "src/u.tpl": `${file("../site/c.txt")}`,
	}
	input := func(expr string) tree { return native("input = " + expr) }
	checkEdges(t, base, []edgeCase{
		{name: "constant", files: input(`filemd5("${path.module}/./a.txt")`), needs: `file("a.txt")`},
		{name: "absent", files: input(`core::fileexists("none")`), needs: `file("none")`},
		{name: "one name for a file", files: input(`file("../root/a.txt")`), needs: `file("a.txt")`},
		{name: "constant symbols", files: input(`file("${local.dir}/${var.env}-${terraform.workspace}")`), needs: `file("src/prod-default") local.dir var.env`},
		{name: "format", files: input(`file(format("%s/%s.txt", abspath(path.module), "a"))`), needs: `file("a.txt")`},
		{name: "join", files: input(`file(join("/", [path.cwd, "src", "b.py"]))`), needs: `file("src/b.py")`},
		{name: "dirname", files: input(`file("${dirname(path.cwd)}/site/c.txt")`), needs: `file("../site/c.txt")`},
		{name: "a sibling of an absolute path", files: input(`file("${path.cwd}-x/a")`), needs: `files("..")`},
		{name: "home", files: input(`file(pathexpand("~/key.pub"))`), needs: `file("/home/u/key.pub")`},
		{name: "prefix", files: input(`file("src/x${var.v}")`), needs: `files("src") var.v`},
		{name: "no prefix", files: input(`file(var.v)`).with(tree{"m.tf": `module "m" { source = "../m" }`, "../m/m.tf": "\n"}), needs: `files(".") files("../m") var.v`},
		{name: "a hidden symbol", files: input(`[for local in [] : file(local.dir)]`), needs: `files(".") local.dir`},
		{name: "either", files: input(`file(var.v ? "../site/c.txt" : "/home/u/key.pub")`), needs: `file("../site/c.txt") file("/home/u/key.pub") files(".") var.v`},
		{name: "fileset", files: input(`fileset(path.module, "src/*/x.py")`), needs: `files("src")`},
		{name: "template", files: input(`templatefile("t.tpl", {})`), node: `file("t.tpl")`, needs: `file("src/u.tpl")`},
		{name: "template in a template", files: input(`templatefile("t.tpl", {})`), node: `file("src/u.tpl")`, needs: `file("../site/c.txt")`},
		{name: "a template that is only read", files: input(`file("t.tpl")`), node: `file("t.tpl")`},
		{name: "any template", files: input(`templatefile("src/${var.v}", {})`), node: `files("src")`, needs: `file("../site/c.txt")`},
		{name: "templatestring of a file", files: input(`[file("t.tpl"), templatestring(var.v, {})]`), node: `file("t.tpl")`, needs: `file("src/u.tpl")`},
		{name: "a template passed to a module", node: `file("../site/t.tpl")`, needs: `file("../site/c.txt")`, files: tree{
			"x.tf": "module \"m\" {\nsource = \"./m\"\nt = \"../site/t.tpl\"\n}", "../site/t.tpl": base["src/u.tpl"],
			"m/m.tf": `variable "t" {}` + "\n" + resource(`input = templatefile(var.t, {})`)}},
		{name: "escaped template", files: input(`"$${file(\"../site/c.txt\")}"`), needs: `file("../site/c.txt")`},
		{name: "literals", files: input(`["a.txt", "src", "none", "/home/u/key.pub", "main.tf", "../site/c.txt"]`), needs: `file("../site/c.txt") file("a.txt") files("src")`},
		{name: "separators", files: input(`[split(".", var.v), "${var.v}/${var.v}", "/", basename(path.cwd)]`), needs: "var.v"},
		{name: "command", files: input(`"sh ${path.module}/src/b.py -f ${path.module}/none"`), needs: `file("none") file("src/b.py")`},
		{name: "path argument", files: native(`source = "${var.v}.zip"`), needs: `files(".") var.v`},
		{name: "absolute path argument", files: native(`filename = "/home/u/key.pub"`), needs: `file("/home/u/key.pub")`},
		{name: "a variable's value", files: tree{"terraform.tfvars": `v = { k = ["../site/c.txt"] }`}, node: "var.v", needs: `file("../site/c.txt")`},
		{name: "in a module", node: "module.m", needs: `file("../m/p.json") file("a.txt") source("../m")`, files: tree{
			"x.tf": `module "m" { source = "../m" }`, "../m/m.tf": resource(`input = [file("${path.module}/p.json"), file("a.txt")]`)}},
		{name: "in a linked module", node: "module.m", needs: `file("../mods/p.json") source("../mods/m")`, files: tree{
			"x.tf": `module "m" { source = "./m" }`, "m": "-> ../mods/m", "../mods/m/m.tf": resource(`input = file("${path.module}/../p.json")`)}},
		{name: "a writer", files: tree{"x.tf": writer}, node: "local_file.w", needs: "provider.local"},
		{name: "what is written", files: tree{"x.tf": resource(`source = "a.txt"`) + writer}, needs: "local_file.w"},
		{name: "what is written, read at plan time", files: tree{"x.tf": resource(`input = file("a.txt")`) + writer}, needs: `file("a.txt")`},
		{name: "an archive", files: tree{"x.tf": archive}, node: "data.archive_file.z", needs: `files("src") provider.archive`},
		{name: "an archive by name", files: tree{"x.tf": archive + resource(`input = filemd5("a.zip")`)}, needs: "data.archive_file.z"},
		{name: "an archive by reference", files: tree{"x.tf": archive + resource(`filename = data.archive_file.z.output_path`)}, needs: "data.archive_file.z"},
		{name: "one of several archives", needs: "data.archive_file.z", files: tree{"x.tf": archive +
			resource("filename = data.archive_file.z[each.key].output_path\ninput = filemd5(data.archive_file.z[0].output_path)")}},
		{name: "an id as a source", files: tree{"x.tf": resource(`source = a_disk.d[each.key].self_link`) + `resource "a_disk" "d" {}`}, needs: "a_disk.d"},
		{name: "an id in a value", files: native(`source = var.v.id`), needs: `files(".") var.v`},
		{name: "tags", files: native(`tags = { a = "src", b = path.module, c = filemd5("a.txt") }`), needs: `file("a.txt")`},
		{name: "tags in a local", files: tree{"x.tf": `locals { common_tags = { a = "src", b = path.cwd } }`}, node: "local.common_tags"},
		{name: "labels in a variable", files: tree{"x.tf": `variable "labels" { default = { app = "src" } }`}, node: "var.labels"},
		{name: "an archive in a tree", files: tree{"x.tf": archive + resource(`input = file(var.v)`)}, node: `files(".")`, needs: `data.archive_file.z files("src")`},
	})
}

func TestUnproven(t *testing.T) {
	for _, tc := range []struct {
		files        tree
		args         []string
		node, reason string
	}{
		{files: native(`input = file("/etc/x")`), node: `file("/etc/x")`, reason: `"/etc/x" cannot be read: it is outside the repository`},
		{files: native(`input = fileset("../../../x", "*")`), node: `files("../../../x")`, reason: `"../../../x" cannot be read: it is outside the repository`},
		{files: native(`input = file("a/${each.key}/../../../x")`), node: "terraform_data.x", reason: `it reads a path that has ".." after a part that is not constant`},
		{files: tree{"x.tf": "variable \"v\" {}\nmodule \"m\" { source = var.v }"}, node: "module.m", reason: "the source or version of module.m at x.tf:2:1 is not a constant"},
		{files: tree{"x.tf": `module "m" { source = "./m" }`}, node: "module.m", reason: `the module in "m" cannot be read: file does not exist`},
		{files: tree{"x.tf": `module "m" { source = "./m" }`, "m/m.tf": "action {}"}, node: "module.m", reason: `the "action" block at m/m.tf:1:1 is not understood`},
		{files: tree{"x.tf": `variable "v" {}`}, args: []string{"-var-file=/x"}, node: "var.v", reason: `the variable file "/x" cannot be read: it is outside the repository`},
	} {
		verify.Equal(t, load(t, tc.files, source.Inputs{Args: tc.args}).Unproven, map[string]string{tc.node: tc.reason})
	}
}

func TestVolatileFunctions(t *testing.T) {
	for body, node := range map[string]string{
		`input = timestamp()`:           "terraform_data.x",
		`input = templatefile("t", {})`: `file("t")`,
		"input = { a = uuid() }\nlifecycle { ignore_changes = [input.b] }":             "terraform_data.x",
		"input = merge({ a = uuid() })\nlifecycle { ignore_changes = [input[\"a\"]] }": "",
		"input = { a = uuid(), b = uuid() }\nlifecycle { ignore_changes = [input.a] }": "terraform_data.x",
		"count = length(uuid())\nlifecycle { ignore_changes = all }":                   "terraform_data.x",
		"input = uuid()\nlifecycle { ignore_changes = [input] }":                       "",
		"input = uuid()\nlifecycle { ignore_changes = all }":                           "",
		`provisioner "local-exec" { command = timestamp() }`:                           "",
	} {
		c := load(t, native(body).with(tree{"t": "${uuid()}"}), host)
		verify.Equal(t, strings.Join(slices.Collect(maps.Keys(c.Unproven)), " "), node)
	}
}

func TestModuleBehindALinkThatCannotBeRead(t *testing.T) {
	files := tree{"x.tf": `module "m" { source = "./m" }`, "m": "-> ../m", "../m/m.tf": "\n"}
	c := must.Get(source.Load(struct{ fs.FS }{files.fs(rootDir)}, rootDir, host, nil))
	verify.Equal(t, c.Unproven["module.m"], `the module in "m" cannot be read: it is behind a symbolic link that cannot be followed`)
}

func TestPaths(t *testing.T) {
	c := load(t, tree{
		"x.tf":    `module "m" { source = "../m" }` + "\n" + resource(`input = [file("a.txt"), fileset("src", "*")]`),
		"link.tf": "-> ../common.tf", "../common.tf": "\n", "a.txt": "a", "src/a": "a", "src/loop": "-> .", "../prod.tfvars": "\n",
		"../m/m.tf": resource(`input = file("${path.module}/../p.json")`),
	}, source.Inputs{Args: []string{"-var-file", "../prod.tfvars"}})
	verify.Equal(t, c.Paths, []string{"repo/common.tf", "repo/m", "repo/p.json", "repo/prod.tfvars", "repo/root/src", "repo/root/src/loop"})
	verify.Equal(t, c.Unproven, map[string]string{})
}
