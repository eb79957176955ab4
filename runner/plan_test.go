package runner_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stategraph/internal/protocol"
	"stategraph/runner"
)

const oneResource = `resource "terraform_data" "a" {}` + "\n"

func TestLifeOfARoot(t *testing.T) {
	for _, name := range []string{"tofu", "terraform"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			plan := func(op protocol.Op, source protocol.Source) *attempt {
				task := planTask(source, "app")
				task.Op, task.Engine.Name = op, name
				return w.startPlan(task)
			}
			first := `
resource "terraform_data" "changed" { input = 1 }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "removed" { count = 2 }
resource "terraform_data" "old" {}
`
			source := w.commit("app/main.tf", first)
			planned := plan(protocol.OpPlan, source)
			got := w.succeeded(planned, 0)
			if !got.HasChanges || got.Changes.Add != 5 || !got.KeepsState || got.Engine.Name != name || got.Engine.Version == "" {
				t.Errorf("first plan: %+v, %+v", got.Changes, got.Engine)
			}
			if line, _, _ := strings.Cut(got.Output, "\n"); !strings.HasSuffix(line, " will perform the following actions:") ||
				!strings.HasSuffix(got.Output, "Plan: 5 to add, 0 to change, 0 to destroy.") {
				t.Errorf("output:\n%s", got.Output)
			}
			w.contains(planned.log(), "[app:default] $ "+name+" init\n", "[app:default] Plan: 5 to add")
			w.lacks(planned.log(), "format_version")

			applied := w.startApply(planned)
			w.contains(w.succeeded(applied, 0).Output, "Apply complete! Resources: 5 added")
			if diff := cmp.Diff([]string{"GET plan", "POST start", "PUT state", "PUT result", "POST finish"}, applied.calls); diff != "" {
				t.Errorf("the apply's calls (-want +got):\n%s", diff)
			}

			unchanged := plan(protocol.OpPlan, source)
			if got = w.succeeded(unchanged, 0); got.HasChanges || !strings.HasPrefix(got.Output, "No changes.") {
				t.Errorf("plan after the apply:\n%s", got.Output)
			}
			w.lacks(unchanged.log(), " show\n", " version\n")

			got = w.succeeded(plan(protocol.OpPlan, w.commit("app/main.tf", first+`output "o" { value = 1 }`)), 0)
			if !got.HasChanges || !cmp.Equal(got.Changes, protocol.Changes{}) || !strings.HasPrefix(got.Output, "Changes to Outputs:") {
				t.Errorf("plan of an output: %+v\n%s", got.Changes, got.Output)
			}

			got = w.succeeded(plan(protocol.OpPlan, w.commit("app/main.tf", `
resource "terraform_data" "changed" { input = 2 }
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "added" {}
resource "terraform_data" "new" {}
moved {
  from = terraform_data.old
  to   = terraform_data.new
}
`)), 0)
			want := protocol.Changes{
				Add: 1, Change: 1, Move: 1,
				Replace: []string{"terraform_data.replaced"}, Destroy: []string{"terraform_data.removed[0]", "terraform_data.removed[1]"},
			}
			if diff := cmp.Diff(want, got.Changes); diff != "" {
				t.Errorf("changes (-want +got):\n%s", diff)
			}
			w.lacks(got.Output, "Refreshing state")

			if got = w.succeeded(plan(protocol.OpCount, source), 0); got.Resources != 5 {
				t.Errorf("counted %d resources, want 5", got.Resources)
			}
			w.contains(w.succeeded(w.startApply(plan(protocol.OpPlanDestroy, source)), 0).Output, "5 destroyed")

			w.shutDown()
			w.must(w.drained())
			for _, sub := range []string{"work", "spare", "trash"} {
				if left, _ := os.ReadDir(filepath.Join(w.dataDir, sub)); len(left) > 0 {
					t.Errorf("left in %s: %v", sub, left)
				}
			}
		})
	}
}

func TestAFailedPlanFailsAlone(t *testing.T) {
	w := newWorld(t)
	source := w.commit("bad/main.tf", `output "o" { value = var.missing }`, "good/main.tf", oneResource)
	good := planTask(source, "good")
	good.Steps[1].Env = map[string]string{"TF_IN_AUTOMATION": ""}
	run := w.startPlan(planTask(source, "bad"), good)

	got := w.failed(run, 0, "tofu plan failed")
	if !strings.HasPrefix(got.Output, "Error: Reference to undeclared input variable") || got.Plan != nil {
		t.Errorf("plan of %d bytes, output:\n%s", len(got.Plan), got.Output)
	}
	if got = w.succeeded(run, 1); !strings.HasSuffix(got.Output, "0 to destroy.") {
		t.Errorf("output:\n%s", got.Output)
	}
	for line := range strings.Lines(run.log()) {
		if !strings.HasPrefix(line, "[bad:default] ") && !strings.HasPrefix(line, "[good:default] ") {
			t.Errorf("log line without its dirspace: %q", line)
		}
	}
}

func TestTasksThatCannotRunSayWhy(t *testing.T) {
	w := newWorld(t)
	outside := t.TempDir()
	writeFile(t, filepath.Join(outside, "main.tf"), oneResource)
	w.must(os.Symlink(outside, filepath.Join(w.repo, "link")))
	source := w.commit("app/main.tf", oneResource, "docs/README.md", "", "only/main.tofu", oneResource,
		"old/.opentofu-version", "\uFEFF0.0.1\r\n", "old/app/main.tf", oneResource,
		"up/main.tf", "terraform {\n  backend \"local\" { path = \"../../x.tfstate\" }\n}\n")
	marker := filepath.Join(outside, "marker")

	tests := []struct {
		want string
		edit func(*protocol.Task)
	}{
		{"workspace name", func(k *protocol.Task) { k.Workspace = "../../marker" }},
		{"workspace name", func(k *protocol.Task) { k.Workspace = "a;touch " + marker }},
		{"starts with a dash", func(k *protocol.Task) { k.Workspace = "-help" }},
		{`contains ".."`, func(k *protocol.Task) { k.Dir = "../app" }},
		{"absolute path", func(k *protocol.Task) { k.Dir = outside }},
		{"leads out of the repository", func(k *protocol.Task) { k.Dir = "link" }},
		{"leads out of the repository", func(k *protocol.Task) { k.Dir = ".git" }},
		{"is not in this commit", func(k *protocol.Task) { k.Dir = "gone" }},
		{"holds no configuration", func(k *protocol.Task) { k.Dir = "docs" }},
		{"only .tofu files", func(k *protocol.Task) { k.Dir, k.Engine.Name = "only", "terraform" }},
		{"old/.opentofu-version asks for tofu 0.0.1", func(k *protocol.Task) { k.Dir = "old/app" }},
		{"the configuration asks for tofu 0.0.1", func(k *protocol.Task) { k.Engine.Version = "0.0.1" }},
		{"there is no program", func(k *protocol.Task) { k.Engine.Command = "touch " + marker }},
		{`no engine "other"`, func(k *protocol.Task) { k.Engine.Name = "other" }},
		{"no plan step", func(k *protocol.Task) { k.Steps = k.Steps[:1] }},
		{"a plan must change nothing", func(k *protocol.Task) { k.Steps[0].Type = protocol.StepApply }},
		{"NO_SUCH_VARIABLE is not set", func(k *protocol.Task) { k.Steps[1].ExtraArgs = []string{"-var=a=$NO_SUCH_VARIABLE"} }},
		{"could put the state where it is lost", func(k *protocol.Task) { k.Steps[1].ExtraArgs = []string{"-state=x"} }},
		{"TF_WORKSPACE is", func(k *protocol.Task) { k.Env = map[string]string{"TF_WORKSPACE": "other"} }},
		{"give the local backend an absolute path", func(k *protocol.Task) { k.Dir = "up" }},
	}
	var tasks []protocol.Task
	for _, tt := range tests {
		task := planTask(source, "app")
		tt.edit(&task)
		tasks = append(tasks, task)
	}
	run := w.startPlan(tasks...)
	for i, tt := range tests {
		w.failed(run, i, tt.want)
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("the directory outside the checkout was touched: %v", entries)
	}
}

func TestBadIDsFailTheRunBeforeAnyCheckout(t *testing.T) {
	w := newWorld(t)
	source := w.commit("main.tf", oneResource)
	for want, bad := range map[string]protocol.Source{
		"is not a UUID":           {Commit: source.Commit, Key: "../marker"},
		"is not a full commit id": {Commit: "--help", Key: source.Key},
	} {
		run := w.wait(w.startPlan(planTask(bad, ".")))
		w.contains(run.finish.Error, want)
		if !slices.Equal(run.calls, []string{"POST finish"}) {
			t.Errorf("calls: %v", run.calls)
		}
	}
}

func TestSensitiveValuesAreMasked(t *testing.T) {
	w := newWorld(t)
	source := w.commit(
		"ok/main.tf", `
variable "joined" {
  sensitive = true
  default   = "canary-${"joined"}"
}
variable "given" { sensitive = true }
resource "terraform_data" "a" {
  input = nonsensitive(var.given)
  provisioner "local-exec" { command = "printf '\\033[31m%s\\377\\000\\n' ${nonsensitive(var.joined)}" }
}
`,
		"bad/main.tf", `variable "given" { sensitive = true }`,
		"bad/terraform.tfvars", `given = "canary-file" oops`+"\n")
	ok := planTask(source, "ok")
	ok.Steps[1].ExtraArgs = []string{"-var", "given=canary-flag"}

	planned := w.startPlan(ok)
	applied := w.startApply(planned)
	broken := w.startPlan(planTask(source, "bad"))
	w.contains(w.succeeded(planned, 0).Output, `input  = "***"`)
	w.contains(w.succeeded(applied, 0).Output, "(local-exec): ***")
	w.contains(w.failed(broken, 0).Output, `given = "***" oops`)
	for _, run := range []*attempt{planned, applied, broken} {
		w.lacks(run.log()+run.results[0].Output, "canary", "\x1b", "\x00")
	}
}

func TestStepsGetACleanEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"STATEGRAPH_WEBHOOK_SECRET": "withheld-by-name",
		"DATABASE_URL":              "postgres://u:host-canary@db",
		"COPY":                      poolToken,
		"CLOUD_ACCESS_KEY":          "/cloud-canary",
		"TF_WORKSPACE":              "inherited",
		"TF_LOG":                    "trace",
		"TF_PLUGIN_CACHE_DIR":       "/inherited",
		"TF_VAR_REGION":             "north",
	} {
		t.Setenv(name, value)
	}
	w := newServer(t)
	w.startWorker(runner.Options{Secrets: []string{"host-canary"}})
	dump := filepath.Join(t.TempDir(), "env")
	source := w.commit("app/main.tf", fmt.Sprintf(`
variable "region" {}
resource "terraform_data" "a" {
  input = "${var.region} ${path.cwd}"
  provisioner "local-exec" { command = "env > %s; echo $CLOUD_ACCESS_KEY; git rev-parse HEAD; git remote; echo in $PWD" }
}
resource "terraform_data" "b" { input = "host-canary %s" }
`, dump, poolToken))
	task := planTask(source, "app")
	task.Stack, task.Env = "core", map[string]string{"FROM_STACK": "stack", "OVERRIDDEN": "stack"}
	planned := w.startPlan(task)
	applied := w.startApply(planned, func(k *protocol.Task) {
		k.Steps[1].Env = map[string]string{"OVERRIDDEN": "${OVERRIDDEN}-$TERRATEAM_DIR"}
	})

	dir := filepath.Join("work", source.Key, "repo", "app")
	w.contains(w.succeeded(planned, 0).Output, `"north /`, dir+`"`, `"*** ***"`)
	w.contains(w.succeeded(applied, 0).Output, "(local-exec): ***\n", source.Commit, dir+"\n")
	sent, err := json.Marshal([]string{planned.log(), applied.log(), applied.results[0].Output, w.workerLog.String()})
	w.must(err)
	w.lacks(string(sent), "canary")

	data, err := os.ReadFile(dump)
	w.must(err)
	env := strings.Split(string(data), "\n")
	for _, want := range []string{
		"CLOUD_ACCESS_KEY=/cloud-canary", "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=true", "FROM_STACK=stack", "OVERRIDDEN=stack-app",
		"TERRATEAM_STACK=core", "STATEGRAPH_WORKSPACE=default", "STATEGRAPH_BASE_REF=main", `TERRATEAM_RUN_KIND_DATA={"id":"7"}`,
	} {
		if !slices.Contains(env, want) {
			t.Errorf("the step did not get %s", want)
		}
	}
	for _, unwanted := range []string{"withheld-by-name", "host-canary", poolToken, applied.Token, "TF_WORKSPACE=", "TF_LOG=", "=/inherited"} {
		if strings.Contains(string(data), unwanted) {
			t.Errorf("the step got %s", unwanted)
		}
	}
}
