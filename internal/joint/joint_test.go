package joint

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"

	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
	"stategraph/internal/tfstate"
)

const (
	readsNet = `data "terraform_remote_state" "n" {
  backend = "http"
  config  = { address = "https://sg/api/v1/states/${var.from}/backend", password = var.key }
}
variable "from" { default = "net" }
variable "key" { sensitive = true }
`
	emptyState = `{"version":4}`
)

var planID, netID, appID = uuid.New(), uuid.New(), uuid.New()

// tree is the files of the roots net, in which the engine runs, and app.
type tree map[string]string

func (files tree) open() (*Joint, error) {
	fsys := fstest.MapFS{"repo/net/" + manifest: {Data: []byte(`{"Modules": []}`)}, "repo/net/empty.tf": {}, "repo/app/empty.tf": {}}
	for name, text := range files {
		fsys["repo/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := func(name, dir, workspace string, state uuid.UUID) Root {
		return Root{
			Name: name, Label: name, Dir: dir, Origin: "/repo/" + name, Workspace: workspace, State: state, Places: []tfstate.Location{tfstate.InStategraph(name)},
			Values:   map[string]cty.Value{"from": cty.StringVal("net"), "key": cty.StringVal("s3cret"), "zip": cty.StringVal("code.zip")},
			Assigned: map[string]bool{"key": true, "zip": true, "computed": true},
		}
	}
	return Open(Site{FS: fsys, Dir: "repo/net", Workspace: "default", Tofu: true}, []Root{root("net", ".", "default", netID), root("app", "../app", "prod", appID)})
}

func (files tree) join(net, app Slice) (Layout, error) {
	j, err := files.open()
	if err != nil {
		return Layout{}, err
	}
	layout, err := j.Join(planID, []Slice{net, app})
	if err != nil {
		return layout, err
	}
	return layout, j.CheckModules()
}

func stateOf(text string) Slice { return Slice{State: []byte(text)} }

// calling has app call a module, as an init would have found.
func calling(dir, text string) tree {
	return tree{"net/" + manifest: `{"Modules": [{"Key": "app.m", "Dir": "` + dir + `"}]}`, path.Join("net", dir, "m.tf"): text}
}

func TestNames(t *testing.T) {
	for dirs, want := range map[string]string{
		"/r/net":                   "net",
		"/r/net /r/app":            "net app",
		"/r/prod/net /r/dev/net":   "prod_net dev_net",
		"/r/a /r/a/b":              "a a_b",
		"/r/01.net /r/a__b /r/a.b": "dir01_net a_b a_b_2",
		"/r/日本 /elsewhere/my-root": "r elsewhere_my-root",
	} {
		verify.Equal(t, Names(strings.Fields(dirs)), strings.Fields(want))
	}
}

func TestWhatIsRewritten(t *testing.T) {
	const app, rebased = Dir + "/app/", `, "/^([^/~])/", "../app/$1")`
	for _, c := range []struct {
		name       string
		files      tree
		file, want string
	}{
		{"values", tree{"app/a.tf": `locals { a = [path.module, "${path.root}/x", terraform.workspace] }`}, app + "a.tf", `a = [".", "${"."}/x", "prod"]`},
		{"an iterator named path", tree{"app/a.tf": `locals { a = [for path in [] : path.module] }`}, app + "a.tf", `: path.module]`},
		{"a file", tree{"app/a.tf": `locals { a = file(path.module) }`}, app + "a.tf", `file(replace("."` + rebased + `)`},
		{"a file at home", tree{"net/a.tf": `locals { a = file("x") }`}, Dir + "/net/a.tf", `file("x")`},
		{"JSON", tree{"app/a.tf.json": `{"locals": {"a": {"k": ["${path.root}"]}}}`}, app + "a.tf.json", `{"k": ["${\".\"}"]}`},
		{"a command", tree{"app/a.tf": "resource \"a_b\" \"c\" {\nprovisioner \"local-exec\" { command = \"./x\" }\n}"}, app + "a.tf", "{\nworking_dir = \"../app\"\n command = \"./x\" \n}"},
		{"a shared path", tree{"app/a.tf": `data "a_b" "c" { path = "${path.module}/../other/x" }`}, app + "a.tf", `/../other/x`},
		{"a backend", tree{"app/a.tf": "terraform {\nbackend \"s3\" { key = 1 }\n}"}, app + "a.tf", "terraform {\n\n}"},
		{"a backend in JSON", tree{"app/a.tf.json": `{"terraform": {"backend": {"s3": {}}}}`}, app + "a.tf.json", `{"//": {"s3"`},
		{"a call", tree{"app/a.tf": `module "m" { source = "../lib" }`, "lib/m.tf": ""}, app + overrideFile, `source = "../../../lib/"`},
		{"home's variable file", tree{"net/x.auto.tfvars.json": `{"a": 1}`}, "x.auto.tfvars.json", "{}"},
		{"a variable", tree{"app/a.tf": readsNet}, valuesFile, `app__key = "s3cret"`},
		{"an overridden output", tree{"app/a.tf": `output "o" { value = 1 }`, "app/a_override.tf": `output "o" { sensitive = true }`}, rootFile, "module.app.o\n  sensitive = true"},
		{"an import", tree{"app/a.tf": "import {\nfor_each = { k = 1 }\nto = module.m[each.key].a_b.c\nid = \"i${each.value}\"\n}"}, rootFile, "to = module.app.module.m[\"k\"].a_b.c\n  id = \"i1\""},
		{"an import in JSON", tree{"app/a.tf.json": `{"import": [{"to": "a_b.c[0]", "id": "i"}]}`}, rootFile, "to = module.app.a_b.c[0]"},
		{"a read", tree{"app/a.tf": readsNet + `locals { a = data.terraform_remote_state.n[0].outputs["id"] }`}, app + "a.tf", `merge(data.terraform_remote_state.n[0].outputs, var.stategraph_planned_n)["id"]`},
		{"a read of another state", tree{"app/a.tf": strings.Replace(readsNet, "${var.from}", "other", 1) + `locals { a = data.terraform_remote_state.n }`}, app + "a.tf", `a = data.terraform_remote_state.n }`},
		{"lock files", tree{"net/" + lockFile: "provider \"p\" {\nversion = \"1\"\nhashes = [\"b\"]\n}", "app/" + lockFile: "provider \"p\" {\nversion = \"1\"\nhashes = [\"a\", \"b\"]\n}"}, lockFile, `hashes = ["a", "b"]`},
		{"a called module's own file", calling("../app/m", `locals { a = file("${path.module}/x") }`), rootFile, ""},
		{"a shared module's path", calling("../lib", `resource "a_b" "c" { x = "${path.module}/x" }`), rootFile, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			layout, err := c.files.join(stateOf(emptyState), stateOf(emptyState))
			if got := string(layout.Files[c.file]); err != nil || !strings.Contains(got, c.want) {
				t.Errorf("%s of %v lacks %q (%v):\n%s", c.file, slices.Sorted(maps.Keys(layout.Files)), c.want, err, got)
			}
		})
	}
}

func TestWhatIsRefused(t *testing.T) {
	reading := func(address string) string { return strings.Replace(readsNet, "${var.from}", address, 1) }
	for want, files := range map[string]tree{
		`app/a.tf:1:14: path.cwd`:                                {"app/a.tf": `locals { a = path.cwd }`},
		`app/a.tf:1:14: abspath`:                                 {"app/a.tf": `locals { a = abspath("x") }`},
		`app/a.tf:1:14: the template t.tpl`:                      {"app/a.tf": `locals { a = templatefile("t.tpl", {}) }`, "app/t.tpl": `${file("x")}`},
		`app/a.tf:1:22: a provider would look`:                   {"app/a.tf": `data "a_b" "c" { x = "${path.module}/x" }`},
		`app/a.tf:1:29: a provider would look`:                   {"app/a.tf": `data "a_b" "c" { filename = "new.txt" }`},
		`app/b.tf:1:22: a provider would look`:                   {"app/a.tf": `locals { a = path.root }`, "app/b.tf": `data "a_b" "c" { x = local.a }`},
		`app/c.tf:1:22: a provider would look`:                   {"app/a.tf": `variable "zip" {}`, "app/c.tf": `data "a_b" "c" { x = var.zip }`, "app/code.zip": ""},
		`calls the first directory`:                              {"app/a.tf": `module "m" { source = "../net" }`},
		`a command in a JSON file`:                               {"app/a.tf.json": `{"resource": {"a_b": {"c": {"provisioner": {"local-exec": {}}}}}}`},
		`var.unset has no value`:                                 {"app/a.tf": `variable "unset" {}`},
		`var.key is ephemeral`:                                   {"app/a.tf": `variable "key" { ephemeral = true }`},
		`var.computed is given is not a constant`:                {"app/a.tf": `variable "computed" {}`},
		`app/a.tf:1:1: this import`:                              {"app/a.tf": "import {\nto = a_b.c\nid = data.a_b.d.id\n}"},
		`app/a.tf:7:1: this import`:                              {"app/a.tf": readsNet + "import {\nto = a_b.c\nid = var.key\n}"},
		`p is locked at 2 here, and at 1 in net/`:                {"net/" + lockFile: `provider "p" { version = "1" }`, "app/" + lockFile: `provider "p" { version = "2" }`},
		`app/a.tf:1:1: there is no telling`:                      {"app/a.tf": reading("${data.a_b.c.name}")},
		`reads the state of net among others`:                    {"app/a.tf": strings.Replace(reading("${each.key}"), "{\n", "{\nfor_each = toset([\"net\", \"x\"])\n", 1)},
		`app/a.tf:7:14: only the outputs`:                        {"app/a.tf": readsNet + `locals { a = data.terraform_remote_state.n }`},
		`app/m/m.tf:1:1: .* from within a module`:                {"app/a.tf": `module "m" { source = "./m" }`, "app/m/m.tf": reading("net")},
		`(?s)in a circle.*net/a.tf:1:1.* reads app.* reads net$`: {"app/a.tf": readsNet, "net/a.tf": reading("app")},
		`app/m/m.tf:1:14: path.module would be another`:          calling("../app/m", `locals { a = path.module }`),
		`a downloaded module lies at another path`:               calling(".terraform/modules/app.m", `locals { a = path.module }`),
		`lib/m.tf:1:14: this path does not start`:                calling("../lib", `locals { a = file(var.name) }`),
		`terraform.workspace would be`:                           calling("../lib", `locals { a = terraform.workspace }`),
		`a module's command`:                                     calling("../lib", "resource \"a_b\" \"c\" {\nprovisioner \"local-exec\" {}\n}"),
	} {
		_, err := files.join(stateOf(emptyState), stateOf(emptyState))
		if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAReadOfWhereAStateWasImportedFrom(t *testing.T) {
	const place = "bucket = \"b\"\nkey = \"net\"\n"
	for name, files := range map[string]tree{
		"local": {"app/a.tf": "data \"terraform_remote_state\" \"n\" {\nbackend = \"local\"\nconfig = { path = \"${path.module}/../net/terraform.tfstate\" }\n}"},
		"s3":    {"app/a.tf": "data \"terraform_remote_state\" \"n\" {\nbackend = \"s3\"\nconfig = {\n" + place + "}\n}", "net/a.tf": "terraform {\nbackend \"s3\" {\n" + place + "}\n}"},
	} {
		if reads := must.Get(files.open()).Reads; len(reads) != 1 || reads[0].Producer != 0 || !strings.Contains(reads[0].Warning, netID.String()) {
			t.Errorf("%s: got %+v", name, reads)
		}
	}
}
