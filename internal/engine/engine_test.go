package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stategraph/internal/protocol"
)

// place is a Shell for what reads files and runs nothing.
type place struct {
	Shell
	dir string
	env map[string]string
}

func (p place) Dir() string               { return p.dir }
func (p place) Getenv(name string) string { return p.env[name] }

func (p place) Environ() (environ []string) {
	for name, value := range p.env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestSecretsAreKnownBeforeThePlan(t *testing.T) {
	dir := tree(t, map[string]string{
		"main.tf": "\uFEFF" + `variable "a" { # why
  default   = { "a-long-key" = ["in-default", "no"] }
  sensitive = true // why
}
variable b { sensitive = true }
variable "open" {
  sensitive = false
  default   = "public"
}
`,
		"deep.tf":            "sensitive = " + strings.Repeat("(", 50_000),
		"more.tf.json":       `{"variable": {"c": {"sensitive": true, "default": {"a-long-key": "in-json"}}}}`,
		"terraform.tfvars":   "open = \"public\"\r\nb = \"in\\\"tfvars\"\r\na = <<EOT\nin-heredoc\nEOT\n",
		"x.auto.tfvars.json": `{"c": 1234567, "open": "public"}`,
		"given.tfvars":       `b = "in-given"`,
		"unused.tfvars":      `b = "in-unused"`,
	})
	sh := place{dir: dir, env: map[string]string{"TF_VAR_b": "in-env", "TF_CLI_ARGS_plan": "-var='c=in-cli-args'"}}
	got := (&terraform{}).Secrets(sh, []string{"-var-file", "given.tfvars", "-var=a=in-flag", "-var=open=public"})
	want := []string{"1234567", `in"tfvars`, "in-cli-args", "in-default", "in-env", "in-flag", "in-given", "in-heredoc\n", "in-json", `in\"tfvars`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestReadPlan(t *testing.T) {
	var got Plan
	_, err := readPlan(strings.NewReader(`There are some problems with the CLI configuration:

{"variables": {"s": {"value": ["canary"]}, "open": {"value": "public"}},
 "configuration": {"root_module": {"variables": {"s": {"sensitive": true}, "open": {}}}},
 "resource_changes": [
  {"address": "z.z", "mode": "managed", "change": {"actions": ["create", "delete"]}},
  {"address": "a.a", "mode": "managed", "change": {"actions": ["delete", "create"]}},
  {"address": "b.b", "mode": "managed", "change": {"actions": ["update"], "importing": {"id": "1"}}},
  {"address": "c.c", "mode": "managed", "change": {"actions": ["forget"],
   "before": {"id": "public", "list": ["public", {"key": "marked"}]}, "before_sensitive": {"list": [false, true]}}},
  {"address": "data.d.d", "mode": "data", "change": {"actions": ["delete"]}}]}`), PlanRequest{}, &got)
	want := Plan{Fingerprint: got.Fingerprint, Changing: Outputs{}, Secrets: []string{"canary", "marked"}, Changes: protocol.Changes{Change: 1, Import: 1, Forget: 1, Replace: []string{"a.a", "z.z"}}}
	want.Acting, want.Adding = []string{"z.z", "a.a", "b.b", "c.c"}, []string{"b.b"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestChooseReadsTheNearestVersionFile(t *testing.T) {
	root := tree(t, map[string]string{
		".terraform-version":       "1.0.0\n",
		"a/.terraform-version":     "# pinned\r\nv1.2.3\r\n",
		"utf16/.terraform-version": "\xff\xfe1\x00.\x005\x00.\x007\x00\r\x00\n\x00",
		"any/.terraform-version":   "latest:^1",
		"bad/.terraform-version":   "newest",
	})
	for _, tt := range []struct {
		op        protocol.Op
		dir, want string
	}{
		{protocol.OpPlan, "other", "1.0.0"},
		{protocol.OpPlan, "a/b", "1.2.3"},
		{protocol.OpPlan, "utf16", "1.5.7"},
		{protocol.OpPlan, "any", ""},
		{protocol.OpPlan, "bad", "bad/.terraform-version must give the engine's version in full, such as 1.9.0, or say latest"},
		{protocol.OpApply, "a", "9.9.9"},
	} {
		choice, err := Choose(protocol.Task{Op: tt.op, Dir: tt.dir, Engine: protocol.Engine{Name: Terraform, Version: "9.9.9", Command: "sh"}}, root)
		got := choice.tf.version
		if err != nil {
			got = err.Error()
		}
		if got != tt.want {
			t.Errorf("%s in %s: got %q, want %q", tt.op, tt.dir, got, tt.want)
		}
	}
}
