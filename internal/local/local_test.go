package local

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stategraph/internal/planfile"
	"stategraph/internal/protocol"
	"stategraph/internal/scope"
	"stategraph/internal/testkit/must"
	"stategraph/internal/testkit/verify"
)

func TestARemoteIsNamedWithoutItsCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/acme/infra.git":                 "github.com/acme/infra",
		"https://oauth2:secret@git.example:8443/a/b/infra/": "git.example/a/b/infra",
		"https://git.example/acme/infra?token=secret":       "git.example/acme/infra",
		"ssh://git@git.example:2222/acme/infra.git":         "git.example/acme/infra",
		"git@github.com:acme/infra.git":                     "github.com/acme/infra",
		"me:secret@github.com:acme/infra":                   "github.com/acme/infra",
		"https://me:123/secret@git.example/acme/infra":      "",
		"me:secret@github.com/acme/infra":                   "",
		"file:///srv/infra.git":                             "",
		"../infra":                                          "",
		"":                                                  "",
	} {
		if got := repositoryAt(address); got != want {
			t.Errorf("%s is %q, want %q", address, got, want)
		}
	}
}

func TestTheEngineIsThatOfTheRootsPullRequests(t *testing.T) {
	top := t.TempDir()
	for name, text := range map[string]string{"old/main.tf": "", "new/main.tf": "", ".stategraph/config.yml": `
engine: {name: stategraph, tf_cmd: tofu, tf_version: 1.11.5}
workflows:
  - {tag_query: "dir:old", engine: {name: terraform, version: 1.5.7}}
`} {
		must.Do(os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o755))
		must.Do(os.WriteFile(filepath.Join(top, name), []byte(text), 0o600))
	}
	chosen := func(dir string, environ ...string) string {
		s := Session{Options: Options{Environ: environ}}
		e := must.Get(s.chooseEngine(Root{Top: top, Dir: filepath.Join(top, dir), Workspace: "default"}))
		return e.TFName + " " + e.TFVersion
	}
	verify.Equal(t, []string{chosen("new"), chosen("old"), chosen("old", "TF_CMD=tofu")}, []string{"tofu 1.11.5", "terraform 1.5.7", "tofu "})
}

func TestALockFileOfOpenTofuChoosesIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	must.Do(os.WriteFile(filepath.Join(dir, "terraform"), nil, 0o700))
	for registry, want := range map[string]string{"registry.terraform.io": "terraform", "registry.opentofu.org": "tofu"} {
		must.Do(os.WriteFile(filepath.Join(dir, lockFile), []byte(`provider "`+registry+`/hashicorp/local" {}`), 0o600))
		verify.Equal(t, must.Get(defaultEngine(Root{Dir: dir})).TFName, want)
	}
}

func TestAPlanIsPrintedAsPlainText(t *testing.T) {
	plan := &planfile.Plan{Output: "Plan: 1 to add.\x1b[2J\n", Scope: scope.Summary{
		Resources: 5, Total: 3200, Widened: []string{"a doubt"}, Later: []string{"output.all"},
		Apart:   []scope.Reason{{Address: "t.apart", Text: "by \x1b]0;title\amallory\nscope: 0"}},
		LeftOut: []scope.Reason{{Address: "t.left", Text: "by #7"}},
		Why:     []scope.Reason{{Address: "t.a", Text: "changed"}, {Address: "t.longer", Text: "depends on t.a"}},
	}}
	var out strings.Builder
	must.Do(Print(&out, plan, true))
	verify.Equal(t, out.String(), `Plan: 1 to add.

scope: 5 of 3,200 resources

The scope is wider than the change:
  a doubt

Also planned, though no part of your change:
  t.apart  by mallory scope: 0

Left out, though it differs from the state:
  t.left  by #7

Worked out after the apply:
  output.all

Why each is in the plan:
  t.a       changed
  t.longer  depends on t.a
`)
}

func TestALongPlanIsShownWithItsMiddle(t *testing.T) {
	account := "OpenTofu will perform the following actions:\n" + strings.Repeat("  + create\n", protocol.MaxOutput/8)
	var log planLog
	for _, lines := range []string{"$ tofu plan\n", "Changes to Outputs:\n", "$ tofu init\n", "Warning: of init\n", "$ tofu plan\n", account, "$ tofu show\n"} {
		must.Get(log.Write([]byte(lines)))
	}
	verify.Equal(t, log.whole(account[:protocol.MaxOutput]) == account, true)
	verify.Equal(t, log.whole("short"), "short")
}
